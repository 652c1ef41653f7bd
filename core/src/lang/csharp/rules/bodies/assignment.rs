//! What can be read, assigned or passed by reference (C# specification 9, 12.2, 12.21).

use crate::decl::{Access, AccessorKind, MemberKind, Modifiers, Passing};
use crate::lang::csharp::bind::is_value;
use crate::lang::csharp::rules::Rules;
use crate::lang::csharp::rules::context::{
    Sort, VariableKind, function_around, is_by_reference, is_in_clause, is_initialized_member, last_name, parent_kind,
    wrapped,
};
use crate::lang::csharp::storage::has_storage;
use crate::lang::csharp::syntax::{self, ast};
use crate::model::tree::NodeKind::*;
use crate::model::tree::NodeKind::{
    Accessor, Anonymous, Argument, Arrow, Assignment, Base, Call, Cast, Conditional, Declaration, Discard, Element,
    GenericName, Identifier, IfNotNull, Initializer, Island, LocalFunction, Member, MemberBinding, MemberDeclaration,
    Missing, Prefix, This, Tuple, TypedReference, WithMember,
};
use crate::model::tree::{Node, Role};
use crate::model::{Known, MemberId, Ty};

/// What a place asks of an expression.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    Assignment,
    Increment,
    /// `ref` or `out`, through which it may be changed.
    Reference,
    /// The same, after `return`.
    ReturnedReference,
    /// `in` or `ref readonly`.
    ReadOnlyReference,
    Address,
}

