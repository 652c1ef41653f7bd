//! The attributes of ASP.NET Core on a declaration, with the texts of their arguments.

use super::Authorization;
use crate::base::Name;
use crate::ide::references::Search;
use crate::ide::structure::constants::{Texts, text_of};
use crate::ide::structure::frameworks::web_lineage;
use crate::ide::structure::{Site, calls};
use crate::model::index::TypeId;
use crate::model::tree::{Node, NodeKind};
use crate::model::{BoundBody, Place, Ty};

#[derive(Clone)]
pub struct Attribute {
    lineage: Vec<Name>,
    arguments: Vec<(Option<String>, String)>,
}

impl Attribute {
    /// An attribute, or a `new` of one.
    pub fn read(search: &Search, body: &BoundBody, node: Node) -> Option<Attribute> {
        let lineage = Some(web_lineage(search.model, &body.type_of(node))).filter(|names| !names.is_empty())?;
        let initializer =
            node.children().filter(|child| child.kind() == NodeKind::Initializer).flat_map(Node::children);
        let assigned = initializer.filter_map(|it| Some((Some(it.children().next()?.text()), it.children().last()?)));
        let given = calls::arguments(node).into_iter().map(|argument| (argument.name, argument.value)).chain(assigned);
        let read = |(name, value): (Option<&str>, Node)| {
            (name.map(str::to_ascii_lowercase), text_of(search, body, value, &Texts::default()))
        };
        Some(Attribute { lineage, arguments: given.map(read).collect() })
    }

    /// Whether it is the attribute of this name, or derives from it.
    pub fn is(&self, name: &str) -> bool {
        self.lineage.iter().any(|own| own.strip_suffix("Attribute") == Some(name))
    }

    pub fn positional(&self) -> impl Iterator<Item = &str> {
        self.arguments.iter().filter(|(name, _)| name.is_none()).map(|(_, text)| text.as_str())
    }

    /// By a parameter's or a property's name in lower case.
    pub fn named(&self, name: &str) -> Option<&str> {
        self.arguments.iter().find(|(own, _)| own.as_deref() == Some(name)).map(|(_, text)| text.as_str())
    }

    pub fn first_or(&self, name: &str) -> Option<&str> {
        self.named(name).or(self.positional().next())
    }
}

pub fn of_declaration(search: &Search, place: Place) -> Vec<Attribute> {
    let end = place.extent.after_attributes;
    if end <= place.extent.span.start {
        return Vec::new();
    }
    let Some(site) = Site::of(search, place) else { return Vec::new() };
    let body = site.body(search.model);
    let nodes = body.tree.root().descendants().filter(|it| it.kind() == NodeKind::Attribute && it.span().end <= end);
    nodes.filter_map(|node| Attribute::read(search, &body, node)).collect()
}

/// With those of its bases, which come first.
pub fn of_class(search: &Search, id: TypeId) -> Vec<Attribute> {
    let model = search.model;
    let bases = model.ancestry(id).classes.iter().rev().filter_map(Ty::id);
    let parts = bases.chain([id]).flat_map(|class| model.authored_parts(class));
    parts.flat_map(|part| of_declaration(search, model.part_place(part))).collect()
}

/// Of a lambda or a local function.
pub fn of_function(search: &Search, body: &BoundBody, function: Node) -> Vec<Attribute> {
    let lists = function.children().filter(|child| child.kind() == NodeKind::AttributeList);
    lists.flat_map(Node::children).filter_map(|node| Attribute::read(search, body, node)).collect()
}

pub fn authorization<'a>(attributes: impl IntoIterator<Item = &'a Attribute>) -> Authorization {
    let mut all = Authorization::default();
    for attribute in attributes {
        all.allows_anonymous |= attribute.is("AllowAnonymous");
        if attribute.is("Authorize") {
            let given = [
                ("policy", attribute.first_or("policy")),
                ("roles", attribute.named("roles")),
                ("schemes", attribute.named("authenticationschemes")),
            ];
            let requirements = given.iter().filter_map(|(kind, text)| Some(format!("{kind} {}", (*text)?))).collect();
            all.add(&Authorization { is_required: true, allows_anonymous: false, requirements });
        }
    }
    all
}
