//! Adds the cases that a switch lacks.
//!
//! A switch expression on an enum gains an arm for each value that none has, and then `_`. A switch statement that
//! lacks a value is no fault, so its action is offered at its keyword.

use super::spelling::{Speller, identifier};
use super::{Action, ActionKind, Fix, Site, Workbench, change_of};
use crate::base::{Span, TextEdit};
use crate::decl::{MemberKind, TypeKind};
use crate::ide::edit::layout::{self, indentation_at, starts_line};
use crate::lang::csharp::Binder;
use crate::model::tree::{Node, NodeKind};
use crate::model::{BoundBody, Constant, Known, Unit};

const TITLE: &str = "add the missing cases";

/// Each as a label writes it. `None` if the value is of no enum, or a label is not a plain constant.
fn missing_values(
    speller: &mut Speller,
    unit: &Unit,
    body: &BoundBody,
    value: Node,
    labels: &[Node],
) -> Option<Vec<String>> {
    let model = body.model;
    let ty = body.type_of(value);
    let ty = model.argument_of(&ty, Known::Nullable).unwrap_or(&ty);
    let id = ty.id().filter(|&id| model.index.ty(id).kind == TypeKind::Enum)?;
    let mut handled: Vec<Constant> = Vec::new();
    let mut pending = labels.to_vec();
    while let Some(label) = pending.pop() {
        match label.kind() {
            NodeKind::OrPattern | NodeKind::ParenthesizedPattern | NodeKind::ConstantPattern => {
                pending.extend(label.children())
            }
            _ => handled.push(body.constant(label)?.clone()),
        }
    }
    let mut binder = Binder::for_questions(body, unit.scope);
    let mut missing = Vec::new();
    for member in model.members_of(id).filter(|&it| model.member_kind(it) == MemberKind::EnumMember) {
        // Two names of one value can have only one case.
        let constant = binder.member_constant(member).filter(|it| *it != Constant::Unknown)?;
        if !handled.contains(&constant) && model.exists_for(model.assembly_of(unit.scope), member) {
            handled.push(constant);
            missing.push(format!("{}.{}", speller.ty(ty, None), identifier(model.member_name(member))));
        }
    }
    Some(missing)
}

/// The patterns of those arms or sections that take their values whatever else holds.
fn unguarded<'t>(cases: &[Node<'t>]) -> Vec<Node<'t>> {
    cases.iter().filter(|case| case.child_of_kind(NodeKind::When).is_none()).map(|case| case.first()).collect()
}

/// `at` is its keyword.
pub fn complete_expression(bench: Workbench, unit: &Unit, body: &BoundBody, at: u32) -> Option<Fix> {
    let switch = body.tree.root().descendants().rfind(|it| it.start() == at)?.parent()?;
    let arms = Vec::from_iter(switch.children_of_kind(NodeKind::SwitchArm));
    let (text, style) = (switch.source(), bench.style(body.document));
    let mut speller = Speller::new(body.model, unit.scope, at);
    let mut patterns = missing_values(&mut speller, unit, body, switch.first(), &unguarded(&arms)).unwrap_or_default();
    patterns.push("_".to_owned());
    let throw = speller.not_implemented();
    let added = Vec::from_iter(patterns.iter().map(|pattern| format!("{pattern} => {throw}")));

    // The comma after the last arm, that arm, or the opening brace.
    let closing = switch.token("}")?;
    let before = switch.children_and_tokens().take_while(|it| *it != closing).last()?;
    let has_comma = before.name() == ",";
    let mut edits = Vec::new();
    if before.kind() == NodeKind::SwitchArm {
        edits.push(TextEdit::insert(before.span().end, ","));
    }
    let (gap, end) = match layout::end_of_line(text, before.span().end) {
        Some(end) => {
            let indentation = match arms.last() {
                Some(arm) if starts_line(text, arm.start()) => indentation_at(text, arm.start()).to_owned(),
                _ => indentation_at(text, closing.start()).to_owned() + style.unit,
            };
            (format!("{}{indentation}", style.line_end), end)
        }
        None => (" ".to_owned(), before.span().end),
    };
    let comma = if has_comma { "," } else { "" };
    edits.push(TextEdit::insert(end, format!("{gap}{}{comma}", added.join(&format!(",{gap}")))));
    Some(Fix { imports: speller.imports, ..Fix::new(TITLE, edits) })
}

/// For the switch statements whose heads the site touches.
pub fn at(site: &Site) -> Vec<Action> {
    let model = site.bench.model();
    let mut actions: Vec<Action> = Vec::new();
    for id in site.documents() {
        let document = model.document(id);
        let may_have_one =
            |unit: &&Unit| site.touches(unit.span) && unit.span.of(document.summary.text.as_str()).contains("switch");
        for unit in site.bench.snapshot.bindings.units(model, id).iter().filter(may_have_one) {
            let body = unit.body(model);
            for switch in body.tree.root().descendants().filter(|it| it.kind() == NodeKind::Switch) {
                let head = Span::new(switch.start(), switch.first().span().end);
                if !site.touches(head) || actions.iter().any(|action| action.at == head.start) {
                    continue;
                }
                if let Some(fix) = complete_statement(site.bench, unit, &body, switch) {
                    let changes = vec![change_of(document, &[fix])];
                    let kind = ActionKind::Refactoring;
                    actions.push(Action {
                        title: TITLE.to_owned(),
                        kind,
                        at: head.start,
                        changes,
                        new_errors: Vec::new(),
                    });
                }
            }
        }
    }
    actions
}

/// The code does what it did: new labels join `default` if there is one, and otherwise only `break`.
fn complete_statement(bench: Workbench, unit: &Unit, body: &BoundBody, switch: Node) -> Option<Fix> {
    let block = switch.child_of_kind(NodeKind::SwitchBody)?;
    let (text, style) = (switch.source(), bench.style(body.document));
    if body.tree.has_errors() || !layout::directives(block.text()).is_empty() {
        return None;
    }
    let sections = block.children_of_kind(NodeKind::SwitchSection);
    let (default, cases): (Vec<Node>, Vec<Node>) = sections.partition(|it| it.has_token("default"));
    let mut speller = Speller::new(body.model, unit.scope, switch.start());
    let values = missing_values(&mut speller, unit, body, switch.first(), &unguarded(&cases))?;
    if values.is_empty() {
        return None;
    }
    let closing = block.token("}")?.start();
    let indentation = match block.child_of_kind(NodeKind::SwitchSection) {
        Some(first) if starts_line(text, first.start()) => indentation_at(text, first.start()).to_owned(),
        _ => indentation_at(text, closing).to_owned() + style.unit,
    };
    let next_line = format!("{}{indentation}", style.line_end);
    let mut added = String::new();
    let at = match default.first() {
        Some(default) => {
            let gap = if starts_line(text, default.start()) { &next_line } else { " " };
            added.extend(values.iter().map(|value| format!("case {value}:{gap}")));
            default.start()
        }
        None if starts_line(text, closing) => {
            added.extend(values.iter().map(|value| format!("{next_line}case {value}:{next_line}{}break;", style.unit)));
            layout::filled_up_to(text, closing)
        }
        None => {
            added.extend(values.iter().map(|value| format!("case {value}: break; ")));
            closing
        }
    };
    Some(Fix { imports: speller.imports, ..Fix::new(TITLE, vec![TextEdit::insert(at, added)]) })
}
