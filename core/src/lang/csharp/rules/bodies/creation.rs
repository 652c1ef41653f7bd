//! `new`, initializers and collections (C# specification 12.8.17).

use super::assignment::Need;
use crate::base::{HashSet, counted};
use crate::decl::{Modifiers, Passing, Primitive, TypeKind};
use crate::lang::csharp::rules::Rules;
use crate::lang::csharp::rules::context::{Sort, function_around, has_modifier, is_object_initializer, parent_kind};
use crate::lang::csharp::syntax::ast;
use crate::model::tree::NodeKind::*;
use crate::model::tree::NodeKind::{
    self, Assignment, Attribute, Collection, Declaration, Declarator, Element, Identifier, Initializer,
    MemberDeclaration, New, NewArray, Rank, StackAlloc, Token, TupleType, WithMember,
};
use crate::model::tree::{Node, Role};
use crate::model::{Constant, Known, Ty};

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
            _ => {
                self.mixed_arguments(node);
                return self.required_members(node, &ty);
            }
        };

        self.found.errors.retain(|it| !(node.span().holds(it.at) && it.id == "CS0122"));
        self.error_about(node, id, message, &ty);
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
            Some(first) if first.passing != Passing::Value && first.value.kind() == Parenthesized => {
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
        } else if parent_kind(node) == ExpressionStatement
            || matches!(parent_kind(node), Lambda | Arrow)
                && self.is(&self.result_of(function_around(node)), Primitive::Void)
        {
            self.error(node, "CS0201", "making a delegate cannot be a statement");
        }
    }

    fn required_members(&mut self, node: Node<'a>, ty: &Ty) {
        let Some(constructor) = self.body.member(node) else { return };
        let mut set = Vec::new();
        for element in node.child_of_kind(Initializer).into_iter().flat_map(Node::children) {
            let target = element.part(Role::Left);
            let is_required =
                self.body.member(target).is_some_and(|it| self.model.modifiers(it).contains(Modifiers::REQUIRED));
            if is_required && element.part(Role::Right).kind() == Initializer {
                self.error(target, "CS9036", "{} is required, so it needs a value and no nested initializer");
            }
            set.push(target.name());
        }
        self.require_members(node.child(Role::Type).unwrap_or(node), ty, constructor, &set);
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
        if node.kind() == StackAlloc && sizes.len() > 1 {
            self.error(written, "CS1575", "stackalloc takes one size");
        }
        let mut level = initializer;
        for size in sizes {
            match (self.body.constant(size), level) {
                _ if self.is_index_or_range(size) => self.error(size, "CS0029", "the size {} is no number"),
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
            } else if !has_members {
                continue;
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
            .surroundings()
            .any(|it| it.kind() == Attribute || it.kind() == NodeKind::Parameter || has_modifier(it, "const"))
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

    pub(super) fn with_expression(&mut self, node: Node<'a>) {
        let subject = node.first();
        let ty = self.ty(subject);
        let can_be_copied = self.types.is_value_type(&ty)
            || matches!(ty, Ty::Anonymous(..))
            || self.types.foundations(&ty).iter().any(|it| self.is_record(it));
        if self.sort(subject) == Sort::Null || self.is(&ty, Primitive::Void) {
            self.error(subject, "CS8857", "with takes a value, and {} is none");
        } else if !can_be_copied && (ty == Ty::Dynamic || self.known_type(subject).is_some()) {
            self.error_about(subject, "CS8858", "with takes a record or a struct, and {} is neither", &ty);
        }
        let mut seen = HashSet::default();
        for name in node.children_of_kind(WithMember).map(Node::first) {
            if !seen.insert(name.name()) {
                self.error(name, "CS1912", "{} is set twice");
            } else if self.body.member(name).is_some_and(|id| self.model.is_static(id)) {
                self.error(name, "CS0176", "{} is static, so with cannot set it");
            } else if !matches!(ty, Ty::Anonymous(..)) {
                self.require(name, Need::Assignment);
            }
        }
    }
}
