//! `check` has no rules for the Common Language Specification, whose warnings a project may have made errors.

use crate::ide::edit::Build;
use crate::ide::parts::attributes;
use crate::model::index::AssemblyId;
use crate::model::{Model, Symbol};

const NOT_COMPLIANT: u32 = 3001;

/// Whether it has `[assembly: CLSCompliant(true)]`.
pub fn is_claimed(model: &Model, assembly: AssemblyId) -> bool {
    let claims = |text: &str| text.contains("CLSCompliant") && text.contains("true");
    let mut own = model.documents.iter().filter(|it| it.assembly == assembly).map(|it| &it.summary);
    own.any(|summary| summary.global_attributes.iter().any(|span| claims(span.of(summary.text.as_str()))))
}

/// Whether a public signature that is not compliant fails its build.
pub fn is_enforced(build: &dyn Build, assembly: AssemblyId) -> bool {
    build.is_error(assembly, NOT_COMPLIANT) && is_claimed(build.model(), assembly)
}

/// Whether it has `[CLSCompliant(false)]` itself.
pub fn is_exempt(model: &Model, symbol: Symbol) -> bool {
    attributes(model, symbol).iter().any(|attribute| attribute.contains("CLSCompliant") && attribute.contains("false"))
}
