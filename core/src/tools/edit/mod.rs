//! The `edit` toolset.

mod change_signature;
mod code_actions;
mod edit_file;
mod edit_member;
mod extract_interface;
mod extract_method;
mod fix_all;
mod format_code;
mod inline_method;
mod inline_variable;
mod introduce_variable;
mod make_async;
mod move_member;
mod move_type;
mod mutation;
mod new_errors;
mod organize_usings;
mod refactoring;
mod rename_symbol;
mod replace_pattern;
mod report;
mod reproof;
mod safe_delete;
mod shared;
mod stage;
mod sync_namespace;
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
        change_signature::tool(),
        extract_method::tool(),
        extract_interface::tool(),
        introduce_variable::tool(),
        inline_variable::tool(),
        inline_method::tool(),
        safe_delete::tool(),
        move_member::tool(),
        sync_namespace::tool(),
        make_async::tool(),
        organize_usings::tool(),
        code_actions::list_tool(),
        code_actions::apply_tool(),
        fix_all::tool(),
        format_code::tool(),
        replace_pattern::tool(),
    ]
}
