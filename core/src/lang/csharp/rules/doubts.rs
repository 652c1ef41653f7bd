//! Names what the rules did not judge. Whatever the binder could not work out counts, so a gap in it shows as `unknown`
//! and never as `clean`.

use super::Rules;
use super::context::{Sort, parent_kind, wrapped};
use crate::base::Name;
use crate::decl::{MemberKind, Primitive};
use crate::lang::csharp::syntax::ast;
use crate::model::tree::NodeKind::{
    self, Argument, Assignment, Await, Binary, Call, Element, Error, ForEach, FunctionPointerType, Identifier, Island,
    Missing, Modifier, Postfix, Prefix, StackAlloc, Token, Tuple, TypedReference, Using,
};
use crate::model::tree::{Node, Role};
use crate::model::{ConversionKind, Ty, UseKind};

impl Rules<'_> {
    pub(super) fn doubts(&mut self) {
        let root = self.body.tree.root();
        if self.language_version < 7 {
            self.doubt(root, "C# before version 7");
        }
        for found in self.body.uses.iter().filter(|it| it.kind != UseKind::Doc) {
            let ty = found.ty.as_deref();
            let member = found.target.member();
            let is_method = member.is_some_and(|id| self.model.member_kind(id) == MemberKind::Method);
            let construct = match ty {
                _ if member.is_some_and(|id| {
                    self.model.frontend_of_type(id.owner).is_some_and(|it| it.language().has_partial_summaries)
                }) =>
                {
                    "a member of another language"
                }

                // In `nameof`, a method needs no overload.
                _ if is_method && found.kind == UseKind::Other && !found.is_proved && self.is_named_only(found.at) => {
                    continue;
                }
                Some(ty) if !found.is_proved && *ty == Ty::Dynamic => "a dynamic operation",
                _ if !found.is_proved => "a name that is not resolved",
                Some(ty) if ty.mentions(&|it| matches!(it, Ty::Missing(..))) => "a type that is missing",
                Some(Ty::Unknown) if found.kind == UseKind::Declaration => "a variable whose type is not known",
                _ => continue,
            };
            self.found.doubts.push((found.at, construct));
        }
        for node in root.descendants() {
            if let Some(construct) = self.unjudged(node).or_else(|| self.rare_construct(node)) {
                self.doubt(node, construct);
            }
        }
    }

    pub(super) fn is_named_only(&self, at: u32) -> bool {
        let before = self.body.tree.root().source()[..at as usize]
            .trim_end_matches(|c: char| c.is_alphanumeric() || "_.<>,@".contains(c));
        before.ends_with("nameof(")
    }

    fn unjudged(&self, node: Node) -> Option<&'static str> {
        match node.kind() {
            Token if node.text() == "__arglist" => return Some("__arglist"),
            Token | Modifier => return None,
            Identifier | NodeKind::Parameter if node.text() == "__arglist" => return Some("__arglist"),
            TypedReference => return Some("a typed reference"),
            FunctionPointerType => return Some("a function pointer"),
            Island | Error | Missing => return Some("code that was not read"),
            _ if !self.body.is_typed(node) || node.is_wrapper() => return None,
            _ => {}
        }
        let ty = self.ty(node);
        let conversion = self.body.conversion(node).map(|it| it.kind);
        let is_operand = matches!(
            parent_kind(node),
            Binary | Prefix | Postfix | Element | Call | ForEach | Await | Using | Argument
        ) && node.role() != Role::Type
            || node.parent().is_some_and(|it| it.kind() == Assignment && it.operator() != "=");
        match self.sort(node) {
            Sort::Value
                if ty == Ty::Dynamic
                    && (is_operand || matches!(self.body.conversion(node).map(|it| &it.to), Some(Ty::Pointer(_)))) =>
            {
                Some("a dynamic operation")
            }
            Sort::Value
                if parent_kind(node) == Binary
                    && ty.mentions(&|it| *it == Ty::Dynamic)
                    && self.types.delegate_of(&ty).is_some() =>
            {
                Some("a dynamic operation")
            }
            Sort::Lambda | Sort::MethodGroup
                if ty == Ty::Dynamic || self.body.conversion(node).is_some_and(|it| it.to == Ty::Dynamic) =>
            {
                Some("a dynamic operation")
            }
            Sort::Value
                if matches!(node.kind(), Tuple | StackAlloc)
                    && self.body.conversion(node).is_some_and(|it| self.has_conversions(&it.to)) =>
            {
                Some("a conversion of something that has no type")
            }
            Sort::Value if self.is_converted_operand(node, &ty) => {
                Some("an operator that is reached through a conversion")
            }
            Sort::Value
                if matches!(conversion, Some(ConversionKind::UserDefined(_)))
                    && self.has_conversions(&ty)
                    && self.has_conversions(&self.body.conversion(node)?.to) =>
            {
                Some("a conversion that either type may declare")
            }
            Sort::Value if ty.mentions(&Ty::is_opaque) && !self.is_in_nameof(node) && !ast::is_keyword(node, "_") => {
                Some("an expression whose type is not known")
            }
            Sort::Lambda | Sort::Default | Sort::TargetTypedNew | Sort::Collection if ty == Ty::Unknown => {
                Some("an expression whose type is not known")
            }
            Sort::MethodGroup if ty == Ty::Unknown && !self.is_in_nameof(node) => {
                Some("a method whose delegate is not known")
            }
            Sort::Value
                if matches!(conversion, Some(ConversionKind::Unknown | ConversionKind::None))
                    && !self.is_promoted(node)
                    && !self.is_discarded(node) =>
            {
                Some("a conversion that is not known")
            }
            _ => None,
        }
    }

    /// The binder notes the type that an operand is brought to only roughly. The operator itself has been judged.
    fn is_promoted(&self, node: Node) -> bool {
        let is_compared =
            node.ancestors().find(|it| !matches!(it.kind(), Argument | Tuple)).is_some_and(|it| it.kind() == Binary);
        node.kind() == StackAlloc
            || is_compared
            || matches!(parent_kind(wrapped(node)), Binary | Prefix | Postfix)
            || wrapped(node).parent().is_some_and(|it| it.kind() == Assignment && it.operator() != "=")
    }

    pub(super) fn has_conversions(&self, ty: &Ty) -> bool {
        let id = self.types.underlying(ty).id().filter(|_| self.types.is_from_source(ty));
        id.is_some_and(|id| self.model.members_named(id, Name::new("implicit")).next().is_some())
    }

    /// Several of the language's operators may fit it equally well.
    fn is_converted_operand(&self, node: Node, ty: &Ty) -> bool {
        let Some(operation) = wrapped(node).parent().filter(|it| matches!(it.kind(), Binary | Prefix | Postfix)) else {
            return false;
        };
        if matches!(operation.operator(), "++" | "--")
            && let Some(operator) = self.body.member(operation)
        {
            return self.model.is_static(operator)
                && self.model.signature(operator).ty.id() != self.types.underlying(ty).id();
        }
        let is_plain =
            operation.children().any(|it| self.sort(it) == Sort::Null || self.is(&self.ty(it), Primitive::String));
        self.has_conversions(ty)
            && self.body.member(operation).is_none()
            && !is_plain
            && !matches!(operation.operator(), "&" | "==" | "!=" | "??")
    }

    /// It is the body of a function that returns nothing.
    fn is_discarded(&self, node: Node) -> bool {
        self.body.conversion(node).is_some_and(|it| self.is(&it.to, Primitive::Void))
    }
}
