//! `new`, initializers and collections (C# specification 12.8.17).

use indexmap::IndexSet;

use super::assignment::Need;
use crate::base::{HashSet, counted};
use crate::decl::{MemberKind, Modifiers, Primitive, TypeKind};
use crate::lang::csharp::rules::Rules;
use crate::lang::csharp::rules::context::{Sort, is_object_initializer, parent_kind};
use crate::lang::csharp::syntax::ast;
use crate::model;
use crate::model::tree::NodeKind::{
    Assignment, Attribute, Collection, Declaration, Declarator, Element, Identifier, Initializer, MemberDeclaration,
    New, NewArray, Other, Rank, StackAlloc, Token, TupleType, WithMember,
};
use crate::model::tree::{Node, NodeKind, Role};
use crate::model::{Constant, Known, MemberId, Ty};

impl<'a> Rules<'a> {
    pub(super) fn new_object(&mut self, node: Node<'a>) {
        let ty = self.ty(node);
        let count = ast::arguments(node).count();
        let is_abstract = ty.id().is_some_and(|id| self.model.index.ty(id).modifiers.contains(Modifiers::ABSTRACT));
        let (id, message) = match (&ty, self.types.kind_of(&ty)) {
            (Ty::Dynamic, _) => ("CS8386", "dynamic cannot be made with new"),
            (Ty::Pointer(_), _) => ("CS1919", "a pointer cannot be made with new"),
            (Ty::Array(..), _) => ("CS8752", "new() cannot make an array"),
            (Ty::Tuple(..), _) if node.part(Role::Type).kind() == TupleType => {
                ("CS8181", "a tuple is made without new")
            }
            _ if ty.is_type_parameter() && !self.types.can_be_made(&ty) => ("CS0304", "{type} has no new() constraint"),
            _ if ty.is_type_parameter() && count > 0 => {
                ("CS0417", "{type} is a type parameter, so it takes no arguments")
            }
            (_, Some(TypeKind::Interface)) if ty.id().is_some_and(|id| self.model.has_attribute(id, "CoClass")) => {
                return self.doubt(node, "a COM class");
            }
            (_, Some(TypeKind::Interface)) => ("CS0144", "{type} is an interface, so it cannot be made"),
            _ if is_abstract => ("CS0144", "{type} is abstract, so it cannot be made"),
            (_, Some(TypeKind::Delegate)) => return self.new_delegate(node, count),
            (_, Some(TypeKind::Enum)) if count > 0 => ("CS1729", "an enum takes no arguments"),
            _ => return self.required_members(node, &ty),
        };
        let message = message.replace("{type}", &self.model.show(&ty));
        self.found.errors.retain(|it| !(node.span().holds(it.at) && it.id == "CS0122"));
        self.error(node, id, &message);
    }

    fn new_delegate(&mut self, node: Node<'a>, count: usize) {
        let argument = ast::arguments(node).next();
        match argument {
            None => self.error(node, "CS1729", "a delegate needs a method"),
            Some(first)
                if count > 1
                    || first.value.kind() == Declaration
                    || matches!(self.sort(first.value), Sort::Null | Sort::Default) =>
            {
                self.error(first.value, "CS0149", "a delegate takes one method")
            }
            Some(first) if self.sort(first.value) == Sort::Value => {
                // The binder converts it, but a delegate may be made from one of another type.
                let ty = self.ty(first.value);
                self.found
                    .errors
                    .retain(|it| !(matches!(it.id, "CS0029" | "CS0266") && it.at == first.value.unwrapped().start()));
                if self.types.is_known_well(&ty) && self.types.delegate_of(&ty).is_none() {
                    self.error(first.value, "CS0149", "{} is no method and no delegate");
                }
            }
            Some(_) => {}
        }
        if node.child_of_kind(Initializer).is_some() {
            self.error(node, "CS1958", "a delegate has no initializer");
        }
    }

