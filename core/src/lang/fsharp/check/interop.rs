//! The names that an F# project gives to other languages without declaring them.

use crate::base::Name;
use crate::model::Model;
use crate::model::index::Document;

/// What the compiler adds to a name in source.
const SUFFIXES: [&str; 2] = ["Module", "Exception"];

/// Whether something that a referenced F# project compiles to, or FSharp.Core, could have the name.
pub fn may_supply(model: &Model, user: &Document, name: Name) -> bool {
    let sees = &model.index.assembly(user.assembly).sees;
    let stem = SUFFIXES.iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(&name);
    let has_stem = |it: &Document| {
        sees[it.assembly.index()] && it.summary.fsharp().is_some() && it.summary.text.as_str().contains(stem)
    };
    imports_core(model, user) || model.documents.iter().any(has_stem)
}

/// Every F# project passes FSharp.Core on, though its file does not name it.
fn imports_core(model: &Model, own: &Document) -> bool {
    let has_global_using = |document: &Document| {
        let usings = document.summary.namespaces.iter().flat_map(|namespace| &namespace.usings);
        usings
            .filter(|it| it.is_global)
            .any(|it| it.span.of(document.summary.text.as_str()).contains("Microsoft.FSharp"))
    };
    own.summary.text.as_str().contains("Microsoft.FSharp")
        || model.documents.iter().any(|it| it.assembly == own.assembly && has_global_using(it))
}
