//! Locals and expressions.

use serde_json::json;
use sharpscope_core::{Error, ErrorCode};

use super::adapter::Adapter;
use super::protocol::{Scope, Variable};
use super::text::one_line;
use super::values;

const VALUE_CHARS: usize = 300;
/// Of one answer. Objects refer to each other, so a few levels can be thousands of lines.
const MOST_LINES: usize = 200;

pub fn children(adapter: &Adapter, reference: i64, most: Option<usize>) -> Result<Vec<Variable>, Error> {
    let mut arguments = json!({ "variablesReference": reference });
    most.into_iter().for_each(|most| (arguments["start"], arguments["count"]) = (0.into(), most.min(1 << 20).into()));
    let is_empty = reference == 0 || most == Some(0);
    if is_empty { Ok(Vec::new()) } else { adapter.ask("variables", arguments, "variables") }
}

/// With the reference of their scope.
pub fn locals(adapter: &Adapter, frame: i64) -> Result<(i64, Vec<Variable>), Error> {
    let scopes: Vec<Scope> = adapter.ask("scopes", json!({ "frameId": frame }), "scopes")?;
    let scope = scopes.iter().find(|scope| scope.name == "Locals").or(scopes.iter().find(|scope| !scope.expensive));
    let reference = scope.map_or(0, |scope| scope.variables_reference);
    Ok((reference, children(adapter, reference, None)?))
}

const LACKING: &str =
    "the debugger evaluates no lambdas, casts, new or ?: ; use names, members, indexers, operators and calls";

/// By a part of netcoredbg's refusal.
const ADVICE: [(&str, ErrorCode, &str); 5] = [
    ("not implemented", ErrorCode::InvalidArgs, LACKING),
    (
        "inconsistent state",
        ErrorCode::Timeout,
        "its thread is stuck in that call, and shows no locals; call debug_disconnect and start again",
    ),
    ("timed out", ErrorCode::Timeout, "evaluate nothing that waits, since the other threads stand still"),
    // That is E_INVALIDARG.
    (
        "0x80070057",
        ErrorCode::InvalidArgs,
        "check the method's name and arguments; the debugger finds few extension methods",
    ),
    // That is CORDBG_E_FUNC_EVAL_BAD_START_POINT.
    ("0x80131313", ErrorCode::NotReady, "the thread cannot run code here; read fields, or stop it at a breakpoint"),
];

/// Says what to do about a failed evaluation.
pub fn explain(mut error: Error) -> Error {
    if error.code == ErrorCode::InvalidArgs {
        let advice = ADVICE.iter().find(|(sign, ..)| error.cause.contains(sign));
        error.code = advice.map_or(error.code, |advice| advice.1);
        error.next = advice.map_or("use names that variables_get shows for this frame", |advice| advice.2).to_owned();
    }
    error
}

pub fn evaluate(adapter: &Adapter, expression: &str, frame: i64) -> Result<Variable, Error> {
    let arguments = json!({ "expression": expression, "frameId": frame, "context": "watch" });
    let result: Variable = adapter.ask("evaluate", arguments, "").map_err(explain)?;
    if values::is_failed_call(&result) {
        let cause = "the debugger called an overload that takes other arguments";
        return Err(Error::new(ErrorCode::InvalidArgs, cause, "read the members or elements instead"));
    }
    Ok(Variable { name: expression.to_owned(), ..result })
}

/// Variables as an indented tree.
pub struct Tree<'a> {
    pub adapter: &'a Adapter,
    pub most_children: usize,
    pub lines: Vec<String>,
}

impl Tree<'_> {
    /// `levels` of 1 shows these alone. `total` is how many there are, if they are not all here.
    pub fn add(&mut self, variables: &[Variable], total: Option<usize>, indent: &str, levels: usize) {
        let mut shown = 0;
        while shown < variables.len().min(self.most_children) && self.lines.len() < MOST_LINES {
            self.add_one(&variables[shown], VALUE_CHARS, indent, levels);
            shown += 1;
        }
        let total = total.unwrap_or(0).max(variables.len());
        if shown < total {
            self.lines.push(format!("{indent}... [truncated: showing {shown} of {total}]"));
        }
    }

    pub fn add_one(&mut self, variable: &Variable, most_chars: usize, indent: &str, levels: usize) {
        let (name, value) =
            (one_line(&variable.name, VALUE_CHARS), one_line(&values::text(self.adapter, variable), most_chars));
        let is_news = |ty: &&str| !ty.is_empty() && !value.starts_with(&format!("{{{}", ty.trim_end_matches("[]")));
        let ty = variable.r#type.as_deref().filter(is_news).map(|ty| format!(" ({})", one_line(ty, VALUE_CHARS)));
        self.lines.push(format!("{indent}{name} = {value}{}", ty.unwrap_or_default()));
        if levels > 1 && !values::is_simple(variable) {
            let indent = format!("{indent}  ");
            match values::inside(self.adapter, variable, self.most_children.min(MOST_LINES)) {
                Ok((inside, total)) => self.add(&inside, Some(total), &indent, levels - 1),
                Err(error) => self.lines.push(format!("{indent}... [not shown: {}]", error.cause)),
            }
        }
    }
}

/// A frame's locals, one a line, or why there are none.
pub fn local_lines(adapter: &Adapter, frame: i64, most: usize, indent: &str) -> Vec<String> {
    let mut tree = Tree { adapter, most_children: most, lines: Vec::new() };
    match locals(adapter, frame) {
        Ok((_, locals)) => tree.add(&locals, None, indent, 1),
        Err(error) => tree.lines.push(format!("{indent}... [no locals: {}]", error.cause)),
    }
    tree.lines
}
