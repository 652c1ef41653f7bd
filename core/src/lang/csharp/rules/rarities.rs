//! Constructs that are rare in real code, and whose rules we have only in part. Each is a doubt.

use super::Rules;
use super::context::{Sort, parent_kind};
use crate::base::Name;
use crate::decl::Modifiers;
use crate::model::tree::NodeKind::{
    self, Argument, Binary, Call, Cast, Conditional, Declarator, Element, Identifier, Initializer, Interpolated,
    Lambda, Literal, MemberDeclaration, Ref, Tuple, TypeDeclaration, UsingDirective,
};
use crate::model::tree::{Node, Role};
use crate::model::{Known, Owner, Ty, Use};

/// The compiler gives these to accessors and operators.
const RESERVED_PREFIXES: [&str; 5] = ["get_", "set_", "add_", "remove_", "op_"];
/// A decimal holds 28 digits for certain, and we fold it as a double.
const DECIMAL_DIGITS: usize = 28;

impl Rules<'_> {
    pub(super) fn rare_construct(&self, node: Node) -> Option<&'static str> {
        let is_ref_struct = |node: Node| self.types.is_ref_struct(&self.ty(node));
        Some(match node.kind() {
            Identifier => return self.rare_name(node),
            NodeKind::Parameter if node.has_token("this") && self.is_in_extension_block() => {
                "this in an extension block"
            }
            Interpolated if node.text().contains("\\u007") || node.text().contains("\\}") => {
                "an escaped brace in an interpolated string"
            }
            Literal
                if node.text().len() > DECIMAL_DIGITS
                    && node.text().ends_with(['m', 'M'])
                    && parent_kind(node) == Binary =>
            {
                "arithmetic on the largest decimals"
            }
            Cast if self.sort(node.last()) != Sort::Value
                && self.types.is_from_source(&self.ty(node))
                && self.declares_cast(&self.ty(node)) =>
            {
                "a conversion of something that has no type"
            }
            Ref if parent_kind(node) == Conditional && is_ref_struct(node.first()) => {
                "a choice between references to ref structs"
            }
            Tuple if node.children().any(|it| is_ref_struct(it.last())) => "a pointer or a ref struct in a tuple",
            Tuple if node.role() == Role::Subject && node.children().any(|it| self.sort(it.last()) != Sort::Value) => {
                "a member of a tuple that has no type"
            }
            Argument if self.has_hidden_base(&self.ty(node.last())) => "an argument with a base that is not accessible",
            Initializer if self.adds_in_tree(node) => "a collection of the solution's own in an expression tree",
            _ => return None,
        })
    }

    fn rare_name(&self, name: Node) -> Option<&'static str> {
        let is_declared = name.role() == Role::Name
            && matches!(parent_kind(name), MemberDeclaration | TypeDeclaration | NodeKind::TypeParameter);

        let member = self.body.member(name).map(|id| self.model.member_decl(id));
        let is_indexed = parent_kind(name) == Element && name.role() == Role::Subject && self.is_in_unsafe(name);
        let is_type_parameter =
            || self.own_decl().is_some_and(|it| it.type_parameters.iter().any(|own| own.name == name.name()));
        Some(match name.text() {
            "await" => "a name that is a keyword in places",
            "Finalize" if !is_declared => "a finalizer by its name",
            _ if self.sort(name) == Sort::MethodGroup && self.takes_hidden_base(name) => {
                "an argument with a base that is not accessible"
            }
            "var" if parent_kind(name) == UsingDirective => "a name that is a keyword in places",
            text if is_declared && RESERVED_PREFIXES.iter().any(|prefix| text.starts_with(prefix)) => {
                "a name like that of an accessor or an operator"
            }
            _ if member.is_some_and(|it| it.is(Modifiers::FIXED)) && !is_indexed && parent_kind(name) != Declarator => {
                "a fixed buffer that is not just indexed"
            }
            _ if name.role() != Role::Type
                && matches!(parent_kind(name), Call | Argument)
                && is_type_parameter()
                && !self.is_in_nameof(name) =>
            {
                "a member with the name of a type parameter"
            }
            _ => return None,
        })
    }

    fn is_in_extension_block(&self) -> bool {
        matches!(self.body.owner, Owner::Extension(_)) || self.own_decl().is_some_and(|decl| decl.extension.is_some())
    }

    fn declares_cast(&self, ty: &Ty) -> bool {
        self.has_conversions(ty)
            || self
                .types
                .underlying(ty)
                .id()
                .is_some_and(|id| self.model.members_named(id, Name::new("explicit")).next().is_some())
    }

    /// A type argument that is inferred from it may not be accessible either.
    fn has_hidden_base(&self, ty: &Ty) -> bool {
        let Some(id) = ty.id().filter(|_| self.types.is_from_source(ty)) else { return false };
        let is_hidden = |ty: &Ty| ty.id().is_some_and(|id| !self.model.is_type_accessible(self.scope, id));
        self.types.ancestry(id).interfaces.iter().flat_map(Ty::parts).any(|argument| argument.mentions(&is_hidden))
    }

    /// For a generic method that becomes a delegate.
    fn takes_hidden_base(&self, method: Node) -> bool {
        let Some(delegate) = self.body.conversion(method).and_then(|it| self.types.delegate_of(&it.to)) else {
            return false;
        };
        delegate.parameters.iter().any(|parameter| self.has_hidden_base(&parameter.ty))
    }

    fn adds_in_tree(&self, initializer: Node) -> bool {
        let is_own_add = |it: &Use| {
            it.name == "Add"
                && initializer.span().holds(it.at)
                && it.target.member().is_some_and(|id| self.model.member_place(id).is_some())
        };
        initializer.ancestors().any(|it| it.kind() == Lambda && self.model.is_known(&self.ty(it), Known::Expression))
            && self.body.uses.iter().any(is_own_add)
    }
}
