//! Gives an expression a name.
//!
//! ```csharp
//! Ship(order.Lines.Count * 2);    // becomes    var count = order.Lines.Count;
//!                                 //            Ship(count * 2);
//! ```

use super::draft::Draft;
use super::effects::{has_arithmetic, is_written, overflow_context};
use super::expression::{Casts, Expression};
use super::host::Host;
use super::site::{Site, from_expression, span_of_lines};
use super::snippet::{Snippet, snippet};
use super::style::TypeOfLocal;
use super::{Refactoring, identifier, unfit};
use crate::base::{FilePath, Name};
use crate::decl::MemberKind;
use crate::error::Error;
use crate::ide::edit::Plan;
use crate::lang::csharp::is_initialized_member;
use crate::model::tree::{Node, NodeKind, Role};
use crate::model::{Constant, Conversion, ConversionKind, Ty};

pub struct Request<'a> {
    pub path: &'a FilePath,
    /// On which the expression starts.
    pub line: u32,
    pub column: Option<u32>,
    pub expression: &'a str,
    pub name: &'a str,
}

pub fn plan<'a>(refactoring: Refactoring<'a>, request: &Request) -> Result<Plan, Error> {
    let name = identifier(request.name)?;
    let document = refactoring.document(request.path)?;
    let line = span_of_lines(document, request.line, request.line)?;
    let site = refactoring.sites_in(request.path, from_expression(document, line, request.expression))?.remove(0);
    let node = site.find_expression(line, request.expression, request.column)?;
    let place = site.place(node.start());
    if let Some(obstacle) = site.why_not_a_value(node) {
        return Err(unfit(format!("the expression at {place} {obstacle}")));
    }
    let host = Host::of(&site, node).map_err(|obstacle| unfit(format!("the expression at {place} {obstacle}")))?;

    let mut draft = Draft::about(vec![Name::new(name.trim_start_matches('@'))]);
    let is_constant = site.body.constant(node).is_some_and(|value| *value != Constant::Null);
    if !is_constant && !host.always_runs(&site, node) {
        draft.doubt(format!("{place} does not run exactly once with its statement, and then would"));
    }
    if site.effects_of(node).conflicts_with(&site.effects_before(node, host.0)) {
        draft.doubt(format!("{place} would run before code on its left, and one of them has side effects"));
    }
    if !is_constant && has_arithmetic(node) && overflow_context(node) != overflow_context(host.0) {
        draft.doubt(format!("{place} would leave its checked or unchecked context"));
    }

    let style = refactoring.style(site.document);
    let ty = declared_type(&site, node, is_constant)?;
    let value = if node.kind() == NodeKind::Parenthesized { node.first() } else { node };
    let value = style.unindented(site.document, value.start(), &draft.copy(site.document, value.span()));
    let declaration = snippet![if is_constant { "const " } else { "" }, ty, " ", name, " = ", value, ";"];
    let is_statement = host.0.kind() == NodeKind::ExpressionStatement && host.0.first() == node;
    if is_statement || host.0 == node && !host.returns_value(&site) {
        host.replace(&mut draft, &site, &declaration, true);
    } else {
        let is_bare = |outer: &Node| outer.kind() == NodeKind::Parenthesized;
        let replaced = node.parent().filter(is_bare).unwrap_or(node);
        let variable = Expression::primary(snippet![name]).instead_of(&site, replaced, Casts::Always);
        draft.replace(site.document, replaced.span(), variable);
        host.prepend(&mut draft, &site, &declaration);
    }
    refactoring.prove(draft, format!("introduce the variable {name}"), "choose another name, or a larger expression")
}

