//! Types, read from tokens. Each function returns the type and the index after it.

use std::ops::Range;

use super::lexer::{Kind, Tokens};
use crate::base::{Name, limits};
use crate::decl::{ExternalType, Segment, TypePath, TypeRef};

/// A type's parameters with their labels, as in `size: int * ?name: string`.
pub type Labelled = Vec<(Option<usize>, TypeRef)>;

fn function(from: TypeRef, to: TypeRef) -> TypeRef {
    let segments = vec![Segment { name: Name::new("FSharpFunc"), at: 0, arguments: [from, to].into() }];
    let (assembly, namespace) = (Name::new("FSharp.Core"), Name::new("Microsoft.FSharp.Core"));
    TypeRef::External(ExternalType { assembly, namespace, segments }.into())
}

fn tupled(mut elements: Labelled) -> TypeRef {
    match elements.len() {
        1 => elements.remove(0).1,
        _ => TypeRef::Tuple(elements.into_iter().map(|(_, ty)| (ty, Name::EMPTY)).collect()),
    }
}

impl Tokens<'_> {
    pub fn ty(&self, range: Range<usize>) -> Option<(TypeRef, usize)> {
        self.nested_type(range, 0)
    }

    fn nested_type(&self, range: Range<usize>, depth: usize) -> Option<(TypeRef, usize)> {
        let (groups, end) = self.groups(range, depth)?;
        Some((groups.into_iter().rev().map(tupled).reduce(|to, from| function(from, to))?, end))
    }

    /// What the arrows of a signature separate. The last is its result.
    pub fn signature(&self, range: Range<usize>) -> Option<(Vec<Labelled>, usize)> {
        self.groups(range, 0)
    }

    fn groups(&self, range: Range<usize>, depth: usize) -> Option<(Vec<Labelled>, usize)> {
        let (mut groups, mut at) = (vec![Vec::new()], range.start);
        loop {
            while self.is_attribute(at) {
                at = self.after(at);
            }
            let name = at + usize::from(self.is(at, b'?'));
            let label = (self.kind(name) == Kind::Name && self.operator(name + 1) == ":" && name + 1 < range.end)
                .then_some(name);
            let (ty, end) = self.application(label.map_or(at, |name| name + 2)..range.end, depth + 1)?;
            groups.last_mut()?.push((label, ty));
            let is_arrow = self.is(end, b'-') && self.is(end + 1, b'>');
            at = end + if is_arrow { 2 } else { 1 };
            let starts_type = matches!(
                self.kind(at),
                Kind::Name | Kind::TypeVariable | Kind::Mark(b'(' | b'#' | b'^' | b'?' | b'[' | b'{')
            ) || self.keyword(at) == "struct";
            if at >= range.end || !starts_type || !is_arrow && !self.is(end, b'*') || groups.len() > limits::NESTING {
                return Some((groups, end));
            }
            groups.extend(is_arrow.then(Vec::new));
        }
    }

    /// With what follows it, as in `int list option` and `string[]`.
    fn application(&self, range: Range<usize>, depth: usize) -> Option<(TypeRef, usize)> {
        let (mut ty, mut at) = self.atom(range.clone(), depth)?;
        for _ in depth..limits::NESTING {
            if at >= range.end || self.get(at).indent.is_some() {
                break;
            } else if self.is(at, b'[')
                && (at + 1..self.after(at) - 1).all(|inner| self.is(inner, b','))
                && self.after(at) > at + 1
            {
                (ty, at) = (TypeRef::Array(ty.into(), (self.after(at) - at - 1).min(32) as u8), self.after(at));
            } else if self.kind(at) == Kind::Name {
                let (mut path, end) = self.path(at..range.end, depth)?;
                path.segments.last_mut()?.arguments = [ty].into();
                (ty, at) = (TypeRef::Path(path.into()), end);
            } else if self.is(at, b'|') && self.keyword(at + 1) == "null" && !self.is(at + 2, b'-') {
                at += 2;
            } else {
                break;
            }
        }
        Some((ty, at))
    }

    fn atom(&self, range: Range<usize>, depth: usize) -> Option<(TypeRef, usize)> {
        let at = range.start;
        (at < range.end && depth < limits::NESTING).then_some(())?;
        let variable = |name: String, end| Some((TypeRef::named(Name::new(&name), Box::default()), end));
        match self.kind(at) {
            Kind::Mark(b'#') => self.atom(at + 1..range.end, depth + 1),
            Kind::Keyword if self.keyword(at) == "struct" => self.atom(at + 1..range.end, depth + 1),
            Kind::TypeVariable => variable(self.word(at).to_owned(), at + 1),
            Kind::Mark(b'^') if self.kind(at + 1) == Kind::Name => variable(format!("'{}", self.word(at + 1)), at + 2),
            // The measure of what has none.
            Kind::Number if self.word(at) == "1" => Some((TypeRef::Unreadable, at + 1)),
            Kind::Name if self.word(at) == "_" => Some((TypeRef::Unreadable, at + 1)),
            Kind::Name => self.path(range, depth).map(|(path, end)| (TypeRef::Path(path.into()), end)),
            Kind::Keyword if self.keyword(at) == "global" => {
                self.path(range, depth).map(|(path, end)| (TypeRef::Path(path.into()), end))
            }
            Kind::Mark(b'(') => {
                let (inner, end) = self.nested_type(at + 1..self.after(at) - 1, depth)?;
                (end == self.after(at) - 1 || self.keyword(end) == "when").then(|| (inner, self.after(at)))
            }
            // An anonymous record has no name, but its fields' types do. A function pointer holds any number of them.
            Kind::Mark(b'{') if self.is(at + 1, b'|') => {
                let colons = self.outer(at + 2..self.after(at) - 1).filter(|&inner| self.is(inner, b':'));
                let fields = colons.filter_map(|colon| Some(self.nested_type(colon + 1..self.after(at) - 1, depth)?.0));
                Some((TypeRef::FunctionPointer(Name::new("{| |}"), fields.collect()), self.after(at)))
            }
            _ => None,
        }
    }

    /// A dotted name, with the type arguments of each part.
    pub fn path(&self, range: Range<usize>, depth: usize) -> Option<(TypePath, usize)> {
        let (mut path, mut at) = (TypePath::default(), range.start);
        if self.keyword(at) == "global" && self.is(at + 1, b'.') {
            (path.qualifier, at) = (Some(Name::new("global")), at + 2);
        }
        (self.kind(at) == Kind::Name).then_some(())?;
        loop {
            let (arguments, end) = self.type_arguments(at + 1..range.end, depth).unwrap_or((Vec::new(), at + 1));
            path.segments.push(Segment { name: self.name(at), at: self.start(at), arguments: arguments.into() });
            if !self.is(end, b'.')
                || self.kind(end + 1) != Kind::Name
                || end + 1 >= range.end
                || path.segments.len() > limits::NESTING
            {
                return Some((path, end));
            }
            at = end + 1;
        }
    }

    pub fn type_arguments(&self, range: Range<usize>, depth: usize) -> Option<(Vec<TypeRef>, usize)> {
        let (mut arguments, mut at) = (Vec::new(), range.start);
        (self.is(at, b'<') && self.is_attached(at) && at < range.end).then_some(())?;
        while arguments.is_empty() || self.is(at, b',') {
            let (ty, end) = self.nested_type(at + 1..range.end, depth + 1)?;
            arguments.push(ty);
            at = end;
        }
        self.is(at, b'>').then_some((arguments, at + 1))
    }

    /// Past the `<...>` of a declaration, which may hold constraints.
    pub fn after_type_parameters(&self, range: Range<usize>) -> usize {
        let mut depth = 0;
        for at in self.outer(range.clone()).take_while(|_| self.is(range.start, b'<')) {
            let is_in_operator = self.is_attached(at) && (self.is(at - 1, b'-') || self.is(at - 1, b':'));
            depth += i32::from(self.is(at, b'<')) - i32::from(self.is(at, b'>') && !is_in_operator);
            if depth == 0 {
                return at + 1;
            }
        }
        range.start
    }
}
