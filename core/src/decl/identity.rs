//! Whether two assemblies declare the same member, as `string.Trim()` is one method in every framework.

use super::{MemberDecl, Modifiers, Parameter, Segment, TypeRef};

impl MemberDecl {
    /// For members of assemblies. They may still differ in the names and defaults of their parameters, in their
    /// annotations and attributes, and in whether they are virtual.
    pub fn is_same_member(&self, other: &MemberDecl) -> bool {
        let telling = Modifiers::ACCESS | Modifiers::STATIC | Modifiers::CHECKED;
        let has_same_receiver = match (&self.extension, &other.extension) {
            (Some(this), Some(that)) => is_same_parameter(&this.receiver, &that.receiver),
            (this, that) => this.is_none() && that.is_none(),
        };
        (self.kind, self.name, self.passing) == (other.kind, other.name, other.passing)
            && self.modifiers.flags & telling == other.modifiers.flags & telling
            && self.type_parameters.len() == other.type_parameters.len()
            && all_pairs(&self.parameters, &other.parameters, is_same_parameter)
            && is_same_type(&self.ty, &other.ty)
            && has_same_receiver
    }
}

fn all_pairs<T>(these: &[T], those: &[T], is_same: fn(&T, &T) -> bool) -> bool {
    these.len() == those.len() && these.iter().zip(those).all(|(this, that)| is_same(this, that))
}

fn is_same_parameter(a: &Parameter, b: &Parameter) -> bool {
    (a.passing, a.is_this) == (b.passing, b.is_this) && is_same_type(&a.ty, &b.ty)
}

fn is_same_segment(a: &Segment, b: &Segment) -> bool {
    a.name == b.name && all_pairs(&a.arguments, &b.arguments, is_same_type)
}

/// A type's assembly does not count, since types move between assemblies.
fn is_same_type(a: &TypeRef, b: &TypeRef) -> bool {
    use TypeRef::*;
    match (a.without_annotation(), b.without_annotation()) {
        (Unreadable, Unreadable) | (Dynamic, Dynamic) => true,
        (Primitive(a), Primitive(b)) => a == b,
        (External(a), External(b)) => {
            a.namespace == b.namespace && all_pairs(&a.segments, &b.segments, is_same_segment)
        }
        (Variable { is_of_method: x, position: a, .. }, Variable { is_of_method: y, position: b, .. }) => {
            (x, a) == (y, b)
        }
        (Array(a, x), Array(b, y)) => x == y && is_same_type(a, b),
        (Nullable(a), Nullable(b)) | (Pointer(a), Pointer(b)) => is_same_type(a, b),
        (Tuple(a), Tuple(b)) => all_pairs(a, b, |a, b| a.1 == b.1 && is_same_type(&a.0, &b.0)),
        (FunctionPointer(_, a), FunctionPointer(_, b)) => all_pairs(a, b, is_same_type),
        _ => false,
    }
}
