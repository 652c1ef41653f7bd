//! `new { order.Id }` takes its member's name from the word, and serializers and other code go by that name. So it
//! becomes `new { Id = order.Number }`.

use crate::base::Span;
use crate::ide::edit::{Gathered, Solution, copies_of};
use crate::lang::csharp::syntax::ast;
use crate::model::tree::NodeKind;

pub fn keep_member_names(solution: Solution, edits: &mut Gathered) {
    let mut insertions = Vec::new();
    for &(document, ref edit) in &edits.0 {
        let text = document.summary.text.as_str();
        if !text[edit.span.end as usize..].trim_start().starts_with([',', '}', '/', '#']) || !text.contains("new") {
            continue;
        }
        let mut units = solution.builds.iter().flat_map(|build| {
            let model = build.model();
            let copies = copies_of(model, &document.path)
                .filter(|&id| model.document(id).summary.code().is_active(edit.span.start));
            copies.filter_map(move |id| Some((model, build.bindings().unit_at(model, id, edit.span.start)?)))
        });
        let Some((model, unit)) = units.next().filter(|(_, unit)| has_anonymous_object(unit.span.of(text))) else {
            continue;
        };
        let tree = unit.tree(model);
        for object in tree.root().descendants().filter(|node| node.kind() == NodeKind::Anonymous) {
            for member in ast::anonymous_members(object).into_iter().filter(|it| it.is_inferred) {
                if member.value.span().end == edit.span.end {
                    insertions.push((document, member.value.start(), format!("{} = ", edit.span.of(text))));
                }
            }
        }
    }
    for (document, at, text) in insertions {
        edits.add(document, Span::new(at, at), text);
    }
}

fn has_anonymous_object(text: &str) -> bool {
    text.split("new").skip(1).any(|rest| rest.trim_start().starts_with(['{', '/']))
}
