//! Completes the name of a component and of its parameters. All else is C#.

use super::components::ComponentScope;
use super::syntax::{CSharp, Dialect, Element, Node};
use super::{Razor, details_of};
use crate::lang::csharp;
use crate::model::frontend::completing::{Completing, Nearness, OpenCall, Suggestion};
use crate::model::{BoundBody, Unit};

impl Completing for Razor {
    fn endings(&self, before: &str, after: &str) -> Vec<String> {
        let is_in_open_tag = before.rsplit_once('<').is_some_and(|(_, tag)| {
            !tag.contains(['>', '(']) && tag.matches('"').count().is_multiple_of(2) && !after.contains('>')
        });
        let mut endings = csharp::CSharp.endings(before, after);
        if is_in_open_tag {
            endings.insert(0, format!(" />{after}"));
        }
        endings
    }

    fn suggest(&self, body: &BoundBody, unit: &Unit, at: u32, is_wanted: &dyn Fn(&str) -> bool) -> Vec<Suggestion> {
        let model = body.model;
        let source = &details_of(model, body.document).source;
        let element =
            if source.dialect == Dialect::Component { element_named_at(&source.syntax.nodes, at) } else { None };
        let Some(element) = element else { return csharp::CSharp.suggest(body, unit, at, is_wanted) };
        let (text, components) = (source.text.as_str(), ComponentScope::new(model, unit.scope));
        let mut suggestions = Vec::new();
        if element.name.holds(at) {
            for id in components.all(is_wanted) {
                suggestions.push(Suggestion::of_type(model, model.index.ty(id).name, id));
            }
            return suggestions;
        }
        let has_attribute = |name: &str| element.attributes.iter().any(|it| it.name.of(text) == name);
        let Some(component) = components.find(element.name.of(text), has_attribute) else { return suggestions };
        for parameter in component.parameters.iter().filter(|it| is_wanted(&it.name) && !has_attribute(&it.name)) {
            let owner = model.self_type(component.id);
            suggestions.push(Suggestion::of_member(parameter.name, parameter.member, owner, Nearness::Member));
        }
        suggestions
    }

    fn call_around(&self, body: &BoundBody, unit: &Unit, at: u32) -> Option<OpenCall> {
        csharp::CSharp.call_around(body, unit, at)
    }
}

/// The one whose own name, or the name of one of its attributes, holds the offset.
fn element_named_at(nodes: &[Node], at: u32) -> Option<&Element> {
    fn in_code(code: &CSharp, at: u32) -> Option<&Element> {
        element_named_at(&code.holes.iter().find(|hole| hole.span.holds(at))?.nodes, at)
    }
    nodes.iter().find_map(|node| match node {
        Node::Text => None,
        Node::Output { code, .. } | Node::Statements(code) => in_code(code, at),
        Node::Section { nodes, .. } => element_named_at(nodes, at),
        Node::Element(element) => {
            let is_named_here = element.name.holds(at) || element.attributes.iter().any(|it| it.name.holds(at));
            if is_named_here { Some(element) } else { element_named_at(&element.children, at) }
        }
    })
}
