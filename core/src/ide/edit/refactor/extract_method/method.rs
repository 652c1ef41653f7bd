//! Writes the new method, and the call that takes the place of its code.

use super::Region;
use super::exits::Exit;
use super::header::Generics;
use super::parts::Parts;
use super::variables::Variables;
use crate::base::Span;
use crate::error::Error;
use crate::ide::edit::refactor::draft::Draft;
use crate::ide::edit::refactor::effects::overflow_context;
use crate::ide::edit::refactor::expression::{Casts, Expression};
use crate::ide::edit::refactor::snippet::{Snippet, snippet};
use crate::ide::edit::refactor::spelling;
use crate::ide::edit::refactor::style::Braces;
use crate::ide::precedence::Precedence;

pub struct Outline<'n, 's, 'a> {
    pub name: &'n str,
    /// The text that moves.
    pub moved: Span,
    pub exit: Exit,
    pub variables: Variables<'s, 'a>,
}

pub fn write<'s, 'a>(
    draft: &mut Draft<'a>,
    regions: &[Region<'s, 'a>],
    outline: &Outline<'_, 's, 'a>,
) -> Result<(), Error> {
    let region = &regions[0];
    let site = region.site;
    let style = site.refactoring.style(site.document);
    let mut parts = Parts::default();
    // These edits belong to the new method alone.
    let mut inner = Draft::default();
    for shared in &outline.variables.shared {
        parts.add_variable(&mut inner, shared)?;
    }
    parts.add_results(region, &outline.variables)?;
    parts.add_exit(&mut inner, regions, &outline.exit)?;

    let mut code = style.unindented(site.document, region.span.start, &inner.copy(site.document, outline.moved));
    if region.is_expression() {
        code = snippet![if parts.returns.is_some() { "return " } else { "" }, code, ";"];
    }
    if let Some(keyword) = overflow_context(region.nodes[0]) {
        code = snippet![keyword, style.block(Braces::ControlBlocks, &code)];
    }
    let mut lines = [&parts.prologue[..], &[code], &parts.epilogue[..]].concat();
    lines.retain(|line| !line.is_empty());
    let body = style.block(Braces::Methods, &Snippet::join(&lines, "\n"));

    let is_local = region.needs_local_function();
    let is_async = regions.iter().any(Region::awaits);
    let generics = if is_local { Generics::default() } else { Generics::of(region, &parts, &body) };
    let header = snippet![
        region.modifiers(outline.variables.uses_this, is_local, is_async),
        region.return_type(parts.returns.as_ref(), is_async),
        " ",
        outline.name,
        spelling::arguments(&generics.names),
        "(",
        Snippet::join(&parts.parameters, ", "),
        ")",
        generics.constraints,
    ];
    let never_returns = matches!(&outline.exit, Exit::Jump { places, .. } if places.is_empty()) && !is_async;
    let method = snippet![if never_returns { region.does_not_return() } else { Snippet::default() }, header, body];

    let type_arguments = if generics.are_inferred { Snippet::default() } else { spelling::arguments(&generics.names) };
    let mut call = snippet![outline.name, type_arguments, "(", Snippet::join(&parts.arguments, ", "), ")"];
    if is_async {
        let configuration =
            if outline.moved.of(site.text()).contains("ConfigureAwait(false)") { ".ConfigureAwait(false)" } else { "" };
        call = snippet!["await ", call, configuration];
    }
    if region.is_expression() {
        let precedence = if is_async { Precedence::UNARY } else { Precedence::PRIMARY };
        let call = Expression { precedence, ..Expression::primary(call) };
        draft.replace(site.document, outline.moved, call.instead_of(site, region.nodes[0], Casts::Always));
    } else {
        let mut statements = parts.before_call;
        statements.push(snippet![parts.left, call, parts.right]);
        region.replace(draft, outline.moved, &Snippet::join(&statements, "\n"));
    }
    if is_local {
        region.add_local_function(draft, &method)
    } else {
        region.add_member(draft, method, outline.moved.start)
    }
}
