//! A program starts in exactly one place, and a library in none (C# specification 7.1).

use crate::decl::{MemberKind, Modifiers};
use crate::model::index::DocumentId;
use crate::model::{Model, SyntaxError};

/// One that concerns the whole project is given for its first file.
pub fn error(model: &Model, id: DocumentId) -> Option<SyntaxError> {
    let document = model.document(id);
    let settings = model.index.assembly(document.assembly).settings;
    let error = |at, id, message: &str| Some(SyntaxError { at, id, message: message.to_owned() });
    let mut earlier = model.documents.iter().take(id.index()).filter(|it| it.assembly == document.assembly);
    match document.summary.statements {
        Some(statements) if settings.is_library => {
            error(statements.start, "CS8805", "top-level statements need a project that is a program")
        }
        Some(statements) if earlier.any(|it| it.summary.statements.is_some()) => {
            error(statements.start, "CS8802", "another file has top-level statements already")
        }
        None if settings.needs_entry_point && earlier.all(|it| it.is_generated) => {
            let own = || model.documents.iter().filter(|it| it.assembly == document.assembly).map(|it| &it.summary);
            let mut members = own().flat_map(|it| &it.types).flat_map(|it| &it.members).map(|it| &it.outline);
            let has_main = members.any(|it| {
                it.name == "Main" && it.kind == MemberKind::Method && it.modifiers.flags.contains(Modifiers::STATIC)
            });
            if has_main || own().any(|it| it.statements.is_some()) {
                None
            } else {
                error(0, "CS5001", "the program has no static Main")
            }
        }
        _ => None,
    }
}