fn declared_type<'a>(site: &Site<'a>, node: Node, is_constant: bool) -> Result<Snippet<'a>, Error> {
    let ty = site.body.type_of(node);
    let bare = node.unwrapped();
    let case = match bare.kind() {
        _ if site.model.primitive_of(&ty).is_some() => TypeOfLocal::BuiltIn,
        NodeKind::New | NodeKind::NewArray | NodeKind::Cast | NodeKind::As => TypeOfLocal::Apparent,
        _ => TypeOfLocal::Elsewhere,
    };
    let has_own_type = !takes_its_type(site, bare);
    if has_own_type && !is_constant && site.refactoring.style(site.document).prefers_var(case) {
        return Ok(snippet!["var"]);
    }
    let nullability = site.null_facts().of_value(node);
    match site.speller().spell(&ty, &nullability) {
        Some(spelled) => Ok(spelled),
        None if has_own_type && !is_constant => Ok(snippet!["var"]),
        None => Err(unfit(format!("the type of the expression at {} is not known", site.place(node.start())))),
    }
}

/// Whether it gets its type from its place, so that `var` would give it another or none.
fn takes_its_type(site: &Site, node: Node) -> bool {
    let is_converted = |kind| site.body.conversion(node).is_some_and(|conversion| conversion.kind == kind);
    match node.kind() {
        NodeKind::Lambda | NodeKind::Collection | NodeKind::StackAlloc | NodeKind::Tuple => true,
        NodeKind::Conditional | NodeKind::SwitchExpression => true,
        NodeKind::New | NodeKind::Default => node.child(Role::Type).is_none(),
        _ => {
            node.text() == "null" || is_converted(ConversionKind::TargetTyped) || is_converted(ConversionKind::Function)
        }
    }
}

impl Site<'_> {
    /// Why a copy of its value cannot stand for it, after "it".
    pub(super) fn why_not_a_value(&self, node: Node) -> Option<&'static str> {
        let ty = self.body.type_of(node);
        let is_method = |id| self.model.member_kind(id) == MemberKind::Method;
        let is_called_method = node.role() == Role::Callee && self.types().delegate_of(&ty).is_none()
            || node.role() == Role::Callee
                && node.kind() != NodeKind::Call
                && self.body.member(node).is_some_and(is_method);
        let is_formatted = |it: &Conversion| it.kind == ConversionKind::Other && !self.is_handler_of_text(&it.to);
        Some(match node.kind() {
            _ if self.is_type(node) || node.role() == Role::Type || node.kind() == NodeKind::Base => "is no value",
            _ if self.is_void(&ty) || node.kind() == NodeKind::Throw => "has no value",
            _ if is_called_method || is_initialized_member(node) => "only names a member",
            _ if is_written(node) || node.kind() == NodeKind::Declaration => "is assigned",
            _ if node.parent().is_some_and(|it| it.kind() == NodeKind::Argument && it.has_token("in")) => {
                "is passed by reference"
            }
            _ if self.is_in_nameof(node) => "is only named",
            _ if self.may_change_struct(node) && !matches!(node.kind(), NodeKind::Call | NodeKind::New) => {
                "is a struct that is changed in place, and a copy would be changed instead"
            }
            NodeKind::Initializer => "is a part of the creation around it",
            NodeKind::Interpolated if self.body.conversion(node).is_some_and(is_formatted) => {
                "is not made a string there"
            }
            _ if starts_from_binding(node) => "continues a `?.`",
            _ => return None,
        })
    }

    /// The handlers of the class library give the text that the string has.
    fn is_handler_of_text(&self, ty: &Ty) -> bool {
        matches!(
            self.model.last_name(ty).as_str(),
            "DefaultInterpolatedStringHandler" | "AppendInterpolatedStringHandler"
        )
    }
}

/// Whether it is the `.b` of `a?.b`, or the `a?.b` of `a?.b.c`, whose rest runs only if `a` is not null.
fn starts_from_binding(node: Node) -> bool {
    let is_chained =
        |it: Node| matches!(it.kind(), NodeKind::Member | NodeKind::Call | NodeKind::Element | NodeKind::Postfix);
    let mut first = node;
    while is_chained(first) && first.first().start() == first.start() {
        first = first.first();
    }
    let is_binding =
        first.kind() == NodeKind::MemberBinding || first.kind() == NodeKind::Element && first.text().starts_with('[');
    let goes_on = node.parent().is_some_and(|parent| is_chained(parent) && parent.first() == node);
    is_binding || first.kind() == NodeKind::IfNotNull && goes_on
}
