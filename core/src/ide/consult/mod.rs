//! The language server of `--trust`: what it is told about the solution, and what its answers prove.
//!
//! A front end whose binder leaves uses possible names a server that can settle them. A host offers one server, so one
//! language is served.

mod consultant;
mod identity;
mod settle;
mod signatures;
mod verdicts;
mod words;

pub use self::consultant::Consultant;
pub use self::settle::{concerns_server, settle};
pub use self::signatures::{Declaration, inferred_signatures};
pub use self::verdicts::{Subject, Verdict, judge};
pub use self::words::{Standing, Word, words_in};
use super::check::BuildInputs;
use crate::error::{Error, ErrorCode};
use crate::lang;
use crate::language_server::LanguageServer;
use crate::model::index::Document;
use crate::model::{Language, frontend};

/// The host's language server. Nothing starts until it is asked something.
pub struct Server<'a> {
    pub host: &'a dyn LanguageServer,
    pub inputs: BuildInputs<'a>,
}

/// The language that the host's server answers for.
#[derive(Clone, Copy)]
pub struct Served {
    pub language: &'static Language,
    pub server: &'static frontend::Server,
}

pub fn served() -> Served {
    let mut all = lang::languages().filter_map(|language| Some(Served { language, server: language.server.as_ref()? }));
    all.next().expect("the list of languages has one with a server")
}

/// Whether the language server answers for it.
pub fn is_served(document: &Document) -> bool {
    document.summary.language() == served().language
}

/// For an answer that the language server could have improved. Without `--trust` none was expected.
fn note(error: &Error) -> Option<String> {
    if error.code == ErrorCode::Untrusted {
        return None;
    }
    Some(format!("... [built-in answer for {}: {}; {}]", served().language.name, error.cause, error.next))
}

pub fn no_server() -> Error {
    let name = served().server.name;
    let cause = format!("this needs {name}, which only the native binary can start, and not under --sandbox");
    Error::new(ErrorCode::Unavailable, cause, "run the native binary with --trust")
}
