//! Types and attributes, as they are written.

use std::ops::Range;

use super::Binder;
use crate::base::{Name, limits};
use crate::decl::{TypePath, TypeRef};
use crate::lang::fsharp::scope::{Wanted, core_names};
use crate::model::{Ty, UseKind};

impl Binder<'_> {
    /// Every type in a stretch that has labels, constraints and marks between them.
    pub(super) fn types(&mut self, range: Range<usize>) {
        let (tokens, mut at) = (self.tokens, range.start);
        while at < range.end {
            // A constraint's `(member Name: ...)` names no type of that name.
            let is_label = tokens.keyword(at.wrapping_sub(1)) == "member";
            at = match tokens.ty(at..range.end).filter(|_| !is_label && !tokens.is_attribute(at)) {
                Some((written, end)) => {
                    (at..end).filter(|&at| tokens.is_attribute(at)).for_each(|at| _ = self.attribute_list(at));
                    self.written_type(&written);
                    end.max(at + 1)
                }
                None if tokens.is_attribute(at) => self.attribute_list(at),
                None => at + 1,
            };
        }
    }

    /// Records its names, and gives what it means.
    pub(super) fn written_type(&mut self, written: &TypeRef) -> Ty {
        self.record_type(written);
        self.model.resolve(self.scope, written)
    }

    pub(super) fn record_type_arguments(&mut self, path: &TypePath) {
        path.segments.iter().flat_map(|segment| &segment.arguments).for_each(|argument| self.record_type(argument));
    }

    fn record_type(&mut self, written: &TypeRef) {
        match written {
            TypeRef::Path(path) => {
                self.record_type_arguments(path);
                if path.segments.first().is_some_and(|first| first.at != u32::MAX) {
                    let known = self.resolve(path, Wanted::Type, UseKind::Type).len();
                    let unknown = path.segments[known..].iter().filter(|it| !core_names::contains(&it.name));
                    unknown.for_each(|segment| self.record_unknown(segment, UseKind::Type));
                }
            }
            TypeRef::External(function) => {
                function.segments.iter().flat_map(|it| &it.arguments).for_each(|it| self.record_type(it))
            }
            TypeRef::Array(element, _) => self.record_type(element),
            TypeRef::Tuple(elements) => elements.iter().for_each(|(element, _)| self.record_type(element)),
            TypeRef::FunctionPointer(_, types) => types.iter().for_each(|ty| self.record_type(ty)),
            _ => {}
        }
    }

    /// From its `[<` on. Returns its end.
    pub(super) fn attribute_list(&mut self, opener: usize) -> usize {
        let end = self.tokens.after(opener);
        if self.depth < limits::NESTING {
            self.depth += 1;
            self.attributes(opener + 2..end - 2);
            self.depth -= 1;
        }
        end
    }

    /// What stands between `[<` and `>]`.
    pub(super) fn attributes(&mut self, range: Range<usize>) {
        let tokens = self.tokens;
        for entry in tokens.entries(range) {
            let name = entry.start + if tokens.is(entry.start + 1, b':') { 2 } else { 0 };
            let Some((plain, after)) = tokens.path(name..entry.end, 0) else {
                self.code(entry);
                continue;
            };
            let mut suffixed = plain.clone();
            if let Some(last) = suffixed.segments.last_mut() {
                last.name = Name::new(&format!("{}Attribute", last.name));
            }
            let is_known = |path: &TypePath| {
                self.here(tokens.start(name)).resolve(path, Wanted::Type).len() == path.segments.len()
            };
            let path = if is_known(&suffixed) || !is_known(&plain) { suffixed } else { plain };
            let ty = self.written_type(&TypeRef::Path(path.clone().into()));
            self.construct(&path, name..after, &ty);
            self.code(after..entry.end);
        }
    }
}
