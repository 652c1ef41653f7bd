//! Type parameters: their constraints (C# specification 15.2.5) and their variance (18.2.3).

use super::Declared;
use crate::base::HashSet;
use crate::decl;
use crate::decl::{AccessorKind, MemberKind, Modifiers, Passing, Primitive, TypeKind, Variance};
use crate::lang::csharp::bind::Fit;
use crate::lang::csharp::rules::Rules;
use crate::lang::csharp::rules::context::function_around;
use crate::lang::csharp::syntax;
use crate::lang::csharp::syntax::ast::Function;
use crate::model::index::TypeId;
use crate::model::tree::NodeKind::{
    ConstraintClause, ExplicitInterface, LocalFunction, MemberDeclaration, TypeDeclaration,
};
use crate::model::tree::{Node, NodeKind, Role};
use crate::model::{Known, Owner, Symbol, Ty};

fn flipped(variance: Variance) -> Variance {
    match variance {
        Variance::In => Variance::Out,
        Variance::Out => Variance::In,
        Variance::None => Variance::None,
    }
}

impl<'a> Rules<'a> {
    pub(in super::super) fn type_parameter_list(&mut self, list: Node<'a>) {
        let Some(owner) = list.parent() else { return };
        let mut seen = HashSet::default();
        for parameter in list.children() {
            let name = parameter.part(Role::Name);
            if !seen.insert(name.name()) {
                self.error(name, "CS0692", "two type parameters are named {}");
            } else if name.name() == owner.part(Role::Name).name() && owner.kind() == TypeDeclaration {
                self.error(name, "CS0694", "the type parameter {} has the name of what it belongs to");
            }
            let may_vary =
                owner.kind() == TypeDeclaration && (owner.has_token("interface") || owner.has_token("delegate"));
            if !may_vary && (parameter.has_token("in") || parameter.has_token("out")) {
                self.error(
                    parameter,
                    "CS1960",
                    "only the type parameters of an interface or a delegate can be in or out",
                );
            }
        }
    }

    pub(in super::super) fn constraint_clause(&mut self, clause: Node<'a>) {
        let Some(owner) = clause.parent() else { return };
        let name = clause.first();
        let declared = Function(owner).type_parameters();
        let Some(position) = declared.iter().position(|it| it.name == name.name()) else {
            return self.error(
                name,
                if declared.is_empty() { "CS0080" } else { "CS0699" },
                "{} is no type parameter of this declaration",
            );
        };
        if owner
            .children_of_kind(ConstraintClause)
            .take_while(|&it| it != clause)
            .any(|it| it.first().name() == name.name())
        {
            self.error(name, "CS0409", "{} has constraints already");
        }
        let inherits = owner.has_token("override") || owner.child_of_kind(ExplicitInterface).is_some();
        let nodes = Vec::from_iter(clause.children_of_kind(NodeKind::Constraint));
        let own = &declared[position].constraints;
        let is_struct = declared[position].is_struct();
        let mut types: Vec<Ty> = Vec::new();
        for (index, (&node, constraint)) in nodes.iter().zip(own).enumerate() {
            let is_last = own[index + 1..].iter().all(|it| matches!(it, decl::Constraint::AllowsRefStruct));
            match constraint {
                decl::Constraint::Class | decl::Constraint::Struct | decl::Constraint::Default
                    if inherits && index == 0 =>
                {
                    self.repeated_constraint(node, constraint, position)
                }
                _ if inherits => {
                    self.error(node, "CS0460", "an override or an explicit implementation inherits its constraints")
                }
                decl::Constraint::Default => self.error(
                    node,
                    "CS8823",
                    "only an override or an explicit implementation has the constraint default",
                ),
                decl::Constraint::New if is_struct => self.error(
                    node,
                    if own.iter().any(|it| matches!(it, decl::Constraint::Unmanaged)) { "CS8375" } else { "CS0451" },
                    "a struct has new() already",
                ),
                decl::Constraint::New if !is_last => self.error(node, "CS0401", "new() must be the last constraint"),
                decl::Constraint::AllowsRefStruct if index + 1 < own.len() => {
                    self.error(node, "CS9242", "allows must be the last constraint")
                }
                decl::Constraint::New | decl::Constraint::AllowsRefStruct => {}
                decl::Constraint::Type(_) => {
                    let ty = self.resolve(node.part(Role::Type));
                    let has_kind =
                        is_struct || matches!(own[0], decl::Constraint::Class | decl::Constraint::NullableClass);
                    self.constraint_type(node, &ty, &types, has_kind);
                    types.push(ty);
                }
                _ if index > 0 => {
                    self.error(node, "CS0449", "{} must be the first constraint, and the only one of its kind")
                }
                _ => {}
            }
        }
        let parameter = match (owner.kind(), self.body.owner) {
            (LocalFunction, _) => Ty::LocalParameter(declared[position].at, name.name()),
            (_, Owner::Type(id)) => Ty::TypeParameter(id, self.model.index.ty(id).outer_arity + position),
            (_, Owner::Member(id)) if self.model.member_decl(id).extension.is_none() => {
                Ty::MethodParameter(id, position)
            }
            _ => return,
        };
        self.inherited_constraints(declared[position].at, &parameter);
    }

