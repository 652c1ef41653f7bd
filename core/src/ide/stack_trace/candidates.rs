//! All the code that a frame's name could stand for.

use std::rc::Rc;

use super::anatomy::{Anatomy, Function, FunctionKind};
use super::frames::Frame;
use super::names::{self, Method, TOP_LEVEL};
use super::parameters::{Fit, function_fit, member_fit};
use super::{Part, Resolver};
use crate::base::{Name, Span};
use crate::decl::{MemberKind, Modifiers, TypeKind, TypeRef};
use crate::ide::call_graph::Node;
use crate::ide::documentation_id::metadata_name;
use crate::ide::routines::Routine;
use crate::ide::selector::is_in_source;
use crate::model::index::TypeId;
use crate::model::{Body, MemberId, Model, Owner, Place, Shape, Symbol, Unit};

#[derive(Clone)]
pub struct Candidate<'a> {
    pub holder: Node,
    pub unit: &'a Unit,
    pub anatomy: Rc<Anatomy>,
    pub span: Span,
    /// `None` for the whole of its holder.
    pub part: Option<Part>,
    pub fit: Fit,
    pub has_function_number: bool,
}

/// A type that the first segments of a name stand for.
#[derive(Clone, Copy)]
pub struct NamedType {
    pub id: TypeId,
    pub segments: usize,
}

/// The innermost types that the segments name, in source or not. With `in_any_namespace`, those that may have moved.
pub fn types_named(model: &Model, segments: &[&str], in_any_namespace: bool) -> Vec<NamedType> {
    let index = &model.index;
    let name_at = |at: usize| Name::existing(names::bare(names::type_name(segments[at])));
    let has_arity = |id: TypeId, at: usize| index.ty(id).arity == names::arity(names::type_name(segments[at]));
    let mut found: Vec<NamedType> = Vec::new();
    let mut innermost = Vec::new();
    // The last segment is the method's.
    for at in 0..segments.len().saturating_sub(1) {
        let mut here = Vec::new();
        if let Some(name) = name_at(at) {
            for outer in found.iter().filter(|outer| outer.segments == at) {
                here.extend_from_slice(index.nested_types(outer.id, name));
            }
            let namespace = segments[..at].join(".");
            let is_there = |&&id: &&TypeId| {
                let has_moved = in_any_namespace && found.is_empty() && is_in_source(model, id);
                index.ty(id).parent.is_none() && (has_moved || index.ty(id).namespace == namespace.as_str())
            };
            here.extend(index.types_named(name).iter().filter(is_there));
        }
        here.retain(|&id| has_arity(id, at));
        if !here.is_empty() {
            innermost = here.into_iter().map(|id| NamedType { id, segments: at + 1 }).collect();
            found.extend_from_slice(&innermost);
        }
    }
    innermost
}

impl<'a> Resolver<'a> {
    pub(super) fn whole(&mut self, holder: Node, unit: &'a Unit) -> Candidate<'a> {
        let model = self.model;
        let anatomy = self.anatomies.entry((unit.scope.document, unit.span.start));
        let anatomy = anatomy.or_insert_with(|| Rc::new(Anatomy::of(model, unit))).clone();
        Candidate { holder, unit, anatomy, span: unit.span, part: None, fit: Fit::Same, has_function_number: false }
    }

    fn unit_of(&self, symbol: Symbol) -> Option<&'a Unit> {
        let place = self.model.place(symbol)?;
        self.bindings.unit_at(self.model, place.part.document, place.name_at)
    }

