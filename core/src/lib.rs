//! Answers questions about a .NET solution from file contents alone.
//!
//! This crate does no I/O. A host makes a [`Session`], starts a [`Job`] to load it or to call a tool, and meets each
//! [`Need`] of the job until it is done. `docs/architecture.md` describes the layers.

#[doc(hidden)]
pub mod analysis;
mod base;
#[doc(hidden)]
pub mod compiler;
mod decl;
mod error;
#[cfg(any(test, feature = "fuzzing"))]
#[doc(hidden)]
pub mod fuzzing;
#[doc(hidden)]
pub mod history;
mod ide;
mod lang;
#[doc(hidden)]
pub mod language_server;
mod loggable;
mod metadata;
mod model;
mod project;
mod session;
#[doc(hidden)]
pub mod store;
mod tools;
mod vfs;
mod workspace;

pub use error::{Error, ErrorCode};
pub use ide::code_index::{CodeIndex, IndexedFile, IndexedKind, IndexedSymbol, Occurrence, OccurrenceRole};
#[cfg(feature = "measure")]
#[doc(hidden)]
pub use lang::csharp::syntax::reading::read as read_csharp;
#[cfg(feature = "surface")]
#[doc(hidden)]
pub use metadata::surface::{PackFiles, write as write_surface};
pub use session::{Job, Options, Session, Step};
#[cfg(feature = "typescript")]
#[doc(hidden)]
pub use tools::typescript_declarations;
pub use tools::{Answer, INSTRUCTIONS, ToolInfo};
pub use vfs::{Entry, EntryKind, Need, Supply};
pub use workspace::{HostFacts, Phase, Progress, SavedState, StagedFile};

/// For our own hosts: what each tool needs of them, and the tools that they add.
#[doc(hidden)]
pub mod host_tools {
    pub use crate::base::{FilePath, folded, markdown};
    pub use crate::error::Incident;
    pub use crate::ide::sources::{ParserPass, Sources};
    pub use crate::lang::{edited_extensions, is_project, is_source};
    pub use crate::loggable::loggable;
    pub use crate::metadata::pdb::CompiledCode;
    pub use crate::project::PackageFolder;
    pub use crate::tools::debugging::{Lookup, NAMES as DEBUG_NAMES};
    pub use crate::tools::hosting::{Hosting, ReportKind, Reporter, hosting_of, reporter};
    pub use crate::tools::{CheckedArguments, Effect, Signature, filled, filled_list, given, incident_report, one_of};
    pub use crate::vfs::is_library_file;
}

/// A host answers [`Supply::TooLarge`] for a larger file instead of reading it.
pub const MAX_FILE_BYTES: u64 = base::limits::FILE_BYTES;

#[cfg(test)]
mod tests;