    /// An override says `class`, `struct` or `default` only to tell what its `T?` means.
    fn repeated_constraint(&mut self, node: Node, constraint: &decl::Constraint, position: usize) {
        let model = self.model;
        let above =
            self.body.own_member().and_then(|id| model.override_chain(id).last().or(model.explicitly_implemented(id)));
        let Some(parameter) = above.map(|id| Ty::MethodParameter(id, position)) else { return };
        // Such a constraint depends on the arguments of the base.
        if self.types.constraints(&parameter).types.iter().any(|ty| ty.is_type_parameter() || ty.is_opaque()) {
            return;
        }
        let is_class = self.types.is_reference_type(&parameter);
        let is_struct = self.types.is_value_type(&parameter);
        let id = match constraint {
            decl::Constraint::Class if !is_class => "CS8665",
            decl::Constraint::Struct if !is_struct => "CS8666",
            decl::Constraint::Default if is_class || is_struct => "CS8822",
            _ => return,
        };
        self.error(node, id, "the constraint {} is not that of the member above");
    }

    fn constraint_type(&mut self, node: Node, ty: &Ty, earlier: &[Ty], has_kind: bool) {
        let model = self.model;
        let kind = self.types.kind_of(ty);
        let is_class = kind.is_some_and(TypeKind::is_class);
        let is_sealed = ty.id().is_some_and(|id| model.index.ty(id).modifiers.contains(Modifiers::SEALED));
        let is_delegate_or_enum =
            [Known::Enum, Known::Delegate, Known::MulticastDelegate].iter().any(|&it| model.is_known(ty, it));
        let symbol = match self.body.owner {
            Owner::Type(id) => Some(Symbol::Type(id)),
            Owner::Member(id) if function_around(node).kind() == MemberDeclaration => Some(Symbol::Member(id)),
            _ => None,
        };
        let (id, message) = match ty {
            _ if ty.is_opaque() => return,
            Ty::Dynamic => ("CS1967", "dynamic cannot be a constraint"),
            Ty::Array(..) | Ty::Pointer(_) => ("CS0706", "{} cannot be a constraint"),
            _ if ty.mentions(&|ty| *ty == Ty::Dynamic) => {
                ("CS1968", "{} has dynamic in it, so it cannot be a constraint")
            }
            _ if earlier.contains(ty) => ("CS0405", "{} is a constraint twice"),
            _ if self.is(ty, Primitive::Object)
                || model.is_known(ty, Known::ValueType)
                || model.is_known(ty, Known::Array) =>
            {
                ("CS0702", "{} cannot be a constraint")
            }
            _ if is_sealed || !is_class && kind != Some(TypeKind::Interface) && !ty.is_type_parameter() => {
                ("CS0701", "nothing derives from {}, so it cannot be a constraint")
            }
            _ if is_class && has_kind && !is_delegate_or_enum => {
                ("CS0450", "the class {} does not go with the constraint class or struct")
            }
            _ if is_class && !earlier.is_empty() => ("CS0406", "the class {} must come before the other constraints"),
            _ if symbol.is_some_and(|symbol| self.is_less_accessible(ty, symbol)) => {
                ("CS0703", "the constraint {} is less accessible than what has it")
            }
            _ if symbol.is_some() && self.exposes_file_type(ty) => ("CS9051", "the constraint {} is local to its file"),
            _ => return,
        };
        self.error(node, id, message);
    }