impl Need {
    /// Chooses among the ids for an assignment, a reference and a returned one.
    fn id(self, ids: [&'static str; 3]) -> &'static str {
        match self {
            Need::Assignment | Need::Increment => ids[0],
            Need::ReturnedReference => ids[2],
            _ => ids[1],
        }
    }

    fn writes(self) -> bool {
        !matches!(self, Need::ReadOnlyReference | Need::Address)
    }

    fn assigns(self) -> bool {
        matches!(self, Need::Assignment | Need::Increment)
    }
}

type Fault = Option<(&'static str, &'static str)>;

impl<'a> Rules<'a> {
    pub(super) fn assignment(&mut self, node: Node<'a>) {
        let (target, value) = (node.part(Role::Left), node.part(Role::Right));
        if parent_kind(node) == Anonymous || is_initialized_member(target) && parent_kind(node) == Argument {
            return;
        }
        if value.kind() == Initializer {
            return self.nested_initializer(target);
        }
        if is_by_reference(value) {
            return self.reference_assignment(target, value);
        }
        let is_event = self.body.member(target).is_some_and(|id| self.model.member_kind(id) == MemberKind::Event);
        if !(is_event && matches!(node.operator(), "+=" | "-=")) {
            self.require(target, Need::Assignment);
        }
        self.void_pointer_arithmetic(node);
        let is_discard = ast::is_keyword(target, "_") && self.body.uses_of(target).next().is_none();
        if node.operator() != "=" && matches!(target.kind(), Tuple | Declaration) {
            self.error(node, "CS0019", "a deconstruction takes only =");
        } else if is_discard {
            self.require_type(value, "CS8183");
        } else if matches!(target.kind(), Tuple | Declaration) {
            self.deconstruction(target, value);
        }
        self.escaping_assignment(target, value);
    }

    /// Gives whether the expression is what is needed, as far as we can tell.
    pub(super) fn require(&mut self, node: Node<'a>, need: Need) -> bool {
        if node.kind() == Tuple && need == Need::Assignment {
            return Vec::from_iter(node.children().map(|element| self.require(element.last(), need)))
                .iter()
                .all(|it| *it);
        }
        let Some((id, fault)) = self.fault(node, need, false) else { return true };
        // A generated part may hold the constructor or the setter.
        let owner = self
            .body
            .member(node)
            .filter(|it| self.model.index.ty(it.owner).in_library.is_none())
            .map(|it| self.model.self_type(it.owner));
        self.error_about(
            node,
            id,
            &format!("{{}} {fault}"),
            &owner.filter(|_| matches!(id, "CS0200" | "CS0272")).unwrap_or_default(),
        );
        false
    }

    pub(super) fn meets(&self, node: Node<'a>, need: Need) -> bool {
        self.fault(node, need, false).is_none()
    }

    /// `is_holder` says that it is a struct, of which a part is what is needed.
    fn fault(&self, node: Node<'a>, need: Need, is_holder: bool) -> Fault {
        let node = node.unwrapped();
        let value = match need {
            _ if is_holder && need.assigns() => Some(("CS1612", "changes a copy of a struct")),
            Need::Assignment => Some(("CS0131", "is no variable, property or indexer")),
            Need::Increment => Some(("CS1059", "is no variable, property or indexer")),
            Need::Reference => {
                Some((if is_holder { "CS1612" } else { "CS1510" }, "is no variable, so it cannot be ref or out"))
            }
            Need::Address => Some(("CS0211", "is no variable, so it has no address")),
            Need::ReturnedReference | Need::ReadOnlyReference => {
                Some(("CS8156", "is no variable, so nothing can refer to it"))
            }
        };
        match self.sort(node) {
            Sort::MethodGroup if need == Need::Address => return None,
            Sort::MethodGroup => return Some((need.id(["CS1656", "CS1657", "CS1657"]), "is a method")),
            Sort::Type | Sort::Namespace => return None,
            _ => {}
        }
        let is_assigned = node.ancestors().find(|it| it.kind() != IfNotNull).is_some_and(|it| it.kind() == Assignment);
        match node.kind() {
            Element if ast::arguments(node).any(|it| self.ty(it.value) == Ty::Dynamic) => None,
            Element if self.is_slice(node) => value,
            Element if self.types.inline_array_element(&self.ty(node.part(Role::Subject))).is_some() => {
                self.fault(node.part(Role::Subject), need, is_holder)
            }
            Declaration | Discard | TypedReference | Missing | Island => None,
            Prefix if node.operator() == "*" => None,
            This | Base => self.fault_of_this(node, need, is_holder),
            Conditional if is_by_reference(node.part(Role::Consequence)) => self
                .fault(node.part(Role::Consequence), need, is_holder)
                .or_else(|| self.fault(node.part(Role::Alternative), need, is_holder)),
            Assignment if is_by_reference(node.part(Role::Right)) => self.fault(node.part(Role::Left), need, is_holder),
            IfNotNull
                if need == Need::Assignment
                    && !is_holder
                    && is_assigned
                    && !self.types.is_nullable(&self.ty(node.first())) =>
            {
                self.fault(node.last(), need, false)
            }
            IfNotNull if node.last().kind() != MemberBinding && need == Need::Assignment && is_assigned => None,
            Identifier if self.is_backing_field(node) => {
                self.fault_of_hidden_field(node, need, ["CS0191", "CS0192", "CS8160"])
            }
            Identifier if let Some(parameter) = self.primary_parameter(node) => match parameter.passing {
                Passing::In | Passing::RefReadonly if need.writes() => read_only(need, is_holder),
                _ if is_holder => self.fault_of_hidden_field(node, need, ["CS9117", "CS9119", "CS9118"]),
                _ => self.fault_of_hidden_field(node, need, ["CS9114", "CS9116", "CS9115"]),
            },
            Cast if is_holder && need.assigns() && self.types.is_reference_type(&self.ty(node.part(Role::Value))) => {
                Some(("CS0445", "changes a value that was just unboxed"))
            }
            Identifier | GenericName if let Some(kind) = self.variable_kind(node) => match kind {
                VariableKind::Constant => value,
                VariableKind::Range => Some((
                    if need == Need::Address { "CS0211" } else { need.id(["CS1947", "CS1939", "CS8159"]) },
                    "is a range variable, so it is read only",
                )),
                _ if !need.writes() => None,
                VariableKind::Held if is_holder => {
                    Some((need.id(["CS1654", "CS1655", "CS1655"]), "is part of a variable of foreach, using or fixed"))
                }
                VariableKind::Held => {
                    Some((need.id(["CS1656", "CS1657", "CS1657"]), "is the variable of a foreach, a using or a fixed"))
                }
                VariableKind::Reference(Passing::RefReadonly) => {
                    if is_holder {
                        Some((need.id(["CS0131", "CS1510", "CS8156"]), "is read only"))
                    } else {
                        value
                    }
                }
                VariableKind::Parameter(Passing::In | Passing::RefReadonly) => read_only(need, is_holder),
                _ => None,
            },
            Identifier | GenericName | Member | MemberBinding | Element | Call => match self.callee_of(node) {
                Some(id) => self.fault_of_member(node, id, need, is_holder, value),
                None if node.kind() == Call => match self
                    .declaration_of(node.part(Role::Callee))
                    .and_then(Node::parent)
                    .filter(|it| it.kind() == LocalFunction)
                {
                    Some(function) => {
                        fault_of_result(syntax::passing_of(function.part(Role::Type)), need, is_holder, value)
                    }
                    None => value.filter(|_| self.is_nameof(node)),
                },
                None if node.kind() == Member => match self.ty(node.part(Role::Subject)) {
                    Ty::Anonymous(..) => {
                        if need.assigns() && !is_holder {
                            Some(("CS0200", "is read only"))
                        } else if need == Need::Reference {
                            Some(("CS0206", "is a property"))
                        } else {
                            value
                        }
                    }
                    Ty::Tuple(..) => self.fault(node.part(Role::Subject), need, true),
                    _ => None,
                },
                None => None,
            },
            _ => value,
        }
    }

    fn fault_of_this(&self, node: Node, need: Need, is_holder: bool) -> Fault {
        let own = self.own_type();
        let function = function_around(node);
        let is_initializing = self.own_decl().is_some_and(|it| it.kind == MemberKind::Constructor)
            || function.part(Role::Name).name() == "init";
        let is_readonly = own.id().is_some_and(|id| self.model.index.ty(id).modifiers.contains(Modifiers::READONLY))
            || function.has_token("readonly")
            || self.own_decl().is_some_and(|it| it.is(Modifiers::READONLY));
        if !self.types.is_value_type(&own) && !is_holder || is_readonly && !is_initializing && need.writes() {
            return Some((
                if need == Need::ReadOnlyReference { "CS8156" } else { need.id(["CS1604", "CS1605", "CS8354"]) },
                "is read only here",
            ));
        }
        None
    }

    /// For the field behind a property or a captured parameter. `ids` are those for a readonly struct.
    fn fault_of_hidden_field(&self, node: Node, need: Need, ids: [&'static str; 3]) -> Fault {
        let own = self.scope.ty.map(|id| self.model.index.ty(id))?;
        if !own.kind.is_value_type() || self.without_this(node).is_some() {
            return None;
        }
        let (id, message) = self.fault_of_this(node, need, true)?;
        Some((if own.modifiers.contains(Modifiers::READONLY) { need.id(ids) } else { id }, message))
    }

    /// `items[1..]`, where the language makes a new array, string or span.
    fn is_slice(&self, element: Node) -> bool {
        let has_indexer = self.body.member(element).is_some_and(|id| self.model.member_kind(id) == MemberKind::Indexer);
        let is_range = |it: ast::Argument| self.types.is_known_here(&self.ty(it.value), Known::Range);
        !has_indexer
            && ast::arguments(element).any(is_range)
            && self.known_type(element.part(Role::Subject)).is_some()
            && self.body.member(element).is_none_or(|id| self.model.member_decl(id).passing == Passing::Value)
    }

    /// What the member belongs to, if that is a struct and so must be a variable itself.
    fn fault_of_holder(&self, node: Node<'a>, id: MemberId, need: Need) -> Fault {
        if self.model.is_static(id) || is_initialized_member(node) || node.has_token("->") {
            return None;
        }
        match node.child(Role::Subject) {
            Some(subject) if self.types.is_value_type(&self.ty(subject)) => self.fault(subject, need, true),
            None if node.kind() == Identifier && self.types.is_value_type(&self.own_type()) => {
                self.fault_of_this(node, need, true)
            }
            _ => None,
        }
    }

    /// Whether the code may set a readonly member of this instance, or of this type.
    pub(super) fn is_initializing(&self, node: Node, id: MemberId) -> bool {
        let function = function_around(node);
        let is_own =
            node.child(Role::Subject).is_none_or(|it| it.unwrapped().kind() == This) && !is_initialized_member(node);
        let Some(own) = self.body.own_member().filter(|own| own.owner == id.owner) else { return false };
        let is_in_initializer = function.kind() == MemberDeclaration
            && is_value(self.model.member_kind(own))
            && !node.surroundings().any(|it| it.kind() == Arrow);
        let is_setting_up = self.model.member_kind(own) == MemberKind::Constructor
            && function.kind() == MemberDeclaration
            || function.kind() == Accessor && function.part(Role::Name).name() == "init"
            || is_in_initializer;
        is_setting_up
            && !is_in_clause(node)
            && self.model.is_static(own) == self.model.is_static(id)
            && (is_own || self.model.is_static(id))
    }

    fn fault_of_member(&self, node: Node<'a>, id: MemberId, need: Need, is_holder: bool, value: Fault) -> Fault {
        let model = self.model;
        let decl = model.member_decl(id);
        match decl.kind {
            _ if decl.passing != Passing::Value && decl.kind != MemberKind::Field => {
                fault_of_result(decl.passing, need, is_holder, value)
            }
            MemberKind::Field if decl.is(Modifiers::CONST) => value,
            MemberKind::Field if decl.passing != Passing::Value => {
                fault_of_result(decl.passing, need, is_holder, value)
            }
            MemberKind::Field if decl.is(Modifiers::READONLY) && need.writes() && !self.is_initializing(node, id) => {
                Some(match (model.is_static(id), is_holder) {
                    (false, false) => {
                        (need.id(["CS0191", "CS0192", "CS8160"]), "is readonly, so only a constructor can set it")
                    }
                    (true, false) => (
                        need.id(["CS0198", "CS0199", "CS8161"]),
                        "is readonly, so only the static constructor can set it",
                    ),
                    (false, true) => (need.id(["CS1648", "CS1649", "CS8162"]), "is part of a readonly field"),
                    (true, true) => (need.id(["CS1650", "CS1651", "CS8163"]), "is part of a readonly field"),
                })
            }
            MemberKind::Field | MemberKind::Event => self.fault_of_holder(node, id, need),
            MemberKind::Property | MemberKind::Indexer if is_holder => value,
            MemberKind::Property | MemberKind::Indexer if need == Need::Reference => {
                Some(("CS0206", "is a property or an indexer, so it cannot be ref or out"))
            }
            MemberKind::Property | MemberKind::Indexer if need.assigns() => self.fault_of_setter(node, id, need),
            _ => value,
        }
    }

    /// The property that has the accessor, which may lie above an override, and how it has it.
    fn accessor(&self, id: MemberId, is_getter: bool) -> Option<(MemberId, AccessorKind, Access)> {
        let mut chain = std::iter::once(id).chain(self.model.override_chain(id));
        chain.find_map(|it| self.accessor_of(it, is_getter).map(|(kind, access)| (it, kind, access)))
    }

    fn can_reach(&self, node: Node, property: MemberId, access: Access) -> bool {
        let through = node.child(Role::Subject).filter(|it| !matches!(it.kind(), This | Base)).map(|it| self.ty(it));
        self.types.is_accessible_as(property, access, through.as_ref()) || self.types.is_incomplete(&self.own_type())
    }

    fn fault_of_setter(&self, node: Node<'a>, id: MemberId, need: Need) -> Fault {
        let model = self.model;
        // Other languages and generators declare properties whose accessors we do not list.
        if model.member_decl(id).accessors.is_empty()
            || model.ancestry(id.owner).is_incomplete && model.member_decl(id).is(Modifiers::OVERRIDE)
        {
            return None;
        }
        let function = function_around(node);
        let is_setting_up = self.own_decl().is_some_and(|it| it.kind == MemberKind::Constructor)
            && function.kind() == MemberDeclaration
            || function.part(Role::Name).name() == "init";
        let is_own = node.child(Role::Subject).is_none_or(|it| matches!(it.kind(), This | Base));
        // In `new A { B = { C = 1 } }`, the object in `B` is made already.
        let is_nested = node.ancestors().nth(1).is_some_and(|it| it.kind() == Initializer && parent_kind(it) != New);
        let is_in_initializer = !is_nested
            && (is_initialized_member(node) || node.kind() == Element && node.child(Role::Subject).is_none());
        let has_readonly_setter = model
            .member_decl(id)
            .accessors
            .iter()
            .any(|(kind, written)| *kind != AccessorKind::Get && written.flags.contains(Modifiers::READONLY));
        match self.accessor(id, false) {
            None if self.is_initializing(node, id)
                && (has_storage(model, id) || model.member_decl(id).is(Modifiers::PARTIAL)) =>
            {
                None
            }
            None => Some(("CS0200", "has no setter")),
            Some((property, _, access)) if !self.can_reach(node, property, access) => Some((
                if model.index.ty(property.owner).in_library.is_some() { "CS0200" } else { "CS0272" },
                "has a setter that is not accessible here",
            )),
            Some((_, AccessorKind::Init, _)) if !(is_in_initializer || is_setting_up && is_own) => {
                Some(("CS8852", "can be set only while its object is initialized"))
            }
            Some(_)
                if has_readonly_setter
                    || model.member_decl(id).is(Modifiers::READONLY)
                    || model.index.ty(id.owner).modifiers.contains(Modifiers::READONLY) =>
            {
                None
            }
            // A setter may be called on a variable that is read only, whose copy it then changes.
            Some(_) => self.fault_of_holder(node, id, need).filter(|(id, _)| {
                matches!(*id, "CS1604" | "CS1612" | "CS0445" | "CS1654" | "CS1648" | "CS1650" | "CS8332")
            }),
        }
    }

    /// For any use of a property, an indexer or an event.
    pub(super) fn read(&mut self, node: Node<'a>, id: MemberId) {
        let model = self.model;
        let outer = wrapped(node);
        let outer = outer.parent().filter(|it| it.kind() == IfNotNull && it.last() == outer).unwrap_or(outer);
        let assignment = outer.parent().filter(|it| it.kind() == Assignment && outer.role() == Role::Left);
        let operator = assignment.filter(|it| it.part(Role::Right).kind() != Initializer).map_or("", Node::operator);
        let is_deconstructed = outer.ancestors().find(|it| !matches!(it.kind(), Argument | Tuple)).is_some_and(|it| {
            it.kind() == Assignment && it.part(Role::Left).span().holds(node.start()) && parent_kind(outer) == Argument
        });
        let is_only_set = operator == "="
            || is_deconstructed
            || is_initialized_member(node) && matches!(parent_kind(node), WithMember | Argument);
        match model.member_kind(id) {
            MemberKind::Event if !matches!(operator, "+=" | "-=") => {
                let is_inside = self.types.enclosing_types().any(|ty| ty == id.owner);
                if !has_storage(model, id) && (is_inside || model.member_place(id).is_some())
                    || model.member_place(id).is_none()
                {
                    self.error(last_name(node), "CS0079", "the event {} can stand only before += or -=");
                } else if !is_inside {
                    self.error(
                        last_name(node),
                        "CS0070",
                        "outside its type, the event {} can stand only before += or -=",
                    );
                }
            }
            MemberKind::Property | MemberKind::Indexer
                if !is_only_set && !model.member_decl(id).accessors.is_empty() =>
            {
                match self.accessor(id, true) {
                    None if model.member_decl(id).is(Modifiers::OVERRIDE) && model.ancestry(id.owner).is_incomplete => {
                    }
                    None => self.error(node, "CS0154", "{} has no getter"),
                    Some((property, _, access)) if !self.can_reach(node, property, access) => {
                        self.error(node, "CS0271", "{} has a getter that is not accessible here")
                    }
                    Some(_) => {}
                }
            }
            _ => {}
        }
    }

    /// `Member = { ... }`.
    fn nested_initializer(&mut self, target: Node<'a>) {
        let Some(id) = self.body.member(target) else { return };
        let decl = self.model.member_decl(id);
        if !self.types.is_value_type(&self.ty(target))
            || self.ty(target).is_type_parameter()
            || decl.passing != Passing::Value
        {
            return;
        }
        if decl.kind == MemberKind::Property {
            self.error(target, "CS1918", "{} gives a copy of a struct, so its members cannot be initialized");
        } else if decl.is(Modifiers::READONLY) {
            self.error(target, "CS1917", "{} is a readonly struct, so its members cannot be initialized");
        }
    }
}

fn read_only(need: Need, is_holder: bool) -> Fault {
    let ids = if is_holder { ["CS8332", "CS8330", "CS8334"] } else { ["CS8331", "CS8329", "CS8333"] };
    Some((need.id(ids), "is read only"))
}

fn fault_of_result(passing: Passing, need: Need, is_holder: bool, value: Fault) -> Fault {
    match passing {
        Passing::Value => value,
        Passing::RefReadonly if need.writes() => read_only(need, is_holder),
        _ => None,
    }
}
