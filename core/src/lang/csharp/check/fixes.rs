//! The evident fix of an error, in words and as an edit.

use super::suggest::{self, Guess};
use crate::base::{Span, TextEdit, line_end_of};
use crate::lang::csharp::is_csharp;
use crate::lang::csharp::rules::function_around;
use crate::model::summary::Summary;
use crate::model::tree::{Node, NodeKind, Role};
use crate::model::{BoundBody, Diagnostic, Finding, Known, Missing, Severity, Unit};

struct Fix {
    advice: String,
    edit: Option<TextEdit>,
}

fn insertion(advice: &str, at: u32, text: &str) -> Fix {
    Fix { advice: advice.to_owned(), edit: Some(TextEdit::insert(at, text)) }
}

/// Its message names what is missing, so it needs no advice.
pub fn of_syntax(error: Finding) -> Finding {
    let missing = match error.id {
        "CS1002" => ";",
        "CS1026" => ")",
        _ => return error,
    };
    Finding { edit: Some(TextEdit::insert(error.at, missing)), ..error }
}

pub fn with_fix(body: &BoundBody, unit: &Unit, diagnostic: Diagnostic, severity: Severity) -> Finding {
    let Diagnostic { at, id, message, missing, .. } = diagnostic;
    let document = unit.scope.document;
    let found = match missing {
        Some(missing) => of_missing_name(body, unit, at, &missing),
        None => of_code(body, at, id),
    };
    let (fix, edit) = found.map_or((None, None), |it| (Some(it.advice), it.edit));
    // Markup spells these otherwise.
    let edit = edit.filter(|_| is_csharp(&body.model.document(document).summary));
    Finding { document, at, severity, id, message, fix, edit }
}

fn of_missing_name(body: &BoundBody, unit: &Unit, at: u32, missing: &Missing) -> Option<Fix> {
    let summary = &body.model.document(unit.scope.document).summary;
    let (Missing::Type(name, _) | Missing::Simple(name, _) | Missing::Member(name, _)) = missing;
    Some(match suggest::guess(body.model, unit.scope, missing)? {
        Guess::Namespaces(namespaces) => {
            let directives = Vec::from_iter(namespaces.iter().map(|name| format!("using {name};")));
            let edit = (directives.len() == 1).then(|| import(summary, &directives[0]));
            Fix { advice: format!("add {}", directives.join(" or ")), edit }
        }
        Guess::Name(meant) => {
            let is_as_written = summary.text.as_str()[at as usize..].starts_with(name.as_str());
            let edit = is_as_written.then(|| TextEdit::new(Span::new(at, at + name.len() as u32), meant));
            Fix { advice: format!("did you mean {meant}?"), edit }
        }
    })
}

/// Before the file's first token, or else after the directives that must come first.
fn import(summary: &Summary, directive: &str) -> TextEdit {
    let text = summary.text.as_str();
    let line_end = line_end_of(text);
    match summary.namespaces[0].usings.last() {
        Some(last) => TextEdit::insert(last.span.end, format!("{line_end}{directive}")),
        None => {
            // A declaration keeps its documentation comment.
            let first = summary.code().lexer().next().map_or(0, |token| token.span.start as usize);
            TextEdit::insert(
                text[..first].find("///").unwrap_or(first) as u32,
                format!("{directive}{line_end}{line_end}"),
            )
        }
    }
}

fn of_code(body: &BoundBody, at: u32, id: &str) -> Option<Fix> {
    let is_task = |node: &Node| {
        let ty = body.type_of(*node);
        body.model.is_known(&ty, Known::Task) || body.model.is_known(&ty, Known::TaskOf)
    };
    // The outermost is first.
    let mut here = body.tree.root().descendants().filter(|it| it.start() == at);
    match id {
        "CS0029" | "CS1503" | "CS4014" => {
            let task = here.find(|it| body.is_typed(*it)).filter(is_task)?;
            function_around(task).has_token("async").then(|| insertion("await it", at, "await "))
        }
        "CS4032" | "CS4034" => {
            let function = function_around(here.next_back()?);
            let place = if function.kind() == NodeKind::Lambda {
                function
            } else {
                function.child(Role::Type).filter(is_task)?
            };
            Some(insertion("make the function async", place.start(), "async "))
        }
        "CS0428" => {
            let group = here.find(|it| matches!(it.kind(), NodeKind::Identifier | NodeKind::Member))?;
            Some(insertion("call it", group.span().end, "()"))
        }
        "CS0163" | "CS8070" => {
            let section = here.find(|it| it.kind() == NodeKind::SwitchSection)?;
            Some(insertion("end the case with break", section.span().end, " break;"))
        }
        "CS0260" => {
            let declaration = here.next_back()?.parent()?;
            let keyword =
                ["record", "class", "struct", "interface"].into_iter().find_map(|it| declaration.token(it))?;
            Some(insertion("write partial", keyword.start(), "partial "))
        }
        "CS0114" => {
            let returns = function_around(here.next_back()?).child(Role::Type)?;
            Some(insertion("write override", returns.start(), "override "))
        }
        _ => None,
    }
}
