//! How far an edit of a C# file reaches, by comparing the tokens of its headers.

use super::syntax::{self, Code};
use crate::base::Span;
use crate::model::summary::{Change, MemberSummary, Summary, TypeSummary};
use crate::model::{Extent, MemberOutline};

fn all_alike<T>(these: &[T], those: &[T], are_alike: impl Fn(&T, &T) -> bool) -> bool {
    these.len() == those.len() && these.iter().zip(those).all(|(this, that)| are_alike(this, that))
}

/// From its attributes to the end of its header.
fn head(extent: &Extent) -> Span {
    Span::new(extent.span.start, extent.header.end)
}

fn has_same_tokens(old: Code, before: Span, new: Code, after: Span) -> bool {
    // Most are untouched, and comparing text is far quicker than lexing it. A directive may switch other code off.
    let text = before.of(old.text);
    text == after.of(new.text) && !text.contains('#') || old.one_line(before) == new.one_line(after)
}

pub fn change(old: &Summary, new: &Summary) -> Change {
    let same_code = |before: Span, after: Span| has_same_tokens(old.code(), before, new.code(), after);
    let same_type = |a: &TypeSummary, b: &TypeSummary| {
        (a.namespace, a.parent, a.decl.name, a.decl.kind) == (b.namespace, b.parent, b.decl.name, b.decl.kind)
            && same_code(head(&a.extent), head(&b.extent))
            && all_alike(&a.extensions, &b.extensions, |a, b| same_code(head(&a.0), head(&b.0)))
    };
    let same_namespaces = all_alike(&old.namespaces, &new.namespaces, |a, b| {
        (a.parent, a.full_name) == (b.parent, b.full_name)
            && all_alike(&a.usings, &b.usings, |a, b| same_code(a.span, b.span))
    });
    if !same_namespaces || new.friends != old.friends || !all_alike(&old.types, &new.types, same_type) {
        return Change::Types;
    }
    let same_member = |a: &MemberSummary, b: &MemberSummary| is_same_member((old, &a.outline), (new, &b.outline));
    let same_members = all_alike(&old.types, &new.types, |a, b| all_alike(&a.members, &b.members, same_member));
    if same_members { Change::Bodies } else { Change::Members }
}

pub fn is_same_member((old, a): (&Summary, &MemberOutline), (new, b): (&Summary, &MemberOutline)) -> bool {
    (a.kind, a.name, a.extension) == (b.kind, b.name, b.extension)
        && has_same_tokens(old.code(), head(&a.extent), new.code(), head(&b.extent))
        && syntax::declared_by_body(old.code(), a) == syntax::declared_by_body(new.code(), b)
}
