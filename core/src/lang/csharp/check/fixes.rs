//! The evident fix of an error, in words and as an edit.

use std::cell::OnceCell;

use super::suggest::{self, AWAIT_IT, Guess};
use crate::base::{Span, TextEdit, interrupt, line_end_of};
use crate::lang::csharp::is_csharp;
use crate::lang::csharp::rules::function_around;
use crate::model::summary::Summary;
use crate::model::tree::{Node, NodeKind, Role};
use crate::model::{BoundBody, Diagnostic, Finding, Meaning, Missing, Severity, Target, Ty, Unit};

struct Fix {
    advice: String,
    edit: Option<TextEdit>,
}

/// The nodes of a body by where they start. One body may have thousands of errors.
pub struct NodesByStart<'t> {
    root: Node<'t>,
    sorted: OnceCell<Vec<Node<'t>>>,
}

impl<'t> NodesByStart<'t> {
    pub fn new(body: &'t BoundBody<'t>) -> NodesByStart<'t> {
        NodesByStart { root: body.tree.root(), sorted: OnceCell::new() }
    }

    /// The outermost is first.
    fn at(&self, at: u32) -> impl DoubleEndedIterator<Item = Node<'t>> {
        let sorted = self.sorted.get_or_init(|| {
            let mut nodes = Vec::from_iter(self.root.descendants());
            nodes.sort_by_key(|node| node.start());
            nodes
        });
        let from_there = &sorted[sorted.partition_point(|node| node.start() < at)..];
        from_there[..from_there.partition_point(|node| node.start() == at)].iter().copied()
    }
}

fn insertion(advice: &str, at: u32, text: &str) -> Fix {
    Fix { advice: advice.to_owned(), edit: Some(TextEdit::insert(at, text)) }
}

/// For a fix that has to be laid out, which a code action does.
fn advice(advice: &str) -> Fix {
    Fix { advice: advice.to_owned(), edit: None }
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

pub fn with_fix(
    body: &BoundBody,
    nodes: &NodesByStart,
    unit: &Unit,
    diagnostic: Diagnostic,
    severity: Severity,
) -> Finding {
    interrupt::check();
    let Diagnostic { at, id, message, missing, unimplemented, .. } = diagnostic;
    let document = unit.scope.document;
    let found = match missing {
        _ if id == "CS1955" => missing_new(body, nodes, unit, at),
        Some(missing) => {
            of_member_of_task(body, nodes, unit, at, &missing).or_else(|| of_missing_name(body, unit, at, &missing))
        }
        None if unimplemented.is_some() && matches!(id, "CS0534" | "CS0535") => Some(advice("implement it")),
        None => of_code(body, nodes, at, id),
    };
    let (fix, edit) = found.map_or((None, None), |it| (Some(it.advice), it.edit));
    // Markup spells these otherwise.
    let edit = edit.filter(|_| is_csharp(&body.model.document(document).summary));
    Finding { document, at, severity, id, message, fix, edit }
}

/// `Order(1)`, where only a type has that name.
fn missing_new(body: &BoundBody, nodes: &NodesByStart, unit: &Unit, at: u32) -> Option<Fix> {
    let name = nodes.at(at).next_back()?;
    let call = name.ancestors().find(|it| it.kind() == NodeKind::Call)?;
    let is_member = body
        .uses_at(at)
        .iter()
        .any(|found| matches!(found.target, Target::Local(_)) || found.target.member().is_some());
    let arity =
        name.parent().and_then(|it| it.child_of_kind(NodeKind::TypeArguments)).map_or(0, |it| it.children().count());
    let is_type =
        matches!(body.model.lookup(unit.scope, name.name(), &vec![Ty::Unknown; arity]), Some(Meaning::Type(_)));
    (is_type && !is_member && call.start() == at).then(|| insertion("write new", at, "new "))
}

/// `ReadAsync().Length`, where it is the task's result that has the member.
fn of_member_of_task(body: &BoundBody, nodes: &NodesByStart, unit: &Unit, at: u32, missing: &Missing) -> Option<Fix> {
    let Missing::Member(name, owner) = missing else { return None };
    let result = task_result(body, owner)?.id()?;
    let access = nodes.at(at).next_back()?.ancestors().find(|it| it.kind() == NodeKind::Member)?;
    if !suggest::member_names(body.model, unit.scope, result).any(|it| it == *name) || !may_await(access) {
        return None;
    }
    let task = access.child(Role::Subject)?;
    let edit = TextEdit::new(task.span(), format!("(await {})", task.text()));
    Some(Fix { advice: AWAIT_IT.to_owned(), edit: Some(edit) })
}

fn task_result<'t>(body: &BoundBody, ty: &'t Ty) -> Option<&'t Ty> {
    let entry = body.model.index.ty(ty.id()?);
    let is_task = entry.namespace == "System.Threading.Tasks" && matches!(entry.name.as_str(), "Task" | "ValueTask");
    if is_task { ty.parts().first() } else { None }
}

