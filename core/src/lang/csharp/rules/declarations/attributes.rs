//! Attributes (C# specification 22): where they may stand, and what they may be given.

use crate::base::HashSet;
use crate::decl::{Access, MemberKind, Modifiers, Passing, Primitive, TypeKind};
use crate::lang::csharp::rules::Rules;
use crate::lang::csharp::rules::context::{function_around, parent_kind};
use crate::lang::csharp::storage::has_storage;
use crate::lang::csharp::syntax::ast;
use crate::model::index::TypeId;
use crate::model::tree::NodeKind::{
    self, Accessor, Argument, Attribute, AttributeList, Cast, Collection, Initializer, Lambda, LocalFunction,
    MemberDeclaration, NewArray, NullableType, ParameterList, Root, TupleElement, TypeDeclaration, TypeOf,
};
use crate::model::tree::{Node, Role};
use crate::model::{Constant, ConversionKind, Known, Owner, Place, Position, Ty, UseKind};

/// The members of `AttributeTargets`, from its lowest bit.
const TARGETS: [&str; 15] = [
    "Assembly",
    "Module",
    "Class",
    "Struct",
    "Enum",
    "Constructor",
    "Method",
    "Property",
    "Field",
    "Event",
    "Interface",
    "Parameter",
    "Delegate",
    "ReturnValue",
    "GenericParameter",
];

/// What an `AttributeUsage` says.
struct Usage {
    /// `None` where we cannot read them.
    targets: Option<u32>,
    allows_multiple: bool,
}

fn bit(target: &str) -> Option<u32> {
    TARGETS.iter().position(|it| *it == target).map(|position| 1 << position).or((target == "All").then_some(0x7FFF))
}

/// The word before the colon of `[return: ...]`.
fn specifier(list: Node<'_>) -> Option<&str> {
    let inside = list.text()[1..].trim_start();
    let word = inside.split(|c: char| !c.is_alphabetic()).next()?;
    let rest = inside[word.len()..].trim_start();
    (rest.starts_with(':') && !rest.starts_with("::")).then_some(word)
}

impl<'a> Rules<'a> {
    pub(in super::super) fn attribute(&mut self, node: Node<'a>) {
        let name = node.part(Role::Name);
        let Some(list) = node.parent() else { return };
        if function_around(node).has_token("delegate") && function_around(node).kind() == Lambda {
            self.error(list, "CS7014", "an anonymous method has no attributes");
        }
        if specifier(list).is_some() && self.target_of(list).is_none() {
            // On a target that the declaration does not have, the compiler only warns, and does not even bind the list.
            self.found.errors.retain(|error| !node.span().holds(error.at));
            return self.doubt(list, "an attribute with an unusual target");
        }
        let ty = self.attribute_class(node);
        let Some(entry) =
            ty.id().filter(|&id| !self.types.is_incomplete(&Ty::plain(id))).map(|id| self.model.index.ty(id))
        else {
            return;
        };
        if self.types.instances(&ty, &self.model.known(Known::Attribute, &[])).is_empty() {
            return self.error_about(name, "CS0616", "{} is no attribute", &ty);
        }
        if entry.modifiers.contains(Modifiers::ABSTRACT) {
            self.error(name, "CS0653", "the attribute {} is abstract");
        }
        if ty.mentions(&Ty::is_type_parameter) {
            self.error(name, "CS8968", "an attribute cannot have a type parameter as an argument");
        }
        let is_unwritable = |it: Node| match it.kind() {
            NullableType => self.types.is_reference_type(&self.resolve(it)),
            TupleElement => it.child(Role::Name).is_some(),
            _ => false,
        };
        if ty.mentions(&|it| *it == Ty::Dynamic) || name.descendants().any(is_unwritable) {
            self.error(name, "CS8970", "metadata cannot hold the type arguments of {}");
        }
        self.attribute_arguments(node);
        if let Some(constructor) = self.body.member(node) {
            let set =
                Vec::from_iter(ast::arguments(node).filter(|it| it.is_assignment).filter_map(|it| Some(it.name?.name)));
            self.require_members(name, &ty, constructor, &set);
        }
        let Some(target) = self.target_of(list) else { return };
        let usage = self.usage(&ty);
        match usage.targets {
            Some(targets) if targets & bit(target).unwrap_or(0) == 0 => {
                return self.error_about(
                    name,
                    "CS0592",
                    &format!("{{}} is not for this kind of declaration, which is {target}"),
                    &ty,
                );
            }
            Some(_) => {}
            None => self.doubt(name, "an attribute whose usage is computed"),
        }
        let lists = list
            .parent()
            .into_iter()
            .flat_map(|owner| owner.children_of_kind(AttributeList))
            .filter(|&it| self.target_of(it) == Some(target));
        let mut earlier = lists.flat_map(|it| it.children_of_kind(Attribute)).take_while(|&it| it != node);
        if !usage.allows_multiple
            && (earlier.any(|it| self.attribute_class(it).id() == ty.id()) || self.is_on_earlier_part(list, name))
        {
            self.error_about(name, "CS0579", "{} is applied twice", &ty);
        }
        if !usage.allows_multiple && self.may_be_on_other_half(list) {
            self.doubt(name, "an attribute within a partial member");
        }
        let bases = self.model.base_classes(&ty);
        if entry.namespace.starts_with("System") {
            self.special_attribute(node, entry, target);
        } else if bases.iter().any(|it| self.model.last_name(it) == "SecurityAttribute") {
            self.doubt(name, "an attribute that the compiler reads");
        }
    }

