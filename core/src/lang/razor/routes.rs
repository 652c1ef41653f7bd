//! The routes that `@page` declares.

use super::LANGUAGE;
use super::context::imports_name;
use super::summary::Details;
use super::syntax::{Dialect, DirectiveKind, is_in_name};
use crate::base::Span;
use crate::model::index::DocumentId;
use crate::model::summary::Summary;
use crate::model::{Model, copies_of};

pub struct Page {
    pub at: u32,
    /// Each starts with a slash.
    pub routes: Vec<String>,
    /// A Razor Page, which has handlers, and no component.
    pub is_view: bool,
}

/// One for each `@page`.
pub fn pages(summary: &Summary) -> Vec<Page> {
    if *summary.language() != LANGUAGE {
        return Vec::new();
    }
    let details = Details::of(summary);
    let is_view = details.source.dialect == Dialect::View;
    let mut pages = Vec::new();
    for directive in details.source.syntax.directives_of(DirectiveKind::Page) {
        let template = directive.argument.of(summary.text.as_str()).trim_matches('"').trim_start_matches('~');
        let routes = match &details.context {
            Some(context) if is_view && !template.starts_with('/') => routes_by_path(&context.relative_path, template),
            _ => vec![template.to_owned()],
        };
        pages.push(Page { at: directive.span.start, routes, is_view });
    }
    pages
}

/// `Pages/Rooms/Index.cshtml` is at `/Rooms/Index` and at `/Rooms`. In an area, the area's name comes first.
fn routes_by_path(path: &str, template: &str) -> Vec<String> {
    let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
    let names: Vec<&str> = stem.split('/').collect();
    let mut segments = match names[..] {
        [areas, area, pages, ref rest @ ..] if areas == "Areas" && pages == "Pages" => [&[area], rest].concat(),
        ["Pages", ref rest @ ..] => rest.to_vec(),
        _ => names,
    };
    let route = |segments: &[&str]| {
        let all = segments.iter().copied().chain([template]).filter(|segment| !segment.is_empty());
        format!("/{}", all.collect::<Vec<_>>().join("/"))
    };
    let mut routes = vec![route(&segments)];
    if segments.pop().is_some_and(|last| last.eq_ignore_ascii_case("Index")) {
        routes.push(route(&segments));
    }
    routes
}

/// The names in `{id:int}` and `{*rest}`.
pub(super) fn parameters(text: &str, template: Span) -> Vec<Span> {
    let mut names = Vec::new();
    for (at, _) in template.of(text).match_indices('{') {
        let after = Span::new(template.start + at as u32 + 1, template.end).of(text).trim_start_matches('*');
        let start = template.end - after.len() as u32;
        names.push(Span::new(start, template.end - after.trim_start_matches(is_in_name).len() as u32));
    }
    names
}

/// The `_Imports.razor` or `_ViewImports.cshtml` files whose directives hold in a document.
pub fn imports_of(model: &Model, document: DocumentId) -> Vec<DocumentId> {
    let own = model.document(document);
    let name = imports_name(Details::of(&own.summary).source.dialect);
    let above = own.path.ancestors().skip(1).flat_map(|folder| copies_of(model, &folder.child(name)));
    above.filter(|&id| model.document(id).assembly == own.assembly).collect()
}

/// The value of each `asp-action` that is plain text, with its `asp-controller`.
pub fn action_links(summary: &Summary) -> Vec<(Span, Option<&str>)> {
    if *summary.language() != LANGUAGE {
        return Vec::new();
    }
    let text = summary.text.as_str();
    let mut links = Vec::new();
    for element in Details::of(summary).source.syntax.elements() {
        let value = |name| element.attribute(text, name)?.value;
        links.extend(value("asp-action").map(|action| (action, value("asp-controller").map(|it| it.of(text)))));
    }
    links
}
