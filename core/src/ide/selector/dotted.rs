//! Dotted names as selectors: any suffix of a full name, with or without type arguments and parameters.

use super::{is_in_source, prefer};
use crate::base::{Name, Span};
use crate::decl::{Access, MemberKind, Modifiers, Passing, Primitive, Segment, TypeRef};
use crate::ide::parameter_match;
use crate::lang::csharp::syntax::parse_cref;
use crate::model::index::TypeId;
use crate::model::{MemberId, Model, Role, Symbol, Ty};

struct Dotted<'a> {
    model: &'a Model,
    segments: &'a [Segment],
    /// Written with `global::`.
    is_rooted: bool,
    /// The text after the opening bracket, and what it says.
    parameters: Option<(&'a str, &'a [(Passing, TypeRef)])>,
    wants_constructor: bool,
}

pub fn symbols(model: &Model, text: &str) -> Vec<Symbol> {
    if let Some(name) = text.strip_prefix("namespace ") {
        return namespaces(model, name.trim()).collect();
    }
    let plain = text.strip_prefix("new ").unwrap_or(text).replace("..ctor", "").replace(".#ctor", "");
    let wants_constructor = plain.len() < text.len();
    let plain = with_arities_as_lists(&plain);
    // A reference cannot hold default values. The parameters are matched against the whole text below.
    let reference = plain.split_once(" = ").map_or(plain.clone(), |(before, _)| format!("{before})"));
    let Some(cref) = parse_cref(&reference, Span::new(0, reference.len() as u32)) else { return Vec::new() };
    let mut segments = cref.path.segments;
    if let Some(primitive) = segments.first().and_then(|first| Primitive::of_keyword(&first.name)) {
        let segment = |name| Segment { name: Name::new(name), at: 0, arguments: Box::default() };
        segments.splice(..1, [segment("System"), segment(primitive.system_name())]);
    }
    let list = match plain.split_once("this[") {
        Some((_, list)) => list.strip_suffix(']').unwrap_or(list).to_owned() + ")",
        None => plain.split_once('(').map_or("", |(_, list)| list).replace('{', "<").replace('}', ">"),
    };
    // `this[]` is how an indexer is named, not an empty list.
    let parameters = cref.parameters.as_deref().filter(|_| !plain.ends_with("this[]"));
    let dotted = Dotted {
        model,
        segments: &segments,
        is_rooted: cref.path.qualifier.is_some_and(|qualifier| qualifier == "global"),
        parameters: parameters.map(|parameters| (list.as_str(), parameters)),
        wants_constructor,
    };
    [true, false].into_iter().map(|in_source| dotted.find(in_source)).find(|it| !it.is_empty()).unwrap_or_default()
}

/// ``Dictionary`2`` becomes `Dictionary<,>`.
fn with_arities_as_lists(text: &str) -> String {
    let mut pieces = text.split('`').filter(|piece| !piece.is_empty());
    let first = pieces.next().unwrap_or("").to_owned();
    pieces.fold(first, |before, piece| {
        let (digits, rest) = piece.split_at(piece.find(|c: char| !c.is_ascii_digit()).unwrap_or(piece.len()));
        match digits.parse::<u8>() {
            Ok(arity @ 1..) => format!("{before}<{}>{rest}", ",".repeat(usize::from(arity) - 1)),
            _ => format!("{before}`{piece}"),
        }
    })
}

/// The namespace of exactly this name, if there is one.
pub fn namespaces(model: &Model, full_name: &str) -> impl Iterator<Item = Symbol> {
    model.index.namespaces().find(|name| *name == full_name).map(Symbol::Namespace).into_iter()
}