    pub(super) fn candidates(&mut self, ty: TypeId, method: &Method) -> Vec<Candidate<'a>> {
        let mut all = Vec::new();
        for pieces in self.members(ty, method) {
            all.extend(functions_among(pieces, method));
        }
        // Razor compiles all the markup of a file into one method, and makes lambdas of it that nobody wrote.
        if all.is_empty() && matches!(method.name.as_str(), "BuildRenderTree" | "ExecuteAsync") {
            for part in &self.model.index.ty(ty).parts {
                let markup =
                    self.bindings.units(self.model, part.document).first().filter(|it| it.shape == Shape::Surrounding);
                if let Some(unit) = markup {
                    let whole = self.whole(Node::Symbol(Symbol::Type(ty)), unit);
                    all.push(Candidate { part: Some(Part::Markup), ..whole });
                }
            }
        }
        all
    }

    /// For each member of that name, the pieces of code that are compiled into it.
    fn members(&mut self, ty: TypeId, method: &Method) -> Vec<Vec<Candidate<'a>>> {
        let model = self.model;
        let mut all = Vec::new();
        for id in model.members_of(ty) {
            let Some(keyword) = keyword_if_named(model, id, method) else { continue };
            let Some(unit) = self.unit_of(Symbol::Member(id)) else { continue };
            let mut own = self.whole(Node::Symbol(Symbol::Member(id)), unit);
            if let Some(&(prefix, span)) = own.anatomy.accessors.iter().find(|(prefix, _)| *prefix == keyword) {
                own.part = Some(Part::Accessor(prefix));
                own.span = span;
            }
            if let Some(list) = &method.parameters {
                own.fit = member_fit(model, id, keyword, list);
            }
            // The closure of a local function has that one's type parameters too.
            let is_local = |function: &Function| matches!(function.kind, FunctionKind::Local(_));
            let may_have_more = method.function.is_some() && own.anatomy.functions.iter().any(is_local);
            if !may_have_more
                && method.arity.is_some_and(|arity| arity != model.member_decl(id).all_type_parameters().count())
            {
                own.fit = own.fit.min(Fit::Possible);
            }
            all.push(self.with_initializers(ty, own, method));
        }
        if !all.is_empty() {
            return all;
        }
        if method.name == ".cctor"
            && let Some(unit) = self.unit_of(Symbol::Type(ty))
        {
            let header = self.whole(Node::Symbol(Symbol::Type(ty)), unit);
            all.push(self.with_initializers(ty, header, method));
        }
        // `<Main>` waits for an entry point that is async, and has lost its brackets here.
        if method.name == TOP_LEVEL || method.name == "Main" {
            for part in &model.index.ty(ty).parts {
                let units = self.bindings.units(model, part.document);
                if let Some(unit) = units.iter().find(|unit| unit.owner == Owner::Statements) {
                    all.push(vec![self.whole(Node::TopLevel(part.document, unit.span), unit)]);
                }
            }
        }
        all
    }

    /// A constructor runs the initializers of its type's fields and properties first.
    fn with_initializers(&mut self, ty: TypeId, own: Candidate<'a>, method: &Method) -> Vec<Candidate<'a>> {
        let model = self.model;
        let mut pieces = Vec::new();
        if matches!(method.name.as_str(), ".ctor" | ".cctor") && !own.anatomy.calls_this {
            for id in model.members_of(ty) {
                let has_value =
                    matches!(model.member_kind(id), MemberKind::Field | MemberKind::Property | MemberKind::Event);
                let is_run =
                    model.is_static(id) == (method.name == ".cctor") && !model.modifiers(id).contains(Modifiers::CONST);
                if !has_value || !is_run || !model.is_authored(id) {
                    continue;
                }
                let (Some(unit), Some(place)) = (self.unit_of(Symbol::Member(id)), model.member_place(id)) else {
                    continue;
                };
                let whole = self.whole(own.holder, unit);
                if let Some(&span) = whole.anatomy.initializers.iter().find(|span| span.holds(place.name_at)) {
                    let part = Some(Part::Initializer(model.member_name(id)));
                    pieces.push(Candidate { span, part, fit: own.fit, ..whole });
                }
            }
        }
        pieces.push(own);
        pieces
    }

    /// The place of a member among those of its type, as the compiler counts: with accessors, backing fields and nested
    /// types. What a record or a generator adds is left out, so this is an estimate.
    pub(super) fn member_number(&self, wanted: MemberId) -> usize {
        let model = self.model;
        let entry = model.index.ty(wanted.owner);
        // MSBuild lists the files of a partial type without regard to case.
        let file = |place: Place| model.document(place.part.document).path.as_str().to_ascii_uppercase();
        let order = |symbol| model.place(symbol).map(|place| (file(place), place.name_at));
        let own = order(Symbol::Member(wanted));
        let is_before = |symbol| order(symbol).is_some_and(|other| Some(other) < own);
        let mut number = entry.nested.iter().filter(|&&nested| is_before(Symbol::Type(nested))).count();
        for id in model.members_of(wanted.owner).filter(|&id| is_before(Symbol::Member(id))) {
            number += match model.member_kind(id) {
                _ if model.role(id) == Some(crate::model::Role::Implicit) || model.canonical(id) != id => 0,
                MemberKind::Property | MemberKind::Indexer => {
                    let unit = self.unit_of(Symbol::Member(id));
                    let has_code = unit.is_some_and(|unit| Routine::new(model, unit.scope.document, unit).is_some());
                    let is_abstract =
                        model.modifiers(id).contains(Modifiers::ABSTRACT) || entry.kind == TypeKind::Interface;
                    1 + model.member_decl(id).accessors.len().max(1) + usize::from(!has_code && !is_abstract)
                }
                MemberKind::Event => 3,
                _ => 1,
            };
        }
        number
    }
}

