//! How far an edit of a file reaches.

use super::{MemberSummary, Summary, TypeSummary};
use crate::base::Span;
use crate::lang::csharp::syntax::{self, Extent};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    /// Bodies, comments and positions: nothing that another file can see.
    Bodies,
    /// The members of its types.
    Members,
    /// Its types, their headers, or its directives.
    Types,
}

fn all_alike<T>(these: &[T], those: &[T], are_alike: impl Fn(&T, &T) -> bool) -> bool {
    these.len() == those.len() && these.iter().zip(those).all(|(this, that)| are_alike(this, that))
}

impl Summary {
    pub fn change_from(&self, old: &Summary) -> Change {
        // What is in scope in F# depends on positions, and inferred types on bodies.
        if self.fsharp().is_some() {
            return Change::Types;
        }
        let same_code = |new: Span, before: Span| self.code().one_line(new) == old.code().one_line(before);
        let head = |extent: &Extent| Span::new(extent.span.start, extent.header.end);
        let same_type = |a: &TypeSummary, b: &TypeSummary| {
            (a.namespace, a.parent, a.decl.name, a.decl.kind) == (b.namespace, b.parent, b.decl.name, b.decl.kind)
                && same_code(head(&a.extent), head(&b.extent))
                && all_alike(&a.extensions, &b.extensions, |a, b| same_code(head(&a.0), head(&b.0)))
        };
        let same_namespaces = all_alike(&self.namespaces, &old.namespaces, |a, b| {
            (a.parent, a.full_name) == (b.parent, b.full_name)
                && all_alike(&a.usings, &b.usings, |a, b| same_code(a.span, b.span))
        });
        if !same_namespaces || self.friends != old.friends || !all_alike(&self.types, &old.types, same_type) {
            return Change::Types;
        }
        let same_member = |MemberSummary { outline: a, .. }: &_, MemberSummary { outline: b, .. }: &_| {
            (a.kind, a.name, a.extension) == (b.kind, b.name, b.extension)
                && same_code(head(&a.extent), head(&b.extent))
                && syntax::declared_by_body(self.code(), a) == syntax::declared_by_body(old.code(), b)
        };
        let same_members = all_alike(&self.types, &old.types, |a, b| all_alike(&a.members, &b.members, same_member));
        if same_members { Change::Bodies } else { Change::Members }
    }
}
