//! Documentation comments that stand on no declaration (CS1587).

use memchr::memmem::Finder;

use crate::base::Span;
use crate::lang::csharp::syntax;
use crate::model::index::DocumentId;
use crate::model::{Body, Finding, Model, Severity};

pub fn warnings(model: &Model, document: DocumentId) -> Vec<Finding> {
    let summary = &model.document(document).summary;
    let code = summary.code();
    let slashes = Finder::new("///");
    if slashes.find(code.text.as_bytes()).is_none() {
        return Vec::new();
    }
    let members = summary.types.iter().flat_map(|ty| &ty.members);
    let mut bodies = Vec::from_iter(members.filter_map(|member| match member.outline.body {
        Body::Block(span) | Body::Expression(span) => Some(span),
        Body::None => None,
    }));
    bodies.sort_by_key(|body| body.start);
    let body_at =
        |at: u32| bodies[..bodies.partition_point(|body| body.start <= at)].last().filter(|body| body.holds(at));

    let mut warnings = Vec::new();
    let mut lexer = code.lexer();
    let mut previous = "";
    loop {
        let gap_start = lexer.offset();
        let token = lexer.bump();
        let gap = Span::new(gap_start, token.span.start);
        let text = token.span.of(code.text);
        if let Some(offset) = slashes.find(gap.of(code.text).as_bytes()) {
            let is_between_declarations =
                matches!(previous, "" | "{" | "}" | ";" | ",") && body_at(gap.start).is_none();
            // An attribute of the assembly may come before a type's comment.
            let may_follow_attribute =
                previous == "]" && !summary.types.iter().any(|ty| ty.extent.span.holds(gap.start));
            let is_stray =
                !is_between_declarations && !may_follow_attribute || matches!(text, "" | "}" | "namespace" | "using");
            if is_stray && !syntax::documentation(code, gap).is_empty() {
                let message = "this documentation comment stands on no declaration".to_owned();
                let at = gap.start + offset as u32;
                warnings.push(Finding {
                    document,
                    at,
                    severity: Severity::Warning,
                    id: "CS1587",
                    message,
                    fix: None,
                    edit: None,
                });
            }
        }
        if text.is_empty() {
            return warnings;
        }
        previous = text;
        // Most of a file is in blocks, and they seldom have such a comment.
        if text == "{"
            && let Some(body) = body_at(token.span.start).filter(|body| body.start == token.span.start)
            && slashes.find(body.of(code.text).as_bytes()).is_none()
            && body.of(code.text).ends_with('}')
        {
            lexer.seek(body.end - 1);
        }
    }
}
