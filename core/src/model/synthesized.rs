//! Members that nobody declared. Those that all languages share are made here, and each front end adds its own.

use super::{Body, Extent, Model, Place};
use crate::base::{Name, Span};
use crate::decl::{
    AccessorKind, ExternalType, MemberDecl, MemberKind, Modifiers, Parameter, Passing, Primitive, Segment, TypeDecl,
    TypeKind, TypeRef, Written,
};
use crate::model::index::{Part, TypeId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    PrimaryConstructor,
    /// The property of a record's parameter.
    Positional,
    /// Made by a source generator from the member, or for the type, whose place it has.
    Generated,
    /// A default constructor, a delegate's `Invoke`, or a record's equality.
    Implicit,
}

pub struct Synthesized {
    pub decl: MemberDecl,
    pub role: Role,
    pub place: Option<Place>,
}

pub const VOID: TypeRef = TypeRef::Primitive(Primitive::Void);
const BOOL: TypeRef = TypeRef::Primitive(Primitive::Boolean);

pub fn member(kind: MemberKind, modifiers: &str, ty: TypeRef, name: &str, parameters: &[Parameter]) -> MemberDecl {
    let flags = modifiers.split_whitespace().filter_map(Modifiers::of_keyword).collect();
    let written = Written { flags, text: Name::new(&format!("{modifiers} ")) };
    MemberDecl { ty, parameters: parameters.into(), ..MemberDecl::new(kind, Name::new(name), written) }
}

pub fn property(ty: TypeRef, name: &str, accessors: &[AccessorKind]) -> MemberDecl {
    let accessors = accessors.iter().map(|&kind| (kind, Written::default())).collect();
    MemberDecl { accessors, ..member(MemberKind::Property, "public", ty, name, &[]) }
}

pub fn parameter(ty: TypeRef, name: &str) -> Parameter {
    Parameter { name: Name::new(name), ty, ..Parameter::default() }
}

pub fn external(namespace: &str, name: &str, arguments: impl IntoIterator<Item = TypeRef>) -> TypeRef {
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
        for frontend in self.frontends() {
            if entry.parts.iter().any(|part| self.frontend(part.document).language() == frontend.language()) {
                made.extend(frontend.synthesize(self, owner, is_declared));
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
