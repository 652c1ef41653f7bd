//! Which expressions are constant (C# specification 12.23), and the values of constant fields and enum members.
//!
//! A value decides more than it seems to. After `const int Big = 200 + 100;`, the call `Set(Big)` cannot take
//! `Set(byte)`, and a lambda that ends in `while (Big > 0) { }` may stand for a function.

use std::sync::Arc;

use super::value::{Form, Value};
use super::{Binder, folding};
use crate::base::{HashSet, Span};
use crate::decl::{MemberKind, Modifiers, Primitive, TypeKind};
use crate::lang::csharp::has_csharp;
use crate::lang::csharp::syntax::{self, Body, Code, Fragment, Literal, Quoting};
use crate::model::index::TypeId;
use crate::model::lookups::{Lookup, Lookups};
use crate::model::tree::{Node, NodeKind};
use crate::model::{Constant, Detail, KnownConstant, MemberId, Model, Owner, Position, Ty};

/// The value of a constant or an enum's member, in source or in a library. `None` for any other member.
pub fn constant_of(model: &Model, member: MemberId) -> Option<Constant> {
    if model.member_place(member).is_some() {
        let scope = model.member_scope(member, Position::Inside);
        return Binder::ask(model, scope, |binder| binder.member_constant(member));
    }
    let text = model.member_decl(member).value.as_deref()?;
    Some(library_value(text).and_then(|value| value.constant).unwrap_or(Constant::Unknown))
}

impl<'a> Binder<'a> {
    /// The primitive type whose arithmetic the constants of a type follow.
    pub fn constant_type(&self, ty: &Ty) -> Option<Primitive> {
        match ty.id() {
            Some(id) if self.kind_of(ty) == Some(TypeKind::Enum) => self.model.primitive_of(&self.enum_base(id)),
            _ => self.model.primitive_of(ty),
        }
    }

    pub fn enum_base(&self, id: TypeId) -> Ty {
        let model = self.model;
        for (decl, scope) in model.declarations(id, Position::BaseList) {
            if let Some(written) = decl.bases.first() {
                return model.resolve(scope, written);
            }
        }
        model.primitive(Primitive::Int32)
    }

    /// What a value is after a cast or a conversion to `to`, if it is still a constant.
    pub fn converted_constant(&self, value: &Value, to: &Ty) -> Option<Constant> {
        let kind = value.node.map(Node::kind);
        let constant = match &value.constant {
            Some(Constant::Null) if self.is_reference_type(to) => return Some(Constant::Null),
            Some(constant) => constant,
            None if kind == Some(NodeKind::Default) && !value.has_type() => return self.default_constant(to),
            // A name from a package that we cannot see may be a constant.
            None if value.ty == Ty::Unknown && matches!(kind, Some(NodeKind::Identifier | NodeKind::Member)) => {
                &Constant::Unknown
            }
            None => return None,
        };
        match self.constant_type(to) {
            Some(primitive) => folding::convert(constant, primitive),
            // It may be an enum.
            None if to.is_opaque() => Some(Constant::Unknown),
            None => None,
        }
    }

    pub fn default_constant(&self, ty: &Ty) -> Option<Constant> {
        match self.constant_type(ty) {
            _ if self.is_reference_type(ty) => Some(Constant::Null),
            Some(Primitive::Boolean) => Some(Constant::Boolean(false)),
            Some(number) => folding::convert(&Constant::Integer(0), number),
            None => None,
        }
    }

    pub fn size_constant(&self, ty: &Ty) -> Option<Constant> {
        let bytes = match self.constant_type(ty)? {
            Primitive::IntPtr | Primitive::UIntPtr => return None,
            Primitive::Boolean => 1,
            Primitive::Single => 4,
            Primitive::Double => 8,
            Primitive::Decimal => 16,
            integral => folding::width(integral)? / 8,
        };
        Some(Constant::Integer(bytes.into()))
    }

    pub fn conditional_constant(
        &self,
        condition: Option<Constant>,
        [if_true, if_false]: &[Value; 2],
        ty: &Ty,
    ) -> Option<Constant> {
        let condition = condition?;
        let if_true = self.converted_constant(if_true, ty)?;
        let if_false = self.converted_constant(if_false, ty)?;
        Some(match condition {
            _ if if_true == Constant::Unknown || if_false == Constant::Unknown => Constant::Unknown,
            Constant::Boolean(true) => if_true,
            Constant::Boolean(false) => if_false,
            _ => Constant::Unknown,
        })
    }

    /// An interpolated string is a constant if each hole holds a constant string, with no alignment and no format.
    pub fn interpolated_constant(&self, node: Node, holes: &[Value]) -> Option<Constant> {
        if !holes.iter().all(|hole| hole.constant.is_some() && self.is(&hole.ty, Primitive::String)) {
            return None;
        }
        let pieces = syntax::interpolation_pieces(node);
        if pieces.has_format {
            return None;
        }
        let mut text = String::new();
        for (index, piece) in pieces.texts.iter().enumerate() {
            let hole = holes.get(index).and_then(|hole| hole.constant.as_ref());
            let (Some(piece), None | Some(Constant::Text(_) | Constant::Null)) = (piece, hole) else {
                return Some(Constant::Unknown);
            };
            text += piece;
            text += hole.and_then(Constant::as_text).unwrap_or("");
        }
        Some(Constant::of_text(Some(text)))
    }

