//! Uses that scope does not lead to: a builder's methods, indexers, and what an object expression implements.

use super::Binder;
use crate::base::Name;
use crate::lang::fsharp::scope::{Wanted, core_names};
use crate::lang::fsharp::searching::BUILDER_METHODS;
use crate::lang::fsharp::syntax::Kind;
use crate::model::{Symbol, Target, Ty, UseKind};

impl Binder<'_> {
    /// Whether the braces follow a builder that source may define.
    pub(super) fn computation_expression(&mut self, opener: usize) -> bool {
        let (tokens, before) = (self.tokens, opener.wrapping_sub(1));
        let (name, at) = self.place(before);
        let is_core = core_names::is_value(&name) && self.here(at).value(name, Wanted::Value).is_none();
        let is_custom = matches!(tokens.kind(before), Kind::Name | Kind::Text | Kind::Number | Kind::Mark(b')' | b'>'))
            && tokens.keyword(opener + 1) != "new"
            && !tokens.is(opener + 1, b'|')
            && !is_core;
        if is_custom {
            self.builder_methods("{", opener);
        }
        is_custom
    }

    fn is_in_custom_builder(&self) -> bool {
        self.brackets.iter().rfind(|it| self.tokens.is(it.0, b'{')).is_some_and(|it| it.1)
    }

    pub(super) fn builder_keyword(&mut self, at: usize) {
        let tokens = self.tokens;
        let end = at + 1 + usize::from(tokens.is(at + 1, b'!') && tokens.is_attached(at + 1));
        if self.is_in_custom_builder() {
            self.builder_methods(tokens.span(at..end).of(tokens.text), at);
        }
    }

    fn builder_methods(&mut self, spelling: &str, at: usize) {
        let names = BUILDER_METHODS.iter().filter(|it| it.0 == spelling).flat_map(|it| it.1);
        names.for_each(|name| self.record_implicit(name, at));
    }

    fn record_implicit(&mut self, name: &str, at: usize) {
        self.record((Name::new(name), self.tokens.start(at)), Target::Unknown, UseKind::Implicit, false, &Ty::Unknown);
    }

    /// Whether the name can only be a builder's own keyword.
    pub(super) fn custom_operation(&mut self, at: usize) -> bool {
        let (tokens, place) = (self.tokens, self.place(at));
        let starts_statement =
            tokens.get(at).indent.is_some() || matches!(tokens.kind(at.wrapping_sub(1)), Kind::Mark(b'{' | b';'));
        if !starts_statement || self.brackets.last().is_none_or(|it| !it.1) {
            return false;
        }
        let operations = self.here(place.1).operations(place.0);
        for &id in &operations {
            self.record(place, Target::Symbol(Symbol::Member(id)), UseKind::Call, false, &Ty::Unknown);
        }
        let value = self.here(place.1).value(place.0, Wanted::Value).map(Target::Symbol);
        let variable = self.local(place.0, place.1).map(|local| Target::Local(local.at)).or(value);
        if let Some(variable) = variable.filter(|_| !operations.is_empty()) {
            self.record(place, variable, UseKind::Read, false, &Ty::Unknown);
        }
        !operations.is_empty()
    }

    /// `x[i]` and `x.[i]`.
    pub(super) fn index(&mut self, opener: usize) {
        let (model, tokens) = (self.model, self.tokens);
        let end = opener - usize::from(tokens.is(opener - 1, b'.'));
        let (start, receiver) = self.types.ending_at(end).unwrap_or((opener, Ty::Unknown));
        let is_slice = tokens
            .top(tokens.inside(opener))
            .any(|at| tokens.operator(at).contains("..") || tokens.operator(at) == "*");
        let is_built_in =
            matches!(receiver, Ty::Array(..)) || !self.arguments_of(&receiver, &["FSharpList"]).is_empty();
        let name = Name::new(if is_slice { "GetSlice" } else { "Item" });
        let mut indexers = self.intrinsic(&receiver, name, false);
        if indexers.is_empty() && !is_slice {
            indexers = self.intrinsic(&receiver, Name::new("this[]"), false);
        }
        for (id, _) in &indexers {
            let (place, target) = ((model.member_name(*id), tokens.start(opener)), Target::Symbol(Symbol::Member(*id)));
            self.record(place, target, UseKind::Implicit, indexers.len() == 1, &Ty::Unknown);
        }
        if indexers.is_empty() && !is_built_in {
            self.record_implicit(&name, opener);
            self.record_implicit("this[]", opener);
        }
        let ty = match &indexers[..] {
            _ if is_slice => Ty::Unknown,
            [(only, owner)] => self.result_type(*only).seen_through(owner),
            _ if is_built_in => self.element_of(&receiver),
            _ => Ty::Unknown,
        };
        self.types.note(start..tokens.after(opener), ty);
    }

    /// The members after `{ new T with`, or after a further `interface T with`, name those of `T`.
    pub(super) fn object_expression(&mut self, keyword: usize, ty: &Ty) {
        let tokens = self.tokens;
        let Some(&(opener, _)) = self.brackets.last().filter(|it| tokens.is(it.0, b'{')) else { return };
        if keyword != opener + 1 && tokens.keyword(keyword) != "interface" {
            return;
        }
        let own =
            tokens.outer(keyword + 1..tokens.inside(opener).end).take_while(|&at| tokens.keyword(at) != "interface");
        for name in own.filter(|&at| matches!(tokens.keyword(at), "member" | "override")).map(|at| at + 3) {
            if !tokens.is(name - 1, b'.') || tokens.kind(name) != Kind::Name {
                continue;
            }
            let (place, mut slots) = (self.place(name), self.intrinsic(ty, tokens.name(name), false));
            self.narrow(&mut slots, name + 1, false);
            for &(id, _) in &slots {
                self.record(place, Target::Symbol(Symbol::Member(id)), UseKind::Other, slots.len() == 1, &Ty::Unknown);
            }
            if slots.is_empty() {
                self.record(place, Target::Unknown, UseKind::Read, false, &Ty::Unknown);
            }
        }
    }
}
