//! The `editor` toolset: what an editor asks at a cursor.

mod format_file;
mod get_code_actions;
mod get_completions;
mod get_signature_help;
mod shared;

use super::registry::Tool;

pub fn tools() -> Vec<Tool> {
    vec![get_completions::tool(), get_signature_help::tool(), get_code_actions::tool(), format_file::tool()]
}
