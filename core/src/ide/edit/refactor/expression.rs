//! Puts an expression in another's place, with the parentheses and the cast that keep its meaning there.

use super::draft::Draft;
use super::escaped;
use super::site::Site;
use super::snippet::{Snippet, snippet};
use crate::base::Span;
use crate::ide::edit::layout;
use crate::ide::precedence::Precedence;
use crate::lang::csharp::function_around;
use crate::lang::csharp::syntax::{self, Code, Fragment, ast};
use crate::model::tree::{Node, NodeKind, Role};
use crate::model::{ConversionKind, Ty};

fn precedence_of_text(code: &str) -> Precedence {
    let tree = syntax::parse_fragment(Code::plain(code), Fragment::Expression, Span::new(0, code.len() as u32));
    if tree.has_errors() { Precedence::ASSIGNMENT } else { precedence_of(tree.root().first()) }
}

fn precedence_of(node: Node) -> Precedence {
    // After `new T[n]`, an index would be read as a further rank.
    if matches!(node.kind(), NodeKind::NewArray | NodeKind::StackAlloc) {
        Precedence::UNARY
    } else {
        Precedence::of(node)
    }
}

/// Whether to leave out a cast where the place converts to that type anyway. That reads better, but can choose another
/// overload, so a planner tries both.
#[derive(Clone, Copy, PartialEq)]
pub enum Casts {
    WhereNeeded,
    Always,
}

#[derive(Clone)]
pub struct Expression<'a> {
    pub code: Snippet<'a>,
    pub precedence: Precedence,
    /// The type that its old place gave it, if that is not its own.
    pub cast: Option<(Ty, Snippet<'a>)>,
}

impl<'a> Expression<'a> {
    pub fn primary(code: Snippet<'a>) -> Expression<'a> {
        Expression { code, precedence: Precedence::PRIMARY, cast: None }
    }

    pub fn of(draft: &Draft<'a>, site: &Site<'a>, node: Node) -> Expression<'a> {
        let code = draft.copy(site.document, node.span());
        // An edit may have put anything in the place of a name or a call.
        let is_replaced = code.text() != node.text() && Precedence::of(node) == Precedence::PRIMARY;
        let precedence = if is_replaced { precedence_of_text(code.text()) } else { precedence_of(node) };
        Expression { code, precedence, cast: None }
    }

    /// `node` as the value of a variable, a parameter or a result of the type `ty`, which `written` spells.
    pub fn given_as(draft: &Draft<'a>, site: &Site<'a>, node: Node, ty: &Ty, written: Snippet<'a>) -> Expression<'a> {
        let mut expression = Expression::of(draft, site, node);
        let bare = node.unwrapped();
        if node.kind() == NodeKind::Initializer {
            return Expression {
                code: snippet!["new ", written, " ", expression.code],
                precedence: Precedence::UNARY,
                cast: None,
            };
        }
        if node.kind() == NodeKind::New && node.child(Role::Type).is_none() && !written.text().ends_with(')') {
            let mut named = snippet!["new "];
            named.push_part(&written, Span::new(0, written.text().trim_end_matches('?').len() as u32));
            let rest = node.child_of_kind(NodeKind::ArgumentList).map_or(node.span().end, Node::start);
            return Expression::primary(snippet![named, draft.copy(site.document, Span::new(rest, node.span().end))]);
        }
        let has_no_type =
            matches!(bare.kind(), NodeKind::Lambda | NodeKind::Collection) || matches!(bare.text(), "null" | "default");
        let is_converted = site.body.conversion(node).is_some_and(|it| it.kind != ConversionKind::Identity);
        // These conversions are identities, and still change what names mean.
        let own = site.body.type_of(node);
        let is_seen_otherwise = own.differs_in_element_names(ty) || (own == Ty::Dynamic) != (*ty == Ty::Dynamic);
        if (has_no_type || is_converted || is_seen_otherwise) && bare.kind() != NodeKind::Throw {
            expression.cast = Some((ty.clone(), written));
        }
        expression
    }

    pub fn at_least(&self, precedence: Precedence) -> Snippet<'a> {
        if self.precedence >= precedence { self.code.clone() } else { snippet!["(", self.code, ")"] }
    }

    /// With its cast, if it has one.
    pub fn converted(&self) -> Expression<'a> {
        let Some((_, written)) = &self.cast else { return self.clone() };
        // `(T)-1` is a subtraction, and `(T)[1]` an element.
        let is_misread = self.code.text().starts_with(['-', '+', '[', '&', '*', '^']);
        let operand = if is_misread { snippet!["(", self.code, ")"] } else { self.at_least(Precedence::UNARY) };
        Expression { code: snippet!["(", *written, ")", operand], precedence: Precedence::UNARY, cast: None }
    }

    /// What has to be written instead of `place`, which is a node of `site`.
    pub fn instead_of(&self, site: &Site, place: Node, casts: Casts) -> Snippet<'a> {
        let is_implied = self.cast.as_ref().is_some_and(|(ty, _)| converts_anyway(site, place, ty));
        let value = if is_implied && casts == Casts::WhereNeeded { self.clone() } else { self.converted() };
        let code = if value.needs_parentheses(place) { snippet!["(", value.code, ")"] } else { value.code };
        // In `new { total }`, the name is that of a member too.
        let members = place.parent().filter(|it| it.kind() == NodeKind::Anonymous).map(ast::anonymous_members);
        match members.iter().flatten().find(|member| member.value == place && member.is_inferred) {
            Some(member) => snippet![escaped(&member.name), " = ", code],
            None => code,
        }
    }

    fn needs_parentheses(&self, place: Node) -> bool {
        // Razor reads only a name and its brackets after a bare `@`.
        let before = &place.source()[..place.start() as usize];
        let follows_mark = before.ends_with('@');
        let is_in_hole = place.ancestors().any(|outer| outer.kind() == NodeKind::Interpolated);
        let is_cast = place.parent().is_some_and(|parent| parent.kind() == NodeKind::Cast);
        self.precedence < if follows_mark { Precedence::PRIMARY } else { Precedence::needed_at(place) }
            || is_in_hole && self.code.text().contains("::")
            || is_cast && self.code.text().starts_with('[')
            || layout::would_fuse(before, self.code.text())
    }
}

/// Whether `place` asks for exactly that type, and infers nothing from what it gets.
fn converts_anyway(site: &Site, place: Node, ty: &Ty) -> bool {
    let Some(parent) = place.parent() else { return false };
    let is_fixed = match parent.kind() {
        NodeKind::Return | NodeKind::Arrow => function_around(place).kind() != NodeKind::Lambda,
        NodeKind::Assignment => parent.operator() == "=",
        NodeKind::Declarator => parent.parent().is_some_and(|it| it.part(Role::Type).text() != "var"),
        NodeKind::Argument => {
            let callee = parent.ancestors().nth(1).and_then(|call| site.body.member(call));
            callee.is_some_and(|callee| site.model.member_decl(callee).type_parameters.is_empty())
        }
        _ => false,
    };
    is_fixed && site.body.conversion(place).is_some_and(|conversion| conversion.to == *ty)
}
