//! The types of the built-in operators' results, and the user-defined operators that stand in for them.

use super::Binder;
use super::calls::Passed;
use super::expressions::Operand;
use super::names::Group;
use crate::base::Name;
use crate::decl::{MemberKind, Primitive, TypeKind};
use crate::lang::visual_basic::members::Member;
use crate::lang::visual_basic::syntax::operator_name;
use crate::lang::visual_basic::syntax::tree::{Expr, Identifier, Sign};
use crate::model::{Ty, UseKind};

impl Binder<'_> {
    pub(super) fn unary<'t>(&mut self, operator: Sign, operand: &'t Expr) -> Operand<'t> {
        let operand = self.operand(operand);
        if matches!(operand, Operand::Integer(_)) {
            return operand;
        }
        let ty = self.settle(operand, &Ty::Unknown, 0);
        Operand::Typed(if operator.word == "Await" {
            self.awaited(&ty, operator.at)
        } else if let Some(result) = self.user_operator(operator, std::slice::from_ref(&ty)) {
            result
        } else {
            let keeps_type = match self.model.primitive_of(self.underlying(&ty)) {
                Some(Primitive::Int16 | Primitive::Int32 | Primitive::Int64) => true,
                Some(Primitive::Single | Primitive::Double | Primitive::Decimal) => operator.word != "Not",
                Some(Primitive::String) => false,
                _ => operator.word == "Not",
            };
            if keeps_type { ty } else { Ty::Unknown }
        })
    }

    pub(super) fn binary<'t>(&mut self, left: Operand, operator: Sign, right: Operand) -> Operand<'t> {
        let are_literals = matches!((&left, &right), (Operand::Integer(_), Operand::Integer(_)));
        let is_nothing = [&left, &right].map(|it| matches!(it, Operand::Nothing));
        let mut types = [self.settle(left, &Ty::Unknown, 0), self.settle(right, &Ty::Unknown, 0)];
        if matches!(operator.word, "Is" | "IsNot") {
            return Operand::Typed(self.primitive(Primitive::Boolean));
        }
        // `Nothing` is the default value of the other side's type.
        if let Some(side) = is_nothing.iter().position(|&it| it) {
            types[side] = types[1 - side].clone();
        }
        if let Some(result) = self.user_operator(operator, &types) {
            return Operand::Typed(result);
        }
        let (left, right) = (self.underlying(&types[0]), self.underlying(&types[1]));
        let mut result = self.built_in(operator.word, left, right);
        if (*left != types[0] || *right != types[1]) && operator.word != "&" {
            result = self.lifted(result);
        }
        if are_literals && result == types[0] { Operand::Integer(result) } else { Operand::Typed(result) }
    }

    fn built_in(&self, operator: &str, left: &Ty, right: &Ty) -> Ty {
        if left.is_opaque() || right.is_opaque() {
            return Ty::Unknown;
        }
        if self.is_object(left) || self.is_object(right) {
            return self.primitive(Primitive::Object);
        }
        let operands = [left, right].map(|ty| self.intrinsic(ty).map(|it| self.primitive(it)).unwrap_or_default());
        let wider = self.dominant(&operands);
        let kind = self.model.primitive_of(&wider);
        let is_fraction = matches!(kind, Some(Primitive::Single | Primitive::Double | Primitive::Decimal));
        let is_integral = self.is_numeric(&wider) && !is_fraction;
        match operator {
            "=" | "<>" | "<" | ">" | "<=" | ">=" | "Like" | "AndAlso" | "OrElse" => self.primitive(Primitive::Boolean),
            "&" => self.primitive(Primitive::String),
            "^" => self.primitive(Primitive::Double),
            "/" if is_integral => self.primitive(Primitive::Double),
            "<<" | ">>" if is_integral => operands[0].clone(),
            "And" | "Or" | "Xor" if left == right && self.names.kind_of(left) == Some(TypeKind::Enum) => left.clone(),
            "And" | "Or" | "Xor" if kind == Some(Primitive::Boolean) => wider,
            "+" if kind == Some(Primitive::String) => wider,
            "+" | "-" | "*" | "/" | "Mod" if is_fraction => wider,
            _ if is_integral => wider,
            _ => Ty::Unknown,
        }
    }

    /// `None` if no operand's type declares such an operator.
    fn user_operator(&mut self, operator: Sign, types: &[Ty]) -> Option<Ty> {
        let name = Identifier { name: operator_name(operator.word), at: operator.at };
        if types.contains(&Ty::Unknown) {
            self.record_unknown(name, UseKind::Implicit);
            return Some(Ty::Unknown);
        }
        let mut members = Vec::<Member>::new();
        for ty in types.iter().map(|ty| self.underlying(ty)).filter(|ty| self.intrinsic(ty).is_none()) {
            // What C# calls `!` is a `Not` too.
            let negation = if operator.word == "Not" { self.names.members(ty, Name::new("!")) } else { Vec::new() };
            for member in self.names.members(ty, name.name).into_iter().chain(negation) {
                if self.model.member_kind(member.id) == MemberKind::Operator && !members.contains(&member) {
                    members.push(member);
                }
            }
        }
        let passed = |ty: &Ty| Passed::unnamed(operator.at, Operand::Typed(self.underlying(ty).clone()));
        let arguments: Vec<Passed> = types.iter().map(passed).collect();
        let group = Group::of(name, members);
        let candidates = self.resolve(&group, &arguments);
        candidates.first()?;
        let result = self.conclude(&group, &candidates, arguments, UseKind::Implicit);
        let is_lifted = types.iter().any(|ty| self.underlying(ty) != ty);
        Some(if is_lifted { self.lifted(result) } else { result })
    }
}
