//! Puts a local's value in the place of each of its uses, and removes it.
//!
//! ```csharp
//! long total = a + b;    // becomes    return (long)(a + b) * rate;
//! return total * rate;
//! ```

use super::draft::Draft;
use super::effects::{Effects, has_arithmetic, is_closure, is_conditional_in, is_loop, is_written, overflow_context};
use super::expression::{Casts, Expression};
use super::site::Site;
use super::snippet::{Snippet, snippet};
use super::{Refactoring, list, unfit};
use crate::base::{FilePath, Span, counted, is_line_break};
use crate::error::Error;
use crate::ide::edit::{Plan, layout};
use crate::model::tree::{Node, NodeKind, Role};

/// The version of C# from which the hole of an interpolated string may span lines.
const MULTILINE_HOLES_VERSION: u8 = 11;

/// `at` is where the local's name is declared.
pub fn plan(refactoring: Refactoring, path: &FilePath, at: u32) -> Result<Plan, Error> {
    let sites = refactoring.sites(path, at)?;
    plan_with(&sites, at, Casts::WhereNeeded).or_else(|_| plan_with(&sites, at, Casts::Always))
}

fn plan_with(sites: &[Site], at: u32, casts: Casts) -> Result<Plan, Error> {
    let mut draft = Draft::default();
    let mut inlined = Vec::new();
    let mut name = "";
    for (index, site) in sites.iter().enumerate() {
        let declarator = site.name_at(at).and_then(Node::parent).filter(|it| it.kind() == NodeKind::Declarator);
        let removal = declarator.and_then(|declarator| list::removal_of_variable(site.document, declarator));
        let (Some(declarator), Some(removal)) = (declarator, removal) else {
            return Err(unfit(format!("{} does not declare a local in a statement of its own", site.place(at))));
        };
        name = declarator.first().text();
        let uses = site.names_of(at);
        let value = checked_value(site, declarator, &uses)?;
        for doubt in doubts(site, value, &uses) {
            draft.doubt(doubt);
        }
        let variables = declarator.parent().unwrap_or(declarator);
        let written = variables.part(Role::Type);
        let expression = match written.text() {
            "var" => Expression::of(&Draft::default(), site, value),
            _ => {
                let (ty, written) = (site.body.type_of(declarator.first()), Snippet::of(site.document, written.span()));
                Expression::given_as(&Draft::default(), site, value, &ty, written)
            }
        };
        let style = site.refactoring.style(site.document);
        for name in uses {
            let code = style.unindented(site.document, value.start(), &expression.instead_of(site, name, casts));
            let is_in_hole = name.ancestors().any(|outer| outer.kind() == NodeKind::Interpolated);
            if is_in_hole && code.text().contains(is_line_break) && site.language_version() < MULTILINE_HOLES_VERSION {
                return Err(unfit(format!(
                    "its value spans lines, which the string at {} cannot",
                    site.place(name.start())
                )));
            }
            if !inlined.contains(&name.start()) {
                inlined.push(name.start());
                draft.replace(
                    site.document,
                    name.span(),
                    style.fit(&code, layout::indentation_at(site.text(), name.start())),
                );
            }
        }
        if index == 0 {
            let comment = Span::new(declarator.first().span().end, value.start()).of(site.text()).replacen('=', "", 1);
            if !comment.trim().is_empty() {
                let indentation = layout::indentation_at(site.text(), at);
                let line = snippet![indentation, comment.trim(), layout::line_end_of(site.text())];
                draft.insert(site.document, layout::line_start(site.text(), variables.start()), line);
            }
            draft.remove(site.document, removal);
        }
    }
    for at in sites[0].dormant_mentions(name) {
        draft.doubt(format!("{} may use it in code that no build compiles", sites[0].place(at)));
    }
    let title = format!("inline {name} ({})", counted(inlined.len(), "place"));
    sites[0].refactoring.prove(draft, title, "use edit_file")
}

/// Its initial value, if that is its only one.
fn checked_value<'t>(site: &Site, declarator: Node<'t>, uses: &[Node]) -> Result<Node<'t>, Error> {
    let name = declarator.first().text();
    let statement = declarator.ancestors().nth(1).unwrap_or(declarator);
    let Some(value) = declarator.initial_value() else { return Err(unfit(format!("{name} has no initial value"))) };
    if statement.has_token("using") || value.kind() == NodeKind::Ref || value.kind() == NodeKind::StackAlloc {
        return Err(unfit(format!("{name} holds more than a value: a resource, a reference or memory on the stack")));
    }
    if statement.text().lines().any(|line| line.trim_start().starts_with('#')) {
        return Err(unfit(format!("a directive stands within the declaration of {name}")));
    }
    for &usage in uses {
        let obstacle = match usage.parent() {
            _ if is_written(usage) || site.may_change_struct(usage) && !is_only_read(site, usage) => "is changed",
            _ if site.is_in_nameof(usage) => "is named",
            Some(argument) if argument.has_token("in") && argument.kind() == NodeKind::Argument => {
                "is passed by reference"
            }
            _ if value.span().holds(usage.start()) => "is used in its own value",
            _ => continue,
        };
        return Err(unfit(format!("{name} {obstacle} at {}", site.place(usage.start()))));
    }
    Ok(value)
}

