//! Checks the expectations that `tests/fixtures/binder/README.md` describes.

use super::fixture::Fixture;
use crate::base::FilePath;
use crate::ide::position;
use crate::model::{Target, Use, UseKind};

macro_rules! topics {
    ($($test:ident: $file:literal,)*) => {
        pub const TOPICS: &[&str] = &[$(include_str!(concat!("../../../tests/fixtures/binder/", $file))),*];
        $(#[test]
        fn $test() {
            check(include_str!(concat!("../../../tests/fixtures/binder/", $file)));
        })*
    };
}

topics! {
    building: "Building.cs",
    constants: "Constants.cs",
    conversions: "Conversions.cs",
    declarations: "Declarations.cs",
    disposal: "Disposal.cs",
    extensions: "Extensions.cs",
    groups: "Groups.cs",
    inference: "Inference.cs",
    lookup: "Lookup.cs",
    loops: "Loops.cs",
    operators: "Operators.cs",
    overloads: "Overloads.cs",
    protocols: "Protocols.cs",
    queries: "Queries.cs",
    reachability: "Reachability.cs",
    scopes: "Scopes.cs",
    shapes: "Shapes.cs",
    signs: "Signs.cs",
    splitting: "Splitting.cs",
    targets: "Targets.cs",
}

/// Binds all of `text`, and gives each use with the offset of its target's name, if `text` declares that.
pub fn bind_all(text: &str) -> Vec<(Use, Option<u32>)> {
    let usings = include_str!("../../../tests/fixtures/binder/Usings.cs");
    let snapshot = Fixture::new(&format!("//- a.cs\n{text}\n//- Usings.cs\n{usings}")).session.snapshot().unwrap();
    let model = &snapshot.model;
    let document = position::documents_at(model, &FilePath::new("/w/a.cs"))[0];
    let declared_at = |target| match target {
        Target::Symbol(symbol) => {
            model.place(symbol).filter(|place| place.part.document == document).map(|place| place.name_at)
        }
        Target::Local(at) => Some(at),
        Target::Parameter(member, position) => {
            model.member_place(member).map(|_| model.member_decl(member).parameters[usize::from(position)].at)
        }
        _ => None,
    };
    let uses = snapshot.bindings.units(model, document).iter().flat_map(|unit| unit.uses(model).into_each());
    uses.map(|found| (found.clone(), declared_at(found.target))).collect()
}

fn label_after(text: &str, name_at: u32) -> Option<&str> {
    let rest = text[name_at as usize..].split(['(', ';', ',', '{', '\n']).next()?;
    Some(rest.split_once("/*=")?.1.split_once("*/")?.0)
}

fn check(text: &str) {
    let uses = bind_all(text);
    let line_of = |at: usize| text[..at].matches('\n').count() + 1;
    let comments = text.match_indices("/*").map(|(at, _)| (at, text[at + 2..].split_once("*/").unwrap().0));
    let expectations: Vec<_> = comments.filter(|(_, comment)| !comment.starts_with('=')).collect();
    assert!(!expectations.is_empty());
    let mut faults = Vec::new();
    for (at, comment) in expectations {
        let name_at = text[..at].trim_end_matches(|c: char| c.is_alphanumeric() || c == '_' || c == '@').len();
        let is_meant = |found: &Use| {
            let is_nameless = matches!(found.kind, UseKind::Implicit | UseKind::Doc);
            if comment.starts_with('~') {
                is_nameless && line_of(found.at as usize) == line_of(at)
            } else {
                !is_nameless && found.at as usize == name_at
            }
        };
        let found: Vec<_> = (uses.iter().filter(|(found, _)| is_meant(found)))
            .map(|(found, target)| (target.and_then(|at| label_after(text, at)), found.is_proved))
            .collect();
        if !found.contains(&(Some(comment.trim_start_matches('~')), true)) {
            faults.push(format!("line {}: {}/*{comment}*/ has {found:?}", line_of(at), &text[name_at..at]));
        }
    }
    assert!(faults.is_empty(), "(label, proved) differs:\n{}", faults.join("\n"));
}
