//! Where a trace begins.

use crate::ide::structure::endpoints::Endpoint;
use crate::model::Symbol;

pub enum Start {
    Endpoint(Box<Endpoint>),
    /// A member, or the class of a page or a component.
    Symbol(Symbol),
}

/// `wanted` is `POST /api/orders/{id}`, with or without the verb, or a URL such as `/api/orders/7`.
pub fn endpoints_at<'e>(all: &'e [Endpoint], wanted: &str) -> Vec<&'e Endpoint> {
    let (verb, route) = wanted.trim().split_once(' ').unwrap_or(("", wanted.trim()));
    let has_verb = |it: &&Endpoint| verb.is_empty() || it.verb.eq_ignore_ascii_case(verb) || it.verb == "ANY";
    let route = route.trim().trim_matches('/');
    let as_listed = |it: &&Endpoint| it.route.trim_matches('/').eq_ignore_ascii_case(route);
    let exact: Vec<&Endpoint> = all.iter().filter(has_verb).filter(as_listed).collect();
    if !exact.is_empty() {
        return exact;
    }
    let path = route.split('?').next().unwrap_or("");
    all.iter().filter(has_verb).filter(|it| matches(it.route.trim_matches('/'), path)).collect()
}

fn matches(template: &str, path: &str) -> bool {
    let mut given = path.split('/').filter(|segment| !segment.is_empty());
    for expected in template.split('/').filter(|segment| !segment.is_empty()) {
        let is_parameter = expected.contains('{');
        match given.next() {
            _ if expected.starts_with("{*") => return true,
            Some(segment) if is_parameter || segment.eq_ignore_ascii_case(expected) => {}
            None if is_parameter && (expected.ends_with("?}") || expected.contains('=')) => {}
            _ => return false,
        }
    }
    given.next().is_none()
}
