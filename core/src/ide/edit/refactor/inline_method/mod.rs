//! Puts a method's body in the place of each call, and removes the method.
//!
//! ```csharp
//! int Twice(int n) => n * 2;    // Twice(a + 1) becomes (a + 1) * 2
//! ```
//!
//! An argument takes the place of its parameter if that changes neither how often it runs nor in which order. Otherwise it
//! is first put in a variable.

mod arguments;
mod expansion;
mod type_arguments;

use super::draft::Draft;
use super::expression::Casts;
use super::mentions::{Mention, home_of};
use super::safe_delete::is_visible_outside;
use super::site::Site;
use super::{Refactoring, documentation, refusal, unfit};
use crate::base::{Span, counted};
use crate::decl::{MemberKind, Modifiers, Passing};
use crate::error::Error;
use crate::ide::edit::Plan;
use crate::ide::short_name;
use crate::lang::csharp::syntax::ast::{Function, FunctionBody};
use crate::lang::csharp::{is_iterator, own_nodes};
use crate::model::tree::{Node, NodeKind};
use crate::model::{MemberId, Symbol, UseKind};

/// The method that is inlined.
struct Callee<'s, 'a> {
    site: &'s Site<'a>,
    id: MemberId,
    /// Those before its result, with the comments among them.
    statements: Option<Span>,
    /// What it gives at its end, or its whole expression body.
    result: Option<Node<'s>>,
    /// A `return` stands elsewhere too, so only a call that is returned can take its body.
    returns_early: bool,
    /// The comments after its last `return`.
    remark: Option<Span>,
}

/// `keeps` leaves the method where it is.
pub fn plan(refactoring: Refactoring, method: MemberId, keeps: bool) -> Result<Plan, Error> {
    let model = refactoring.solution.model();
    let Some(home) = home_of(model, Symbol::Member(method)) else { return Err(unfit("it has no source")) };
    let site = refactoring.site(&home.0, home.1)?;
    let callee =
        Callee::of(&site, method).map_err(|it| unfit(format!("{} {it}", short_name(model, Symbol::Member(method)))))?;
    plan_with(&callee, keeps, Casts::WhereNeeded).or_else(|_| plan_with(&callee, keeps, Casts::Always))
}

fn plan_with(callee: &Callee, keeps: bool, casts: Casts) -> Result<Plan, Error> {
    let (refactoring, model) = (callee.site.refactoring, callee.site.model);
    let symbol = Symbol::Member(callee.id);
    let shown = short_name(model, symbol);
    let homes = Vec::from_iter(home_of(model, symbol));
    let mut draft = Draft::about(vec![model.member_name(callee.id)]);
    callee.site.doubt_caller_names(&mut draft, callee.site.unit.span);
    if let Some(comparison) = callee.nodes().find(|&node| compares_type_parameters(callee.site, node)) {
        let place = callee.site.place(comparison.start());
        draft.doubt(format!("{place} compares references, and would use the operator of the type argument"));
    }
    let declarations = refactoring.declarations(&homes, false)?;
    let mentions = refactoring.mentions(&homes, false, &mut draft);
    let is_inside = |mention: &Mention| declarations.iter().any(|it| it.holds(mention.document, mention.at));
    if mentions.iter().any(|mention| is_inside(mention) && mention.kind != UseKind::Doc) {
        return Err(unfit(format!("{shown} calls itself")));
    }
    let mut count = 0;
    let mut stays = keeps;
    for (site, mentions) in refactoring.by_site(&mentions)? {
        let mut calls = Vec::new();
        for mention in mentions {
            match site.call_at(mention.at).filter(|_| mention.kind != UseKind::Implicit) {
                Some(call) => calls.push(call),
                None => {
                    stays = true;
                    draft.notes.push(format!("{shown} stays for {}", refactoring.quote(site.document, mention.at)));
                }
            }
        }
        count += calls.len();
        expansion::inline_calls(&mut draft, callee, &site, calls, casts)?;
    }
    if count == 0 {
        return Err(refusal(format!("nothing calls {shown}"), "use safe_delete"));
    }
    if !stays {
        for mention in mentions.iter().filter(|it| it.kind == UseKind::Doc && !is_inside(it)) {
            documentation::unlink(&mut draft, mention);
        }
        if is_visible_outside(model, symbol) {
            draft
                .notes
                .push(format!("{shown} is public, so code outside the solution may use it; keep: true would leave it"));
        }
        refactoring.remove(&mut draft, &declarations)?;
    }
    refactoring.prove(draft, format!("inline {shown} ({})", counted(count, "call")), "use edit_file")
}

