//! CommunityToolkit.Mvvm makes a property of an `[ObservableProperty]` field, and a command of a `[RelayCommand]` method.

use super::attributes::{self, WrittenAttribute};
use super::{AS_WRITTEN, Derived, Generator, Naming};
use crate::base::Name;
use crate::decl::{AccessorKind, MemberDecl, MemberKind, Modifiers};
use crate::model::index::TypeId;
use crate::model::synthesized::{VOID, external, member, property};
use crate::model::{MemberId, Model, Place, Symbol};

/// Their strings name members of the same type.
const NAMING_ATTRIBUTES: [&str; 3] = ["NotifyCanExecuteChangedFor", "NotifyPropertyChangedFor", "RelayCommand"];

pub struct MvvmToolkit;

impl Generator for MvvmToolkit {
    fn assemblies(&self) -> &'static [&'static str] {
        &["CommunityToolkit.Mvvm.SourceGenerators"]
    }

    fn open_attributes(&self) -> &'static [&'static str] {
        &["INotifyPropertyChanged", "ObservableObject", "ObservableRecipient"]
    }

    fn members(&self, model: &Model, owner: TypeId, naming: Naming) -> Vec<Derived> {
        let mut made = Vec::new();
        for part in model.authored_parts(owner) {
            let summary = &model.document(part.document).summary;
            let ty = model.part(part);
            for (index, source) in ty.members.iter().enumerate() {
                for attribute in attributes::at(model, part, &source.outline.extent) {
                    let origin = Symbol::Member(model.member_in(owner, part, index));
                    let name = naming(origin, source.outline.name);
                    let decls = match attribute.name {
                        "ObservableProperty" => observable_property(summary.member_decl(ty, source), &name),
                        "RelayCommand" => relay_command(summary.member_decl(ty, source), &name, &attribute),
                        _ => continue,
                    };
                    let place = Place::of_member(part, &source.outline);
                    for decl in decls {
                        made.push(Derived { is_hook: decl.kind == MemberKind::Method, decl, origin, place });
                    }
                }
            }
        }
        made
    }

    fn fixed_name(&self, model: &Model, member: MemberId, parameter: Option<Name>) -> Option<&'static str> {
        // The generator can add only to a partial type.
        if parameter.is_some() || !model.index.ty(member.owner).modifiers.contains(Modifiers::PARTIAL) {
            return None;
        }
        let mut names = vec![model.member_name(member)];
        let derived = self.members(model, member.owner, AS_WRITTEN);
        if derived.iter().any(|it| it.is_hook && it.decl.name == names[0]) {
            return Some("is called by a generated property, by that name; rename what that is generated from");
        }
        names.extend(derived.iter().filter(|it| it.origin == Symbol::Member(member)).map(|it| it.decl.name));
        let mut all = model.members_of(member.owner).flat_map(|other| attributes::of_member(model, other));
        let is_named = all.any(|attribute| {
            NAMING_ATTRIBUTES.contains(&attribute.name)
                && attribute.strings().any(|text| names.iter().any(|name| *name == text))
        });
        is_named.then_some("is named in a string of an MVVM attribute; write that with nameof")
    }
}

/// `_name`, `m_name` and `name` all give `Name`. A partial property gets only the hooks.
fn observable_property(source: &MemberDecl, name: &str) -> Vec<MemberDecl> {
    let mut made = Vec::new();
    let mut name = name.to_owned();
    if source.kind == MemberKind::Field {
        let mut letters = name.strip_prefix("m_").unwrap_or(&name).trim_start_matches('_').chars();
        name = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
        made.push(property(source.ty.clone(), &name, &[AccessorKind::Get, AccessorKind::Set]));
    }
    for moment in ["Changing", "Changed"] {
        made.push(member(MemberKind::Method, "partial", VOID, &format!("On{name}{moment}"), &[]));
    }
    made
}

/// `OnSaveAsync` gives `SaveCommand`.
fn relay_command(method: &MemberDecl, name: &str, attribute: &WrittenAttribute) -> Vec<MemberDecl> {
    let is_async = method.ty.last_name().is_some_and(|name| name == "Task");
    let mut name = match name.strip_prefix("On") {
        Some(rest) if rest.starts_with(|c: char| !c.is_lowercase()) => rest,
        _ => name,
    };
    if is_async {
        name = name.strip_suffix("Async").unwrap_or(name);
    }
    let argument = method.parameters.iter().find(|p| p.ty.last_name().is_none_or(|name| name != "CancellationToken"));
    let ty = external(
        "CommunityToolkit.Mvvm.Input",
        if is_async { "IAsyncRelayCommand" } else { "IRelayCommand" },
        argument.map(|p| p.ty.clone()),
    );
    let mut made = vec![property(ty, &format!("{name}Command"), &[AccessorKind::Get])];
    if attribute.named("IncludeCancelCommand") == Some("true") {
        let ty = external("System.Windows.Input", "ICommand", []);
        made.push(property(ty, &format!("{name}CancelCommand"), &[AccessorKind::Get]));
    }
    made
}
