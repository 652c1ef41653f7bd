//! The compiler marks some members with a type that their code never names, as `init` needs `IsExternalInit`.
//!
//! An old framework lacks those types unless the project declares them. `check` withholds that error wherever a package
//! is missing, so a type that changes its project is looked at here.

use super::mentions::{Home, symbols_at};
use super::{Refactoring, refusal};
use crate::decl::{AccessorKind, MemberDecl, Modifiers};
use crate::error::Error;
use crate::ide::edit::under_framework;
use crate::ide::edit::usings::is_extension;
use crate::model::index::{AssemblyId, TypeId};
use crate::model::{Model, Symbol};

const NAMESPACE: &str = "System.Runtime.CompilerServices";

/// Refuses if some framework of the project lacks one that the type at `home` needs.
pub fn check(refactoring: Refactoring, home: &Home, project: AssemblyId) -> Result<(), Error> {
    for &build in refactoring.solution.builds {
        let model = build.model();
        let index = &model.index;
        let mut copies = Vec::new();
        for symbol in symbols_at(model, home, true) {
            if let Symbol::Type(id) = symbol {
                copies.push(id);
            }
        }
        for framework in index.built_frameworks_of(project) {
            // Under an `#if`, the copy whose compilation references this framework says best what it will compile.
            let references = |id: TypeId| index.assembly(index.ty(id).assembly).references(framework);
            let has_counterpart = copies.iter().any(|&id| references(id));
            let mut alike = copies.iter().filter(|&&id| references(id) || !has_counterpart);
            if let Some(lacking) = alike.find_map(|&id| first_lacking(model, id, framework)) {
                let (name, under) = (index.assembly(project).name, under_framework(build, framework));
                let cause = format!("the compiler needs {NAMESPACE}.{lacking} for it, which {name} lacks{under}");
                return Err(refusal(cause, "declare that type in the other project first"));
            }
        }
    }
    Ok(())
}

fn first_lacking(model: &Model, id: TypeId, user: AssemblyId) -> Option<&'static str> {
    let mut needed = model.members_of(id).flat_map(|member| markers_of(model.member_decl(member)));
    let of_own = needed.find(|marker| model.usable_types(user, NAMESPACE, marker).next().is_none());
    of_own.or_else(|| model.index.ty(id).nested.iter().find_map(|&nested| first_lacking(model, nested, user)))
}

fn markers_of(member: &MemberDecl) -> Vec<&'static str> {
    let mut markers = Vec::new();
    if is_extension(member) {
        markers.push("ExtensionAttribute");
    }
    if member.accessors.iter().any(|(kind, _)| *kind == AccessorKind::Init) {
        markers.push("IsExternalInit");
    }
    if member.is(Modifiers::REQUIRED) {
        markers.extend(["RequiredMemberAttribute", "CompilerFeatureRequiredAttribute"]);
    }
    markers
}