impl Dotted<'_> {
    fn find(&self, in_source: bool) -> Vec<Symbol> {
        let names_container = self.parameters.is_none() && !self.wants_constructor;
        let types = if names_container { self.types(self.segments, in_source) } else { Vec::new() };
        if !types.is_empty() {
            return types.into_iter().map(Symbol::Type).collect();
        }
        let written = self.segments.iter().map(|segment| segment.name.as_str()).collect::<Vec<_>>().join(".");
        let mut namespaces = if names_container { self.namespaces(&written, in_source) } else { Vec::new() };
        if let Some(&whole) = namespaces.iter().find(|name| name.len() == written.len()) {
            return vec![Symbol::Namespace(whole)];
        }
        let members = self.members(in_source);
        if !members.is_empty() {
            return members.into_iter().map(Symbol::Member).collect();
        }
        // `System` is the framework's namespace, not the end of `Shop.System`.
        if !namespaces.is_empty() && self::namespaces(self.model, &written).next().is_some() {
            return Vec::new();
        }
        namespaces.sort_by_cached_key(|name| name.as_str());
        namespaces.into_iter().map(Symbol::Namespace).collect()
    }

    fn namespaces(&self, written: &str, in_source: bool) -> Vec<Name> {
        let index = &self.model.index;
        let ends_so = |name: &Name| {
            name.strip_suffix(written).is_some_and(|rest| rest.is_empty() || rest.ends_with('.') && !self.is_rooted)
        };
        let is_declared = |name: &Name| {
            let (parent, last) = name.rsplit_once('.').unwrap_or(("", name));
            let member = index.namespace_member(Name::new(parent), Name::new(last));
            let mut assemblies = member.and_then(|it| it.namespace.as_ref()).into_iter().flat_map(|(_, all)| all);
            !in_source || assemblies.any(|&assembly| index.assembly(assembly).library.is_none())
        };
        index.namespaces().filter(ends_so).filter(is_declared).collect()
    }

    /// `None` unless the segments end the type's name; then whether they are all of it.
    fn fit(&self, id: TypeId, segments: &[Segment]) -> Option<bool> {
        let index = &self.model.index;
        let types = index.enclosing(id).map(|id| index.ty(id)).map(|entry| (entry.name.as_str(), entry.arity));
        let namespaces = index.ty(id).namespace.as_str().rsplit('.').filter(|name| !name.is_empty());
        let mut levels = types.chain(namespaces.map(|name| (name, 0)));
        let fits = segments.iter().rev().all(|segment| {
            levels.next().is_some_and(|(name, arity)| {
                segment.name == name && (segment.arguments.is_empty() || segment.arguments.len() == arity)
            })
        });
        let is_whole = levels.next().is_none();
        (fits && (is_whole || !self.is_rooted)).then_some(is_whole)
    }

    fn fitting(&self, segments: &[Segment], in_source: bool) -> Vec<TypeId> {
        let namesakes = segments.last().map_or(&[][..], |last| self.model.index.types_named(last.name));
        let mut types: Vec<TypeId> = (namesakes.iter().copied())
            .filter(|&id| is_in_source(self.model, id) == in_source && self.fit(id, segments).is_some())
            .collect();
        prefer(&mut types, |&id| segments.len() > 1 && self.fit(id, segments) == Some(true));
        prefer(&mut types, |&id| !in_source && self.model.index.ty(id).access == Access::Public);
        types
    }

    /// As in C#, `Result` is not `Result<T>` where both stand side by side.
    fn types(&self, segments: &[Segment], in_source: bool) -> Vec<TypeId> {
        let types = self.fitting(segments, in_source);
        types.iter().copied().filter(|&id| !self.has_plain_twin(id, &types)).collect()
    }

    fn has_plain_twin(&self, id: TypeId, among: &[TypeId]) -> bool {
        let entry = self.model.index.ty(id);
        let mut others = among.iter().map(|&other| self.model.index.ty(other));
        entry.arity > 0
            && others.any(|it| it.arity == 0 && (it.namespace, it.parent) == (entry.namespace, entry.parent))
    }

    fn members(&self, in_source: bool) -> Vec<MemberId> {
        let (model, Some((last, qualifier))) = (self.model, self.segments.split_last()) else { return Vec::new() };
        let constructors = |types: Vec<TypeId>| -> Vec<MemberId> {
            let all = types.into_iter().flat_map(|id| model.members_named(id, Name::new(".ctor")));
            let mut all: Vec<MemberId> = all.collect();
            prefer(&mut all, |&id| !model.member_decl(id).is(Modifiers::STATIC));
            self.by_parameters(all)
        };
        if self.wants_constructor || self.parameters.is_some() {
            let found = constructors(self.types(self.segments, in_source));
            if self.wants_constructor || !found.is_empty() {
                return found;
            }
        }
        let declared = |id| model.members_named(id, last.name).filter(|&member| self.has_arity(member, last));
        if qualifier.is_empty() {
            let owners = model.index.type_ids().filter(|&id| is_in_source(model, id) == in_source);
            let written = owners.flat_map(declared).filter(|&id| model.role(id) != Some(Role::Implicit));
            return self.by_parameters(written.collect());
        }
        if qualifier.last().is_some_and(|owner| owner.name == last.name) {
            return constructors(self.types(qualifier, in_source));
        }
        let owners = self.fitting(qualifier, in_source);
        let mut found = self.by_parameters(owners.iter().copied().flat_map(declared).collect());
        let holders: Vec<TypeId> = found.iter().map(|id| id.owner).collect();
        found.retain(|id| !self.has_plain_twin(id.owner, &holders));
        if !found.is_empty() {
            return found;
        }
        let inherited = |&owner: &TypeId| {
            let ancestry = model.ancestry(owner);
            let bases = ancestry.classes.iter().chain(&ancestry.interfaces).filter_map(Ty::id);
            let visible = |base| declared(base).filter(|&id| model.member_access(id) != Access::Private).collect();
            bases.map(|base| self.by_parameters(visible(base))).find(|found| !found.is_empty())
        };
        owners.iter().filter_map(inherited).flatten().collect()
    }

    fn has_arity(&self, id: MemberId, segment: &Segment) -> bool {
        let decl = || self.model.member_decl(id);
        match &segment.arguments[..] {
            [] => true,
            [target] if decl().kind == MemberKind::Conversion => decl().ty.to_string() == target.to_string(),
            arguments => decl().type_parameters.len() == arguments.len(),
        }
    }

    fn by_parameters(&self, mut members: Vec<MemberId>) -> Vec<MemberId> {
        let (model, Some((list, given))) = (self.model, self.parameters) else { return members };
        members.retain(|&id| (MemberKind::Indexer..MemberKind::Event).contains(&model.member_kind(id)));
        let mut found = parameter_match::with_parameters(model, list, &members);
        prefer(&mut found, |&id| {
            model.member_decl(id).parameters.iter().zip(given).all(|(it, (passing, _))| it.passing == *passing)
        });
        // Within one type, the plain method is meant rather than its generic or explicit namesake.
        let is_plain = |id: MemberId| {
            let decl = model.member_decl(id);
            decl.type_parameters.is_empty() && decl.explicit_interface.is_none()
        };
        let is_outdone = |id: MemberId| !is_plain(id) && found.iter().any(|&it| it.owner == id.owner && is_plain(it));
        found.iter().copied().filter(|&id| !is_outdone(id)).collect()
    }
}
