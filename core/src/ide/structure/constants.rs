//! The text of a string expression, as far as it is fixed before the program runs.
//!
//! The bound tree has the value of what the language calls a constant. Routes are also built from read-only fields,
//! from locals that never change, and from a helper method's parameters, so those are followed here.

use super::calls;
use super::sites::Site;
use crate::base::{HashMap, is_line_break};
use crate::decl::{MemberKind, Modifiers, Primitive};
use crate::ide::references::Search;
use crate::lang::csharp::syntax::interpolation_pieces;
use crate::model::tree::{Node, NodeKind, Role};
use crate::model::{BoundBody, Constant, MemberId, Target, UseKind};

/// Expressions followed for one text. It bounds the depth too, so fields may be cyclic.
const STEPS: usize = 64;

/// The texts of parameters, by where they are declared.
pub type Texts = HashMap<u32, String>;

/// A piece that is not fixed is given as its code, in angle brackets.
pub fn text_of(search: &Search, body: &BoundBody, node: Node, known: &Texts) -> String {
    Evaluator { search, steps: STEPS }.text(body, node, known).replace(is_line_break, " ")
}

/// As it would be joined into a string. An enum gives its name there, so its number does not count.
fn constant_text(body: &BoundBody, node: Node) -> Option<String> {
    match (body.constant(node)?, body.model.primitive_of(&body.type_of(node))?) {
        (Constant::Text(text), _) => Some(text.to_string()),
        (Constant::Integer(code), Primitive::Char) => Some(char::from_u32(u32::try_from(*code).ok()?)?.into()),
        (Constant::Integer(number), _) => Some(number.to_string()),
        (Constant::Real(number), _) => Some(number.to_string()),
        (Constant::Boolean(value), _) => Some(value.to_string()),
        (Constant::Null | Constant::Unknown, _) => None,
    }
}

struct Evaluator<'s, 'a> {
    search: &'s Search<'a>,
    steps: usize,
}

impl Evaluator<'_, '_> {
    fn text(&mut self, body: &BoundBody, node: Node, known: &Texts) -> String {
        self.fixed(body, node, known).unwrap_or_else(|| format!("<{}>", calls::one_line(node.text())))
    }

    fn fixed(&mut self, body: &BoundBody, node: Node, known: &Texts) -> Option<String> {
        self.steps = self.steps.checked_sub(1)?;
        let node = calls::unwrapped(node);
        if let Some(text) = constant_text(body, node) {
            return Some(text);
        }
        match node.kind() {
            NodeKind::Interpolated => self.interpolated(body, node, known),
            NodeKind::Binary if node.operator() == "+" => {
                let left = self.text(body, node.part(Role::Left), known);
                Some(left + &self.text(body, node.part(Role::Right), known))
            }
            NodeKind::Identifier | NodeKind::Member => match body.local(node) {
                Some(at) => known.get(&at).cloned().or_else(|| self.variable(body, at, known)),
                None => self.field(body.member(node)?),
            },
            _ => None,
        }
    }

    fn variable(&mut self, body: &BoundBody, at: u32, known: &Texts) -> Option<String> {
        if body.uses.iter().any(|found| found.target == Target::Local(at) && found.kind == UseKind::Write) {
            return None;
        }
        let is_it = |node: &Node| node.kind() == NodeKind::Declarator && node.start() == at;
        self.fixed(body, body.tree.root().descendants().find(is_it)?.initial_value()?, known)
    }

    fn field(&mut self, id: MemberId) -> Option<String> {
        let model = self.search.model;
        let decl = model.member_decl(id);
        if decl.kind != MemberKind::Field || !decl.is(Modifiers::CONST | Modifiers::READONLY) {
            return None;
        }
        match model.member_place(id) {
            Some(place) => self.variable(&Site::of(self.search, place)?.body(model), place.name_at, &Texts::default()),
            // `string.Empty` and its like.
            None if decl.name == "Empty" => Some(String::new()),
            None => None,
        }
    }

    fn interpolated(&mut self, body: &BoundBody, node: Node, known: &Texts) -> Option<String> {
        let pieces = interpolation_pieces(node);
        let arguments = calls::arguments(node);
        let mut text = String::new();
        for (index, piece) in pieces.texts.iter().enumerate() {
            text += piece.as_deref()?;
            // An alignment is an argument too, but it stands after its hole's value.
            let hole =
                pieces.holes.get(index).and_then(|hole| arguments.iter().find(|it| it.value.start() >= hole.start));
            if let Some(hole) = hole {
                text += &self.text(body, hole.value, known);
            }
        }
        Some(text)
    }
}
