//! Patterns: a name is a case, a literal or an active pattern if one is in scope, and else a new variable.

use std::ops::Range;

use super::Binder;
use crate::base::Span;
use crate::bind::UseKind;
use crate::syntax::fsharp::Kind;
use crate::types::fsharp::Wanted;
use crate::types::{Symbol, Ty};

impl Binder<'_> {
    /// Its variables are in `scope`. A lone one has the type of `value`.
    pub(super) fn pattern(&mut self, range: Range<usize>, scope: Span, value: Span) {
        let (tokens, mut at, mut tested) = (self.tokens, range.start, Ty::Unknown);
        while at < range.end {
            let operator = tokens.operator(at);
            at = match tokens.kind(at) {
                _ if self.labels.contains_key(&at) => self.labels[&at],
                Kind::Mark(b'[') if tokens.is_attribute(at) => {
                    self.attributes(at + 2..tokens.after(at) - 2);
                    tokens.after(at)
                }
                Kind::Mark(b'{') => {
                    self.record_pattern(at);
                    at + 1
                }
                Kind::Mark(b':') if !operator.is_empty() && !operator.starts_with("::") => {
                    let start = at + 1 + usize::from(operator.starts_with(":?"));
                    let Some((written, end)) = tokens.ty(start..range.end) else {
                        at = start;
                        continue;
                    };
                    let (ty, variable) = (self.written_type(&written), tokens.start(at.wrapping_sub(1)));
                    // In `Some x: T` the type is the whole pattern's, and in `?x: T` it is that of the option's content.
                    let is_alone = at == range.start + 1
                        || matches!(tokens.kind(at.wrapping_sub(2)), Kind::Mark(b'(' | b',' | b']'));
                    match self.locals.last_mut().filter(|last| last.at == variable && is_alone && start == at + 1) {
                        Some(last) => last.ty = ty,
                        None if start > at + 1 => tested = ty,
                        None => {}
                    }
                    end
                }
                Kind::Name => self.name_in_pattern(
                    at..range.end,
                    scope,
                    (std::mem::take(&mut tested), if range.len() == 1 { value } else { Span::default() }),
                ),
                _ => at + 1,
            };
        }
    }

    fn name_in_pattern(&mut self, range: Range<usize>, scope: Span, (tested, value): (Ty, Span)) -> usize {
        let (model, tokens, at) = (self.model, self.tokens, range.start);
        let end = tokens.path_end(at).min(range.end);
        let Some((path, _)) = tokens.path(at..end, 0) else { return at + 1 };
        let (name, is_after_as) = (tokens.name(at), tokens.keyword(at.wrapping_sub(1)) == "as");
        // The label of a case's field.
        if tokens.operator(end) == "=" && end < range.end {
            path.segments.iter().for_each(|segment| self.record_unknown(segment, UseKind::Read));
            return end + 1;
        }
        let is_upper = name.starts_with(char::is_uppercase);
        if let Some(local) = self
            .local(name, tokens.start(at))
            .filter(|local| is_upper && end == at + 1 && tokens.text[..local.at as usize].ends_with('|'))
        {
            self.record(
                (name, tokens.start(at)),
                crate::bind::Target::Local(local.at),
                UseKind::Read,
                true,
                &Ty::Unknown,
            );
            return end;
        }
        let found = if is_after_as { Vec::new() } else { self.resolve(&path, Wanted::Pattern, UseKind::Read) };
        let is_applied = end < range.end
            && matches!(tokens.kind(end), Kind::Name | Kind::Number | Kind::Text | Kind::Mark(b'(' | b'[' | b'{'));
        match found.last() {
            Some(&Symbol::Type(id)) if found.len() < path.segments.len() => {
                let first = self.uses.len();
                self.members(
                    &path.segments[found.len()..],
                    (model.expanded(Ty::plain(id)), true),
                    (tokens.start(at), range.end),
                );
                self.uses[first..].iter_mut().for_each(|found| found.kind = UseKind::Read);
            }
            Some(_) => {}
            None if end > at + 1 || is_upper && (is_applied || name.ends_with("None")) => {
                path.segments.iter().for_each(|segment| self.record_unknown(segment, UseKind::Other));
            }
            None => {
                // Where the type is known, a case need not be in scope.
                path.segments
                    .iter()
                    .filter(|_| is_upper && scope.len() > 0)
                    .for_each(|segment| self.record_unknown(segment, UseKind::Read));
                self.declare((name, tokens.start(at)), scope, if is_after_as { tested } else { Ty::Unknown }, value);
            }
        }
        end
    }
}
