//! What is proposed for one finding.

use super::{Fix, Workbench, members, switches};
use crate::base::{Name, TextEdit};
use crate::decl::render::is_keyword;
use crate::ide::edit::layout;
use crate::ide::{Finding, rules};
use crate::lang::csharp::check::suggest;
use crate::model::tree::NodeKind;
use crate::model::{Bindings, BoundBody, Missing, Model, Unit};

const MOST_NAMESPACES: usize = 5;

/// The likeliest first.
pub fn of(bench: Workbench, finding: &Finding) -> Vec<Fix> {
    let model = bench.model();
    if finding.fix.is_none() {
        // An error of syntax names what is missing, and leaves no tree to look at.
        let edit = finding.edit.iter();
        return edit.map(|edit| Fix::new(format!("insert {}", edit.text), vec![edit.clone()])).collect();
    }
    let Some(unit) = bench.snapshot.bindings.unit_at(model, finding.document, finding.at) else { return Vec::new() };
    let body = unit.body(model);
    if let Some(repair) = rules::repair(&body, finding.id, finding.at) {
        return vec![Fix::new(repair.title, repair.edits)];
    }
    let fix = match finding.id {
        "CS0534" | "CS0535" => members::implement(bench, unit, &body),
        "CS8509" | "CS8524" => switches::complete_expression(bench, unit, &body, finding.at),
        "CS0163" | "CS8070" => add_break(bench, &body, finding.at),
        _ => None,
    };
    if let Some(fix) = fix {
        return vec![fix];
    }
    let advice = finding.fix.as_deref().unwrap_or_default();
    match missing_name(&body, finding) {
        Some(missing) if advice != suggest::AWAIT_IT && finding.id != "CS1955" => {
            of_missing_name(&body, unit, finding, missing)
        }
        _ => finding.edit.iter().map(|edit| Fix::new(advice, vec![edit.clone()])).collect(),
    }
}

fn missing_name<'b>(body: &'b BoundBody, finding: &Finding) -> Option<&'b Missing> {
    body.diagnostics.iter().find(|it| it.at == finding.at && it.id == finding.id)?.missing.as_ref()
}

/// The one namespace that has the name which the finding misses.
pub fn sole_import(model: &Model, bindings: &Bindings, finding: &Finding) -> Option<Name> {
    let unit = bindings.unit_at(model, finding.document, finding.at)?;
    match suggest::namespaces(model, unit.scope, missing_name(&unit.body(model), finding)?)[..] {
        [(namespace, _)] => Some(namespace),
        _ => None,
    }
}

fn of_missing_name(body: &BoundBody, unit: &Unit, finding: &Finding, missing: &Missing) -> Vec<Fix> {
    let model = body.model;
    let namespaces = suggest::namespaces(model, unit.scope, missing);
    let mut fixes = Vec::new();
    for &(namespace, _) in namespaces.iter().take(MOST_NAMESPACES) {
        let title = format!("add using {namespace};");
        fixes.push(Fix { title, edits: Vec::new(), imports: vec![namespace], is_guess: namespaces.len() > 1 });
    }
    let code = model.document(finding.document).summary.code();
    let word = code.token_at(finding.at).span;
    let (Missing::Type(name, _) | Missing::Simple(name, _) | Missing::Member(name, _)) = missing;
    // An attribute is written without its suffix.
    let suffix = name.strip_prefix(code.name(word).as_str()).unwrap_or("");
    for near in suggest::near_names(model, unit.scope, missing, finding.at) {
        let imports = Vec::from_iter(near.import.map(Name::new));
        let near = near.name.strip_suffix(suffix).unwrap_or(near.name);
        let mark = if is_keyword(near) { "@" } else { "" };
        let edit = TextEdit::new(word, format!("{mark}{near}"));
        let title = format!("change {} to {near}", word.of(code.text));
        fixes.push(Fix { is_guess: true, imports, ..Fix::new(title, vec![edit]) });
    }
    fixes
}

/// On a line of its own, if the section's last statement has one.
fn add_break(bench: Workbench, body: &BoundBody, at: u32) -> Option<Fix> {
    let section = body.tree.root().descendants().find(|it| it.kind() == NodeKind::SwitchSection && it.start() == at)?;
    let (text, last) = (section.source(), section.last());
    if !last.is_statement() || !layout::starts_line(text, last.start()) {
        return None;
    }
    let line_end = bench.style(body.document).line_end;
    let statement = format!("{line_end}{}break;", layout::indentation_at(text, last.start()));
    let edit = TextEdit::insert(layout::end_of_line(text, last.span().end)?, statement);
    Some(Fix::new("end the case with break", vec![edit]))
}
