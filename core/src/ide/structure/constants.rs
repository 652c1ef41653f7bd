//! The text of a string expression, as far as it is fixed before the program runs.

use super::calls::{self, Call};
use super::sites::Site;
use crate::base::{HashMap, Span};
use crate::decl::{MemberKind, Modifiers};
use crate::ide::Body;
use crate::ide::references::Search;
use crate::lang::csharp::syntax::tree::{Node, NodeKind, Role};
use crate::model::{MemberId, Target, UseKind};

/// Expressions followed for one text. It bounds the depth too, so constants may be cyclic.
const STEPS: usize = 64;

/// The texts of parameters, by where they are declared.
pub type Texts = HashMap<u32, String>;

/// A piece that is not fixed is given as its code, in angle brackets.
pub fn text_of(search: &Search, body: &Body, node: Node, known: &Texts) -> String {
    Evaluator { search, steps: STEPS }.text(body, node, known)
}

struct Evaluator<'s, 'a> {
    search: &'s Search<'a>,
    steps: usize,
}

impl Evaluator<'_, '_> {
    fn text(&mut self, body: &Body, node: Node, known: &Texts) -> String {
        self.fixed(body, calls::unwrapped(node), known).unwrap_or_else(|| format!("<{}>", calls::one_line(node.text())))
    }

    fn fixed(&mut self, body: &Body, node: Node, known: &Texts) -> Option<String> {
        self.steps = self.steps.checked_sub(1)?;
        match node.kind() {
            NodeKind::String => Some(unquoted(node.text())),
            NodeKind::Literal => Some(node.text().trim_matches('\'').to_owned()).filter(|text| text != "null"),
            NodeKind::Interpolated => Some(self.interpolated(body, node, known)),
            NodeKind::Binary if node.has_token("+") => {
                let left = self.text(body, node.child(Role::Left)?, known);
                Some(left + &self.text(body, node.child(Role::Right)?, known))
            }
            NodeKind::Call => {
                let operand = Call::of(node).filter(|call| call.name == "nameof")?.arguments.first()?.value;
                Some(operand.child(Role::Name).unwrap_or(operand).text().to_owned())
            }
            NodeKind::Identifier | NodeKind::Member => match body.local(node) {
                Some(at) => known.get(&at).cloned().or_else(|| self.variable(body, at, known)),
                None => self.field(body.member(node)?),
            },
            _ => None,
        }
    }

    fn variable(&mut self, body: &Body, at: u32, known: &Texts) -> Option<String> {
        if body.uses.iter().any(|found| found.target == Target::Local(at) && found.kind == UseKind::Write) {
            return None;
        }
        let is_it = |node: &Node| node.kind() == NodeKind::Declarator && node.span().start == at;
        let value = calls::initial_value(body.tree.root().descendants().find(is_it)?)?;
        self.fixed(body, calls::unwrapped(value), known)
    }

    fn field(&mut self, id: MemberId) -> Option<String> {
        let model = self.search.model;
        let decl = model.member_decl(id);
        if decl.kind != MemberKind::Field || !decl.is(Modifiers::CONST | Modifiers::READONLY) {
            return None;
        }
        let Some(place) = model.member_place(id) else {
            let is_empty = decl.name == "Empty";
            return decl.value.as_deref().map(unquoted).or(is_empty.then(String::new));
        };
        self.variable(&Site::of(self.search, place)?.body(model), place.name_at, &Texts::default())
    }

    fn interpolated(&mut self, body: &Body, node: Node, known: &Texts) -> String {
        let source = body.model.document(body.document).summary.text.as_str();
        let between = |start: u32, end: u32| source.get(Span::new(start, end).range()).unwrap_or("");
        let literal = |piece: &str| piece.replace("{{", "{").replace("}}", "}");
        let opening = node.text().len() - node.text().trim_start_matches(['$', '@', '"']).len();
        let (mut text, mut at, end) = (String::new(), node.span().start + opening as u32, node.span().end);
        for hole in calls::arguments(node) {
            let Span { start, end: after } = hole.value.span();
            let before = between(at, start).trim_end();
            text += &literal(before.strip_suffix('{').unwrap_or(before));
            text += &self.text(body, hole.value, known);
            at = after + between(after, end).find('}').map_or(0, |brace| brace as u32 + 1);
        }
        text + &literal(between(at, end).trim_end_matches('"'))
    }
}

fn unquoted(literal: &str) -> String {
    let inside = |text: &str| text.strip_prefix('"').and_then(|it| it.strip_suffix('"')).unwrap_or(text).to_owned();
    let text = match literal.strip_prefix('@') {
        Some(verbatim) => inside(verbatim).replace("\"\"", "\""),
        None if literal.starts_with("\"\"\"") => literal.trim_matches('"').trim().to_owned(),
        // The escapes that a route may need are those of JSON.
        None => serde_json::from_str(literal).unwrap_or_else(|_| inside(literal)),
    };
    text.replace(crate::base::is_line_break, " ")
}
