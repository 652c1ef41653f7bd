//! Reads a `symbol` argument.

use crate::error::{Error, ErrorCode};
use crate::query::position::{self, Found};
use crate::tools::call::Context;

pub fn select(context: &Context, selector: &str) -> Result<Found, Error> {
    let next = "pass path:line:col or path:line:word";
    at_position(context, selector.trim())
        .unwrap_or_else(|| Err(Error::new(ErrorCode::NotFound, format!("{selector} is not a position"), next)))
}

/// `None` if the selector is not `path:line:col` or `path:line:word`.
fn at_position(context: &Context, selector: &str) -> Option<Result<Found, Error>> {
    let (model, bindings) = (context.model(), &context.view.snapshot.bindings);
    let mut parts = selector.rsplitn(3, ':').map(str::trim);
    let (last, line, path) = (parts.next()?, parts.next()?.trim_start_matches('L').parse::<u32>().ok()?, parts.next()?);
    let missing = |cause: String, next: &str| Some(Err(Error::new(ErrorCode::NotFound, cause, next)));
    let documents = position::documents_at(model, &context.view.base.join(path));
    let Some(&first) = documents.first() else {
        return missing(
            format!("{path} is not a C# file that any project compiles"),
            "use a path from an earlier answer",
        );
    };
    let text = &model.document(first).summary.text;
    let Some(span) = text.line_span(line) else {
        return missing(format!("{path} has no line {line}"), "use a position from a fresh answer");
    };
    let offsets = match last.parse() {
        Ok(column) => Vec::from_iter(text.offset(line, column)),
        Err(_) => position::words_on_line(model, first, span, last),
    };
    let found: Vec<Found> =
        offsets.into_iter().take(16).map(|offset| position::find(model, bindings, &documents, offset)).collect();
    let is_uncertain = found.iter().any(|found| found.is_uncertain);
    match found.into_iter().find(|found| !found.symbols.is_empty() || found.local.is_some()) {
        Some(found) => Some(Ok(found)),
        None if is_uncertain => missing(
            format!("the name at {selector} does not bind to anything known"),
            "sharpscope doctor lists missing packages; try the name itself",
        ),
        None => missing(
            format!("no symbol stands at {selector}, in: {}", span.of(text.as_str()).trim()),
            "point at an identifier, as in path:line:word",
        ),
    }
}
