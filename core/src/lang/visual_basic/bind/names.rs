//! Simple names and member accesses. A name that may be overloaded is recorded only once its arguments are known.

use super::{Binder, identifier};
use crate::base::Name;
use crate::base::words::{folded_hash, same_but_for_case};
use crate::decl::{MemberKind, Modifiers, Primitive, Segment};
use crate::lang::visual_basic::members::Member;
use crate::lang::visual_basic::scope::{Found, Wanted};
use crate::lang::visual_basic::syntax::tree::{Expr, Identifier};
use crate::model::{Known, Symbol, Target, Ty, UseKind};

/// What an expression stands for, before it is known what is done with it.
pub enum Denoted {
    Value(Ty),
    /// A type or a namespace.
    Container(Found),
    Local(Identifier, Target, Ty),
    Group(Group),
    /// With what it may be. The kind is `Other` if that includes types.
    Unbound(Identifier, Target, Option<UseKind>),
}

/// The members that a name found. There are none if only an extension method can be meant.
#[derive(Clone)]
pub struct Group {
    pub name: Identifier,
    pub members: Vec<Member>,
    pub type_arguments: Vec<Ty>,
    /// The value before the dot, for which extension methods count too.
    pub receiver: Option<Ty>,
    /// A base that we cannot see may have a member which hides these.
    pub is_doubtful: bool,
}

impl Group {
    pub fn of(name: Identifier, members: Vec<Member>) -> Group {
        Group { name, members, type_arguments: Vec::new(), receiver: None, is_doubtful: false }
    }
}