/// A method may change a struct, but nobody sees that if this is the variable's only use, and the value a fresh one.
fn is_only_read(site: &Site, usage: Node) -> bool {
    let Some(local) = site.body.local(usage) else { return false };
    let value = site.name_at(local).and_then(|name| name.parent()?.initial_value());
    let is_fresh = value.is_some_and(|value| matches!(value.kind(), NodeKind::Call | NodeKind::New));
    is_fresh && site.names_of(local).len() == 1 && usage.parent().is_some_and(|access| access.role() == Role::Callee)
}

fn doubts(site: &Site, value: Node, uses: &[Node]) -> Vec<String> {
    let effects = site.effects_of(value);
    let mut doubts = Vec::new();
    if !effects.is_repeatable() && uses.len() > 1 || !effects.is_pure() && uses.is_empty() {
        let (place, times) = (site.place(value.start()), counted(uses.len(), "time"));
        doubts.push(format!("{place} has side effects or makes an object, and would run {times}"));
    }
    for &usage in uses {
        // What the declaration is not in.
        let around = Vec::from_iter(usage.ancestors().take_while(|outer| !outer.span().holds(value.start())));
        let mut inner = std::iter::once(usage).chain(around.iter().copied());
        let conditions = Vec::from_iter(
            around
                .iter()
                .copied()
                .filter(|&outer| inner.next().is_some_and(|it| is_conditional_in(&site.body, outer, it))),
        );
        let repeats = conditions.iter().any(|&outer| is_loop(outer) || is_closure(outer));
        let place = site.place(usage.start());
        if has_arithmetic(value) && overflow_context(value) != overflow_context(usage) {
            doubts.push(format!("{place} is in another checked or unchecked context"));
        }
        if !effects.is_pure() && (!conditions.is_empty() || jumps_between(site, value, usage))
            || repeats && effects.creates
        {
            doubts
                .push(format!("{place} does not run exactly once, and the value has side effects or makes an object"));
        } else if effects.conflicts_with(&effects_between(site, value, usage, &conditions)) {
            doubts.push(format!("what runs before {place} may change the value, or be changed by it"));
        }
    }
    doubts
}

fn jumps_between(site: &Site, value: Node, usage: Node) -> bool {
    let is_jump =
        |node: &Node| matches!(node.kind(), NodeKind::Return | NodeKind::Break | NodeKind::Continue | NodeKind::Goto);
    site.root()
        .descendants()
        .filter(is_jump)
        .any(|jump| value.span().end <= jump.start() && jump.span().end <= usage.start())
}

/// Of all that may run after the declaration and before that use.
fn effects_between(site: &Site, value: Node, usage: Node, conditions: &[Node]) -> Effects {
    let mut effects = Effects::default();
    let mut end = usage.start();
    if let Some(outermost) = conditions.iter().rfind(|&&outer| is_loop(outer)) {
        end = outermost.span().end;
    }
    // These can run at any later time.
    if conditions.iter().any(|&outer| is_closure(outer))
        || site.root().descendants().any(|it| it.kind() == NodeKind::Goto)
    {
        end = site.root().span().end;
        effects.acts = true;
    }
    for node in site.root().descendants() {
        let is_between = value.span().end <= node.start() && node.span().end <= end;
        // An assignment that holds the use happens after it.
        let is_pending = |outer: Node| {
            outer.kind() == NodeKind::Assignment && outer.span().holds(usage.start()) && end == usage.start()
        };
        let is_target = node.role() == Role::Left && node.parent().is_some_and(is_pending);
        let is_declared =
            node.role() == Role::Name && node.parent().is_some_and(|it| it.kind() == NodeKind::Declarator);
        if is_between && !is_target && !is_declared && site.body.local(node) != site.body.local(usage) {
            site.add_own_effects(node, &mut effects);
        } else if is_target && node.parent().is_some_and(|assignment| assignment.operator() != "=") {
            effects.reads.extend(site.body.local(node));
            effects.reads_state |= site.body.local(node).is_none();
        }
    }
    effects
}
