//! Types as they are written (C# specification 8): what may be an element, a type argument or a variable.

use super::Rules;
use super::context::{Sort, parent_kind};
use crate::base::{HashSet, Name};
use crate::decl::{MemberKind, Primitive, TypeKind};
use crate::lang::csharp::syntax::ast;
use crate::model::index::TypeId;
use crate::model::tree::NodeKind::{
    AliasQualified, ArgumentList, ArrayType, As, BaseCall, BaseList, Cast, Declaration, ExplicitInterface, ForEach,
    FunctionPointerType, GenericName, Is, Lambda, LocalFunction, Member, MemberDeclaration, New, NullableType,
    ObjectPattern, PointerType, PredefinedType, RefType, StackAlloc, TupleElement, TupleType, TypeArguments,
    TypeDeclaration, TypeOf, Variables,
};
use crate::model::tree::{Node, NodeKind, Role};
use crate::model::{Meaning, Owner, Ty, UseKind};

/// Whether the node stands where the grammar wants a type.
fn is_type(node: Node) -> bool {
    match parent_kind(node) {
        TypeArguments | ExplicitInterface => true,
        BaseList => !matches!(node.kind(), ArgumentList | BaseCall),
        As | Is => node.role() == Role::Right,
        _ => node.role() == Role::Type,
    }
}

impl<'a> Rules<'a> {
    pub(super) fn written_type(&mut self, node: Node) {
        if node.kind() == GenericName {
            self.type_arguments(node);
        }
        if node.kind() == AliasQualified
            && node.part(Role::Alias).name() != "global"
            && self.names_type(node.part(Role::Alias).name())
        {
            self.error(node, "CS0431", "the alias in {} stands for a type, so a dot follows it");
        }
        if !is_type(node)
            || node.kind() == RefType
            || ast::is_keyword(node, "var") && self.body.uses_at(node.start()).is_empty()
        {
            return;
        }
        let Some(parent) = node.parent() else { return };
        let owner = if parent.kind() == RefType { parent.parent().unwrap_or(parent) } else { parent };
        if self.sort(node) == Sort::Namespace && node.text() != "var" {
            return self.error_unless_extended(node, "CS0118", "{} is a namespace, and a type is needed", &Ty::Unknown);
        }
        let ty = self.resolve(node);
        if self.is(&ty, Primitive::Void) {
            self.void(node, parent);
        } else if self.types.is_static_class(&ty) {
            self.static_class(node, owner);
        }
        match node.kind() {
            PointerType | FunctionPointerType
                if !self.is_in_unsafe(node) && !node.ancestors().any(|it| it.kind() == TypeOf) =>
            {
                self.error(node, "CS0214", "the pointer type {} needs an unsafe context");
            }
            ArrayType if parent.kind() != StackAlloc && self.is_stack_only(ty.parts().first().unwrap_or(&ty)) => {
                self.error(node, "CS0611", "an array cannot hold a ref struct, as {} would");
            }
            NullableType if self.is_stack_only(self.types.underlying(&ty)) && self.types.is_nullable(&ty) => {
                self.error(node, "CS9244", "a ref struct cannot be nullable, as {} would be");
            }
            NullableType if !self.types.is_nullable(&ty) && !ty.is_opaque() => self.annotation(node, parent),
            TupleType => self.tuple_type(node, &ty),
            _ => {}
        }
    }

    fn names_type(&self, alias: Name) -> bool {
        matches!(self.model.alias_in_scope(self.scope, alias), Some(Meaning::Type(Ty::Named(..))))
    }

    fn void(&mut self, node: Node, parent: Node) {
        let is_of_member = parent.kind() == MemberDeclaration || parent_kind(parent) == MemberDeclaration;
        let member = self.own_decl().map(|decl| decl.kind).filter(|_| is_of_member);
        match (parent.kind(), member) {
            _ if node.kind() != PredefinedType && parent.kind() != TypeOf => {
                self.error(node, "CS0673", "{} cannot be used from C#: write void");
            }
            (MemberDeclaration, Some(MemberKind::Property)) => self.error(node, "CS0547", "a property cannot be void"),
            (MemberDeclaration, Some(MemberKind::Indexer)) => self.error(node, "CS0620", "an indexer cannot be void"),
            (Variables, Some(MemberKind::Field)) => self.error(node, "CS0670", "a field cannot be void"),
            (NodeKind::Parameter, _) => self.error(node, "CS1536", "a parameter cannot be void"),
            (
                MemberDeclaration | LocalFunction | TypeDeclaration | Lambda | TypeOf | PointerType
                | FunctionPointerType,
                _,
            ) => {}
            _ => self.error(node, "CS1547", "void cannot stand here"),
        }
    }

