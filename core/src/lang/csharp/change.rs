//! How far an edit of a C# file reaches, by comparing the tokens of its headers.

use super::syntax;
use crate::base::Span;
use crate::model::Extent;
use crate::model::summary::{Change, MemberSummary, Summary, TypeSummary};

fn all_alike<T>(these: &[T], those: &[T], are_alike: impl Fn(&T, &T) -> bool) -> bool {
    these.len() == those.len() && these.iter().zip(those).all(|(this, that)| are_alike(this, that))
}

pub fn change(old: &Summary, new: &Summary) -> Change {
    let same_code = |after: Span, before: Span| new.code().one_line(after) == old.code().one_line(before);
    let head = |extent: &Extent| Span::new(extent.span.start, extent.header.end);
    let same_type = |a: &TypeSummary, b: &TypeSummary| {
        (a.namespace, a.parent, a.decl.name, a.decl.kind) == (b.namespace, b.parent, b.decl.name, b.decl.kind)
            && same_code(head(&a.extent), head(&b.extent))
            && all_alike(&a.extensions, &b.extensions, |a, b| same_code(head(&a.0), head(&b.0)))
    };
    let same_namespaces = all_alike(&new.namespaces, &old.namespaces, |a, b| {
        (a.parent, a.full_name) == (b.parent, b.full_name)
            && all_alike(&a.usings, &b.usings, |a, b| same_code(a.span, b.span))
    });
    if !same_namespaces || new.friends != old.friends || !all_alike(&new.types, &old.types, same_type) {
        return Change::Types;
    }
    let same_member = |MemberSummary { outline: a, .. }: &_, MemberSummary { outline: b, .. }: &_| {
        (a.kind, a.name, a.extension) == (b.kind, b.name, b.extension)
            && same_code(head(&a.extent), head(&b.extent))
            && syntax::declared_by_body(new.code(), a) == syntax::declared_by_body(old.code(), b)
    };
    let same_members = all_alike(&new.types, &old.types, |a, b| all_alike(&a.members, &b.members, same_member));
    if same_members { Change::Bodies } else { Change::Members }
}
