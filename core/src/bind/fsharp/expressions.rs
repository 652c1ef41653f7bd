//! Walks a body's tokens in order. Precedence does not matter to names, so no tree is needed.

use std::ops::Range;

use super::{Binder, Local};
use crate::base::{Name, Span};
use crate::bind::{Target, UseKind};
use crate::decl::fsharp::Form;
use crate::decl::{Primitive, TypePath, TypeRef};
use crate::syntax::fsharp::{Kind, Scopes, scopes};
use crate::types::fsharp::Wanted;
use crate::types::{Symbol, Ty};

/// Marks that are the language's own.
const PUNCTUATION: [&str; 10] = ["", ".", "..", "->", "<-", "|", "=", "&&", "||", "!"];

impl Binder<'_> {
    pub(super) fn code(&mut self, range: Range<usize>) {
        let (tokens, first_use) = (self.tokens, self.uses.len());
        let Scopes { binders, doubtful } = scopes(tokens, range.clone());
        let (mut binders, mut at) = (binders.iter().peekable(), range.start);
        while at < range.end {
            let Some(binder) = binders.next_if(|binder| binder.pattern.start <= tokens.start(at)) else {
                at = self.step(at..range.end).max(at + 1);
                continue;
            };
            let pattern = tokens.within(binder.pattern);
            match binder.is_function {
                true => self.declare_function(pattern.clone(), binder.scope),
                false => self.pattern(pattern.clone(), binder.scope, binder.value.unwrap_or_default()),
            }
            at = at.max(pattern.end);
        }
        // A variable of the same name may be declared in what could not be read.
        for span in doubtful {
            let words =
                tokens.within(span).filter(|&at| tokens.kind(at) == Kind::Name && !tokens.is(at.wrapping_sub(1), b'.'));
            let names =
                Vec::from_iter(words.map(|at| tokens.name(at)).filter(|name| !name.starts_with(char::is_uppercase)));
            let is_doubtful = |name: Name, at| at >= span.start && names.contains(&name);
            self.uses[first_use..].iter_mut().for_each(|found| found.is_proved &= !is_doubtful(found.name, found.at));
        }
    }

    /// A name, an operator, or the cases of an active pattern.
    fn declare_function(&mut self, name: Range<usize>, scope: Span) {
        let tokens = self.tokens;
        let words = Vec::from_iter(name.clone().filter(|&at| tokens.kind(at) == Kind::Name));
        if words.is_empty() {
            self.declare(
                (Name::new(tokens.operator(name.start + 1)), tokens.start(name.start + 1)),
                scope,
                Ty::Unknown,
                Span::default(),
            );
        }
        words
            .into_iter()
            .for_each(|at| self.declare((tokens.name(at), tokens.start(at)), scope, Ty::Unknown, Span::default()));
    }

    /// Binds what starts at the first token, and returns where to go on.
    fn step(&mut self, range: Range<usize>) -> usize {
        let (tokens, at) = (self.tokens, range.start);
        let (operator, before) = (tokens.operator(at), at.wrapping_sub(1));
        if let Some(&end) = self.labels.get(&at) {
            return end;
        }
        match tokens.kind(at) {
            Kind::Name if tokens.keyword(before) == "member" => at + 1,
            Kind::Name => self.chain(range),
            Kind::Text => self.note_type(at..at + 1, self.model.primitive(Primitive::String)),
            Kind::Keyword => match tokens.keyword(at) {
                "global" => self.chain(range),
                "base" => {
                    let base = self.scope.ty.and_then(|id| self.model.bases(id).class.clone());
                    self.note_type(at..at + 1, base.unwrap_or_default())
                }
                "new" | "inherit" | "interface" => {
                    let Some((path, end)) = tokens.path(at + 1..range.end, 0) else { return at + 1 };
                    let ty = self.written_type(&TypeRef::Path(path.clone().into()));
                    self.construct(&path, at..end, &ty)
                }
                _ => at + 1,
            },
            Kind::Mark(b'[') if tokens.is_attribute(at) => {
                self.attributes(at + 2..tokens.after(at) - 2);
                tokens.after(at)
            }
            Kind::Mark(b'{') => {
                self.record_expression(at);
                at + 1
            }
            // `(|Even|Odd|)` as a function.
            Kind::Mark(b'(')
                if tokens.operator(at + 1) == "|"
                    && tokens.kind(at + 2) == Kind::Name
                    && tokens.is(tokens.after(at) - 2, b'|') =>
            {
                let cases = (at..tokens.after(at)).filter_map(|case| tokens.path(case..case + 1, 0));
                cases.for_each(|(case, _)| drop(self.resolve(&case, Wanted::Pattern, UseKind::Other)));
                tokens.after(at)
            }
            Kind::Mark(b'.')
                if tokens.kind(at + 1) == Kind::Name && !(tokens.is(before, b'.') && tokens.is_attached(at)) =>
            {
                let Some((path, end)) = tokens.path(at + 1..range.end, 0) else { return at + 1 };
                let (start, receiver) =
                    self.types.get(&tokens.get(before).span.end).cloned().unwrap_or((tokens.start(at), Ty::Unknown));
                self.record_arguments(&path);
                self.members(&path.segments, (receiver, false), (start, end))
            }
            // The dynamic operator takes a name for a string.
            Kind::Mark(b'?')
                if operator == "?"
                    && tokens.is_attached(at)
                    && tokens.kind(at + 1) == Kind::Name
                    && !tokens.is(before, b'(') =>
            {
                self.operator(at, operator);
                at + 2
            }
            Kind::Mark(b':') if !operator.is_empty() && !operator.starts_with("::") && !operator.starts_with(":=") => {
                self.annotation(range)
            }
            Kind::Mark(_) => {
                self.operator(at, operator);
                at + 1
            }
            _ => at + 1,
        }
    }

    /// `: T`, `:> T`, `:?> T` and `:? T`.
    fn annotation(&mut self, range: Range<usize>) -> usize {
        let (tokens, at) = (self.tokens, range.start);
        let marks =
            [":?>", ":?", ":>", ":"].into_iter().find(|marks| tokens.operator(at).starts_with(marks)).unwrap_or(":");
        let Some((written, end)) = tokens.ty(at + marks.len()..range.end) else { return at + marks.len() };
        let ty = self.written_type(&written);
        let opener = (0..at).rev().take(256).find(|&opener| tokens.after(opener) == end + 1 && tokens.is(opener, b'('));
        // Attached to a name, the parentheses hold an argument.
        if let Some(opener) = opener.filter(|&opener| {
            marks != ":?" && !self.types.contains_key(&tokens.get(end).span.end) && !self.is_argument(opener)
        }) {
            self.note_type(opener..end + 1, ty);
        }
        end
    }

    fn is_argument(&self, opener: usize) -> bool {
        self.tokens.is_attached(opener)
            && matches!(self.tokens.kind(opener - 1), Kind::Name | Kind::Mark(b')' | b'>' | b']'))
    }

    /// Returns the end of the range.
    pub(super) fn note_type(&mut self, range: Range<usize>, ty: Ty) -> usize {
        let span = self.tokens.span(range.clone());
        self.types.insert(span.end, (span.start, ty));
        range.end
    }

    fn operator(&mut self, at: usize, operator: &str) {
        let tokens = self.tokens;
        // The bars of `[| |]` and `{| |}` are no part of it.
        let has_bar = |mark: u8, other: usize| tokens.is(other, mark) || tokens.is(other, mark + 32);
        let skipped = usize::from(operator.starts_with('|') && tokens.is_attached(at) && has_bar(b'[', at - 1));
        let is_closed = operator.ends_with('|') && has_bar(b']', at + operator.len()) && operator.len() > skipped;
        let text = &operator[skipped..operator.len() - usize::from(is_closed)];
        let Some(name) = Name::existing(text).filter(|_| !PUNCTUATION.contains(&text)) else { return };
        let (place, here) = ((name, tokens.start(at + skipped)), self.here(tokens.start(at)));
        let local = self.local(name, place.1).map(|local| Target::Local(local.at));
        // Unless a `let` defines it, it may be any type's static member.
        let target = local.or_else(|| here.value(name, Wanted::Value).map(Target::Symbol));
        self.record(place, target.unwrap_or(Target::Unknown), UseKind::Call, target.is_some(), &Ty::Unknown);
    }

    pub(super) fn local(&self, name: Name, at: u32) -> Option<&Local> {
        let is_it = |local: &&Local| local.name == name && local.scope.holds(at);
        let is_hidden =
            || self.here(at).value(name, Wanted::Value).is_some_and(|it| self.model.form(it) == Some(Form::Binding));
        self.locals.iter().rfind(is_it).or_else(|| self.class_locals.iter().rfind(is_it).filter(|_| !is_hidden()))
    }

    fn record_arguments(&mut self, path: &TypePath) {
        path.segments.iter().flat_map(|segment| &segment.arguments).for_each(|argument| self.record_type(argument));
    }

    /// How the name that ends before `next` is used.
    pub(super) fn kind_before(&self, next: usize) -> UseKind {
        match self.tokens.operator(next) {
            "<-" => UseKind::Write,
            _ if self.tokens.is(next, b'(') && self.tokens.get(next).indent.is_none() => UseKind::Call,
            _ => UseKind::Read,
        }
    }

    /// A dotted name.
    fn chain(&mut self, range: Range<usize>) -> usize {
        let (model, tokens, at) = (self.model, self.tokens, range.start);
        let Some((path, end)) = tokens.path(range, 0) else { return at + 1 };
        let (first, start) = (&path.segments[0], tokens.start(at));
        self.record_arguments(&path);
        let kind = if path.segments.len() == 1 { self.kind_before(end) } else { UseKind::Read };
        if let Some(local) = self.local(first.name, first.at).filter(|_| path.qualifier.is_none()) {
            let inferred =
                self.types.get(&local.value.end).filter(|it| it.0 == local.value.start && local.ty == Ty::Unknown);
            let (ty, target) = (inferred.map_or(&local.ty, |it| &it.1).clone(), Target::Local(local.at));
            self.record((first.name, first.at), target, kind, true, &ty);
            return self.members(&path.segments[1..], (ty, false), (start, end));
        }
        let is_applied =
            matches!(tokens.kind(end), Kind::Name | Kind::Number | Kind::Text | Kind::Mark(b'(' | b'[' | b'{'))
                && tokens.get(end).indent.is_none();
        let found = self.resolve(&path, Wanted::Value, self.kind_before(end));
        let rest = &path.segments[found.len()..];
        match found.last() {
            Some(&Symbol::Member(id)) => {
                let (item, ty) = (model.item(Symbol::Member(id)), model.signature(id).ty.clone());
                let (curried, is_case) = item
                    .map_or((u8::from(!model.member_decl(id).parameters.is_empty()), false), |it| {
                        (it.curried, it.form == Form::Case)
                    });
                if let Some(last) = self.uses.last_mut().filter(|_| rest.is_empty() && (curried > 0 || is_case)) {
                    last.kind = if is_case {
                        UseKind::New
                    } else if is_applied {
                        UseKind::Call
                    } else {
                        UseKind::Other
                    };
                }
                if is_case {
                    let class = model.index.nested_types(id.owner, model.member_name(id)).first();
                    self.named_arguments(end, &class.map_or(Ty::Unknown, |&class| Ty::plain(class)));
                }
                match curried {
                    1 if rest.is_empty() && tokens.is(end, b'(') => self.note_call(start, end, ty),
                    0 => self.members(rest, (ty, false), (start, end)),
                    _ => self.members(rest, (Ty::Unknown, false), (start, end)),
                }
            }
            Some(&Symbol::Type(id)) => {
                let arguments = path.segments[..found.len()]
                    .iter()
                    .flat_map(|it| &it.arguments)
                    .map(|it| model.resolve(self.scope, it));
                let ty = model.expanded(Ty::Named(id, arguments.collect()));
                if rest.is_empty() {
                    self.construct(&path, at..end, &ty)
                } else {
                    self.members(rest, (ty, true), (start, end))
                }
            }
            // A lone name that is not in scope is a library's. After a dot, anything may follow.
            _ => {
                let (head, tail) = rest.split_at(usize::from(found.is_empty()));
                let may_be_ours = !tail.is_empty() || first.name.starts_with(char::is_uppercase);
                head.iter().filter(|_| may_be_ours).for_each(|segment| self.record_unknown(segment, UseKind::Type));
                self.members(tail, (Ty::Unknown, false), (start, end))
            }
        }
    }

    /// The call that starts at `start` has its parenthesis at `opener`, where the walk goes on.
    pub(super) fn note_call(&mut self, start: u32, opener: usize, ty: Ty) -> usize {
        self.types.insert(self.tokens.get(self.tokens.after(opener) - 1).span.end, (start, ty));
        opener
    }
}
