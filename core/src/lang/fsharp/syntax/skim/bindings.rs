//! `let`, `val` and `extern`, and the parameters that they share with members.

use std::ops::Range;

use super::{Container, Head, Skimmer};
use crate::base::{Name, Span};
use crate::decl::{
    AccessorKind, MemberDecl, MemberKind, Modifiers, Parameter, TypeParameter, TypeRef, Variance, Written,
};
use crate::lang::fsharp::items::{Form, Fragment};
use crate::lang::fsharp::syntax::lexer::Kind;

/// What follows the name of a function or a member.
#[derive(Default)]
pub(super) struct Callable {
    pub type_parameters: Box<[TypeParameter]>,
    pub parameters: Vec<Parameter>,
    pub curried: u8,
    pub returns: TypeRef,
    pub header_end: usize,
    pub body: Option<Span>,
    pub fragments: Vec<Fragment>,
}

impl Callable {
    pub fn declare(self, kind: MemberKind, name: Name, modifiers: Written) -> MemberDecl {
        let accessors = if kind == MemberKind::Property {
            [(AccessorKind::Get, Written::default())].into()
        } else {
            Box::default()
        };
        let (ty, type_parameters, parameters) = (self.returns, self.type_parameters, self.parameters.into());
        MemberDecl { ty, type_parameters, parameters, accessors, ..MemberDecl::new(kind, name, modifiers) }
    }
}

