//! Extension blocks (C# 14). The compiler makes each member a static method that takes the receiver first.

use crate::decl::{AccessorKind, MemberKind, Modifiers, Passing};
use crate::lang::csharp::rules::Rules;
use crate::lang::csharp::rules::context::{function_around, parent_kind};
use crate::lang::csharp::rules::declarations::Declared;
use crate::lang::csharp::storage::has_storage;
use crate::lang::csharp::syntax;
use crate::lang::csharp::syntax::ast::Function;
use crate::model::index::TypeId;
use crate::model::tree::NodeKind::*;
use crate::model::tree::{Node, NodeKind, Role};
use crate::model::{MemberId, Symbol, Ty};

impl<'a> Rules<'a> {
    pub(super) fn extension_block(&mut self, owner: TypeId, node: Node<'a>) {
        let entry = self.model.index.ty(owner);
        if !entry.modifiers.contains(Modifiers::STATIC) || entry.arity > 0 || entry.parent.is_some() {
            self.error(
                node,
                "CS9283",
                "an extension block must be in a static class that is neither generic nor nested",
            );
        }
        let Some(written) = Function(node).parameter_nodes().next() else { return };
        let receiver = syntax::parameter(written);
        let ty = self.resolve(written.part(Role::Type));
        let is_struct = self.types.is_value_type(&ty) || ty.is_opaque();
        let (id, message) = match receiver.passing {
            _ if matches!(ty, Ty::Dynamic | Ty::Pointer(_)) => ("CS1103", "this type cannot be extended"),
            _ if Function(node).type_parameters().iter().any(|it| it.name == receiver.name) => {
                ("CS9287", "the receiver has the name of a type parameter")
            }
            _ if !receiver.name.is_empty() && self.types.is_static_class(&ty) => {
                ("CS0721", "a static class has no instance, so the receiver has no name")
            }
            Passing::Value => return,
            _ if receiver.name.is_empty() => ("CS9305", "a receiver with no name has no modifiers"),
            Passing::Out => ("CS8328", "the receiver cannot be out"),
            Passing::Ref if !is_struct => ("CS9300", "a receiver that is ref must be a struct"),
            Passing::In | Passing::RefReadonly if !is_struct || ty.is_type_parameter() => {
                ("CS9301", "a receiver that is in must be a struct")
            }
            _ => return,
        };
        self.error(written, id, message);
    }

    pub(super) fn extension_member(&mut self, member: Declared<'a>) {
        let model = self.model;
        let Declared { id, decl, node, name, .. } = member;
        let (Some(block), Some(extended)) = (&decl.extension, &model.signature(id).receiver) else { return };
        let is_property = decl.kind == MemberKind::Property;
        let is_static = member.is(Modifiers::STATIC);
        let has_accessor = |kind| decl.accessors.iter().any(|(own, _)| *own == kind);
        let is_inferred = |position| {
            let parameter = Ty::MethodParameter(id, position);
            model
                .signature(id)
                .parameters
                .iter()
                .map(|(_, ty)| ty)
                .chain([extended])
                .any(|ty| ty.is_opaque() || ty.mentions(&|it| *it == parameter))
        };

        if !matches!(decl.kind, MemberKind::Method | MemberKind::Property | MemberKind::Operator)
            || has_storage(model, id)
        {
            self.error(name, "CS9282", "{} cannot be in an extension block");
        } else if has_accessor(AccessorKind::Init) {
            self.error(name, "CS9304", "{} is an extension, so it has no init");
        } else if !is_static && block.receiver.name.is_empty() {
            self.error(name, "CS9303", "the receiver has no name, so {} must be static");
        } else if is_property && has_accessor(AccessorKind::Set) && block.receiver.name == "value" {
            self.error(name, "CS9291", "the setter of {} has a parameter with the name of the receiver");
        } else if decl.kind != MemberKind::Method && !(0..block.type_parameters.len()).all(is_inferred) {
            self.error(name, "CS9295", "nothing tells a type argument of the block to {}");
        } else if self.is_less_accessible(extended, Symbol::Member(id)) {
            self.error(name, if is_property { "CS0055" } else { "CS0051" }, "{} is more accessible than its receiver");
        } else if model.members_named(id.owner, decl.name).any(|other| other != id && self.extensions_clash(id, other))
        {
            self.error(name, if is_property { "CS0102" } else { "CS0111" }, "{} is declared more than once");
        }

        for inner in node.descendants().filter(|it| it.kind() == Identifier) {
            let is_own_declaration =
                self.declared.get(&inner.start()) == Some(&inner) && function_around(inner) == node;
            if is_static && self.body.local(inner) == Some(block.receiver.at) && !self.is_in_nameof(inner) {
                self.error(inner, "CS9347", "a static member cannot use the receiver {}");
            } else if block.receiver.passing != Passing::Value
                && self.body.local(inner) == Some(block.receiver.at)
                && matches!(function_around(inner).kind(), Lambda | LocalFunction)
            {
                self.error(inner, "CS1628", "{} is passed by reference, so it cannot be captured");
            } else if is_own_declaration && inner.name() == block.receiver.name {
                let id = match parent_kind(inner) {
                    NodeKind::Parameter => "CS9290",
                    NodeKind::TypeParameter => "CS9292",
                    _ => "CS0136",
                };
                self.error(inner, id, "{} is the name of the receiver already");
            } else if is_own_declaration && block.type_parameters.iter().any(|it| it.name == inner.name()) {
                let id = if parent_kind(inner) == NodeKind::TypeParameter { "CS9289" } else { "CS9288" };
                self.error(inner, id, "{} is the name of a type parameter of the block already");
            }
        }
    }

    /// Whether the compiler would make the same static method of both. `other` may be outside any block.
    fn extensions_clash(&self, own: MemberId, other: MemberId) -> bool {
        let model = self.model;
        let shape = |id| {
            let decl = model.member_decl(id);
            let signature = model.signature(id);
            let receiver = signature.receiver.iter().filter(|_| !decl.is(Modifiers::STATIC));
            let types = receiver.chain(signature.parameters.iter().map(|(_, ty)| ty));
            let block = decl.extension.iter().filter(|_| !decl.is(Modifiers::STATIC)).map(|it| &it.receiver);
            let is_property = decl.kind == MemberKind::Property;
            let by_value =
                Vec::from_iter(block.chain(&decl.parameters).map(|it| is_property || it.passing == Passing::Value));
            let types = Vec::from_iter(types.map(|ty| super::as_seen_by(ty, own, &Ty::Unknown)));
            (decl.kind, decl.is(Modifiers::CHECKED), decl.all_type_parameters().count(), by_value, types)
        };
        // Static ones may differ in their result alone.
        let may_differ =
            model.member_decl(own).is(Modifiers::STATIC) && model.signature(own).ty != model.signature(other).ty;
        !may_differ
            && self.types.has_known_signature(own)
            && !model.member_decl(own).is(Modifiers::PARTIAL)
            && shape(own) == shape(other)
    }
}
