//! The words of one spelling in bound code, and in its documentation.

use memchr::memmem::Finder;

use crate::base::words::whole_words;
use crate::base::{Name, Span};
use crate::lang::csharp::syntax;
use crate::model::index::{Document, DocumentId};
use crate::model::tree::{Node, NodeKind, Role};
use crate::model::{Bindings, BoundBody, Model, Unit, Use, UseKind};

pub struct Word<'w, 'm> {
    pub unit: &'m Unit,
    pub body: &'w BoundBody<'m>,
    pub at: u32,
    pub name: Name,
    /// `None` in a comment, and where the parser could not read.
    pub node: Option<Node<'w>>,
}

impl<'w, 'm> Word<'w, 'm> {
    pub fn document(&self) -> &'m Document {
        self.body.model.document(self.body.document)
    }

    pub fn uses(&self) -> impl Iterator<Item = &'w Use> {
        self.body.uses_at(self.at).iter().filter(|found| found.kind != UseKind::Implicit)
    }

    /// It stands in a `typeparam` or a `typeparamref` element.
    pub fn is_documented_name(&self) -> bool {
        self.node.is_none() && self.uses().next().is_none()
    }

    pub fn parent_kind(&self) -> NodeKind {
        self.node.and_then(Node::parent).map_or(NodeKind::Missing, Node::kind)
    }

    /// After a dot, no scope is searched for it.
    pub fn is_qualified(&self) -> bool {
        let code = self.document().summary.code();
        match self.node {
            Some(node) if node.role() == Role::Name => {
                matches!(self.parent_kind(), NodeKind::Member | NodeKind::MemberBinding | NodeKind::AliasQualified)
            }
            Some(_) => false,
            None => code.text[..self.at as usize].trim_end().ends_with('.'),
        }
    }
}

/// By place.
pub fn of_unit<'w, 'm>(unit: &'m Unit, body: &'w BoundBody<'m>, name: Name) -> Vec<Word<'w, 'm>> {
    let code = body.model.document(body.document).summary.code();
    let word = |at, node| Word { unit, body, at, name, node };
    let identifiers =
        body.tree.root().descendants().filter(|it| it.kind() == NodeKind::Identifier && it.name() == name);
    let mut words = Vec::from_iter(identifiers.map(|node| word(node.start(), Some(node))));
    let is_spelled = |at: u32| code.name(code.token_at(at).span) == name;
    let used = body.uses.iter().filter(|it| it.name == name && it.kind != UseKind::Implicit).map(|it| it.at);
    words.extend(used.filter(|&at| is_spelled(at)).map(|at| word(at, None)));
    let mut comments = vec![unit.trivia];
    for function in body.tree.root().descendants().filter(|it| it.kind() == NodeKind::LocalFunction) {
        let before = code.lexer_in(Span::new(unit.span.start, function.start())).last();
        comments.push(Span::new(before.map_or(unit.span.start, |token| token.span.end), function.start()));
    }
    let documented = comments.into_iter().flat_map(|trivia| syntax::documented_type_parameters(code, trivia));
    words.extend(documented.filter(|span| is_spelled(span.start)).map(|span| word(span.start, None)));
    words.sort_by_key(|word| word.at);
    words.dedup_by_key(|word| word.at);
    words
}

/// Visits those that are spelled as one of the names, in the units that `is_wanted`.
pub fn visit<'m>(
    (model, bindings): (&'m Model, &'m Bindings),
    id: DocumentId,
    names: &[Name],
    is_wanted: &dyn Fn(&Unit) -> bool,
    visitor: &mut dyn FnMut(&Word<'_, 'm>),
) {
    let text = model.document(id).summary.text.as_str();
    let finders = Vec::from_iter(names.iter().map(|name| Finder::new(name.as_str())));
    for unit in bindings.units(model, id).iter().filter(|unit| is_wanted(unit)) {
        let whole = Span::new(unit.trivia.start, unit.span.end).of(text);
        if finders.iter().any(|finder| whole_words(whole, finder).next().is_some()) {
            let body = unit.body(model);
            names.iter().flat_map(|&name| of_unit(unit, &body, name)).for_each(|word| visitor(&word));
        }
    }
}

/// Where it is spelled in code that this compilation switches off.
pub fn switched_off(document: &Document, name: Name) -> Vec<u32> {
    let summary = &document.summary;
    let is_off = |&at: &u32| !summary.code().is_active(at) && summary.frontend.is_name_on_line(summary, at);
    whole_words(summary.text.as_str(), &Finder::new(name.as_str())).filter(is_off).collect()
}

/// The member around a place, or else the type, with its documentation. Outside both, the whole file.
pub fn extent_at(document: &Document, at: u32) -> Span {
    let Some(ty) = document.summary.types.iter().rfind(|ty| ty.extent.span.holds(at) && !ty.is_implied()) else {
        return Span::new(0, document.summary.text.as_str().len() as u32);
    };
    let member = ty.members.iter().map(|it| &it.outline.extent).find(|extent| extent.span.holds(at));
    let extent = member.unwrap_or(&ty.extent);
    Span::new(extent.lead, extent.span.end)
}
