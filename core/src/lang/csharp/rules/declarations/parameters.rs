//! Parameter lists (C# specification 15.6.2, 15.6.10), of members, delegates, local functions and lambdas.

use crate::decl::{MemberKind, Modifiers, Parameter, Passing};
use crate::lang::csharp::rules::Rules;
use crate::lang::csharp::rules::context::function_around;
use crate::lang::csharp::syntax;
use crate::lang::csharp::syntax::ast;
use crate::model::tree::NodeKind::{Accessor, Default, Lambda, LocalFunction, MemberDeclaration, New};
use crate::model::tree::{Node, NodeKind, Role};
use crate::model::{Constant, ConversionKind, Ty};

impl<'a> Rules<'a> {
    pub(in super::super) fn parameter_list(&mut self, list: Node<'a>) {
        let Some(function) = list.parent() else { return };
        let nodes = Vec::from_iter(list.children_of_kind(NodeKind::Parameter));
        let kind = self.own_decl().map(|decl| decl.kind).filter(|_| function.kind() == MemberDeclaration);
        let mut has_optional = false;
        for (position, &node) in nodes.iter().enumerate() {
            let parameter = syntax::parameter(node);
            let name = node.part(Role::Name);
            let ty = node.child(Role::Type).map(|written| self.resolve(written)).unwrap_or_default();
            let is_discard = function.kind() == Lambda && parameter.name == "_";
            if !is_discard && nodes[..position].iter().any(|other| other.part(Role::Name).name() == parameter.name) {
                self.error(name, "CS0100", "two parameters are named {}");
            }
            let takes_value = function
                .descendants()
                .take_while(|_| kind == Some(MemberKind::Indexer))
                .any(|it| it.kind() == Accessor && it.part(Role::Name).name() != "get");
            if parameter.name == "value" && takes_value {
                self.error(name, "CS0316", "the setter has a parameter {} of its own");
            }
            if matches!(parameter.passing, Passing::Ref | Passing::Out)
                && matches!(kind, Some(MemberKind::Indexer | MemberKind::Operator | MemberKind::Conversion))
            {
                self.error(node, "CS0631", "this parameter cannot be ref or out");
            }
            if parameter.passing != Passing::Value && self.is_restricted(&ty) {
                self.error(node, "CS1601", "this type cannot be passed by reference");
            }
            if parameter.is_scoped
                && parameter.passing == Passing::Value
                && self.types.is_known_well(&ty)
                && !self.is_stack_only(&ty)
            {
                self.error(node, "CS9048", "only a reference or a ref struct can be scoped");
            }
            if parameter.is_this {
                self.receiver_parameter(node, position, kind, &ty);
            }
            if parameter.is_params {
                self.params_parameter(node, position + 1 == nodes.len(), kind, &ty);
            }
            match node.initial_value() {
                Some(value) => {
                    has_optional = true;
                    self.default_value(node, &parameter, value, &ty);
                }
                None if has_optional && !parameter.is_params && node.text() != "__arglist" => self.error_at(
                    list.span().end - 1,
                    "CS1737",
                    &format!("{} needs a default, as one before it has", parameter.name),
                ),
                None => {}
            }
        }
        let typed = nodes.iter().filter(|node| node.child(Role::Type).is_some() || node.text() == "__arglist").count();
        if typed != 0 && typed != nodes.len() {
            self.error(list, "CS0748", "either all parameters have types, or none");
        }
    }