    /// What a type parameter gets through others must not be itself, and must agree.
    fn inherited_constraints(&mut self, at: u32, parameter: &Ty) {
        let all = self.types.all_constraints(parameter);
        let shown = self.model.show(parameter);
        let classes = Vec::from_iter(
            all.types
                .iter()
                .filter(|ty| self.types.kind_of(ty).is_some_and(TypeKind::is_class) && self.types.is_known_well(ty)),
        );
        let are_unrelated =
            |a: &Ty, b: &Ty| self.types.is_subtype(a, b) == Fit::No && self.types.is_subtype(b, a) == Fit::No;
        let is_struct = |ty: &Ty| ty.is_type_parameter() && self.types.constraints(ty).is_struct;
        if all.types.contains(parameter) {
            self.error_at(at, "CS0454", &format!("the constraints of {shown} lead back to it"));
        } else if all.allows_ref_struct && self.types.is_reference_type(parameter) {
            self.error_at(at, "CS9243", &format!("{shown} is a class, so it cannot allow a ref struct"));
        } else if let Some(bound) = self.types.constraints(parameter).types.iter().find(|it| is_struct(it)) {
            let id = if self.types.constraints(bound).is_unmanaged { "CS8379" } else { "CS0456" };
            self.error_at(at, id, &format!("a constraint of {shown} is a type parameter that is a struct"));
        } else if classes.iter().any(|a| {
            classes.iter().any(|b| are_unrelated(a, b))
                || all.is_struct
                    && !self.model.is_known(a, Known::Enum)
                    && !self.model.is_known(a, Known::ValueType)
                    && !self.is(a, Primitive::Object)
        }) {
            self.error_at(at, "CS0455", &format!("{shown} inherits constraints that no type can meet"));
        }
    }

    pub(super) fn has_variance(&self, id: TypeId) -> bool {
        self.model
            .index
            .enclosing(id)
            .any(|id| self.model.type_decl(id).type_parameters.iter().any(|it| it.variance != Variance::None))
    }

    pub(super) fn variance_of_member(&mut self, member: Declared) {
        let has = |kinds: &[AccessorKind]| member.decl.accessors.iter().any(|(kind, _)| kinds.contains(kind));
        let result = match (member.decl.kind, has(&[AccessorKind::Get]), has(&[AccessorKind::Set, AccessorKind::Init]))
        {
            (MemberKind::Event, ..) | (_, false, true) => Variance::In,
            (_, true, true) => Variance::None,
            _ => Variance::Out,
        };
        self.variance_of_signature(member.node, result);
        let constraints = member.node.children_of_kind(ConstraintClause).flat_map(Node::children);
        for written in constraints.filter_map(|it| it.child(Role::Type)) {
            self.variance(written, &self.resolve(written), Variance::In);
        }
    }

    pub(super) fn variance_of_signature(&mut self, node: Node, result: Variance) {
        if let Some(written) = Function(node).returns() {
            let needed = if syntax::passing_of(written) == Passing::Value { result } else { Variance::None };
            self.variance(written, &self.resolve(written), needed);
        }
        for parameter in Function(node).parameter_nodes() {
            let needed =
                if syntax::parameter(parameter).passing == Passing::Value { Variance::In } else { Variance::None };
            self.variance(parameter.part(Role::Type), &self.resolve(parameter.part(Role::Type)), needed);
        }
    }

    /// `needed` is the one variance that a type parameter may have at that place, apart from none.
    pub(super) fn variance(&mut self, written: Node, ty: &Ty, needed: Variance) {
        if !self.is_variant_safely(ty, needed) {
            self.error(written, "CS1961", "{} uses an in or out type parameter in the wrong direction");
        }
    }

    fn is_variant_safely(&self, ty: &Ty, needed: Variance) -> bool {
        match ty {
            Ty::TypeParameter(id, position) => [Variance::None, needed].contains(&self.types.variance(*id, *position)),
            Ty::Array(element, _) => self.is_variant_safely(element, needed),
            Ty::Named(id, arguments) => arguments.iter().enumerate().all(|(position, argument)| {
                let owner = self
                    .model
                    .index
                    .enclosing(*id)
                    .find(|&it| self.model.index.ty(it).outer_arity <= position)
                    .unwrap_or(*id);
                self.is_variant_safely(
                    argument,
                    match self.types.variance(owner, position) {
                        Variance::Out => needed,
                        Variance::In => flipped(needed),
                        Variance::None => Variance::None,
                    },
                )
            }),
            Ty::Tuple(elements, _) => elements.iter().all(|element| self.is_variant_safely(element, Variance::None)),
            _ => true,
        }
    }

    /// The type arguments of a base may make them such that no type meets them.
    pub(super) fn constraints_from_above(&mut self, member: Declared) {
        for position in 0..member.decl.type_parameters.len() {
            let all = self.types.all_constraints(&Ty::MethodParameter(member.id, position));
            let classes = all
                .types
                .iter()
                .filter(|ty| !ty.is_type_parameter() && self.types.kind_of(ty) != Some(TypeKind::Interface));
            if classes.count() + usize::from(all.is_class || all.is_struct) > 1
                || all.types.iter().any(|ty| self.types.is_value_type(ty))
            {
                self.doubt(member.name, "inherited constraints that may conflict");
            }
        }
    }
}
