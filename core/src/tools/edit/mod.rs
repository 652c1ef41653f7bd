//! The `edit` toolset.

mod declarations;
mod diagnostics;
mod files;
mod mutation;
mod new_errors;
mod preview;
mod rename;
mod reproof;
mod stage;
mod transaction;

use super::arguments::{Parameter, Shape};
use super::paging::{CURSOR, LIMIT};
use super::registry::{Effect, Tool, Toolset};

const SYMBOL: Parameter = Parameter::required(
    "symbol",
    Shape::Text,
    "Name, Type.Member, Type.Method(int), a doc id, a brief line or path:line:word.",
);
const EXPECTED: Parameter = Parameter::optional(
    "expectedSnapshot",
    Shape::Text,
    "The snapshot that you last saw; refused if the code has changed since. Required with a position.",
);

pub fn tools() -> Vec<Tool> {
    let set = Toolset::EDIT;
    let text = |name, description| Parameter::optional(name, Shape::Text, description);
    let flag = |name, description| Parameter::optional(name, Shape::Flag, description);
    let required = |name, description| Parameter::required(name, Shape::Text, description);
    vec![
        Tool::new(
            set,
            "transaction_start",
            "Opens the transaction that every edit needs. Edits stay in memory, where all tools see them, until transaction_commit.",
            &[],
            transaction::start,
        )
        .with_effect(Effect::Step),
        Tool::new(
            set,
            "transaction_preview",
            "Shows the staged changes as a unified diff, with the errors that they add. Use it before transaction_commit.",
            &[text("path", "Only the diff of this file or folder."), LIMIT, CURSOR],
            preview::get,
        ),
        Tool::new(
            set,
            "transaction_history",
            "Lists the transaction's steps, or undoes or redoes one. Use it to take back an edit.",
            &[text("action", "list (default), undo or redo."), EXPECTED],
            transaction::history,
        )
        .with_effect(Effect::Step),
        Tool::new(
            set,
            "transaction_commit",
            "Writes all the staged files or none, and closes the transaction. Use it after transaction_preview.",
            &[EXPECTED],
            transaction::commit,
        ).committing()
        .with_effect(Effect::Destructive),
        Tool::new(
            set,
            "transaction_rollback",
            "Drops all the staged changes, and closes the transaction. Use it to start over.",
            &[flag("settle", "Accept the files that an interrupted commit left, as server_status lists them.")],
            transaction::rollback,
        )
        .with_effect(Effect::Destructive),
        Tool::new(
            set,
            "rename_symbol",
            "Stages a rename of a type, member, parameter, local or namespace, in every framework and configuration. Refuses if any name would change its meaning. Use it instead of search and replace.",
            &[
                SYMBOL,
                required("newName", "An identifier."),
                flag("renameFile", "Also rename the files that are named after the type."),
                flag("force", "Rename what is proved although possible (?) uses remain; those stay as they are."),
                EXPECTED,
            ],
            rename::rename,
        )
        .with_effect(Effect::Step),
        Tool::new(
            set,
            "edit_member",
            "Stages a change to one whole member or type, at the right indentation. Use it to edit code without quoting the old text.",
            &[
                SYMBOL,
                required("action", "replace, insert_before, insert_after, delete; or add, to the end of a type."),
                text("code", "Whole declarations. On replace, documentation and attributes stay unless it has its own."),
                EXPECTED,
            ],
            declarations::edit_member,
        )
        .with_effect(Effect::Step),
        Tool::new(
            set,
            "edit_file",
            "Stages a change to any file but a project's or git's. Use it for what the other edit tools do not cover.",
            &[
                required("path", "The file."),
                required("action", "create, delete, rename or replace_text."),
                text("content", "For create, the text; for replace_text, what replaces oldText."),
                text("newPath", "For rename."),
                text("oldText", "For replace_text. It must occur exactly once."),
                EXPECTED,
            ],
            files::edit_file,
        )
        .with_effect(Effect::Step),
        Tool::new(
            set,
            "move_type",
            "Stages a move of a type to another file or namespace, and repairs the usings. Use it instead of cutting and pasting.",
            &[SYMBOL, text("toFile", "A new or an existing C# file."), text("toNamespace", "A full name, or global."), EXPECTED],
            declarations::move_type,
        )
        .with_effect(Effect::Step),
        Tool::new(
            set,
            "organize_usings",
            "Stages adding the missing usings, dropping the unused ones and sorting them. Use it after an edit.",
            &[required("path", "A file, folder or project."), EXPECTED],
            declarations::organize_usings,
        )
        .with_effect(Effect::Step),
    ]
}
