//! Finds a compiled type or member in a file that belongs to no project, and so cannot be bound.

use super::Declared;
use crate::base::Span;
use crate::decl::{MemberDecl, MemberKind, Modifiers, Parameter, Passing, TypeRef};
use crate::metadata::pdb::Lines;
use crate::model::summary::{Summary, TypeSummary};

pub struct Wanted<'a> {
    pub declared: Declared<'a>,
    /// Of the member's statements in this file. An abstract member or a field has none.
    pub lines: &'a [Lines],
}

struct Candidate<'a> {
    decl: &'a MemberDecl,
    span: Span,
}

impl Wanted<'_> {
    /// Each part of the type, or the member. Overloads that nothing here tells apart are all given.
    pub fn find_in(&self, summary: &Summary) -> Vec<Span> {
        let parts = summary.types.iter().filter(|ty| self.is_part(summary, ty));
        let Some(wanted) = self.declared.member else { return parts.map(|ty| ty.extent.span).collect() };
        let mut candidates = Vec::new();
        let mut primary_constructor = None;
        for ty in parts {
            for member in
                ty.members.iter().filter(|it| (it.outline.name, it.outline.kind) == (wanted.name, wanted.kind))
            {
                let decl = summary.member_decl(ty, member);
                if has_shape_of(decl, wanted) {
                    candidates.push(Candidate { decl, span: member.outline.extent.span });
                }
            }
            let takes_the_same = |parameters: &[Parameter]| all_alike(parameters, &wanted.parameters, have_same_name);
            if wanted.kind == MemberKind::Constructor && ty.decl.parameters.as_deref().is_some_and(takes_the_same) {
                primary_constructor = Some(Span::new(ty.extent.span.start, ty.extent.header.end));
            }
        }
        let holds_a_statement = |it: &Candidate| {
            let own = summary.text.line_of(it.span.start)..=summary.text.line_of(it.span.end);
            self.lines.iter().any(|lines| own.contains(&lines.first))
        };
        let has_the_names = |it: &Candidate| all_alike(&it.decl.parameters, &wanted.parameters, have_same_name);
        let has_the_types = |it: &Candidate| {
            all_alike(&it.decl.parameters, &wanted.parameters, |a, b| reads_alike(&a.ty, &b.ty))
                && (wanted.kind != MemberKind::Conversion || reads_alike(&it.decl.ty, &wanted.ty))
                && it
                    .decl
                    .extension
                    .as_ref()
                    .zip(wanted.extension.as_ref())
                    .is_none_or(|(a, b)| reads_alike(&a.receiver.ty, &b.receiver.ty))
        };
        if self.lines.is_empty() {
            candidates.retain(has_the_names);
        } else {
            candidates.retain(holds_a_statement);
        }
        // An alias can hide a type's name, so this only ever narrows.
        if candidates.iter().any(has_the_types) {
            candidates.retain(has_the_types);
        }
        if candidates.is_empty() {
            return Vec::from_iter(primary_constructor);
        }
        candidates.into_iter().map(|it| it.span).collect()
    }

    fn is_part(&self, summary: &Summary, part: &TypeSummary) -> bool {
        let Declared { library, ty, .. } = self.declared;
        let written = std::iter::successors(Some(part), |part| summary.types.get(part.parent? as usize));
        let written = written.map(|it| (it.compiled_name.unwrap_or(it.decl.name), it.decl.type_parameters.len()));
        let compiled = library.enclosing(ty).map(|at| &library.types[at as usize]).map(|it| (it.name, it.arity));
        summary.namespaces[part.namespace as usize].full_name == library.types[ty as usize].namespace
            && written.eq(compiled)
    }
}

fn has_shape_of(written: &MemberDecl, compiled: &MemberDecl) -> bool {
    let is_passed_alike = |a: &Parameter, b: &Parameter| (a.passing == Passing::Value) == (b.passing == Passing::Value);
    let is_of_other_kind = compiled.kind == MemberKind::Constructor && written.is(Modifiers::STATIC);
    written.explicit_interface.is_none()
        && !is_of_other_kind
        && written.is(Modifiers::CHECKED) == compiled.is(Modifiers::CHECKED)
        && written.type_parameters.len() == compiled.type_parameters.len()
        && all_alike(&written.parameters, &compiled.parameters, is_passed_alike)
}

fn all_alike(written: &[Parameter], compiled: &[Parameter], is_alike: fn(&Parameter, &Parameter) -> bool) -> bool {
    written.len() == compiled.len() && written.iter().zip(compiled).all(|(a, b)| is_alike(a, b))
}

fn have_same_name(a: &Parameter, b: &Parameter) -> bool {
    a.name == b.name
}

/// By last names, since source leaves namespaces out. A `?` counts only where metadata says that it is a `Nullable<T>`.
fn reads_alike(written: &TypeRef, compiled: &TypeRef) -> bool {
    use TypeRef::*;
    match (written, compiled) {
        (_, Annotated(compiled)) => reads_alike(written, compiled),
        (Nullable(written), Nullable(compiled)) | (Pointer(written), Pointer(compiled)) => {
            reads_alike(written, compiled)
        }
        (Nullable(written), _) => {
            !matches!(compiled, Primitive(it) if it.is_value_type()) && reads_alike(written, compiled)
        }
        (Array(written, a), Array(compiled, b)) => a == b && reads_alike(written, compiled),
        (Tuple(written), Tuple(compiled)) => {
            written.len() == compiled.len() && written.iter().zip(compiled).all(|(a, b)| reads_alike(&a.0, &b.0))
        }
        (Primitive(a), Primitive(b)) => a == b,
        (Path(_), Primitive(primitive)) => written.last_name().is_some_and(|name| name == primitive.system_name()),
        (Path(_), Variable { name, .. }) => written.last_name() == Some(*name),
        (Path(path), External(external)) => path.segments.last().zip(external.segments.last()).is_some_and(|(a, b)| {
            a.name == b.name
                && a.arguments.len() == b.arguments.len()
                && a.arguments.iter().zip(&b.arguments).all(|(a, b)| reads_alike(a, b))
        }),
        _ => written.to_string() == compiled.to_string(),
    }
}