    fn static_class(&mut self, node: Node, parent: Node) {
        let in_interface = self.types.kind_of(&self.own_type()) == Some(TypeKind::Interface);
        let (id, place) = match parent.kind() {
            ArrayType => ("CS0719", "the element of an array"),
            Variables | Declaration | ForEach | ObjectPattern => ("CS0723", "the type of a variable"),
            NodeKind::Parameter
                if !in_interface && self.body.owner != Owner::Extension(self.scope.ty.unwrap_or(TypeId::new(0))) =>
            {
                ("CS0721", "the type of a parameter")
            }
            MemberDeclaration | LocalFunction | TypeDeclaration if !in_interface => ("CS0722", "returned"),
            Cast => ("CS0716", "the target of a cast"),
            New => ("CS0712", "made with new"),
            NodeKind::Constraint => ("CS0717", "a constraint"),
            TupleElement => ("CS0718", "the element of a tuple"),
            _ => return,
        };
        self.error(node, id, &format!("{{}} is a static class, so it cannot be {place}"));
    }

    /// A `?` after a reference type.
    fn annotation(&mut self, node: Node, parent: Node) {
        match parent.kind() {
            TypeOf if self.types.is_reference_type(&self.resolve(node)) => {
                self.error(node, "CS8639", "typeof takes no nullable reference type")
            }
            New => self.error(node, "CS8628", "new takes no nullable reference type"),
            As => self.error(node, "CS8651", "as takes no nullable reference type"),
            Is => self.error(node, "CS8650", "is takes no nullable reference type"),
            BaseList => self.error(node, "CS1521", "{} cannot be a base"),
            _ => {}
        }
    }

    fn tuple_type(&mut self, node: Node, ty: &Ty) {
        self.element_names(node.children().map(|element| element.child(Role::Name)));
        if ty.parts().iter().any(|element| matches!(element, Ty::Pointer(_)) || self.is_stack_only(element)) {
            self.error(node, "CS0306", "a tuple cannot hold a pointer or a ref struct");
        }
    }

    pub(super) fn element_names<'n>(&mut self, names: impl Iterator<Item = Option<Node<'n>>>) {
        let mut seen = HashSet::default();
        for (position, name) in names.enumerate() {
            let Some(name) = name else { continue };
            let number = name.name().strip_prefix("Item").and_then(|digits| digits.parse::<usize>().ok());
            if !seen.insert(name.name()) {
                self.error(name, "CS8127", "two elements are named {}");
            } else if number.is_some_and(|number| number > 0 && number != position + 1) {
                self.error(name, "CS8125", "{} is the name of another position");
            } else if matches!(
                name.name().as_str(),
                "CompareTo" | "Deconstruct" | "Equals" | "GetHashCode" | "Rest" | "ToString"
            ) {
                self.error(name, "CS8126", "no element can be named {}");
            }
        }
    }

    fn type_arguments(&mut self, name: Node) {
        let is_unbound = name.last().children().next().is_none();
        if is_unbound {
            let owner = name.ancestors().find(|outer| !matches!(outer.kind(), Member | AliasQualified));
            let has_bound_part = |owner: Node| {
                owner.descendants().any(|it| it.kind() == TypeArguments && it.children().next().is_some())
            };
            if owner.is_some_and(|it| it.kind() != TypeOf || has_bound_part(it)) && !self.is_in_nameof(name) {
                self.error(
                    name,
                    if self.sort(name) == Sort::MethodGroup { "CS0305" } else { "CS7003" },
                    "{} lacks its type arguments",
                );
            }
            return;
        }
        let Some(ty @ Ty::Named(id, arguments)) = self.named_type(name) else { return };
        let outer_arity = self.model.index.ty(*id).outer_arity;
        for (position, argument) in arguments.iter().enumerate().skip(outer_arity) {
            let parameter = Ty::TypeParameter(*id, position);
            if let Some(diagnostic) = self.types.unmet(&parameter, argument, &|it| ty.argument_for(it), name.start()) {
                self.found.errors.push(diagnostic);
            }
        }
    }

    fn named_type(&self, name: Node) -> Option<&'a Ty> {
        self.body.uses_at(name.start()).iter().find(|it| it.kind == UseKind::Type)?.ty.as_deref()
    }
}