/// Or a configured one, as `ConfigureAwait` gives.
fn is_task(body: &BoundBody, node: Node) -> bool {
    let Some(id) = body.type_of(node).id() else { return false };
    let entry = body.model.index.ty(id);
    let names = ["Task", "ValueTask", "ConfiguredTaskAwaitable", "ConfiguredValueTaskAwaitable"];
    entry.namespace.starts_with("System.") && names.contains(&entry.name.as_str())
}

fn may_await(node: Node) -> bool {
    let function = function_around(node);
    let is_locked = node.ancestors().take_while(|it| *it != function).any(|it| it.kind() == NodeKind::Lock);
    function.has_token("async") && !is_locked
}

/// `here` is the outermost expression at the error. The task may be an operand of it, as in `CountAsync() + 1`.
fn missing_await(body: &BoundBody, here: Node) -> Option<Fix> {
    let mut suspects = vec![here];
    // `??` takes tasks as they are.
    if matches!(here.kind(), NodeKind::Binary | NodeKind::Prefix) && here.operator() != "??" {
        suspects.extend(here.children());
    }
    let task = suspects.into_iter().find(|it| is_task(body, *it) && may_await(*it))?;
    if matches!(task.kind(), NodeKind::Binary | NodeKind::Conditional | NodeKind::As | NodeKind::SwitchExpression) {
        let edit = TextEdit::new(task.span(), format!("await ({})", task.text()));
        return Some(Fix { advice: AWAIT_IT.to_owned(), edit: Some(edit) });
    }
    Some(insertion(AWAIT_IT, task.start(), "await "))
}

fn of_missing_name(body: &BoundBody, unit: &Unit, at: u32, missing: &Missing) -> Option<Fix> {
    let summary = &body.model.document(unit.scope.document).summary;
    let (Missing::Type(name, _) | Missing::Simple(name, _) | Missing::Member(name, _)) = missing;
    Some(match suggest::guess(body.model, unit.scope, missing, at)? {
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

fn of_code(body: &BoundBody, nodes: &NodesByStart, at: u32, id: &str) -> Option<Fix> {
    let here = || nodes.at(at);
    match id {
        "CS0019" | "CS0023" | "CS0029" | "CS1503" | "CS1579" | "CS4014" | "CS4016" => {
            missing_await(body, here().find(|it| body.is_typed(*it))?)
        }
        "CS8509" | "CS8524" => Some(advice("add the missing cases")),
        "CS4032" | "CS4034" => {
            let function = function_around(here().next_back()?);
            let place = if function.kind() == NodeKind::Lambda {
                function
            } else {
                function.child(Role::Type).filter(|it| is_task(body, *it))?
            };
            Some(insertion("make the function async", place.start(), "async "))
        }
        "CS0428" => {
            let group = here()
                .find(|it| matches!(it.kind(), NodeKind::Identifier | NodeKind::GenericName | NodeKind::Member))?;
            Some(insertion("call it", group.span().end, "()"))
        }
        "CS0163" | "CS8070" => {
            let section = here().find(|it| it.kind() == NodeKind::SwitchSection)?;
            Some(insertion("end the case with break", section.span().end, " break;"))
        }
        "CS0260" => {
            let declaration = here().next_back()?.parent()?;
            let keyword =
                ["record", "class", "struct", "interface"].into_iter().find_map(|it| declaration.token(it))?;
            Some(insertion("write partial", keyword.start(), "partial "))
        }
        "CS0114" => {
            let returns = function_around(here().next_back()?).child(Role::Type)?;
            Some(insertion("write override", returns.start(), "override "))
        }
        _ => None,
    }
}
