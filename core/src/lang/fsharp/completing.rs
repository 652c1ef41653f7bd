//! Completion by scope, for when the compiler may not run. After a value whose type is inferred, it offers nothing.

use super::FSharp;
use super::scope::Wanted;
use crate::base::{Name, Span};
use crate::decl::{MemberKind, TypeKind};
use crate::model::frontend::completing::{Callee, Completing, Nearness, OpenCall, Suggested, Suggestion};
use crate::model::{BoundBody, MemberId, Symbol, Target, Ty, Unit, UseKind};

impl Completing for FSharp {
    fn suggest(&self, body: &BoundBody, _unit: &Unit, at: u32, is_wanted: &dyn Fn(&str) -> bool) -> Vec<Suggestion> {
        let is_wanted = |name: Name| name.starts_with(char::is_alphabetic) && is_wanted(&name);
        let summary = &body.model.document(body.document).summary;
        if !summary.frontend.is_name_on_line(summary, at) {
            return Vec::new();
        }
        match Span::new(0, at).of(summary.text.as_str()).strip_suffix('.') {
            Some(before) => after_dot(body, before.len() as u32, &is_wanted),
            None => in_scope(body, at, &is_wanted),
        }
    }

    fn call_around(&self, body: &BoundBody, _unit: &Unit, at: u32) -> Option<OpenCall> {
        let model = body.model;
        let text = &model.document(body.document).summary.text;
        let line = text.line_span(text.line_of(at))?;
        for found in body.uses.iter().rev().filter(|found| line.start <= found.at && found.at < at) {
            let Some(member) = found.target.member() else { continue };
            let arguments = Span::new(found.at, at).of(text.as_str());
            let is_open = arguments.matches('(').count() > arguments.matches(')').count() || !arguments.contains('(');
            if !is_open || !matches!(model.member_kind(member), MemberKind::Method | MemberKind::Constructor) {
                continue;
            }
            let overload = |id| Callee::Member { id, owner: Ty::Unknown, has_receiver: false };
            return Some(OpenCall {
                overloads: model.members_named(member.owner, model.member_name(member)).map(overload).collect(),
                candidates: vec![member],
                argument: arguments.matches(',').count(),
                argument_name: None,
            });
        }
        None
    }
}

fn after_dot(body: &BoundBody, dot: u32, is_wanted: &dyn Fn(Name) -> bool) -> Vec<Suggestion> {
    let model = body.model;
    let here = model.environment(body.document, dot);
    let Some(subject) = body.uses.iter().find(|found| found.at + found.name.len() as u32 == dot) else {
        return Vec::new();
    };
    let (ty, is_static) = match subject.target {
        Target::Symbol(Symbol::Namespace(namespace)) => {
            let mut suggestions = Vec::new();
            for (id, entry) in model.index.type_ids().map(|id| (id, model.index.ty(id))) {
                let is_inside = entry.namespace == namespace && entry.parent.is_none();
                if is_inside
                    && is_wanted(entry.name)
                    && here.sees(Symbol::Type(id))
                    && here.may_access(Symbol::Type(id))
                {
                    suggestions.push(Suggestion::of_type(model, entry.name, id));
                }
            }
            return suggestions;
        }
        Target::Symbol(Symbol::Type(id)) => (model.self_type(id), true),
        _ => (subject.ty.as_deref().cloned().unwrap_or_default(), false),
    };
    let Some(id) = ty.id() else { return Vec::new() };
    let ancestry = model.ancestry(id);
    let interfaces = if model.index.ty(id).kind == TypeKind::Interface { &ancestry.interfaces[..] } else { &[] };
    let mut suggestions = Vec::new();
    for owner in [id].into_iter().chain(interfaces.iter().chain(&ancestry.classes).filter_map(Ty::id)) {
        let is_usable = |&member: &MemberId| {
            is_wanted(model.member_name(member))
                && model.is_static(member) == is_static
                && model.member_decl(member).explicit_interface.is_none()
                && here.may_access(Symbol::Member(member))
        };
        let nearness = if owner == id { Nearness::Member } else { Nearness::Universal };
        for member in model.members_of(owner).filter(is_usable) {
            suggestions.push(Suggestion::of_member(model.member_name(member), member, ty.clone(), nearness));
        }
    }
    suggestions
}

fn in_scope(body: &BoundBody, at: u32, is_wanted: &dyn Fn(Name) -> bool) -> Vec<Suggestion> {
    let model = body.model;
    let mut suggestions = Vec::new();
    for found in body.uses.iter().rev().filter(|found| found.kind == UseKind::Declaration && found.at < at) {
        if is_wanted(found.name) {
            let meaning = Suggested::Variable(found.ty.as_deref().cloned().unwrap_or_default());
            suggestions.push(Suggestion { name: found.name, meaning, nearness: Nearness::Local });
        }
    }
    let here = model.environment(body.document, at);
    for id in model.index.type_ids().filter(|&id| model.is_listed(id) && here.sees(Symbol::Type(id))) {
        let name = model.index.ty(id).name;
        if is_wanted(name) {
            suggestions.push(Suggestion::of_type(model, name, id));
        }
        for member in model.members_of(id) {
            let name = model.member_name(member);
            if is_wanted(name) && here.value(name, Wanted::Value) == Some(Symbol::Member(member)) {
                suggestions.push(Suggestion::of_member(name, member, Ty::Unknown, Nearness::Member));
            }
        }
    }
    suggestions
}
