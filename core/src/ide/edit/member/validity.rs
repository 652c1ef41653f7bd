//! Whether new code can stand where it is to go.

use crate::base::{SourceText, Span};
use crate::error::Error;
use crate::ide::edit::layout::{self, end_of_code};
use crate::lang::csharp::syntax::errors::first_token_error;
use crate::lang::csharp::syntax::{self, Code};
use crate::model::Shape;

/// Refuses anything but whole declarations of that shape.
pub fn check_syntax(text: &str, shape: Shape, defines: &[String]) -> Result<(), Error> {
    let inactive = syntax::inactive_spans(text, defines);
    let code = Code { text, inactive: &inactive };
    let all = Span::new(0, text.len() as u32);
    let source = SourceText::new(text.to_owned());
    let at = |offset: u32| source.position(offset.min(all.end));
    let outline = syntax::skim(code);
    let has_directives = outline.namespaces.len() > 1 || !outline.namespaces[0].usings.is_empty();
    let trailing = &text[end_of_code(text) as usize..];
    let fault = match first_token_error(code) {
        Some(error) => format!("at line {}, column {}, {}", at(error.at).0, at(error.at).1, error.message),
        None if end_of_code(text) == 0 => "it declares nothing".to_owned(),
        None if !layout::has_whole_directives(text) => "an #if or a #region does not end in it".to_owned(),
        None if trailing.rfind("/*").is_some_and(|open| !trailing[open + 2..].contains("*/")) => {
            "a comment does not end".to_owned()
        }
        None if has_directives => "it has a using directive or a namespace".to_owned(),
        None if shape == Shape::Directive
            && (outline.statements.is_some() || !outline.global_attributes.is_empty()) =>
        {
            "only a type can stand beside a type".to_owned()
        }
        None => match syntax::parse(code, shape, all).unreadable.iter().map(|span| span.start).min() {
            Some(start) => format!("it is not a whole declaration, from line {} on", at(start).0),
            None => return Ok(()),
        },
    };
    Err(Error::invalid(format!("code does not parse: {fault}"), "correct it; edit_file writes text unchecked"))
}
