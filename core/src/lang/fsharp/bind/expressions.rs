//! Walks a body's tokens in order. Precedence does not matter to names, so no tree is needed.

use std::ops::Range;

use super::Binder;
use super::typing::Expected;
use crate::base::{Name, Span, interrupt};
use crate::decl::{Primitive, TypeRef};
use crate::lang::fsharp::scope::Wanted;
use crate::lang::fsharp::syntax::{self as fsharp, Kind, Scopes, Source, scopes};
use crate::model::{Target, Ty, UseKind};

/// Marks that are the language's own.
const PUNCTUATION: [&str; 6] = ["", ".", "..", "->", "<-", "|"];

impl Binder<'_> {
    pub(super) fn code(&mut self, range: Range<usize>) {
        let (tokens, first_use) = (self.tokens, self.uses.len());
        let Scopes { binders, doubtful } = scopes(tokens, range.clone());
        let (mut binders, mut at) = (binders.iter().peekable(), range.start);
        // The patterns whose values the walk is in, each with where that ends.
        let mut waiting = Vec::<(&fsharp::Binder, usize)>::new();
        loop {
            interrupt::check();
            while let Some((binder, _)) = waiting.pop_if(|it| it.1 <= at || at >= range.end) {
                self.bind_pattern(binder);
            }
            if at >= range.end {
                break;
            }
            let Some(binder) = binders.next_if(|binder| binder.pattern.start <= tokens.start(at)) else {
                at = self.step(at..range.end).max(at + 1);
                continue;
            };
            match binder.source {
                Source::Let(value) | Source::For(value) => {
                    self.expect_value(binder);
                    waiting.push((binder, tokens.within(value).end));
                }
                _ => self.bind_pattern(binder),
            }
            at = at.max(tokens.within(binder.pattern).end);
        }
        // A variable of the same name may be declared in what could not be read.
        for span in doubtful {
            let words =
                tokens.within(span).filter(|&at| tokens.kind(at) == Kind::Name && !tokens.is(at.wrapping_sub(1), b'.'));
            let names =
                Vec::from_iter(words.map(|at| tokens.name(at)).filter(|name| !name.starts_with(char::is_uppercase)));
            let is_doubtful = |name: Name, at: u32| {
                at >= span.start && names.contains(&name) && !tokens.text[..at as usize].ends_with('.')
            };
            self.uses[first_use..].iter_mut().for_each(|found| found.is_proved &= !is_doubtful(found.name, found.at));
        }
    }

    /// What `let x` or `let x: T` says of its value.
    fn expect_value(&mut self, binder: &fsharp::Binder) {
        let (tokens, Source::Let(value)) = (self.tokens, binder.source) else { return };
        let pattern = tokens.bare(tokens.within(binder.pattern));
        let written = tokens.ty(pattern.start + 2..pattern.end).filter(|_| tokens.is(pattern.start + 1, b':'));
        let expected = match written.filter(|it| it.1 == pattern.end) {
            Some((written, _)) => Expected::Type(self.model.resolve(self.scope, &written)),
            None if pattern.len() == 1 => Expected::Anything,
            None => return,
        };
        self.expect(tokens.within(value), expected);
    }

    fn bind_pattern(&mut self, &fsharp::Binder { pattern, scope, source }: &fsharp::Binder) {
        let (tokens, range) = (self.tokens, self.tokens.within(pattern));
        let ty = match source {
            Source::Function => return self.declare_function(range, scope),
            Source::Parameters if tokens.keyword(range.start.wrapping_sub(1)) == "fun" => {
                return self.lambda(range, scope);
            }
            Source::Parameters => return self.parameters(range, scope, &[]),
            Source::Let(value) | Source::Match(value) => self.type_of(tokens.within(value)),
            Source::For(source) => self.element_of(&self.type_of(tokens.within(source))),
            Source::Argument(at) => match self.types.expected_at(tokens.within(Span::new(at, at + 1)).start) {
                Some((_, Expected::Type(function))) => self.applied(&function, 1).0.pop().unwrap_or_default(),
                _ => Ty::Unknown,
            },
            Source::Rule | Source::Unknown => Ty::Unknown,
        };
        self.pattern(range, scope, &ty);
    }

    /// `parameters` follows `fun`.
    fn lambda(&mut self, parameters: Range<usize>, scope: Span) {
        let groups = self.tokens.operands(parameters.clone(), 0);
        let expected = self.types.expected_at(parameters.start - 1);
        let is_plain = groups.last().is_some_and(|last| last.end == parameters.end);
        let Some((end, Expected::Type(function))) = expected.filter(|_| is_plain) else {
            return self.parameters(parameters, scope, &[]);
        };
        let (types, result) = self.applied(&function, groups.len());
        for (index, group) in groups.into_iter().enumerate() {
            self.pattern(group, scope, types.get(index).unwrap_or(&Ty::Unknown));
        }
        self.expect((parameters.end + 2).min(end)..end, Expected::Type(result));
    }

    /// A name, an operator, or the cases of an active pattern.
    fn declare_function(&mut self, name: Range<usize>, scope: Span) {
        let (tokens, first) = (self.tokens, self.locals.len());
        let words = Vec::from_iter(name.clone().filter(|&at| tokens.kind(at) == Kind::Name));
        if words.is_empty() {
            self.declare(
                (Name::new(tokens.operator(name.start + 1)), tokens.start(name.start + 1)),
                scope,
                Ty::Unknown,
            );
        }
        // An active pattern's own body returns its cases.
        let is_active_pattern = name.len() > 1 && !words.is_empty();
        let scope =
            if is_active_pattern { Span::new(tokens.start(name.start).min(scope.start), scope.end) } else { scope };
        words.into_iter().for_each(|at| self.declare(self.place(at), scope, Ty::Unknown));
        self.locals[first..].iter_mut().for_each(|local| local.is_active_pattern = is_active_pattern);
    }

    /// Binds what starts at the first token, and returns where to go on.
    fn step(&mut self, range: Range<usize>) -> usize {
        let (tokens, at) = (self.tokens, range.start);
        let before = at.wrapping_sub(1);
        // The `>` of type arguments is no part of an operator after it.
        let follows_arguments = tokens.is(before, b'>') && self.types.ending_at(at).is_some();
        let operator = if follows_arguments { tokens.marks(at) } else { tokens.operator(at) };
        if let Some(&end) = self.labels.get(&at) {
            return end;
        }
        match tokens.kind(at) {
            // `(^a: (member Name: string) x)` calls any type's.
            Kind::Name if tokens.keyword(before) == "member" => {
                self.record(self.place(at), Target::Unknown, UseKind::Other, false, &Ty::Unknown)
            }
            Kind::Name => return self.chain(range),
            Kind::Text if tokens.word(at).ends_with('"') => {
                self.types.note(at..at + 1, self.model.primitive(Primitive::String))
            }
            Kind::Keyword => return self.keyword(range),
            Kind::Mark(b'[') if tokens.is_attribute(at) => return self.attribute_list(at),
            // `(|Even|Odd|)` as a function.
            Kind::Mark(b'(')
                if tokens.operator(at + 1) == "|"
                    && tokens.kind(at + 2) == Kind::Name
                    && tokens.is(tokens.after(at).wrapping_sub(2), b'|') =>
            {
                let cases = (at..tokens.after(at)).filter_map(|case| tokens.path(case..case + 1, 0));
                cases.for_each(|(case, _)| drop(self.resolve(&case, Wanted::Pattern, UseKind::Other)));
                return tokens.after(at);
            }
            Kind::Mark(b'(' | b'[') => self.brackets.push((at, false)),
            Kind::Mark(b'{') => {
                let is_custom = !self.record_expression(at) && self.computation_expression(at);
                self.brackets.push((at, is_custom));
            }
            Kind::Mark(b')' | b']' | b'}') => self.close(at),
            Kind::Mark(b'.')
                if tokens.kind(at + 1) == Kind::Name && !(tokens.is(before, b'.') && tokens.is_attached(at)) =>
            {
                let Some((path, end)) = tokens.path(at + 1..range.end, 0) else { return at + 1 };
                let (start, receiver) = self.types.ending_at(at).unwrap_or((at, Ty::Unknown));
                self.record_type_arguments(&path);
                // `'T.Parse` is a static member of any type.
                if tokens.kind(before) == Kind::TypeVariable {
                    self.record_unknown(&path.segments[0], UseKind::Other);
                }
                self.members(&path.segments, (receiver, false), start..end);
                return end;
            }
            // The dynamic operator takes a name for a string.
            Kind::Mark(b'?')
                if operator == "?"
                    && tokens.is_attached(at)
                    && tokens.kind(at + 1) == Kind::Name
                    && !tokens.is(before, b'(') =>
            {
                self.operator(at, if tokens.operator(at + 2) == "<-" { "?<-" } else { operator });
                return at + 2;
            }
            Kind::Mark(b':') if !operator.is_empty() && !operator.starts_with("::") && !operator.starts_with(":=") => {
                let marks =
                    [":?>", ":?", ":>"].into_iter().find(|marks| operator.starts_with(marks)).map_or(1, str::len);
                let Some((written, end)) = tokens.ty(at + marks..range.end) else { return at + marks };
                self.written_type(&written);
                return end;
            }
            Kind::Mark(_) => self.operator(at, operator),
            _ => {}
        }
        at + 1
    }

    fn keyword(&mut self, range: Range<usize>) -> usize {
        let (tokens, at) = (self.tokens, range.start);
        match tokens.keyword(at) {
            "global" => return self.chain(range),
            "base" => {
                let base = self.scope.ty.and_then(|id| self.model.bases(id).class.clone());
                let is_in_object =
                    self.brackets.iter().any(|it| tokens.keyword(it.0 + 1) == "new" && tokens.is(it.0, b'{'));
                self.types.note(at..at + 1, base.filter(|_| !is_in_object).unwrap_or_default());
            }
            "new" | "inherit" | "interface" => {
                let Some((path, end)) = tokens.path(at + 1..range.end, 0) else { return at + 1 };
                let ty = self.written_type(&TypeRef::Path(path.clone().into()));
                self.construct(&path, at..end, &ty);
                self.object_expression(at, &ty);
                return end;
            }
            "with" => self.record_copy(at),
            _ => self.builder_keyword(at),
        }
        at + 1
    }

    fn close(&mut self, closer: usize) {
        let tokens = self.tokens;
        while self.brackets.pop_if(|it| tokens.after(it.0) <= closer).is_some() {}
        let Some((opener, _)) = self.brackets.pop_if(|it| tokens.after(it.0) == closer + 1) else { return };
        let follows_value = tokens.is_attached(opener)
            && matches!(tokens.kind(opener - 1), Kind::Name | Kind::Text | Kind::Mark(b')' | b'>' | b']' | b'.'));
        match tokens.kind(opener) {
            Kind::Mark(b'(') if !follows_value => self.types.note(opener..closer + 1, self.type_of(opener + 1..closer)),
            Kind::Mark(b'[') if follows_value => self.index(opener),
            _ => {}
        }
    }

    fn operator(&mut self, at: usize, operator: &str) {
        let tokens = self.tokens;
        // The bars of `[| |]` and `{| |}` are no part of it.
        let has_bar = |mark: u8, other: usize| tokens.is(other, mark) || tokens.is(other, mark + 32);
        let skipped = usize::from(operator.starts_with('|') && tokens.is_attached(at) && has_bar(b'[', at - 1));
        let is_closed = operator.ends_with('|') && has_bar(b']', at + operator.len()) && operator.len() > skipped;
        let text = &operator[skipped..operator.len() - usize::from(is_closed)];
        let follows_value = matches!(
            tokens.kind(at.wrapping_sub(1)),
            Kind::Name | Kind::Number | Kind::Text | Kind::Mark(b')' | b']' | b'}')
        );
        let is_prefix = tokens.is_attached(at + operator.len())
            && !tokens.is(at + operator.len(), b')')
            && !(follows_value && tokens.is_attached(at));
        // `-x` calls `(~-)`, where that is defined.
        let prefixed = is_prefix.then(|| Name::existing(&format!("~{text}"))).flatten();
        let is_sign = is_prefix && matches!(text, "-" | "+" | "%" | "%%" | "&" | "&&");
        let Some(name) = (if is_sign { prefixed } else { Name::existing(text) }) else { return };
        if PUNCTUATION.contains(&text) || text == "=" && !tokens.is(at.wrapping_sub(1), b'(') {
            return;
        }
        let (place, here) = ((name, tokens.start(at + skipped)), self.here(tokens.start(at)));
        let local = self.local(name, place.1).map(|local| Target::Local(local.at));
        // Unless a `let` defines it, it may be any type's static member.
        let target = local.or_else(|| here.value(name, Wanted::Value).map(Target::Symbol));
        self.record(place, target.unwrap_or(Target::Unknown), UseKind::Call, target.is_some(), &Ty::Unknown);
    }
}
