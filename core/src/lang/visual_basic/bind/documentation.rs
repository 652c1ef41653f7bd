//! The names in a documentation comment: each `cref`, and the parameters that it describes.

use super::{Binder, identifier};
use crate::base::{Code, Span};
use crate::lang::visual_basic::members::Member;
use crate::lang::visual_basic::scope::{Found, Wanted};
use crate::lang::visual_basic::syntax::{Parser, documented_names};
use crate::model::{Target, Ty, UseKind};

impl Binder<'_> {
    pub(super) fn documentation(&mut self, code: Code, trivia: Span) {
        for documented in documented_names(code, trivia) {
            let mut parser = Parser::of(code, documented.span);
            let first = self.uses.len();
            if documented.is_parameter {
                let name = parser.identifier();
                let target = self.local(name.name).map_or(Target::Other, |local| Target::Local(local.name.at));
                self.record(name, target, UseKind::Doc, true, &Ty::Unknown);
            } else {
                self.cref(&mut parser);
            }
            while !parser.is_over() {
                parser.pass_over();
            }
            parser.unread.iter().for_each(|&name| self.record_unknown(name, UseKind::Doc));
            self.uses[first..].iter_mut().for_each(|found| found.kind = UseKind::Doc);
        }
    }

    fn cref(&mut self, parser: &mut Parser) {
        let path = parser.path();
        let mut parameters = None;
        if parser.eat("(") {
            let mut types = Vec::new();
            while parser.word() != ")" && (types.is_empty() || parser.eat(",")) {
                _ = parser.eat("ByRef") || parser.eat("ByVal");
                types.push(self.ty(&parser.ty()));
            }
            parameters = Some(types);
        }
        let mut outer = path.qualifier.map(|_| Found::Namespaces(vec![Default::default()]));
        for (position, segment) in path.segments.iter().enumerate() {
            // In `List(Of T)`, the `T` is declared and not used.
            let arguments = vec![Ty::Unknown; segment.arguments.len()];
            let is_last = position + 1 == path.segments.len();
            let wanted = Wanted { name: segment.name, arguments: &arguments, may_be_member: is_last };
            let mut found = match &outer {
                Some(Found::Type(ty)) if segment.name.eq_ignore_ascii_case("New") => {
                    Some(Found::Members(self.names.constructors(ty)))
                }
                Some(outer) => self.names.within(outer, wanted),
                None => self.names.lookup(wanted),
            };
            if let (Some(Found::Members(members)), Some(types)) = (&mut found, &parameters) {
                self.keep_with_parameters(members, types);
            }
            match &found {
                Some(_) => self.record_found(segment, found.as_ref(), UseKind::Doc),
                None => self.record_unknown(identifier(segment), UseKind::Doc),
            }
            outer = found.or(Some(Found::Ambiguous));
        }
    }

    /// Keeps them all if none has exactly these.
    fn keep_with_parameters(&self, members: &mut Vec<Member>, types: &[Ty]) {
        let has_them = |member: &Member| self.model.signature(member.id).parameters.iter().map(|it| &it.1).eq(types);
        if members.iter().any(has_them) {
            members.retain(has_them);
        }
    }
}