impl Skimmer<'_> {
    /// Each name that a declaration starts with, and the token after them: one, or the cases of an active pattern.
    pub(super) fn names(&self, at: usize) -> Option<(Vec<(Name, u32)>, usize)> {
        let (tokens, end) = (self.tokens, self.tokens.after(at));
        let inner = at + 1..end.saturating_sub(1).max(at + 1);
        let words = Vec::from_iter(inner.clone().filter(|&at| tokens.kind(at) == Kind::Name && tokens.word(at) != "_"));
        match tokens.kind(at) {
            Kind::Name => Some((vec![(tokens.name(at), tokens.start(at))], end)),
            Kind::Mark(b'(') if tokens.is(inner.start, b'|') && !words.is_empty() => {
                Some((words.into_iter().map(|at| (tokens.name(at), tokens.start(at))).collect(), end))
            }
            Kind::Mark(b'(')
                if !tokens.operator(inner.start).is_empty()
                    && inner.clone().all(|at| matches!(tokens.kind(at), Kind::Mark(_))) =>
            {
                Some((vec![(Name::new(tokens.span(inner.clone()).of(tokens.text)), tokens.start(inner.start))], end))
            }
            _ => None,
        }
    }

    pub(super) fn type_parameters(&self, range: Range<usize>) -> Box<[TypeParameter]> {
        let tokens = self.tokens;
        let declared = tokens.outer(range).take_while(|&at| tokens.keyword(at) != "when");
        let parameter = |at: usize| {
            let name = match tokens.kind(at) {
                Kind::TypeVariable => tokens.name(at),
                Kind::Name if tokens.is(at - 1, b'^') => Name::new(&format!("'{}", tokens.word(at))),
                _ => return None,
            };
            Some(TypeParameter { name, at: tokens.start(at), variance: Variance::None, constraints: Vec::new() })
        };
        declared.filter_map(parameter).collect()
    }

    /// One for each element of each group. A pattern that is more than a name gives an unnamed one.
    pub(super) fn parameters(&self, range: Range<usize>) -> (Vec<Parameter>, u8) {
        let (tokens, mut parameters, mut groups) = (self.tokens, Vec::new(), 0u8);
        for group in tokens.outer(range).filter(|&at| !tokens.is_attribute(at) && tokens.kind(at) != Kind::Keyword) {
            groups = groups.saturating_add(1);
            let inner = if tokens.is(group, b'(') {
                group + 1..(tokens.after(group) - 1).max(group + 1)
            } else {
                group..tokens.after(group)
            };
            let mut at = inner.start;
            while at < inner.end {
                let is_params =
                    tokens.is_attribute(at) && (at..tokens.after(at)).any(|inner| tokens.word(inner) == "ParamArray");
                let is_defaulted =
                    tokens.is_attribute(at) && (at..tokens.after(at)).any(|inner| tokens.word(inner) == "Optional");
                let start = tokens.outer(at..inner.end).find(|&at| !tokens.is_attribute(at)).unwrap_or(inner.end);
                let name = start + usize::from(tokens.is(start, b'?'));
                let typed = tokens.ty(name + 2..inner.end).filter(|_| tokens.is(name + 1, b':'));
                let end = tokens
                    .outer(typed.as_ref().map_or(start, |it| it.1)..inner.end)
                    .find(|&at| tokens.is(at, b','))
                    .unwrap_or(inner.end);
                let is_named = tokens.kind(name) == Kind::Name && (typed.is_some() || name + 1 == end);
                parameters.push(Parameter {
                    name: if is_named { tokens.name(name) } else { Name::EMPTY },
                    at: if is_named { tokens.start(name) } else { 0 },
                    ty: typed.filter(|_| name == start).map(|it| it.0).unwrap_or_default(),
                    is_params,
                    default: (is_defaulted || name > start).then(|| "default".into()),
                    ..Parameter::default()
                });
                at = end + 1;
            }
        }
        (parameters, groups)
    }

    /// `<'T> a (b: int) : R = body`, or `<'T> : a: int -> R`.
    pub(super) fn callable(&self, range: Range<usize>, is_specified: bool) -> Callable {
        let tokens = self.tokens;
        let start = tokens.after_type_parameters(range.clone());
        let equals = tokens.outer(start..range.end).find(|&at| tokens.is(at, b'=')).unwrap_or(range.end);
        let colon = tokens.outer(start..equals).find(|&at| tokens.is(at, b':')).unwrap_or(equals);
        let (parameters, curried) =
            self.parameters(start..tokens.outer(start..colon).find(|&at| tokens.keyword(at) == "as").unwrap_or(colon));
        let body = (equals < range.end).then(|| tokens.span(equals + 1..range.end));
        let mut callable = Callable {
            type_parameters: self.type_parameters(range.start..start),
            parameters,
            curried,
            returns: TypeRef::Unreadable,
            header_end: equals,
            body,
            fragments: vec![
                Fragment::Types(tokens.span(range.start..start)),
                Fragment::Parameters(tokens.span(start..colon), tokens.span(start..range.end)),
                Fragment::Types(tokens.span(colon..equals)),
            ],
        };
        callable.fragments.extend(body.map(Fragment::Code));
        match tokens.signature(colon + 1..equals).filter(|_| is_specified) {
            Some((mut groups, _)) => {
                let last_arrow = tokens.outer(colon..equals).filter(|&at| tokens.operator(at) == "->").last();
                callable.returns =
                    tokens.ty(last_arrow.map_or(colon + 1, |at| at + 2)..equals).map(|it| it.0).unwrap_or_default();
                groups.pop();
                callable.curried = groups.len().min(255) as u8;
                let parameter = |(label, ty): (Option<usize>, TypeRef)| {
                    let (name, at) = label.map_or((Name::EMPTY, 0), |at| (tokens.name(at), tokens.start(at)));
                    Parameter {
                        name,
                        at,
                        ty,
                        default: label.filter(|&at| tokens.is(at - 1, b'?')).map(|_| "default".into()),
                        ..Parameter::default()
                    }
                };
                let is_unit =
                    |it: &Parameter| it.name.is_empty() && it.ty.last_name().is_some_and(|name| name == "unit");
                callable.parameters = groups.into_iter().flatten().map(parameter).filter(|it| !is_unit(it)).collect();
            }
            None => callable.returns = tokens.ty(colon + 1..equals).map(|it| it.0).unwrap_or_default(),
        }
        callable
    }

    /// `recursive_from` is where its group starts, if that is in scope in itself.
    pub(super) fn binding(&mut self, head: Head, container: Container, recursive_from: Option<u32>, is_in_class: bool) {
        let (tokens, Some(ty)) = (self.tokens, container.ty) else { return };
        let is_pattern =
            |end: usize| tokens.is(end, b',') || tokens.keyword(end) == "as" || tokens.word(head.at) == "_";
        let named = self.names(head.at).filter(|it| !is_pattern(it.1));
        let mut callable = self.callable(named.as_ref().map_or(head.at, |it| it.1)..head.all.end, head.has("val"));
        let is_active_pattern = named.is_some()
            && tokens.is(head.at, b'(')
            && tokens.is(head.at + 1, b'|')
            && tokens.kind(head.at + 2) == Kind::Name;
        let names = named.map_or_else(
            || {
                // The pattern's own names are members, and not parameters.
                let pattern = Span::new(tokens.start(head.at), tokens.start(callable.header_end));
                callable.fragments.retain(|fragment| matches!(fragment, Fragment::Code(_)));
                callable.fragments.insert(0, Fragment::Pattern(pattern));
                (callable.parameters, callable.curried, callable.returns) = Default::default();
                self.variables(head.at..callable.header_end)
            },
            |it| it.0,
        );
        let (kind, form) = match () {
            _ if is_active_pattern => (MemberKind::Method, Form::ActivePattern),
            _ if head.attribute(tokens, "Literal").is_some() => (MemberKind::Field, Form::Literal),
            _ if callable.curried > 0 => (MemberKind::Method, if is_in_class { Form::Binding } else { Form::Function }),
            _ if is_in_class => (MemberKind::Field, Form::Binding),
            _ => (MemberKind::Property, Form::Value),
        };
        let mut modifiers =
            head.modifiers(if is_in_class && !head.has("static") { Modifiers::empty() } else { Modifiers::STATIC });
        modifiers.flags.set(Modifiers::CONST, form == Form::Literal);
        if is_in_class {
            modifiers.flags = modifiers.flags.difference(Modifiers::ACCESS) | Modifiers::PRIVATE;
        }
        if let Some(first) = callable.parameters.first_mut() {
            first.is_this = head.attribute(tokens, "Extension").is_some();
        }
        let (extent, signature) =
            (self.extent(&head, callable.header_end), self.signature(&head, callable.header_end, "let"));
        let (fragments, body, curried) = (
            [head.fragments(tokens), std::mem::take(&mut callable.fragments)].concat(),
            callable.body,
            callable.curried,
        );
        let (mut decl, mut first) = (callable.declare(kind, Name::EMPTY, modifiers), None);
        if form == Form::Value && head.has("mutable") {
            decl.accessors = [AccessorKind::Get, AccessorKind::Set].map(|kind| (kind, Written::default())).into();
        }
        for (name, name_at) in names {
            // An active pattern's own body returns its cases.
            let visible_from =
                recursive_from.unwrap_or(if is_active_pattern { extent.header.end } else { extent.span.end });
            self.add_item(&head, name_at, form, signature.clone(), visible_from).curried = curried;
            let index = self.add_member(ty, name_at, extent, body, MemberDecl { name, ..decl.clone() });
            first.get_or_insert(index);
        }
        self.piece(head.all, Some(ty), first, fragments);
    }

    /// The names that a pattern binds, as far as their spelling tells.
    fn variables(&self, pattern: Range<usize>) -> Vec<(Name, u32)> {
        let (tokens, mut names, mut at) = (self.tokens, Vec::new(), pattern.start);
        while at < pattern.end {
            let is_applied = matches!(tokens.kind(at + 1), Kind::Name | Kind::Mark(b'(' | b'.'))
                || tokens.is(at + 1, b'=') && at + 1 < pattern.end;
            let is_variable = tokens.kind(at) == Kind::Name && tokens.word(at) != "_" && !is_applied;
            names.extend(is_variable.then(|| (tokens.name(at), tokens.start(at))));
            at = tokens.ty(at + 1..pattern.end).filter(|_| tokens.operator(at) == ":").map_or(at + 1, |it| it.1);
        }
        names
    }

    /// `extern int puts(string text)`
    pub(super) fn external(&mut self, head: Head, container: Container) {
        let tokens = self.tokens;
        let name = tokens.outer(head.rest()).find(|&at| tokens.kind(at) == Kind::Name && tokens.is(at + 1, b'('));
        let Some((ty, name)) = container.ty.zip(name) else { return };
        let extent = self.extent(&head, head.all.end);
        self.add_item(
            &head,
            tokens.start(name),
            Form::Function,
            self.signature(&head, head.all.end, ""),
            extent.span.end,
        )
        .curried = 1;
        let parameters = self.parameters(name + 1..head.all.end).0.into_iter().map(|_| Parameter::default()).collect();
        let decl = MemberDecl {
            parameters,
            ..MemberDecl::new(MemberKind::Method, tokens.name(name), head.modifiers(Modifiers::STATIC))
        };
        let member = self.add_member(ty, tokens.start(name), extent, None, decl);
        let is_type = |&at: &usize| {
            at != name
                && tokens.kind(at) == Kind::Name
                && !matches!(tokens.kind(at + 1), Kind::Mark(b',' | b')'))
                && !tokens.is(at - 1, b'.')
        };
        let types = head.rest().filter(is_type).map(|at| Fragment::Types(tokens.span(at..tokens.path_end(at))));
        let fragments = head.fragments(tokens).into_iter().chain(types).collect();
        self.piece(head.all, Some(ty), Some(member), fragments);
    }
}
