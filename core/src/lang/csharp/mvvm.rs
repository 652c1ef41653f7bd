//! The members that CommunityToolkit.Mvvm's generators add to a partial class.

use super::syntax;
use crate::base::Name;
use crate::decl::{AccessorKind, MemberDecl, MemberKind, Modifiers};
use crate::model::index::TypeId;
use crate::model::synthesized::{Synthesized, external, property};
use crate::model::{Model, Place, Role};

pub fn generated_members(model: &Model, owner: TypeId, is_declared: &dyn Fn(Name) -> bool) -> Vec<Synthesized> {
    let entry = model.index.ty(owner);
    let mut made = Vec::new();
    if !entry.modifiers.contains(Modifiers::PARTIAL) {
        return made;
    }
    for &part in &entry.parts {
        let summary = &model.document(part.document).summary;
        let ty = model.part(part);
        for source in &ty.members {
            let extent = &source.outline.extent;
            if extent.after_attributes <= extent.span.start {
                continue;
            }
            let place = Some(Place::of_member(part, &source.outline));
            for (attribute, _) in syntax::attributes(summary.code(), extent) {
                let generated = match attribute {
                    "ObservableProperty" => observable_property(summary.member_decl(ty, source)),
                    "RelayCommand" => relay_command(summary.member_decl(ty, source)),
                    _ => continue,
                };
                // After a build, the generator's own output under `obj` may declare them.
                let fresh = generated.into_iter().filter(|decl| !is_declared(decl.name));
                made.extend(fresh.map(|decl| Synthesized { decl, role: Role::Generated, place }));
            }
        }
    }
    made
}

/// `_name`, `m_name` and `name` all give `Name`.
fn observable_property(field: &MemberDecl) -> Vec<MemberDecl> {
    let mut letters = field.name.strip_prefix("m_").unwrap_or(&field.name).trim_start_matches('_').chars();
    let name: String = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
    if field.kind != MemberKind::Field {
        Vec::new()
    } else {
        vec![property(field.ty.clone(), &name, &[AccessorKind::Get, AccessorKind::Set])]
    }
}

/// `OnSaveAsync` gives `SaveCommand`.
fn relay_command(method: &MemberDecl) -> Vec<MemberDecl> {
    let is_async = method.ty.last_name().is_some_and(|name| name == "Task");
    let name = method
        .name
        .strip_prefix("On")
        .filter(|rest| rest.starts_with(|c: char| !c.is_lowercase()))
        .unwrap_or(&method.name);
    let name = name.strip_suffix("Async").filter(|_| is_async).unwrap_or(name);
    let argument = method.parameters.iter().find(|p| p.ty.last_name().is_none_or(|name| name != "CancellationToken"));
    let ty = external(
        "CommunityToolkit.Mvvm.Input",
        if is_async { "IAsyncRelayCommand" } else { "IRelayCommand" },
        argument.map(|p| p.ty.clone()),
    );
    vec![property(ty, &format!("{name}Command"), &[AccessorKind::Get])]
}