    fn required_members(&mut self, node: Node<'a>, ty: &Ty) {
        let model = self.model;
        let Some(id) = ty.id().filter(|_| self.language_version >= 11) else { return };
        if self.body.member(node).is_none_or(|it| model.member_decl(it).attribute("SetsRequiredMembers").is_some()) {
            return;
        }
        let is_copy = self.body.member(node).is_some_and(|it| {
            model.role(it) == Some(model::Role::Implicit) && !model.member_decl(it).parameters.is_empty()
        });
        let elements = node.child_of_kind(Initializer).into_iter().flat_map(Node::children);
        let set = Vec::from_iter(elements.map(|it| it.part(Role::Left).name()));
        let mut missing = IndexSet::new();
        for owner in
            std::iter::once(id).chain(self.types.ancestry(id).classes.iter().filter_map(Ty::id)).filter(|_| !is_copy)
        {
            let is_required = |&member: &MemberId| {
                matches!(model.member_kind(member), MemberKind::Field | MemberKind::Property)
                    && model.modifiers(member).contains(Modifiers::REQUIRED)
            };
            missing.extend(
                model
                    .members_of(owner)
                    .filter(is_required)
                    .map(|it| model.member_name(it))
                    .filter(|name| !set.contains(name)),
            );
        }
        for name in missing {
            self.error(
                node.child(Role::Type).unwrap_or(node),
                "CS9035",
                &format!("the required member {name} is not set"),
            );
        }
    }

    pub(super) fn new_array(&mut self, node: Node<'a>) {
        let ty = self.ty(node);
        let initializer = node.child_of_kind(Initializer);
        let element = ty.parts().first().cloned().unwrap_or_default();
        if node.kind() == StackAlloc {
            self.stack_allocation(node, &element);
        }
        let Some(written) = node.child(Role::Type) else {
            let values = || {
                initializer
                    .into_iter()
                    .flat_map(Node::descendants)
                    .filter(|it| parent_kind(*it) == Initializer && !matches!(it.kind(), Initializer | Token))
            };
            let is_seen =
                |it: Node| self.is_understood(it) && (self.sort(it) != Sort::Value || self.ty(it) != Ty::Unknown);
            if element == Ty::Unknown
                && values().all(is_seen)
                && !values().any(|it| matches!(self.sort(it), Sort::Lambda | Sort::MethodGroup))
                || self.is(&element, Primitive::Void)
            {
                self.error(node, "CS0826", "the elements have no type in common");
            } else if self.is_stack_only(&element) {
                self.error(node, "CS0611", "an array cannot hold a ref struct");
            }
            return;
        };
        let sizes = Vec::from_iter(
            written.chain(Role::Type).last().and_then(|it| it.child_of_kind(Rank)).into_iter().flat_map(Node::children),
        );
        let mut level = initializer;
        for size in sizes {
            match (self.body.constant(size), level) {
                (Some(Constant::Integer(..0)), _) => self.error(
                    size,
                    if node.kind() == StackAlloc { "CS0247" } else { "CS0248" },
                    "the size {} is negative",
                ),
                (Some(&Constant::Integer(count)), Some(list)) if list.children().count() as i128 != count => {
                    self.error(list, "CS0847", &format!("this needs {}", counted(count as usize, "element")))
                }
                (None, Some(_)) if self.is_not_constant(size) => {
                    self.error(size, "CS0150", "beside an initializer, the size {} must be a constant")
                }
                _ => {}
            }
            level = level.map(Node::first).filter(|it| it.kind() == Initializer);
        }
    }

    pub(super) fn initializer(&mut self, node: Node<'a>) {
        let Some(parent) = node.parent() else { return };
        if is_object_initializer(node) {
            return self.object_initializer(node, parent);
        }
        let ty = match parent.kind() {
            Initializer => return,
            NewArray => self.ty(parent),
            StackAlloc => Ty::Array(Ty::Unknown.into(), 1),
            Declarator => parent
                .parent()
                .filter(|it| !ast::is_keyword(it.part(Role::Type), "var"))
                .map(|it| self.resolve(it.part(Role::Type)))
                .unwrap_or_default(),
            MemberDeclaration => self.resolve(parent.part(Role::Type)),
            _ => return self.error(node, "CS1525", "braces cannot stand here"),
        };
        match ty {
            Ty::Array(_, rank) => self.array_initializer(node, rank, &mut Vec::new(), 0),
            _ if ty.is_opaque() => {}
            _ => self.error(node, "CS0622", "only an array is initialized with braces alone"),
        }
    }

    /// `lengths` are those of the first list at each depth.
    fn array_initializer(&mut self, list: Node, rank: u8, lengths: &mut Vec<usize>, depth: usize) {
        let count = list.children().count();
        match lengths.get(depth) {
            Some(&first) if first != count => {
                self.error(list, "CS0847", &format!("this needs {}", counted(first, "element")))
            }
            Some(_) => {}
            None => lengths.push(count),
        }
        for element in list.children() {
            match (element.kind() == Initializer, depth + 1 < rank.into()) {
                (true, true) => self.array_initializer(element, rank, lengths, depth + 1),
                (true, false) => self.error(element, "CS0623", "an inner array needs new"),
                (false, true) => self.error(element, "CS0846", "a list in braces is expected here"),
                (false, false) => {}
            }
        }
    }