    fn attribute_class(&self, attribute: Node) -> Ty {
        let uses = self.body.uses_of(attribute.part(Role::Name));
        uses.filter(|it| it.kind == UseKind::Type).find_map(|it| it.ty.as_deref()).cloned().unwrap_or_default()
    }

    /// Whether another part of a partial type, or the other half of a member, has an attribute that is spelled alike.
    fn is_on_earlier_part(&self, list: Node, name: Node) -> bool {
        let model = self.model;
        let others: Vec<Place> = match self.body.owner {
            _ if list.parent() != ast::declaration(self.body.tree.root()) || specifier(list).is_some() => return false,
            Owner::Type(id) => model.authored_parts(id).map(|part| model.part_place(part)).collect(),
            Owner::Member(id) if model.member_decl(id).is(Modifiers::PARTIAL) => self
                .halves(id)
                .into_iter()
                .filter(|&it| model.is_authored(it))
                .filter_map(|it| model.member_place(it))
                .collect(),
            _ => return false,
        };
        let is_own = |it: &Place| it.part.document == self.scope.document && it.extent.span.holds(list.start());
        let earlier = others.iter().take_while(|it| !is_own(it));
        let mut written = earlier.flat_map(|it| model.document(it.part.document).summary.attributes(&it.extent));
        written.any(|it| it.trim_matches(['[', ']']).split('(').next() == Some(name.text()))
    }

    /// For a list on the result or on a parameter, which we do not compare with those of the other half.
    fn may_be_on_other_half(&self, list: Node) -> bool {
        let Some(own) = self.body.own_member().filter(|&id| self.model.modifiers(id).contains(Modifiers::PARTIAL))
        else {
            return false;
        };
        let is_within = list.parent() != ast::declaration(self.body.tree.root()) || specifier(list).is_some();
        is_within && self.halves(own).into_iter().any(|half| half != own && self.model.is_authored(half))
    }