/// If the member compiles to a method of that name: the keyword of the accessor that it is, or else an empty one.
fn keyword_if_named<'m>(model: &Model, id: MemberId, method: &'m Method) -> Option<&'m str> {
    let place = model.member_place(id)?;
    let name = model.member_name(id);
    let (keyword, accessed) = method.accessor().unwrap_or_default();
    let (keyword, is_named) = match model.member_kind(id) {
        MemberKind::EnumMember => return None,
        // A value of another language may be a property in its assembly.
        MemberKind::Field | MemberKind::Property | MemberKind::Event => (keyword, name == accessed),
        MemberKind::Indexer => {
            let text = model.document(place.part.document).summary.text.as_str();
            let attributes = Span::new(place.extent.span.start, place.extent.after_attributes).of(text);
            (keyword, accessed == "Item" || attributes.contains(&format!("IndexerName(\"{accessed}\")")))
        }
        MemberKind::Method => ("", name == method.name.as_str()),
        _ => ("", metadata_name(model.member_decl(id)).replace('#', ".") == method.name),
    };
    if !is_named {
        return None;
    }
    let interface = match &model.member_decl(id).explicit_interface {
        Some(TypeRef::Path(path)) => path.segments.last().map(|last| (last.name.to_string(), last.arguments.len())),
        _ => None,
    };
    let is_other_half = model.modifiers(id).contains(Modifiers::PARTIAL)
        && matches!(place.body, Body::None)
        && model.members_named(id.owner, name).any(|half| half != id && model.canonical(half) == model.canonical(id));
    if is_other_half || interface != method.interface { None } else { Some(keyword) }
}

/// The lambdas or local functions of one member that the frame may be. With none, the member itself.
fn functions_among<'a>(mut pieces: Vec<Candidate<'a>>, method: &Method) -> Vec<Candidate<'a>> {
    let Some(wanted) = &method.function else {
        // Where nothing tells, a constructor's own code is the answer.
        pieces.rotate_right(1);
        return pieces;
    };
    let mut found = Vec::new();
    let mut number = 0;
    for piece in &pieces {
        for function in piece.anatomy.functions_within(piece.span) {
            let has_function_number = wanted.number == Some(number);
            number += 1;
            let name = if let FunctionKind::Local(name) = function.kind { Some(name.as_str()) } else { None };
            if name != wanted.name.as_deref() || (method.is_state_machine && !function.may_be_state_machine) {
                continue;
            }
            let fit =
                wanted.parameters.as_ref().map_or(Fit::Same, |list| function_fit(function.parameters.as_deref(), list));
            let part = Some(Part::Function(function.kind));
            found.push(Candidate {
                span: function.span,
                part,
                fit: fit.min(piece.fit),
                has_function_number,
                ..piece.clone()
            });
        }
    }
    if found.is_empty() {
        found.extend(pieces.pop().map(|own| Candidate { fit: Fit::Different, ..own }));
    }
    found
}

/// How many names at the end of the frame's path are those of the file's.
pub fn path_likeness(frame: &Frame, path: &str) -> usize {
    let Some(location) = &frame.location else { return 0 };
    let given = location.path.rsplit('/').filter(|name| !name.is_empty());
    let is_same = |(given, own): &(&str, &str)| {
        // The first name of a relative path follows a word such as "in".
        given.eq_ignore_ascii_case(own) || given.strip_suffix(own).is_some_and(|words| words.ends_with([' ', '"']))
    };
    given.zip(path.rsplit('/')).take_while(is_same).count()
}
