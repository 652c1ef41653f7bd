//! What a name that did not bind cannot mean, whatever its receiver turns out to be.
//!
//! In `policy.Build().Accept<Timeout>(1)`, a missing package hides the receiver's type. Still, the call cannot be of a
//! method `Accept` that is not generic, that takes two arguments, or that is protected in an unrelated class.

use super::syntax::{Code, Kind, Lexer};
use crate::base::Span;
use crate::decl::{Access, MemberDecl, MemberKind};
use crate::model::index::{DocumentId, Part, TypeId};
use crate::model::{MemberId, Model, Symbol, Use, UseKind};

pub fn may_mean(model: &Model, document: DocumentId, unbound: &Use, symbol: Symbol) -> bool {
    let Symbol::Member(member) = symbol else { return true };
    // A documentation comment may name what code cannot reach, and code that was not read may be anything.
    if !matches!(unbound.kind, UseKind::Call | UseKind::Read | UseKind::Write) {
        return true;
    }
    if !may_be_accessible(model, document, unbound.at, member) {
        return false;
    }
    let decl = model.member_decl(member);
    if unbound.kind != UseKind::Call || decl.kind != MemberKind::Method {
        return true;
    }
    let code = model.document(document).summary.code();
    CallShape::read(code, unbound.at).is_none_or(|call| call.fits(decl))
}

fn may_be_accessible(model: &Model, document: DocumentId, at: u32, member: MemberId) -> bool {
    let access = model.member_access(member);
    let is_restricted = matches!(access, Access::Private | Access::Protected | Access::PrivateProtected);
    if !is_restricted || model.member_decl(member).explicit_interface.is_some() {
        return true;
    }
    let summary = &model.document(document).summary;
    for (index, ty) in summary.types.iter().enumerate() {
        // The class of a markup file, and that of top-level statements, have no braces to stand between.
        if !ty.holds(at) && !ty.is_implied() && summary.language().embeds.is_none() {
            continue;
        }
        let id = model.index.type_of(Part { document, index: index as u32 });
        if id == member.owner || access != Access::Private && may_derive_from(model, id, member.owner) {
            return true;
        }
    }
    false
}

fn may_derive_from(model: &Model, id: TypeId, base: TypeId) -> bool {
    model.derives_from(id, base) || model.ancestry(id).is_incomplete
}

/// What the tokens after a name say of the method that it calls.
struct CallShape {
    type_arguments: usize,
    /// A comma within `a < b, c > (d)` may or may not part two arguments.
    least_arguments: usize,
    most_arguments: usize,
}

impl CallShape {
    /// `None` if the call is broken off.
    fn read(code: Code, name_at: u32) -> Option<CallShape> {
        let mut lexer = code.lexer_in(Span::new(name_at, code.text.len() as u32));
        lexer.bump();
        let mut opening = lexer.bump();
        let mut type_arguments = 0;
        if opening.is(b'<') {
            type_arguments = count_type_arguments(&mut lexer)?;
            opening = lexer.bump();
        }
        if !opening.is(b'(') {
            return None;
        }
        if lexer.peek().is(b')') {
            return Some(CallShape { type_arguments, least_arguments: 0, most_arguments: 0 });
        }
        let mut shape = CallShape { type_arguments, least_arguments: 1, most_arguments: 1 };
        let mut commas_are_sure = true;
        loop {
            let token = lexer.next()?;
            match token.kind {
                Kind::Mark(b')') => return Some(shape),
                Kind::Mark(b'(' | b'[') if !lexer.skip_brackets() => return None,
                Kind::Mark(b'{') if !lexer.skip_braces() => return None,
                Kind::Mark(b';' | b'}') => return None,
                Kind::Mark(b'<') => commas_are_sure = false,
                Kind::Word if lexer.text_of(token) == "orderby" => commas_are_sure = false,
                Kind::Mark(b',') => {
                    shape.most_arguments += 1;
                    shape.least_arguments += usize::from(commas_are_sure);
                }
                _ => {}
            }
        }
    }

    fn fits(&self, method: &MemberDecl) -> bool {
        if self.type_arguments != 0 && self.type_arguments != method.all_type_parameters().count() {
            return false;
        }
        let parameters = &method.parameters;
        // The receiver of an extension may be written before the dot, or as the first argument.
        let has_this = parameters.first().is_some_and(|first| first.is_this);
        let required = parameters.iter().filter(|it| it.default.is_none() && !it.is_params).count();
        let allowed = parameters.len() + usize::from(method.extension.is_some());
        let takes_any_number = parameters.last().is_some_and(|last| last.is_params);
        self.most_arguments + usize::from(has_this) >= required && (takes_any_number || self.least_arguments <= allowed)
    }
}

/// From just after a `<`, moves past its `>`.
fn count_type_arguments(lexer: &mut Lexer) -> Option<usize> {
    let mut count = 1;
    loop {
        match lexer.next()?.kind {
            Kind::Mark(b'>') => return Some(count),
            Kind::Mark(b',') => count += 1,
            Kind::Mark(b'<') if !lexer.skip_type_arguments() => return None,
            Kind::Mark(b'(' | b'[') if !lexer.skip_brackets() => return None,
            Kind::Mark(b';' | b'{' | b'}') => return None,
            _ => {}
        }
    }
}
