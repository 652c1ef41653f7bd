//! The `edit` toolset.

mod code_actions;
mod edit_file;
mod edit_member;
mod fix_all;
mod format_code;
mod move_type;
mod mutation;
mod new_errors;
mod organize_usings;
mod rename_symbol;
mod replace_pattern;
mod report;
mod reproof;
mod shared;
mod stage;
mod transaction_commit;
mod transaction_history;
mod transaction_preview;
mod transaction_rollback;
mod transaction_start;

use super::registry::Tool;

pub fn tools() -> Vec<Tool> {
    vec![
        transaction_start::tool(),
        transaction_preview::tool(),
        transaction_history::tool(),
        transaction_commit::tool(),
        transaction_rollback::tool(),
        rename_symbol::tool(),
        edit_member::tool(),
        edit_file::tool(),
        move_type::tool(),
        organize_usings::tool(),
        code_actions::list_tool(),
        code_actions::apply_tool(),
        fix_all::tool(),
        format_code::tool(),
        replace_pattern::tool(),
    ]
}
