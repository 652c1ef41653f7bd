//! Members that nobody declared: the compiler's, and those of CommunityToolkit.Mvvm's generators.

use super::{Model, Place};
use crate::base::{Name, Span};
use crate::decl::{
    AccessorKind, ExternalType, MemberDecl, MemberKind, Modifiers, Parameter, Passing, Primitive, Segment, TypeDecl,
    TypeKind, TypeRef, Written,
};
use crate::lang::csharp::syntax::{self, Body, Extent};
use crate::model::index::{Part, TypeId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    PrimaryConstructor,
    /// The property of a record's parameter.
    Positional,
    /// Made by a source generator from the member whose place it has.
    Generated,
    /// A default constructor, a delegate's `Invoke`, or a record's equality.
    Implicit,
}

pub struct Synthesized {
    pub decl: MemberDecl,
    pub role: Role,
    pub place: Option<Place>,
}

const VOID: TypeRef = TypeRef::Primitive(Primitive::Void);
const BOOL: TypeRef = TypeRef::Primitive(Primitive::Boolean);

fn member(kind: MemberKind, modifiers: &str, ty: TypeRef, name: &str, parameters: &[Parameter]) -> MemberDecl {
    let flags = modifiers.split_whitespace().filter_map(Modifiers::of_keyword).collect();
    let written = Written { flags, text: Name::new(&format!("{modifiers} ")) };
    MemberDecl { ty, parameters: parameters.into(), ..MemberDecl::new(kind, Name::new(name), written) }
}

fn property(ty: TypeRef, name: &str, accessors: &[AccessorKind]) -> MemberDecl {
    let accessors = accessors.iter().map(|&kind| (kind, Written::default())).collect();
    MemberDecl { accessors, ..member(MemberKind::Property, "public", ty, name, &[]) }
}

fn parameter(ty: TypeRef, name: &str) -> Parameter {
    Parameter { name: Name::new(name), ty, ..Parameter::default() }
}

fn external(namespace: &str, name: &str, arguments: impl IntoIterator<Item = TypeRef>) -> TypeRef {
    let segments = vec![Segment { name: Name::new(name), at: 0, arguments: arguments.into_iter().collect() }];
    TypeRef::External(ExternalType { assembly: Name::EMPTY, namespace: Name::new(namespace), segments }.into())
}

impl Model {
    pub(super) fn synthesize(&self, owner: TypeId, is_declared: &dyn Fn(Name) -> bool) -> Vec<Synthesized> {
        let entry = self.index.ty(owner);
        let has_parameters = |part: &Part| self.part(*part).decl.parameters.is_some();
        let part = entry.parts.iter().copied().find(has_parameters).or(entry.parts.first().copied());
        let (decl, place) = (
            part.map_or_else(|| self.type_decl(owner), |part| &self.part(part).decl),
            part.map(|part| self.part_place(part)),
        );
        let mut made = Vec::new();
        let mut add = |role, decl| made.push(Synthesized { decl, role, place });
        if let Some((passing, returns)) = &decl.returns {
            let parameters = decl.parameters.as_deref().unwrap_or_default();
            add(
                Role::Implicit,
                MemberDecl {
                    passing: *passing,
                    ..member(MemberKind::Method, "public", returns.clone(), "Invoke", parameters)
                },
            );
            return made;
        }
        let declared =
            || entry.parts.iter().flat_map(|&part| self.part(part).members.iter().map(move |member| (part, member)));
        let constructors = || {
            declared().filter(|(_, m)| {
                m.outline.kind == MemberKind::Constructor && !m.outline.modifiers.flags.contains(Modifiers::STATIC)
            })
        };
        if let Some(parameters) = &decl.parameters {
            add(Role::PrimaryConstructor, member(MemberKind::Constructor, "public", VOID, ".ctor", parameters));
        }
        let needs_default = match entry.kind {
            TypeKind::Class | TypeKind::Record => {
                part.is_some()
                    && decl.parameters.is_none()
                    && constructors().next().is_none()
                    && !entry.modifiers.contains(Modifiers::STATIC)
            }
            kind => kind.is_value_type(),
        };
        if needs_default {
            add(Role::Implicit, member(MemberKind::Constructor, "public", VOID, ".ctor", &[]));
        }
        if let (TypeKind::Record | TypeKind::RecordStruct, Some(place)) = (entry.kind, place) {
            made.extend(record_members(decl, place, is_declared));
        }
        made.extend(self.compiled_members(owner));
        if entry.modifiers.contains(Modifiers::PARTIAL) {
            for (part, source) in declared()
                .filter(|(_, member)| member.outline.extent.after_attributes > member.outline.extent.span.start)
            {
                let summary = &self.document(part.document).summary;
                let attributes = syntax::attributes(summary.code(), &source.outline.extent);
                let generated = attributes.iter().flat_map(|(name, _)| match *name {
                    "ObservableProperty" => observable_property(summary.member_decl(self.part(part), source)),
                    "RelayCommand" => relay_command(summary.member_decl(self.part(part), source)),
                    _ => Vec::new(),
                });
                // After a build, the generator's own output under `obj` may declare them.
                let fresh = generated.filter(|decl| !is_declared(decl.name));
                made.extend(fresh.map(|decl| Synthesized {
                    decl,
                    role: Role::Generated,
                    place: Some(Place::of_member(part, &source.outline)),
                }));
            }
        }
        made
    }
}