    fn target_of(&self, list: Node) -> Option<&'static str> {
        let owner = list.parent()?;
        let member = self.own_decl().map(|decl| decl.kind);
        let has_field = self.body.own_member().is_some_and(|id| has_storage(self.model, id));
        let is_of_record = self
            .types
            .kind_of(&self.own_type())
            .is_some_and(|it| matches!(it, TypeKind::Record | TypeKind::RecordStruct))
            && owner.parent().is_some_and(|it| parent_kind(it) == TypeDeclaration);
        Some(match (owner.kind(), specifier(list)) {
            (Root, Some("assembly")) => "Assembly",
            (Root, Some("module")) => "Module",
            (NodeKind::Parameter, None | Some("param")) | (Accessor, Some("param")) => "Parameter",
            (NodeKind::Parameter, Some("property")) if is_of_record => "Property",
            (NodeKind::Parameter, Some("field")) if is_of_record => "Field",
            // The grammar leaves the attributes of a `params` parameter in the list.
            (ParameterList, None) => "Parameter",
            (NodeKind::TypeParameter, None | Some("typevar")) => "GenericParameter",
            (Accessor | LocalFunction | Lambda, None | Some("method")) => "Method",
            (Accessor | LocalFunction | Lambda, Some("return")) => "ReturnValue",
            (TypeDeclaration, Some("return")) if owner.has_token("delegate") => "ReturnValue",
            (TypeDeclaration, Some("method"))
                if !owner.has_token("delegate") && owner.child_of_kind(ParameterList).is_some() =>
            {
                "Constructor"
            }
            (TypeDeclaration, None | Some("type")) => match self.types.kind_of(&self.own_type())? {
                TypeKind::Class | TypeKind::Record => "Class",
                TypeKind::Struct | TypeKind::RecordStruct => "Struct",
                TypeKind::Interface => "Interface",
                TypeKind::Enum => "Enum",
                TypeKind::Delegate => "Delegate",
            },
            (MemberDeclaration, specifier) => match (member?, specifier) {
                (MemberKind::Field | MemberKind::EnumMember, None | Some("field")) => "Field",
                (MemberKind::Property | MemberKind::Event, Some("field")) if has_field => "Field",
                (MemberKind::Property | MemberKind::Indexer, None | Some("property")) => "Property",
                (MemberKind::Event, None | Some("event")) => "Event",
                (MemberKind::Constructor, None | Some("method")) => "Constructor",
                (
                    MemberKind::Method | MemberKind::Operator | MemberKind::Conversion | MemberKind::Finalizer,
                    None | Some("method"),
                ) => "Method",
                (MemberKind::Method | MemberKind::Operator | MemberKind::Conversion, Some("return")) => "ReturnValue",
                _ => return None,
            },
            _ => return None,
        })
    }

    fn usage(&self, ty: &Ty) -> Usage {
        let model = self.model;
        let classes = std::iter::once(ty.clone()).chain(model.base_classes(ty)).filter_map(|it| it.id());
        let user = model.assembly_of(self.scope);
        let of_class = |id: TypeId| {
            let parts = model.declarations(id, Position::Inside).map(|(decl, _)| decl);
            std::iter::once(model.type_decl_for(user, id))
                .chain(parts)
                .flat_map(|decl| &decl.attributes)
                .find(|it| it.name == "AttributeUsage")
        };
        let Some(usage) = classes.into_iter().find_map(of_class) else {
            return Usage { targets: bit("All"), allows_multiple: false };
        };
        let written = usage.argument(None).unwrap_or("");
        let targets = match written.strip_prefix("(AttributeTargets)") {
            Some(number) => number.parse().ok(),
            None if written.contains(['^', '&', '~']) => None,
            None => written
                .split('|')
                .map(|it| bit(it.rsplit(['.', ':']).next()?.trim()))
                .try_fold(0, |all, one| Some(all | one?)),
        };
        Usage { targets, allows_multiple: usage.argument(Some("AllowMultiple")).is_some_and(|it| it != "false") }
    }

    /// 22.2.4.
    fn is_attribute_type(&self, ty: &Ty) -> bool {
        let element = if let Ty::Array(element, 1) = ty { element } else { ty };
        let is_simple = self
            .types
            .constant_type(element)
            .is_some_and(|it| !matches!(it, Primitive::Decimal | Primitive::IntPtr | Primitive::UIntPtr));
        is_simple || self.model.is_known(element, Known::Type) || element.is_opaque() || element.is_type_parameter()
    }

    fn attribute_arguments(&mut self, node: Node<'a>) {
        let model = self.model;
        if self.body.member(node).is_some_and(|constructor| {
            !model.signature(constructor).parameters.iter().all(|(_, ty)| self.is_attribute_type(ty))
        }) {
            return self.error(
                node.part(Role::Name),
                "CS0181",
                "the constructor of {} has a parameter that no attribute can have",
            );
        }
        if self.body.member(node).is_some_and(|constructor| {
            model.member_decl(constructor).parameters.iter().any(|it| it.passing == Passing::In)
        }) {
            self.error(node.part(Role::Name), "CS8358", "the constructor of {} has an in parameter");
        }
        let mut named = HashSet::default();
        for argument in ast::arguments(node) {
            self.attribute_value(argument.value);
            let Some(name) = argument.name.filter(|_| argument.is_assignment) else {
                if !named.is_empty() {
                    self.error(argument.value, "CS1016", "{} must come before the named arguments");
                }
                continue;
            };
            let member = self.body.uses_at(name.at).iter().find_map(|it| it.target.member());
            let is_settable = |id| {
                let decl = model.member_decl(id);
                let is_public = |is_getter| {
                    std::iter::once(id)
                        .chain(model.override_chain(id))
                        .find_map(|it| self.accessor_of(it, is_getter))
                        .is_some_and(|it| it.1 == Access::Public)
                };
                model.member_access(id) == Access::Public
                    && !model.is_static(id)
                    && if decl.kind == MemberKind::Field {
                        !decl.is(Modifiers::READONLY)
                    } else {
                        is_public(true) && is_public(false)
                    }
            };
            let (id, fault) = match member {
                _ if !named.insert(name.name) => ("CS0643", "is set twice"),
                Some(member) if !is_settable(member) => {
                    ("CS0617", "is no public field or property that can be read and set")
                }
                Some(member) if !self.is_attribute_type(&model.signature(member).ty) => {
                    ("CS0655", "has a type that no attribute can take")
                }
                _ => continue,
            };
            self.error_at(name.at, id, &format!("{} {fault}", name.name));
        }
    }

    fn is_empty_array(&self, creation: Node) -> bool {
        let sizes = creation.part(Role::Type).children_of_kind(NodeKind::Rank).flat_map(Node::children);
        sizes
            .map(|size| self.body.constant(size))
            .all(|size| matches!(size, Some(Constant::Integer(0) | Constant::Unknown)))
    }

    fn attribute_value(&mut self, value: Node<'a>) {
        let bare = value.unwrapped();
        match bare.kind() {
            TypeOf
                if self.resolve(bare.part(Role::Type)).mentions(&Ty::is_type_parameter)
                    && !bare.text().contains("<>")
                    && !bare.text().contains("<,") =>
            {
                self.error(bare, "CS0416", "an attribute cannot take a type parameter")
            }
            TypeOf => {}
            _ if self.known_type(bare).is_some_and(|ty| ty.mentions(&Ty::is_type_parameter))
                && self.body.constant(bare) != Some(&Constant::Null) =>
            {
                self.error(bare, "CS0182", "an attribute cannot take a value whose type has a type parameter in it")
            }
            Cast if matches!(self.ty(bare), Ty::Array(..)) && self.body.constant(bare).is_none() => {
                self.doubt(bare, "an array that is cast in an attribute")
            }
            NewArray if bare.child_of_kind(Initializer).is_none() && !self.is_empty_array(bare) => {
                self.error(bare, "CS0182", "an attribute takes an array only with its elements")
            }
            Cast if self.body.constant(bare).is_none() && self.types.is_reference_type(&self.ty(bare)) => {
                self.attribute_value(bare.part(Role::Value))
            }
            NewArray if !self.is_attribute_type(&self.ty(bare)) => {
                self.error(bare, "CS0182", "an attribute cannot take an array of this type")
            }
            NewArray
                if value.parent().is_some_and(|it| it.kind() == Argument && !it.has_token("="))
                    && self
                        .body
                        .conversion(bare)
                        .is_some_and(|it| it.kind == ConversionKind::Reference && matches!(it.to, Ty::Array(..))) =>
            {
                self.error(bare, "CS0182", "an attribute takes no array that must be converted")
            }
            NewArray | Collection => {
                for element in bare
                    .child_of_kind(Initializer)
                    .or((bare.kind() == Collection).then_some(bare))
                    .into_iter()
                    .flat_map(Node::children)
                {
                    self.attribute_value(element);
                }
            }
            _ if self.is_not_constant(bare) || self.is(&self.ty(bare), Primitive::Decimal) => {
                self.error(
                    value,
                    "CS0182",
                    "an attribute takes only constants, typeof and arrays of them, and {} is none",
                );
            }
            _ => {}
        }
    }
}
