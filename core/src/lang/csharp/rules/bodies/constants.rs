//! Where a constant is needed, and constant expressions that overflow (C# specification 12.23).

use crate::decl::{Primitive, TypeKind};
use crate::lang::csharp::bind::width;
use crate::lang::csharp::rules::Rules;
use crate::lang::csharp::rules::context::Sort;
use crate::model::tree::NodeKind::{Checked, ModifiedBlock, Prefix};
use crate::model::tree::{Node, Role};
use crate::model::{Constant, ConversionKind, Ty};

/// Whether an integral type has that value.
pub fn holds(primitive: Primitive, value: i128) -> bool {
    let Some(width) = width(primitive) else { return true };
    let is_signed = matches!(
        primitive,
        Primitive::SByte | Primitive::Int16 | Primitive::Int32 | Primitive::Int64 | Primitive::IntPtr
    );
    if is_signed { (-(1 << (width - 1))..1 << (width - 1)).contains(&value) } else { (0..1 << width).contains(&value) }
}

fn is_unchecked(node: Node) -> bool {
    let mut around =
        node.surroundings().filter(|it| matches!(it.kind(), Checked | ModifiedBlock) && !it.has_token("unsafe"));
    around.next().is_some_and(|it| it.has_token("unchecked"))
}

impl<'a> Rules<'a> {
    pub(in super::super) fn constant_type(&mut self, written: Node, ty: &Ty) {
        if self.types.is_known_well(ty)
            && self.types.constant_type(ty).is_none()
            && (!self.types.is_reference_type(ty) || ty.is_type_parameter())
        {
            self.error(written, "CS0283", "no constant has the type {}");
        }
    }

    pub(in super::super) fn constant_initializer(&mut self, name: Node, value: Node, ty: &Ty) {
        let is_converted = matches!(
            self.body.conversion(value).map(|it| it.kind),
            Some(ConversionKind::UserDefined(_) | ConversionKind::Boxing)
        );
        let is_null = self.body.constant(value) == Some(&Constant::Null) || self.sort(value) == Sort::Default;
        if self.is_not_constant(value) {
            self.error(value, "CS0133", &format!("the value of {} is no constant", name.text()));
        } else if self.types.is_reference_type(ty)
            && !self.is(ty, Primitive::String)
            && !is_null
            && self.is_understood(value)
        {
            self.error(value, "CS0134", &format!("{} is of a reference type, so it can only be null", name.text()));
        } else if is_converted || self.ty(value) == Ty::Dynamic && !self.types.is_reference_type(ty) {
            self.error(value, "CS0133", &format!("the value of {} is no constant once it is converted", name.text()));
        }
    }

    fn integer(&self, node: Node) -> Option<i128> {
        if let Constant::Integer(value) = self.body.constant(node)? { Some(*value) } else { None }
    }

    pub(super) fn constant_arithmetic(&mut self, node: Node) {
        if self.body.constant(node).is_none() {
            return;
        }
        let ty = self.ty(node);
        let (left, right) = (node.part(Role::Left), node.part(Role::Right));
        let exact = match (node.operator(), self.integer(left), self.integer(right)) {
            ("-", ..) if node.kind() == Prefix => self.integer(node.first()).map(|value| -value),
            ("/" | "%", _, Some(0)) if !self.is(&ty, Primitive::Double) && !self.is(&ty, Primitive::Single) => {
                return self.error(node, "CS0020", "{} divides by zero");
            }
            ("+", Some(a), Some(b)) => a.checked_add(b),
            ("-", Some(a), Some(b)) => a.checked_sub(b),
            ("*", Some(a), Some(b)) => Some(a.saturating_mul(b)),
            ("/", Some(a), Some(b)) => a.checked_div(b),
            _ => None,
        };
        match self.types.constant_type(&ty) {
            Some(Primitive::Decimal) if node.text().contains("MaxValue") || node.text().contains("MinValue") => {
                self.doubt(node, "arithmetic on the largest decimals")
            }
            Some(primitive) if exact.is_some_and(|value| !holds(primitive, value)) && !is_unchecked(node) => {
                self.error(
                    node,
                    if self.types.kind_of(&ty) == Some(TypeKind::Enum) { "CS0221" } else { "CS0220" },
                    "{} overflows",
                );
            }
            _ => {}
        }
    }

    fn is_fraction(&self, value: Node) -> bool {
        matches!(self.model.primitive_of(&self.ty(value)), Some(Primitive::Single | Primitive::Double))
    }

    pub(super) fn constant_cast(&mut self, node: Node) {
        let operand = node.part(Role::Value);
        let Some(primitive) = self.types.constant_type(self.types.underlying(&self.ty(node))) else { return };
        let is_decimal = primitive == Primitive::Decimal || self.is(&self.ty(operand), Primitive::Decimal);
        let fits = match self.body.constant(operand) {
            Some(Constant::Integer(value)) => {
                holds(primitive, *value) || matches!(primitive, Primitive::IntPtr | Primitive::UIntPtr)
            }
            Some(Constant::Unknown) if is_decimal || width(primitive).is_some() && self.is_fraction(operand) => {
                return self.doubt(node, "a constant whose value is not known");
            }
            Some(Constant::Real(value)) if primitive == Primitive::Decimal => value.abs() < 7.93e28,
            Some(Constant::Real(value)) => {
                width(primitive).is_none() || value.is_finite() && holds(primitive, *value as i128)
            }
            _ => true,
        };
        if !fits && is_decimal {
            self.error(node, "CS0031", "the constant in {} is out of range");
        } else if !fits && !is_unchecked(node) {
            self.error(node, "CS0221", "the constant in {} is out of range, and this is not unchecked");
        }
    }
}
