//! The one registry of tools, and the text of their answers. Hosts list and call through it, and never reformat.

mod analyze;
mod arguments;
mod browse;
mod budget;
mod call;
mod check;
mod checked;
mod consult;
pub mod debugging;
mod doctor;
mod edit;
mod editor;
mod findings;
mod generate;
pub mod hosting;
mod kinds;
mod lean;
mod navigate;
mod notes;
mod paging;
mod pattern;
mod registry;
mod render;
mod report;
mod schema;
mod scope;
mod selector;
#[cfg(feature = "typescript")]
mod typescript;
mod unloaded;
mod workspace;
mod workspace_state;

pub use analyze::get_error_details::report as incident_report;
pub use arguments::{filled, filled_list, given, one_of};
pub use call::{Call, not_ready};
pub use checked::CheckedArguments;
pub use doctor::{DOCTOR, load_log};
pub use lean::instructions;
pub use registry::{Effect, ToolInfo, Toolset, catalogue};
pub use render::Answer;
pub use schema::Signature;
#[cfg(feature = "typescript")]
pub use typescript::typescript_declarations;

/// The server's instructions to a client.
pub const INSTRUCTIONS: &str = include_str!("instructions.txt");