impl Binder<'_> {
    pub(super) fn this(&self) -> Ty {
        self.names.scope.ty.map(|id| self.model.self_type(id)).unwrap_or_default()
    }

    pub(super) fn denote(&mut self, expression: &Expr) -> Denoted {
        match expression {
            Expr::Global => Denoted::Container(Found::Namespaces(vec![Default::default()])),
            Expr::Type(written) => Denoted::Container(Found::Type(self.ty(written))),
            Expr::Name(name) => self.simple_name(name),
            Expr::Member(receiver, name) => self.member_access(receiver, name),
            _ => Denoted::Value(self.value(expression)),
        }
    }

    fn type_arguments(&mut self, segment: &Segment) -> Vec<Ty> {
        segment.arguments.iter().map(|argument| self.ty(argument)).collect()
    }

    fn simple_name(&mut self, segment: &Segment) -> Denoted {
        let name = identifier(segment);
        let arguments = self.type_arguments(segment);
        if arguments.is_empty() {
            if !self.is_trial {
                self.last_mentions.insert(folded_hash(&name.name), name.at);
            }
            if let Some(local) = self.local(name.name) {
                // The `Value` of a setter is declared nowhere.
                let target = if local.name.at == u32::MAX { Target::Other } else { Target::Local(local.name.at) };
                return Denoted::Local(name, target, local.ty.clone());
            }
        }
        let this = self.this();
        let found = self.names.lookup(Wanted { name: name.name, arguments: &arguments, may_be_member: true });
        let mut denoted = self.denoted(segment, found, arguments);
        match &mut denoted {
            Denoted::Group(group) => {
                let owner = group.members[0].id.owner;
                let is_own = this.id().is_some_and(|id| id == owner || self.model.derives_from(id, owner));
                group.is_doubtful = !is_own && self.lacks_base_class();
                group.receiver = if is_own { Some(this) } else { None };
            }
            // An extension method of `Me` needs no dot.
            Denoted::Unbound(..) if !self.extensions(&this, name.name).is_empty() => {
                return self.member_of(this, segment, true);
            }
            _ => {}
        }
        denoted
    }

    fn lacks_base_class(&self) -> bool {
        self.names
            .scope
            .ty
            .is_some_and(|id| self.model.ancestry(id).is_incomplete && self.has_missing_class(&self.this()))
    }

    /// A missing base is taken for an interface if its name looks like one's.
    pub(super) fn has_missing_class(&self, ty: &Ty) -> bool {
        let is_class = |base: &Ty| match base {
            Ty::Missing(name, _) => !name.strip_prefix('I').is_some_and(|rest| rest.starts_with(char::is_uppercase)),
            _ => true,
        };
        self.names.supertypes(ty).iter().filter_map(Ty::id).any(|id| self.model.bases(id).missing.iter().any(is_class))
    }

    fn denoted(&mut self, segment: &Segment, found: Option<Found>, type_arguments: Vec<Ty>) -> Denoted {
        match found {
            Some(Found::Members(members)) => {
                Denoted::Group(Group { type_arguments, ..Group::of(identifier(segment), members) })
            }
            Some(Found::Ambiguous) | None => {
                Denoted::Unbound(identifier(segment), Target::Unknown, Some(UseKind::Other))
            }
            Some(container) => {
                self.record_found(segment, Some(&container), UseKind::Type);
                Denoted::Container(container)
            }
        }
    }

    fn member_access(&mut self, receiver: &Expr, segment: &Segment) -> Denoted {
        let is_constructor = segment.name.eq_ignore_ascii_case("New") && matches!(receiver, Expr::Me | Expr::MyBase);
        let denoted = match self.own_result(receiver, UseKind::Read) {
            Some(result) => Denoted::Value(result),
            None => self.denote(receiver),
        };
        let denoted = self.type_instead_of_namesake(receiver, denoted, segment);
        let ty = match denoted {
            Denoted::Container(Found::Type(ty)) => return self.member_of(ty, segment, false),
            Denoted::Container(namespaces) => {
                let arguments = self.type_arguments(segment);
                let wanted = Wanted { name: segment.name, arguments: &arguments, may_be_member: true };
                let found = self.names.within(&namespaces, wanted);
                return self.denoted(segment, found, arguments);
            }
            Denoted::Unbound(_, Target::Unknown, Some(_)) => {
                self.finish(denoted, UseKind::Read);
                self.type_arguments(segment);
                return Denoted::Unbound(identifier(segment), Target::Unknown, Some(UseKind::Other));
            }
            _ => self.finish(denoted, UseKind::Read),
        };
        if is_constructor {
            let name = Identifier { name: Name::new(".ctor"), at: segment.at };
            return Denoted::Group(Group::of(name, self.names.constructors(&ty)));
        }
        self.member_of(ty, segment, true)
    }

    /// In `Color.Red`, where `Color` is a property of the type `Color`, the first name means that type.
    fn type_instead_of_namesake(&mut self, receiver: &Expr, denoted: Denoted, member: &Segment) -> Denoted {
        let Expr::Name(segment) = receiver else { return denoted };
        let ty = match &denoted {
            Denoted::Local(_, _, ty) => ty.clone(),
            Denoted::Group(Group { members, .. }) if members.len() == 1 => self.type_of_member(&members[0]),
            _ => return denoted,
        };
        let found = Found::Type(ty.clone());
        let wanted = Wanted { name: segment.name, arguments: &[], may_be_member: false };
        let has_the_name = ty.id().is_some_and(|id| same_but_for_case(&self.model.index.ty(id).name, &segment.name));
        if !has_the_name || self.names.lookup(wanted).as_ref() != Some(&found) {
            return denoted;
        }
        let (shared, all) = match self.names.in_type(&ty, Wanted { name: member.name, may_be_member: true, ..wanted }) {
            Some(Found::Members(members)) => {
                (members.iter().filter(|it| self.model.is_static(it.id)).count(), members.len())
            }
            Some(_) => (1, 1),
            None => return denoted,
        };
        if shared == 0 {
            return denoted;
        }
        let first = self.uses.len();
        self.record_found(segment, Some(&found), UseKind::Type);
        if shared == all {
            return Denoted::Container(found);
        }
        // Only overload resolution could tell.
        self.finish(denoted, UseKind::Read);
        self.doubt_from(first);
        Denoted::Value(ty)
    }

    /// `is_value` is false for the name of a type, after which no extension method can stand.
    pub(super) fn member_of(&mut self, ty: Ty, segment: &Segment, is_value: bool) -> Denoted {
        let name = identifier(segment);
        if let Ty::Tuple(types, names) | Ty::Anonymous(types, names) = &ty
            && let Some(position) = names.iter().position(|it| same_but_for_case(it, &name.name))
        {
            return Denoted::Local(name, Target::Other, types[position].clone());
        }
        let arguments = self.type_arguments(segment);
        let found = self.names.in_type(&ty, Wanted { name: name.name, arguments: &arguments, may_be_member: true });
        let receiver = if is_value && !self.is_object(&ty) { Some(ty.clone()) } else { None };
        match found {
            Some(Found::Members(members)) => {
                Denoted::Group(Group { type_arguments: arguments, receiver, ..Group::of(name, members) })
            }
            Some(_) => self.denoted(segment, found, arguments),
            None if matches!(ty, Ty::Missing(..)) => Denoted::Unbound(name, Target::UnknownExtension, None),
            None if receiver.is_none() || ty.is_opaque() => Denoted::Unbound(name, Target::Unknown, None),
            None => {
                let is_doubtful = self.has_missing_class(&ty);
                Denoted::Group(Group {
                    type_arguments: arguments,
                    receiver,
                    is_doubtful,
                    ..Group::of(name, Vec::new())
                })
            }
        }
    }

    pub(super) fn type_of_member(&self, member: &Member) -> Ty {
        self.model.signature(member.id).ty.seen_through(&member.owner).within_size_limit()
    }

    /// Makes a value of it. A method is called, even without parentheses.
    pub(super) fn finish(&mut self, denoted: Denoted, kind: UseKind) -> Ty {
        let of_variable = if kind == UseKind::Call { UseKind::Read } else { kind };
        match denoted {
            Denoted::Value(ty) => ty,
            Denoted::Container(_) => Ty::Unknown,
            Denoted::Local(name, target, ty) => {
                self.record(name, target, of_variable, true, &ty);
                ty
            }
            Denoted::Unbound(name, target, any_kind) => {
                self.record(name, target, any_kind.unwrap_or(kind), false, &Ty::Unknown);
                Ty::Unknown
            }
            Denoted::Group(group) => self.call(group, 0, Vec::new(), kind),
        }
    }

    /// Inside `Function Total`, the name alone is a variable that holds the result. It counts as a use of the function.
    pub(super) fn own_result(&mut self, expression: &Expr, kind: UseKind) -> Option<Ty> {
        let (Expr::Name(segment), Some(id)) = (expression, self.names.scope.member) else { return None };
        let decl = self.model.member_decl(id);
        if !same_but_for_case(&decl.name, &segment.name) || decl.kind != MemberKind::Method || kind == UseKind::Call {
            return None;
        }
        let ty = self.model.signature(id).ty.clone();
        if decl.is(Modifiers::ASYNC) || ty == self.primitive(Primitive::Void) || self.local(segment.name).is_some() {
            return None;
        }
        self.record(identifier(segment), Target::Symbol(Symbol::Member(id)), kind, true, &ty);
        Some(ty)
    }

    /// Names a member without using it, as `NameOf` and `Handles` do.
    pub(super) fn mention(&mut self, expression: &Expr) {
        match self.denote(expression) {
            Denoted::Group(group) => {
                let first = self.uses.len();
                self.record_members(group.name, &group.members, UseKind::Other);
                if group.is_doubtful {
                    self.doubt_from(first);
                }
            }
            other => _ = self.finish(other, UseKind::Other),
        }
    }

    /// The `T` of a `T?`, or else the type itself.
    pub(super) fn underlying<'t>(&self, ty: &'t Ty) -> &'t Ty {
        self.model.argument_of(ty, Known::Nullable).unwrap_or(ty)
    }
}