    fn object_initializer(&mut self, node: Node<'a>, parent: Node<'a>) {
        let is_member = |it: &Node| it.kind() == Assignment && it.operator() == "=";
        let has_members = node
            .children()
            .any(|it| is_member(&it) && matches!(it.part(Role::Left).kind(), Identifier | Element | Collection));
        let mut seen = HashSet::default();
        for element in node.children() {
            let target = element.part(Role::Left);
            if has_members != is_member(&element)
                || element.kind() == Assignment && !matches!(target.kind(), Identifier | Element | Collection)
            {
                self.error(element, "CS0747", "{} is neither like the others here, nor sets a member");
            } else if element.kind() == Initializer && element.children().next().is_none() {
                self.error(element, "CS1920", "an element in braces cannot be empty");
            } else if target.kind() == Identifier && !seen.insert(target.name()) {
                self.error(target, "CS1912", "{} is set twice");
            } else if self.sort(target) == Sort::MethodGroup || self.sort(target) == Sort::Type {
                self.error(target, "CS1913", "{} is no field and no property");
            } else if self.body.member(target).is_some_and(|id| self.model.is_static(id)) {
                self.error(target, "CS1914", "{} is static, so an initializer cannot set it");
            }
        }
        let ty = self.ty(if parent.kind() == New { parent } else { parent.part(Role::Left) });
        let is_collection = !self.types.instances(&ty, &self.model.known(Known::UntypedEnumerable, &[])).is_empty();
        if !has_members && node.children().next().is_some() && self.types.is_known_well(&ty) && !is_collection {
            self.error_about(node, "CS1922", "{type} is no IEnumerable, so it takes no elements", &ty);
        }
    }

    pub(super) fn anonymous_object(&mut self, node: Node<'a>) {
        if node
            .ancestors()
            .any(|it| it.kind() == Attribute || it.kind() == NodeKind::Parameter || it.has_token("const"))
        {
            self.error(node, "CS0836", "an anonymous type cannot be part of a constant");
        }
        let mut seen = HashSet::default();
        for member in ast::anonymous_members(node) {
            let ty = self.ty(member.value);
            if member.name.is_empty() {
                self.error(member.value, "CS0746", "{} gives its member no name");
            } else if !seen.insert(member.name) {
                self.error(member.value, "CS0833", &format!("two members are named {}", member.name));
            } else if matches!(ty, Ty::Pointer(_))
                || self.is_stack_only(&ty)
                || matches!(self.sort(member.value), Sort::Lambda | Sort::MethodGroup)
            {
                self.error(member.value, "CS0828", "an anonymous type cannot hold {}");
            } else {
                self.require_type(member.value, "CS0828");
            }
        }
    }

    pub(super) fn collection(&mut self, node: Node<'a>) {
        let ty = self.ty(node);
        let is_plain = matches!(ty, Ty::Array(..))
            || self.types.kind_of(&ty) == Some(TypeKind::Interface)
            || !self.types.is_from_source(&ty);
        if !is_plain && !self.body.uses_at(node.start()).iter().any(|it| it.is_proved)
            || node.children().any(|it| it.kind() == Other)
        {
            self.doubt(node, "a collection of a type that is hard to build");
        }
        for operand in node.children().filter_map(ast::spread_operand) {
            if let Some(ty) = self.known_type(operand).filter(|ty| self.types.element_type(ty, false, 0) == Ty::Unknown)
            {
                self.error_unless_extended(operand, "CS9212", "{type} cannot be spread", &ty);
            }
        }
    }

    pub(super) fn with_expression(&mut self, node: Node<'a>) {
        if let Some(ty @ Ty::Named(id, _)) = &self.known_type(node.first()) {
            let entry = self.model.index.ty(*id);
            match entry.kind {
                TypeKind::Class
                    if entry.in_library.is_some()
                        && !self.types.instances(ty, &self.model.known(Known::Equatable, &[])).is_empty() => {}
                TypeKind::Class | TypeKind::Interface | TypeKind::Delegate => {
                    self.error(node.first(), "CS8858", "with takes a record or a struct, and {} is neither")
                }
                _ => {}
            }
        }
        let mut seen = HashSet::default();
        for name in node.children_of_kind(WithMember).map(Node::first) {
            if !seen.insert(name.name()) {
                self.error(name, "CS1912", "{} is set twice");
            } else if !matches!(self.ty(node), Ty::Anonymous(..)) {
                self.require(name, Need::Assignment);
            }
        }
    }
}