/// A declared member with the same signature wins at lookup, so only names need checking here.
fn record_members(decl: &TypeDecl, place: Place, is_declared: &dyn Fn(Name) -> bool) -> Vec<Synthesized> {
    let arguments =
        decl.type_parameters.iter().map(|parameter| TypeRef::named(parameter.name, Box::default())).collect();
    let this = TypeRef::named(decl.name, arguments);
    let pair = [parameter(this.clone(), "left"), parameter(this.clone(), "right")];
    let mut implicit = vec![
        member(MemberKind::Method, "public virtual", BOOL, "Equals", &[parameter(this.clone(), "other")]),
        member(
            MemberKind::Method,
            "public override",
            BOOL,
            "Equals",
            &[parameter(TypeRef::Primitive(Primitive::Object), "obj")],
        ),
        member(MemberKind::Method, "public override", TypeRef::Primitive(Primitive::Int32), "GetHashCode", &[]),
        member(MemberKind::Method, "public override", TypeRef::Primitive(Primitive::String), "ToString", &[]),
        member(
            MemberKind::Method,
            "protected virtual",
            BOOL,
            "PrintMembers",
            &[parameter(external("System.Text", "StringBuilder", []), "builder")],
        ),
        member(MemberKind::Operator, "public static", BOOL, "==", &pair),
        member(MemberKind::Operator, "public static", BOOL, "!=", &pair),
    ];
    implicit.extend(
        (decl.kind == TypeKind::Record)
            .then(|| member(MemberKind::Constructor, "protected", VOID, ".ctor", &[parameter(this, "original")])),
    );
    let parameters = decl.parameters.as_deref().unwrap_or_default();
    let outputs: Vec<_> =
        parameters.iter().map(|p| Parameter { passing: Passing::Out, ..parameter(p.ty.clone(), &p.name) }).collect();
    implicit.extend((!outputs.is_empty()).then(|| member(MemberKind::Method, "public", VOID, "Deconstruct", &outputs)));

    let is_mutable = decl.kind == TypeKind::RecordStruct && !decl.modifiers.flags.contains(Modifiers::READONLY);
    let accessors = [AccessorKind::Get, if is_mutable { AccessorKind::Set } else { AccessorKind::Init }];
    let positional = parameters.iter().filter(|p| !is_declared(p.name)).map(|p| {
        let span = Span::new(p.at, p.at + p.name.len() as u32);
        let extent = Extent { lead: p.at, span, after_attributes: p.at, header: span };
        let place = Some(Place { extent, name_at: p.at, body: Body::None, ..place });
        Synthesized { decl: property(p.ty.clone(), &p.name, &accessors), role: Role::Positional, place }
    });
    positional
        .chain(implicit.into_iter().map(|decl| Synthesized { decl, role: Role::Implicit, place: Some(place) }))
        .collect()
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