    fn receiver_parameter(&mut self, node: Node, position: usize, kind: Option<MemberKind>, ty: &Ty) {
        let Some(owner) = self.scope.ty.map(|id| self.model.index.ty(id)) else { return };
        let name = function_around(node).child(Role::Name).unwrap_or(node);
        let passing = syntax::parameter(node).passing;
        let is_known = self.types.is_known_well(ty);
        match kind {
            _ if position > 0 && kind == Some(MemberKind::Method) => {
                self.error(node, "CS1100", "only the first parameter can be this")
            }
            Some(MemberKind::Method) if matches!(ty, Ty::Dynamic | Ty::Pointer(_)) => {
                self.error(node, "CS1103", "this type cannot be extended")
            }
            Some(MemberKind::Method) if passing == Passing::Ref && is_known && !self.types.is_value_type(ty) => {
                self.error(name, "CS8337", "{} takes its receiver by ref, so that must be a struct")
            }
            Some(MemberKind::Method)
                if passing == Passing::In && is_known && (!self.types.is_value_type(ty) || ty.is_type_parameter()) =>
            {
                self.error(name, "CS8338", "{} takes its receiver by in, so that must be a struct")
            }
            Some(MemberKind::Method) if owner.parent.is_some() => {
                self.error(name, "CS1109", "the extension method {} must be in a class that is not nested")
            }
            Some(MemberKind::Method) if !owner.modifiers.contains(Modifiers::STATIC) || owner.arity > 0 => {
                let at = self.parts_around().last().map_or(name.start(), |part| part.name_at);
                self.error_at(
                    at,
                    "CS1106",
                    &format!("the extension method {} must be in a static class that is not generic", name.text()),
                );
            }
            Some(MemberKind::Method) if !self.own_decl().is_some_and(|it| it.is(Modifiers::STATIC)) => {
                self.error(name, "CS1105", "the extension method {} must be static")
            }
            Some(MemberKind::Method) => {}
            _ if function_around(node).kind() == LocalFunction => {
                self.error(name, "CS1106", "the local function {} cannot be an extension method")
            }
            _ => self.error(node, "CS0027", "only the first parameter of a method can be this"),
        }
    }

    fn params_parameter(&mut self, node: Node, is_last: bool, kind: Option<MemberKind>, ty: &Ty) {
        if matches!(kind, Some(MemberKind::Operator | MemberKind::Conversion))
            || function_around(node).has_token("delegate")
        {
            self.error(node, "CS1670", "params cannot stand here");
        } else if !is_last {
            self.error(node, "CS0231", "a params parameter must be the last");
        } else if self.types.is_known_well(ty) && self.types.collection_element(ty).is_none() {
            self.error(node, "CS0225", "a params parameter must be a collection");
        } else {
            self.params_collection(node, ty);
        }
    }

    fn default_value(&mut self, node: Node, parameter: &Parameter, value: Node, ty: &Ty) {
        let name = node.part(Role::Name);
        let bare = value.unwrapped();
        let is_empty_struct = bare.kind() == New
            && ast::arguments(bare).next().is_none()
            && bare.child(Role::Initializer).is_none()
            && self.types.is_value_type(&self.ty(bare));
        // The binder has tried the conversion, and the compiler words its failure otherwise here.
        let failure = self.found.errors.iter_mut().find(|it| {
            it.at == bare.start()
                && matches!(
                    it.id,
                    "CS0029" | "CS0031" | "CS0037" | "CS0266" | "CS0664" | "CS0403" | "CS1660" | "CS0428"
                )
        });
        let is_constant = self.body.constant(value).is_some() || bare.kind() == Default || is_empty_struct;
        if let Some(failure) = failure {
            failure.id = if is_constant { "CS1750" } else { "CS1736" };
            return;
        }
        let conversion = self.body.conversion(value).map(|it| it.kind);
        let (id, message) = match () {
            () if matches!(parameter.passing, Passing::Ref | Passing::Out) => {
                ("CS1741", "{} is ref or out, so it has no default")
            }
            () if node.child(Role::Type).is_none() => ("CS9098", "{} has no type, so it has no default"),
            () if parameter.is_params => ("CS1751", "{} is params, so it has no default"),
            () if parameter.is_this => ("CS1743", "{} is the receiver, so it has no default"),
            () if function_around(node).has_token("delegate") => {
                ("CS1065", "a parameter of an anonymous method has no default")
            }
            () if self.ty(value) == Ty::Dynamic && *ty != Ty::Dynamic => {
                ("CS1750", "the default of {} needs a conversion at run time")
            }
            () if !is_constant && self.is_not_constant(value) => ("CS1736", "the default of {} is no constant"),
            () if matches!(conversion, Some(ConversionKind::UserDefined(_))) => {
                ("CS1750", "the default of {} needs a conversion that is not the language's own")
            }
            () if conversion == Some(ConversionKind::Boxing)
                || conversion == Some(ConversionKind::Reference)
                    && matches!(self.body.constant(value), Some(Constant::Text(_))) =>
            {
                ("CS1763", "{} is of a reference type, so its default can only be null")
            }
            () if self.types.is_nullable(ty)
                && conversion == Some(ConversionKind::Nullable)
                && self.types.constant_type(self.types.underlying(ty)).is_none() =>
            {
                ("CS1770", "{} is a nullable struct, so its default can only be null")
            }
            () => return,
        };
        self.error(name, id, message);
    }
}
