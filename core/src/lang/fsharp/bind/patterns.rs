//! Patterns: a name is a case, a literal or an active pattern if one is in scope, and else a new variable.

use std::ops::Range;

use super::Binder;
use crate::base::{Name, Span, limits};
use crate::decl::TypePath;
use crate::lang::fsharp::items::Form;
use crate::lang::fsharp::scope::{Wanted, core_names};
use crate::lang::fsharp::syntax::Kind;
use crate::model::{Symbol, Target, Ty, UseKind};

/// What a pattern's name takes.
enum Takes {
    /// A pattern of this type, or the fields of that class by their names.
    Fields(Ty, Ty),
    /// So many expressions, and then a pattern.
    Expressions(usize),
    /// Some library's, so all but the last are expressions.
    Unknown,
}

fn tupled(mut types: Vec<Ty>) -> Ty {
    if types.len() > 1 {
        Ty::tuple(types.into_iter().map(|ty| (ty, Name::EMPTY)))
    } else {
        types.pop().unwrap_or_default()
    }
}

impl Binder<'_> {
    /// Patterns side by side. `types` has one for each element of each, or none.
    pub(super) fn parameters(&mut self, range: Range<usize>, scope: Span, mut types: &[Ty]) {
        let (tokens, mut at) = (self.tokens, range.start);
        while at < range.end {
            let last = if tokens.kind(at) == Kind::Name { tokens.path_end(at) } else { tokens.after(at) };
            let group = at..last.min(range.end);
            let (own, rest) = types.split_at(tokens.elements(tokens.bare(group.clone())).len().min(types.len()));
            self.pattern(group.clone(), scope, &tupled(own.to_vec()));
            (at, types) = (group.end, rest);
        }
    }

    /// Its variables are in `scope`, and it matches a value of type `ty`.
    pub(super) fn pattern(&mut self, range: Range<usize>, scope: Span, ty: &Ty) {
        let tokens = self.tokens;
        if self.depth >= limits::NESTING {
            for at in range.filter(|&at| tokens.kind(at) == Kind::Name) {
                self.record(self.place(at), Target::Unknown, UseKind::Other, false, &Ty::Unknown);
            }
        } else if !range.is_empty() {
            self.depth += 1;
            self.compound_pattern(tokens.bare(range), scope, ty);
            self.depth -= 1;
        }
    }

    /// From the operator that binds least to the one that binds most.
    fn compound_pattern(&mut self, range: Range<usize>, scope: Span, ty: &Ty) {
        let tokens = self.tokens;
        let split = |width, separates: &dyn Fn(usize) -> bool| {
            Some(tokens.split(range.clone(), width, separates)).filter(|parts| parts.len() > 1)
        };
        let is_null_type =
            |at: usize| tokens.keyword(at + 1) == "null" && (range.start..at).any(|at| tokens.operator(at) == ":");
        if let Some(alternatives) = split(1, &|at| tokens.is(at, b'|') && !is_null_type(at)) {
            alternatives.into_iter().for_each(|part| self.pattern(part, scope, ty));
        } else if let Some(names) = split(1, &|at| tokens.keyword(at) == "as") {
            let first = tokens.bare(names[0].clone());
            let tested =
                tokens.ty(first.start + 2..first.end).filter(|_| tokens.operator(first.start).starts_with(":?"));
            let tested = tested.map(|it| self.model.resolve(self.scope, &it.0));
            // In `a, b as c` the name is the whole tuple's, but in `a as b, c` it is not.
            let whole = if names.last().is_some_and(|last| last.len() == 1) { ty } else { &Ty::Unknown };
            for (index, part) in names.into_iter().enumerate() {
                self.pattern(part, scope, tested.as_ref().filter(|_| index > 0).unwrap_or(whole));
            }
        } else if let Some(elements) = split(1, &|at| tokens.is(at, b',')) {
            let types = if matches!(ty, Ty::Tuple(all, _) if all.len() == elements.len()) { ty.parts() } else { &[] };
            for (index, element) in elements.into_iter().enumerate() {
                self.pattern(element, scope, types.get(index).unwrap_or(&Ty::Unknown));
            }
        } else if let Some(both) = split(1, &|at| tokens.is(at, b'&')) {
            both.into_iter().for_each(|part| self.pattern(part, scope, ty));
        } else if let Some(colon) = tokens.top(range.clone()).find(|&at| self.is_annotation(at)) {
            self.annotated_pattern(range, colon, scope);
        } else if let Some(cells) = split(2, &|at| tokens.operator(at).starts_with("::")) {
            let (element, last) = (self.element_of(ty), cells.len() - 1);
            for (index, cell) in cells.into_iter().enumerate() {
                self.pattern(cell, scope, if index == last { ty } else { &element });
            }
        } else {
            self.simple_pattern(range, scope, ty);
        }
    }

    fn is_annotation(&self, at: usize) -> bool {
        let operator = self.tokens.operator(at);
        operator.starts_with(':') && !operator.starts_with("::")
    }

    /// `p: T` and `:? T`.
    fn annotated_pattern(&mut self, range: Range<usize>, colon: usize, scope: Span) {
        let tokens = self.tokens;
        let start = colon + 1 + usize::from(tokens.operator(colon).starts_with(":?"));
        let written = tokens.ty(start..range.end);
        let mut ty = written.as_ref().map(|it| self.written_type(&it.0)).unwrap_or_default();
        self.types(written.map_or(start, |it| it.1)..range.end);
        // In `?x: T` the type is that of the option's content.
        if tokens.is(colon.wrapping_sub(2), b'?') {
            ty = self.model.core_type("FSharpOption", &[ty]);
        }
        self.pattern(range.start..colon, scope, &ty);
    }

    fn simple_pattern(&mut self, range: Range<usize>, scope: Span, ty: &Ty) {
        let (tokens, mut at) = (self.tokens, range.start);
        while at < range.end {
            let inner = tokens.inside(at);
            match tokens.kind(at) {
                Kind::Mark(b'[') if tokens.is_attribute(at) => _ = self.attribute_list(at),
                Kind::Mark(b'[') => {
                    let bars = usize::from(tokens.is(inner.start, b'|') && inner.len() > 1);
                    let element = self.element_of(ty);
                    let entries = tokens.entries(inner.start + bars..inner.end - bars);
                    entries.into_iter().for_each(|entry| self.pattern(entry, scope, &element));
                }
                Kind::Mark(b'{') => self.record_pattern(inner, scope, ty),
                Kind::Mark(b'(') => self.pattern(inner, scope, ty),
                Kind::Name => return self.named_pattern(at..range.end, scope, ty),
                _ => {}
            }
            at = tokens.after(at);
        }
    }

    /// A name, and what it is applied to.
    fn named_pattern(&mut self, range: Range<usize>, scope: Span, ty: &Ty) {
        let (tokens, at) = (self.tokens, range.start);
        let end = tokens.path_end(at).min(range.end);
        let Some((path, _)) = tokens.path(at..end, 0) else { return };
        let Some(takes) = self.pattern_name(&path, end < range.end, ty) else {
            return self.declare(self.place(at), scope, ty.clone());
        };
        let operands = tokens.operands(end..range.end, 0);
        let (expressions, ty) = match takes {
            Takes::Fields(_, class) if tokens.is(end, b'(') && tokens.operator(end + 2) == "=" => {
                return self.field_patterns(tokens.inside(end), scope, &class);
            }
            Takes::Fields(ty, _) => (0, ty),
            Takes::Expressions(count) => (count, Ty::Unknown),
            Takes::Unknown => (operands.len().saturating_sub(1), Ty::Unknown),
        };
        let rest = operands.iter().take(expressions).next_back().map_or(end, |last| last.end);
        self.code(end..rest);
        self.pattern(rest..range.end, scope, &ty);
    }

    /// Records what it means. `None` for a new variable.
    fn pattern_name(&mut self, path: &TypePath, is_applied: bool, subject: &Ty) -> Option<Takes> {
        let (model, first, last) = (self.model, path.segments.first()?, path.segments.last()?);
        let is_alone = path.segments.len() == 1;
        if let Some(local) = self.local(first.name, first.at).filter(|it| is_alone && it.is_active_pattern) {
            self.record((first.name, first.at), Target::Local(local.at), UseKind::Read, true, &Ty::Unknown);
            return Some(Takes::Unknown);
        }
        let found = self.resolve(path, Wanted::Pattern, UseKind::Read);
        let symbol = match found.last() {
            Some(&Symbol::Type(id)) if found.len() < path.segments.len() => {
                let Some(&(member, _)) = self.intrinsic(&model.expanded(Ty::plain(id)), last.name, true).first() else {
                    self.uses.last_mut().into_iter().for_each(|own| own.is_proved = false);
                    return Some(Takes::Unknown);
                };
                self.record_symbol(last, Symbol::Member(member), UseKind::Read, &Ty::Unknown);
                Symbol::Member(member)
            }
            Some(&symbol) => symbol,
            None if core_names::contains(&first.name) && first.name.starts_with(char::is_uppercase) => {
                let content = match last.name.as_str() {
                    "Error" => self.arguments_of(subject, &["FSharpResult"]).last(),
                    "Some" | "ValueSome" | "Ok" => {
                        self.arguments_of(subject, &["FSharpOption", "FSharpValueOption", "FSharpResult"]).first()
                    }
                    _ => None,
                };
                return Some(Takes::Fields(content.cloned().unwrap_or_default(), Ty::Unknown));
            }
            None if is_alone && !is_applied => return None,
            None => {
                path.segments.iter().for_each(|segment| self.record_unknown(segment, UseKind::Other));
                return Some(Takes::Unknown);
            }
        };
        Some(match (symbol, model.item(symbol)) {
            (Symbol::Member(id), Some(item)) if item.form == Form::Case => {
                let class = model.index.nested_types(id.owner, last.name).first();
                let owner = if subject.id() == Some(id.owner) { subject } else { &Ty::Unknown };
                Takes::Fields(
                    tupled(self.parameter_types(id, owner)),
                    class.map(|&it| Ty::plain(it)).unwrap_or_default(),
                )
            }
            (Symbol::Type(id), _) => {
                let constructor = model.members_named(id, Name::new(".ctor")).next();
                let fields = constructor.map(|it| self.parameter_types(it, &Ty::Unknown)).unwrap_or_default();
                Takes::Fields(tupled(fields), Ty::plain(id))
            }
            (_, Some(item)) if item.curried > 1 => Takes::Expressions(usize::from(item.curried) - 1),
            _ => Takes::Unknown,
        })
    }

    /// `radius = r; name = n`
    fn field_patterns(&mut self, range: Range<usize>, scope: Span, class: &Ty) {
        let tokens = self.tokens;
        for entry in tokens.entries(range) {
            let field = class.id().and_then(|id| self.model.members_named(id, tokens.name(entry.start)).next());
            let ty = field.map(|it| self.model.signature(it).ty.clone()).unwrap_or_default();
            if let Some(field) = field {
                self.record(self.place(entry.start), Target::Symbol(Symbol::Member(field)), UseKind::Read, true, &ty);
            }
            self.pattern((entry.start + 2).min(entry.end)..entry.end, scope, &ty);
        }
    }
}
