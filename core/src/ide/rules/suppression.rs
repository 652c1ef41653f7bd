//! Where the code itself asks for silence: pragmas, `SuppressMessage`, and the marks of generated code.

use super::About;
use super::support::shapes::is_function;
use crate::base::Span;
use crate::ide::documentation_id;
use crate::lang::csharp::syntax::{self, Code, Extent, Kind, WarningPragma};
use crate::model::BoundBody;
use crate::model::index::{AssemblyId, Document, DocumentId, Part};
use crate::model::tree::{Node, NodeKind};
use crate::model::{Model, Symbol};

pub fn is_disabled(pragmas: &[WarningPragma], about: &About, at: u32) -> bool {
    let earlier = &pragmas[..pragmas.partition_point(|pragma| pragma.at <= at)];
    about.ids().any(|id| {
        // One that disables everything must not hide the finding about itself.
        let concerns = |pragma: &&WarningPragma| match &pragma.ids[..] {
            [] => pragma.at < at,
            ids => ids.iter().any(|named| named.eq_ignore_ascii_case(id)),
        };
        earlier.iter().rfind(concerns).is_some_and(|pragma| pragma.disables)
    })
}

/// The arguments of one `SuppressMessage`.
#[derive(Default)]
struct Suppression<'a> {
    id: &'a str,
    scope: &'a str,
    target: &'a str,
}

impl<'a> Suppression<'a> {
    fn parse(code: Code<'a>, arguments: Span) -> Suppression<'a> {
        let mut found = Suppression::default();
        let mut position = 0;
        let mut label = "";
        for token in code.lexer_in(arguments) {
            let text = token.span.of(code.text);
            let value = text.trim_matches(['@', '"']);
            match (token.kind, label, position) {
                (Kind::Mark(b','), ..) => (position, label) = (position + 1, ""),
                (Kind::Word, ..) => label = text,
                (Kind::Quoted, "checkId", _) | (Kind::Quoted, "", 1) => {
                    found.id = value.split(':').next().unwrap_or(value).trim();
                }
                (Kind::Quoted, "Scope", _) => found.scope = value,
                (Kind::Quoted, "Target", _) => found.target = value.trim_start_matches('~'),
                _ => {}
            }
        }
        found
    }

    fn names(&self, about: &About) -> bool {
        about.ids().any(|id| id.eq_ignore_ascii_case(self.id))
    }

    /// Whether an assembly's attribute is aimed at one of the symbols, or at the namespace around them.
    fn reaches(&self, documentation_ids: &[String], namespace: &str) -> bool {
        // A method's id may be followed by its return type.
        let without_return = |id: &'_ str| id.split('~').next().unwrap_or("").to_owned();
        let is_around = |outer| namespace.strip_prefix(outer).is_some_and(|it| it.is_empty() || it.starts_with('.'));
        match self.scope.to_ascii_lowercase().as_str() {
            "" | "module" if self.target.is_empty() => true,
            "namespaceanddescendants" => is_around(self.target.trim_start_matches("N:")),
            _ => documentation_ids.iter().any(|id| without_return(id) == without_return(self.target)),
        }
    }
}

fn suppressions<'a>(code: Code<'a>, extent: &Extent) -> impl Iterator<Item = Suppression<'a>> + use<'a> {
    let attributes = syntax::attributes(code, extent).into_iter();
    let wanted = attributes.filter(|(name, _)| matches!(*name, "SuppressMessage" | "UnconditionalSuppressMessage"));
    wanted.map(move |(_, arguments)| Suppression::parse(code, arguments))
}

fn extent_of(attribute_list: Span) -> Extent {
    Extent { span: attribute_list, after_attributes: attribute_list.end, ..Extent::default() }
}

/// By an attribute of an accessor, a local function or a lambda.
pub fn is_suppressed_locally(body: &BoundBody, node: Node, about: &About) -> bool {
    let code = body.model.document(body.document).summary.code();
    let functions = std::iter::once(node).chain(node.ancestors()).filter(|&node| is_function(node));
    let lists = functions.flat_map(Node::children).filter(|child| child.kind() == NodeKind::AttributeList);
    lists.flat_map(|list| suppressions(code, &extent_of(list.span()))).any(|it| it.names(about))
}

/// The attributes of members, types and assemblies.
pub struct Suppressions<'a> {
    model: &'a Model,
    global: Vec<(AssemblyId, Suppression<'a>)>,
}

impl<'a> Suppressions<'a> {
    pub fn new(model: &'a Model) -> Suppressions<'a> {
        let mut global = Vec::new();
        for Document { summary, assembly, .. } in model.documents.iter() {
            let found = summary.global_attributes.iter().flat_map(|&it| suppressions(summary.code(), &extent_of(it)));
            global.extend(found.map(|suppression| (*assembly, suppression)));
        }
        Suppressions { model, global }
    }

    pub fn cover(&self, document: DocumentId, about: &About, at: u32) -> bool {
        let (model, Document { summary, assembly, .. }) = (self.model, self.model.document(document));
        let holds = |extent: &Extent| extent.span.start <= at && at < extent.span.end;
        let is_named = |document: DocumentId, extent: &Extent| {
            suppressions(model.document(document).summary.code(), extent).any(|it| it.names(about))
        };
        let is_generated =
            |extent: &Extent| syntax::attributes(summary.code(), extent).iter().any(|it| it.0 == "GeneratedCode");
        let mut symbols = Vec::new();
        let mut namespace = "";
        for (index, ty) in summary.types.iter().enumerate().filter(|(_, ty)| holds(&ty.extent)) {
            let part = Part { document, index: index as u32 };
            let id = model.index.type_of(part);
            let member = ty.members.iter().position(|it| holds(&it.outline.extent));
            let mut parts = model.index.ty(id).parts.iter();
            let member_extent = member.map(|member| &ty.members[member].outline.extent);
            if is_generated(&ty.extent)
                || parts.any(|&part| is_named(part.document, &model.part(part).extent))
                || member_extent.is_some_and(|extent| is_generated(extent) || is_named(document, extent))
            {
                return true;
            }
            namespace = model.index.ty(id).namespace.as_str();
            symbols.push(Symbol::Type(id));
            symbols.extend(member.map(|member| Symbol::Member(model.member_in(id, part, member))));
        }
        let mut global = self.global.iter().filter(|(owner, it)| owner == assembly && it.names(about)).peekable();
        global.peek().is_some() && {
            let ids: Vec<String> = symbols.into_iter().map(|symbol| documentation_id(model, symbol)).collect();
            global.any(|(_, suppression)| suppression.reaches(&ids, namespace))
        }
    }
}