impl<'s, 'a> Callee<'s, 'a> {
    /// The error says why it cannot be inlined, after "it".
    fn of(site: &'s Site<'a>, id: MemberId) -> Result<Callee<'s, 'a>, &'static str> {
        let (model, node) = (site.model, site.declaration());
        let decl = model.member_decl(id);
        let is_dispatched = decl
            .is(Modifiers::VIRTUAL | Modifiers::ABSTRACT | Modifiers::OVERRIDE | Modifiers::PARTIAL)
            || !model.implemented(id).is_empty()
            || !model.overriders(id).is_empty()
            || decl.explicit_interface.is_some();
        if decl.kind != MemberKind::Method || decl.extension.is_some() {
            return Err("is not an ordinary method");
        } else if is_dispatched {
            return Err("is virtual, partial or an interface's, so a call may run other code");
        } else if decl.is(Modifiers::ASYNC) || is_iterator(node) {
            return Err("is async or an iterator, so its body does not simply run when it is called");
        } else if decl.attribute("Conditional").is_some() || decl.passing != Passing::Value {
            return Err("is conditional, or returns a reference");
        } else if node
            .children_of_kind(NodeKind::AttributeList)
            .any(|list| list.text().contains("MethodImplOptions.Synchronized"))
        {
            return Err("holds a lock while it runs");
        }
        let mut callee = Callee { site, id, statements: None, result: None, returns_early: false, remark: None };
        let body = match Function(node).body() {
            FunctionBody::None => return Err("has no body"),
            FunctionBody::Expression(value) => {
                callee.result = Some(value);
                value.span()
            }
            FunctionBody::Block(block) => {
                let last = Some(block.last()).filter(|last| last.kind() == NodeKind::Return);
                callee.returns_early = own_nodes(node).any(|it| it.kind() == NodeKind::Return && Some(it) != last);
                let last = last.filter(|_| !callee.returns_early);
                callee.result = last.and_then(|last| last.children().next());
                let end = block.span().end - 1;
                let statements = trimmed(Span::new(block.start() + 1, last.map_or(end, Node::start)), site.text());
                let remark = last.map(|last| trimmed(Span::new(last.span().end, end), site.text()));
                callee.remark = remark.filter(|remark| remark.of(site.text()).starts_with('/'));
                let is_one_expression =
                    block.children().count() == 1 && block.first().kind() == NodeKind::ExpressionStatement;
                if is_one_expression && statements == block.first().span() {
                    callee.result = Some(block.first().first());
                } else if statements.len() > 0 {
                    callee.statements = Some(statements);
                }
                block.span()
            }
        };
        let has_conditions = body.of(site.text()).lines().any(|line| line.trim_start().starts_with("#if"));
        if has_conditions {
            return Err("has an #if in its body");
        }
        Ok(callee)
    }

    /// All of its body.
    fn nodes(&self) -> impl Iterator<Item = Node<'s>> {
        let is_body = |node: &Node| matches!(node.kind(), NodeKind::Block | NodeKind::Arrow);
        self.site.declaration().children().filter(is_body).flat_map(Node::descendants)
    }
}

fn trimmed(span: Span, text: &str) -> Span {
    let start = span.end - span.of(text).trim_start().len() as u32;
    Span::new(start, start + span.of(text).trim().len() as u32)
}

fn compares_type_parameters(site: &Site, node: Node) -> bool {
    let is_generic =
        |operand: Node| site.body.constant(operand).is_none() && site.body.type_of(operand).is_type_parameter();
    node.kind() == NodeKind::Binary
        && matches!(node.operator(), "==" | "!=")
        && site.body.member(node).is_none()
        && node.children().all(is_generic)
}