    /// `None` if the member is no constant.
    pub fn member_constant(&mut self, member: MemberId) -> Option<Constant> {
        let decl = self.model.member_decl(member);
        if !decl.is(Modifiers::CONST) && decl.kind != MemberKind::EnumMember {
            return None;
        }
        let cell = &self.model.signature(member).constant;
        if cell.get().is_none() {
            match &mut self.awaited_constants {
                Some(awaited) => awaited.push(member),
                None => self.evaluate_with_dependencies(member),
            }
        }
        let Some(known) = cell.get() else { return Some(Constant::Unknown) };
        known.rests_on.note();
        Some(known.value.clone())
    }

    /// Constants may rest on one another in a chain of any length, or in a circle, so this does not recurse. One whose
    /// initializer needs others stays on the stack until they have their values, and is then bound again.
    fn evaluate_with_dependencies(&self, member: MemberId) {
        let mut stack = vec![member];
        let mut started = HashSet::default();
        while let Some(&member) = stack.last() {
            let cell = &self.model.signature(member).constant;
            if cell.get().is_none() {
                started.insert(member);
                let mut awaited = Vec::new();
                let (constant, lookups) = Lookups::record(|| self.evaluate(member, &mut awaited));
                // In a circle, the others' lookups are not known yet.
                let rests_on =
                    if awaited.is_empty() { lookups.bounded() } else { Lookups::from_iter([Lookup::Anything]) };
                awaited.retain(|other| !started.contains(other));
                if !awaited.is_empty() {
                    stack.extend(awaited);
                    continue;
                }
                let value = constant.unwrap_or(Constant::Unknown);
                cell.get_or_init(|| Box::new(KnownConstant { value, rests_on }));
            }
            stack.pop();
        }
    }

    fn evaluate(&self, member: MemberId, awaited: &mut Vec<MemberId>) -> Option<Constant> {
        let model = self.model;
        let decl = model.member_decl(member);
        let ty = match decl.kind {
            MemberKind::EnumMember => self.enum_base(member.owner),
            _ => model.signature(member).ty.clone(),
        };
        let Some(place) = model.member_place(member) else {
            return self.converted_constant(&library_value(decl.value.as_deref()?)?, &ty);
        };
        let summary = &model.document(place.part.document).summary;
        let code = summary.code();
        let is_ours = has_csharp(summary);
        match place.body {
            Body::Expression(initializer) if is_ours => self.initializer_value(member, code, initializer, &ty, awaited),
            Body::None if is_ours && decl.kind == MemberKind::EnumMember => self.next_enum_value(member, awaited),
            _ => self.converted_constant(&literal_value(decl.value.as_deref()?)?, &ty),
        }
    }

    fn initializer_value(
        &self,
        member: MemberId,
        code: Code,
        initializer: Span,
        ty: &Ty,
        awaited: &mut Vec<MemberId>,
    ) -> Option<Constant> {
        // Most are one literal, which needs no parser.
        let is_one_token = code.lexer_in(initializer).next()?.span == initializer;
        if is_one_token && let Some(literal) = literal_value(initializer.of(code.text)) {
            return self.converted_constant(&literal, ty);
        }
        let tree = Arc::new(syntax::parse_fragment(code, Fragment::Expression, initializer));
        if tree.has_errors() {
            return None;
        }
        let scope = self.model.member_scope(member, Position::Inside);
        let mut binder = Binder::new(self.model, scope, Owner::Member(member), &tree, Detail::Uses);
        binder.is_static = true;
        binder.awaited_constants = Some(Vec::new());
        let value = binder.bind(tree.root().first());
        awaited.extend(binder.awaited_constants.take()?);
        binder.converted_constant(&value, ty)
    }

    /// An enum's member with no initializer has one more than the member before it.
    fn next_enum_value(&self, member: MemberId, awaited: &mut Vec<MemberId>) -> Option<Constant> {
        Lookup::AllMembers(member.owner).note();
        let Some(previous) = member.previous() else { return Some(Constant::Integer(0)) };
        let Some(constant) = self.model.signature(previous).constant.get() else {
            awaited.push(previous);
            return None;
        };
        constant.rests_on.note();
        if let Constant::Integer(value) = constant.value { Some(Constant::Integer(value + 1)) } else { None }
    }
}

/// Only its constant matters, and that it is of some type.
fn literal_value<'a>(text: &str) -> Option<Value<'a>> {
    let constant = match Literal::of(text)? {
        Literal::Typed(_, constant) => constant,
        Literal::Null => Constant::Null,
        Literal::Utf8 => return None,
    };
    Some(Value { constant: Some(constant), form: Form::Plain, ..Value::default() })
}

/// An assembly's constant is kept as C# writes it: a literal, with a sign or a cast to its enum before it.
fn library_value<'a>(text: &str) -> Option<Value<'a>> {
    if let Some((Quoting::Regular, inside)) = Quoting::of(text) {
        let may_be_cut_short = inside.ends_with("...");
        return if may_be_cut_short { None } else { literal_value(text) };
    }
    let text = match text.strip_prefix('(') {
        Some(cast) => cast.split_once(')')?.1.trim_matches(['(', ')']),
        None => text,
    };
    let Some(magnitude) = text.strip_prefix('-') else { return literal_value(text) };
    let constant = match literal_value(magnitude)?.constant? {
        Constant::Integer(value) => Constant::Integer(-value),
        Constant::Real(value) => Constant::Real(-value),
        _ => Constant::Unknown,
    };
    Some(Value { constant: Some(constant), ..Value::default() })
}
