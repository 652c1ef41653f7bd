//! The arithmetic of constant expressions (C# specification 12.23), apart from any names or types of the model.
//!
//! A result that overflows wraps around. That is right within `unchecked`, and anywhere else it does not compile.

use std::cmp::Ordering;

use crate::decl::Primitive::{self, *};
use crate::model::Constant;

/// The number of bits of an integral type.
pub fn width(primitive: Primitive) -> Option<u32> {
    match primitive {
        SByte | Byte => Some(8),
        Int16 | UInt16 | Char => Some(16),
        Int32 | UInt32 => Some(32),
        Int64 | UInt64 | IntPtr | UIntPtr => Some(64),
        _ => None,
    }
}

fn wrapped(value: i128, primitive: Primitive) -> Constant {
    let Some(width) = width(primitive) else { return Constant::Unknown };
    let low_bits = value & ((1 << width) - 1);
    let is_negative = matches!(primitive, SByte | Int16 | Int32 | Int64 | IntPtr) && low_bits >> (width - 1) == 1;
    Constant::Integer(if is_negative { low_bits - (1 << width) } else { low_bits })
}

fn rounded(value: f64, primitive: Primitive) -> Constant {
    match primitive {
        Single => Constant::Real(f64::from(value as f32)),
        Double => Constant::Real(value),
        _ => Constant::Unknown,
    }
}

/// `None` if the result is no constant, as a boxed number is not.
pub fn convert(constant: &Constant, to: Primitive) -> Option<Constant> {
    Some(match (constant, to) {
        (Constant::Null, String | Object) | (Constant::Text(_), String) | (Constant::Boolean(_), Boolean) => {
            constant.clone()
        }
        (_, Object | Void) | (Constant::Null | Constant::Text(_) | Constant::Boolean(_), _) => return None,
        (Constant::Unknown, _) | (Constant::Integer(_), Decimal) => constant.clone(),
        (Constant::Integer(value), Single | Double) => rounded(*value as f64, to),
        (Constant::Integer(value), _) => wrapped(*value, to),
        (Constant::Real(value), Single | Double | Decimal) => rounded(*value, to),
        (Constant::Real(value), _) => {
            // Out of range, the result depends on the machine.
            let whole = Constant::Integer(*value as i128);
            if wrapped(*value as i128, to) == whole { whole } else { Constant::Unknown }
        }
    })
}

pub fn unary(operator: &str, operand: &Constant, result: Primitive) -> Option<Constant> {
    Some(match (operator, operand) {
        ("+" | "-" | "~" | "!", Constant::Unknown) | ("+", Constant::Integer(_) | Constant::Real(_)) => operand.clone(),
        ("-", Constant::Integer(value)) => convert(&Constant::Integer(-value), result)?,
        ("-", Constant::Real(value)) => Constant::Real(-value),
        ("~", Constant::Integer(value)) => wrapped(!value, result),
        ("!", Constant::Boolean(value)) => Constant::Boolean(!value),
        _ => return None,
    })
}

/// The operands have been converted to the types that the operator takes.
pub fn binary(operator: &str, left: &Constant, right: &Constant, result: Primitive) -> Option<Constant> {
    use Constant::{Boolean, Integer, Null, Real, Text, Unknown};
    Some(match (left, right) {
        (Unknown, _) | (_, Unknown) => Unknown,
        (Boolean(a), Boolean(b)) => Boolean(match operator {
            "&&" | "&" => *a && *b,
            "||" | "|" => *a || *b,
            "^" | "!=" => a != b,
            "==" => a == b,
            _ => return None,
        }),
        (Text(_) | Null, Text(_) | Null) => match operator {
            "+" => Constant::of_text(Some([left.as_text().unwrap_or(""), right.as_text().unwrap_or("")].concat())),
            "==" => Boolean(left == right),
            "!=" => Boolean(left != right),
            _ => return None,
        },
        (Integer(a), Integer(b)) => match compare(operator, Some(a.cmp(b))) {
            Some(holds) => Boolean(holds),
            None => integer_arithmetic(operator, *a, *b, result).map_or(Unknown, |value| wrapped(value, result)),
        },
        (Real(a), Real(b)) => match operator {
            "+" => rounded(a + b, result),
            "-" => rounded(a - b, result),
            "*" => rounded(a * b, result),
            "/" => rounded(a / b, result),
            "%" => rounded(a % b, result),
            _ => Boolean(compare(operator, a.partial_cmp(b))?),
        },
        _ => return None,
    })
}

/// `None` if the operator is no comparison. `order` is `None` beside a NaN.
fn compare(operator: &str, order: Option<Ordering>) -> Option<bool> {
    Some(match operator {
        "==" => order.is_some_and(Ordering::is_eq),
        "!=" => !order.is_some_and(Ordering::is_eq),
        "<" => order.is_some_and(Ordering::is_lt),
        ">" => order.is_some_and(Ordering::is_gt),
        "<=" => order.is_some_and(Ordering::is_le),
        ">=" => order.is_some_and(Ordering::is_ge),
        _ => return None,
    })
}

fn integer_arithmetic(operator: &str, a: i128, b: i128, result: Primitive) -> Option<i128> {
    let width = width(result)?;
    // Only the low bits of a shift's count matter.
    let count = (b & i128::from(width - 1)) as u32;
    match operator {
        "+" => a.checked_add(b),
        "-" => a.checked_sub(b),
        "*" => Some(a.wrapping_mul(b)),
        "/" => a.checked_div(b),
        "%" => a.checked_rem(b),
        "&" => Some(a & b),
        "|" => Some(a | b),
        "^" => Some(a ^ b),
        "<<" => Some(a.wrapping_shl(count)),
        ">>" => Some(a >> count),
        ">>>" => Some((a & ((1 << width) - 1)) >> count),
        _ => None,
    }
}
