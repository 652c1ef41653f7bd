//! Declarations that clash, override nothing, or leave something unimplemented.

use crate::base::HashSet;
use crate::decl::Access;
use crate::decl::{MemberKind, Modifiers, TypeKind};
use crate::lang::csharp::bind::Binder;
use crate::lang::csharp::bind::lookup::{is_operator, is_value};
use crate::lang::csharp::bind::type_facts::Fit;
use crate::lang::csharp::syntax::Body;
use crate::lang::csharp::syntax::{ast, type_ref};
use crate::model::Diagnostic;
use crate::model::index::{Part, TypeId};
use crate::model::{MemberId, Owner, Ty};
use crate::model::{Position, Scope};

impl Binder<'_> {
    /// `start` is the unit's.
    pub(in crate::lang::csharp::bind) fn diagnose_declaration(&mut self, owner: Owner, start: u32) {
        match owner {
            Owner::Member(member) => {
                self.diagnose_duplicate_member(member);
                self.diagnose_override(member);
            }
            Owner::Type(id) => {
                let model = self.model;
                let document = self.scope.document;
                let is_here = |part: &&Part| part.document == document && model.part(**part).extent.span.start == start;
                let Some(&part) = model.index.ty(id).parts.iter().find(is_here) else { return };
                self.diagnose_duplicate_type(id, part);
                let lists_bases = |part: &Part| !model.part(*part).decl.bases.is_empty();
                if model.authored_parts(id).find(lists_bases) == Some(part) {
                    let earlier = self.found.diagnostics.len();
                    self.diagnose_abstract_members(id, model.part(part).name_at);
                    self.diagnose_interface_members(id, model.part(part).name_at);
                    let is_guess = self.ancestry(id).is_incomplete;
                    self.found.diagnostics[earlier..].iter_mut().for_each(|it| it.is_guess = is_guess);
                }
            }
            _ => {}
        }
    }

    pub fn has_known_signature(&self, member: MemberId) -> bool {
        let signature = self.model.signature(member);
        let types =
            signature.parameters.iter().map(|(_, ty)| ty).chain([&signature.ty]).chain(&signature.explicit_interface);
        !types.into_iter().any(|ty| ty.mentions(&Ty::is_opaque))
    }

    /// Whether both have a parameter at some position, with types of different names. It tells most overloads apart.
    pub fn differ_plainly(&self, a: MemberId, b: MemberId) -> bool {
        let model = self.model;
        let name = |ty: &Ty| ty.id().map(|id| model.index.ty(id).name);
        let mut pairs = model.signature(a).parameters.iter().zip(&model.signature(b).parameters);
        pairs.any(|((_, a), (_, b))| name(a).zip(name(b)).is_some_and(|(a, b)| a != b))
    }

    /// Whether every namesake in the type and above it can be compared with the member.
    pub fn can_compare(&self, id: TypeId, member: MemberId) -> bool {
        let name = self.model.member_name(member);
        let owners = std::iter::once(id).chain(self.ancestry(id).classes.iter().filter_map(Ty::id));
        owners.flat_map(|owner| self.members_named(owner, name)).chain([member]).all(|it| self.has_known_signature(it))
    }

    pub fn show_member(&self, member: MemberId) -> String {
        let model = self.model;
        let decl = self.model.member_decl(member);
        let types: Vec<String> = model.signature(member).parameters.iter().map(|(_, ty)| model.show(ty)).collect();
        let list = if decl.kind == MemberKind::Method { format!("({})", types.join(", ")) } else { String::new() };
        format!("{}.{}{list}", model.index.ty(member.owner).name, decl.name)
    }

    fn diagnose_duplicate_type(&mut self, id: TypeId, part: Part) {
        let model = self.model;
        let entry = self.model.index.ty(id);
        let written = self.model.part(part);
        let is_twin = |&other: &TypeId| {
            let twin = model.index.ty(other);
            (twin.assembly, twin.namespace, twin.parent, twin.arity)
                == (entry.assembly, entry.namespace, entry.parent, entry.arity)
                && other != id
                && !(twin.modifiers | entry.modifiers).contains(Modifiers::FILE)
                && model.authored_parts(other).next().is_some()
        };
        let at = written.name_at;
        let name = entry.name;
        let diagnostic = if model.index.types_named(name).iter().any(is_twin) {
            Diagnostic::new(
                at,
                if entry.parent.is_some() { "CS0102" } else { "CS0101" },
                format!("{name} is declared more than once"),
            )
        } else if model.authored_parts(id).nth(1).is_some()
            && !written.decl.modifiers.flags.contains(Modifiers::PARTIAL)
        {
            Diagnostic::new(at, "CS0260", format!("{name} has other parts, so this one must be partial"))
        } else {
            return;
        };
        self.report(diagnostic);
    }

    fn diagnose_duplicate_member(&mut self, member: MemberId) {
        let model = self.model;
        let decl = self.model.member_decl(member);
        let signature = self.model.signature(member);
        let is_overloadable = |id| !is_value(model.member_kind(id));
        let positional = |ty: &Ty| {
            ty.substitute(&|ty| if let Ty::MethodParameter(_, at) = ty { Some(Ty::Variable(*at)) } else { None })
        };
        let shape = |id| {
            let decl = model.member_decl(id);
            let signature = model.signature(id);
            let parameters: Vec<_> =
                signature.parameters.iter().map(|(passing, ty)| (*passing, positional(ty))).collect();
            let is_static_constructor = decl.kind == MemberKind::Constructor && decl.is(Modifiers::STATIC);
            let target = if decl.kind == MemberKind::Conversion { Some(&signature.ty) } else { None };
            (decl.type_parameters.len(), parameters, decl.is(Modifiers::CHECKED), is_static_constructor, target)
        };
        let is_comparable = |id| {
            let other = model.member_decl(id);
            model.is_authored(id) && other.extension.is_none() && self.has_known_signature(id)
        };
        let clashes = |other: MemberId| {
            !self.differ_plainly(member, other)
                && is_comparable(other)
                && !(decl.is(Modifiers::PARTIAL) && model.member_decl(other).is(Modifiers::PARTIAL))
                && is_operator(model.member_kind(other)) == is_operator(decl.kind)
                && model.signature(other).explicit_interface == signature.explicit_interface
                && (!is_overloadable(member) || !is_overloadable(other) || shape(member) == shape(other))
        };
        let earlier = model
            .members_named(member.owner, decl.name)
            .take_while(|&other| other != member)
            .find(|&other| clashes(other));
        if let (Some(other), Some(place)) = (earlier, model.member_place(member))
            && is_comparable(member)
        {
            let id = if is_overloadable(member) && is_overloadable(other) { "CS0111" } else { "CS0102" };
            self.report(Diagnostic::new(
                place.name_at,
                id,
                format!("{} is declared more than once", self.show_member(member)),
            ));
        }
    }

    fn diagnose_override(&mut self, member: MemberId) {
        let model = self.model;
        let decl = self.model.member_decl(member);
        let this = self.model.self_type(member.owner);
        let Some(at) = model.member_place(member).map(|place| place.name_at) else { return };
        let ancestry = self.ancestry(member.owner);
        let interface = model.signature(member).explicit_interface.as_ref();
        let stands_alone = !decl.is(Modifiers::OVERRIDE) && interface.is_none();
        if stands_alone || ancestry.is_incomplete || !self.can_compare(member.owner, member) {
            return;
        }
        let shown = self.show_member(member);
        let diagnostic = match (decl.is(Modifiers::OVERRIDE), model.overridden(member), interface) {
            (true, None, _) => Diagnostic::new(at, "CS0115", format!("{shown} has no virtual member to override")),
            (true, Some(above), _) if decl.type_parameters.is_empty() => {
                let base = ancestry.classes.iter().find(|base| base.id() == Some(above.owner)).unwrap_or(&this);
                let own = &model.signature(member).ty;
                let wanted = model.signature(above).ty.seen_through(base);
                if self.same(own, &wanted) != Fit::No
                    || self.is_reference_type(own) && self.is_subtype(own, &wanted) != Fit::No
                {
                    return;
                }
                let id = if decl.kind == MemberKind::Method { "CS0508" } else { "CS1715" };
                Diagnostic::new(
                    at,
                    id,
                    format!("{shown} must have the type {}, as what it overrides has", model.show(&wanted)),
                )
            }
            (false, _, Some(interface))
                if model.explicitly_implemented(member).is_none() && !self.is_incomplete(interface) =>
            {
                let namesakes = interface.id().into_iter().flat_map(|id| self.members_named(id, decl.name));
                if !namesakes.into_iter().all(|it| self.has_known_signature(it)) {
                    return;
                }
                Diagnostic::new(at, "CS0539", format!("{} has no member like {shown}", model.show(interface)))
            }
            _ => return,
        };
        self.report(diagnostic.resting_on([&this].into_iter().chain(interface).cloned()));
    }

    fn diagnose_abstract_members(&mut self, id: TypeId, at: u32) {
        let model = self.model;
        let entry = self.model.index.ty(id);
        if !entry.kind.is_class() || entry.modifiers.contains(Modifiers::ABSTRACT) {
            return;
        }
        let mut overridden: HashSet<MemberId> =
            model.members_of(id).flat_map(|own| model.override_chain(own)).collect();
        for class in &self.ancestry(id).classes {
            let Some(base) = class.id() else { continue };
            let user = self.assembly();
            for member in model.members_of(base).filter(|&member| model.exists_for(user, member)) {
                // The compiler overrides what a record's base has abstract of its own making.
                let is_records = entry.kind == TypeKind::Record && model.index.ty(base).in_library.is_some();
                let is_open = model.member_decl_for(user, member).is(Modifiers::ABSTRACT)
                    && !overridden.contains(&member)
                    && !is_records;
                if is_open && self.can_compare(id, member) {
                    let message = format!("{} does not override the abstract {}", entry.name, self.show_member(member));
                    let diagnostic = Diagnostic::new(at, "CS0534", message).for_lack_of(member, class);
                    self.report(diagnostic.resting_on([model.self_type(id)]));
                }
                // What is overridden came with all that it overrides.
                if !overridden.contains(&member) {
                    overridden.extend(model.override_chain(member));
                }
            }
        }
    }

    /// Whether an interface's member has no implementation of its own.
    pub fn is_left_open(&self, member: MemberId) -> bool {
        let model = self.model;
        let decl = model.member_decl_for(self.assembly(), member);
        if model.member_place(member).is_none() {
            return model.exists_for(self.assembly(), member) && decl.is(Modifiers::ABSTRACT);
        }
        let is_fixed =
            decl.is(Modifiers::STATIC | Modifiers::EXTERN | Modifiers::PARTIAL) && !decl.is(Modifiers::ABSTRACT);
        !self.has_code(member) && !is_fixed && decl.kind != MemberKind::Field && decl.explicit_interface.is_none()
    }

    /// Whether it, or one of its accessors, has a body in source.
    pub fn has_code(&self, member: MemberId) -> bool {
        let Some(place) = self.model.member_place(member) else { return false };
        let code = self.model.document(place.part.document).summary.code();
        match (place.body, self.model.member_kind(member)) {
            (Body::None, _) | (Body::Expression(_), MemberKind::Event) => false,
            (Body::Block(block), MemberKind::Property | MemberKind::Indexer) => {
                code.lexer_in(block).skip(1).any(|it| matches!(it.span.of(code.text), "{" | "=>"))
            }
            _ => true,
        }
    }

    fn diagnose_interface_members(&mut self, id: TypeId, at: u32) {
        let model = self.model;
        let this = self.model.self_type(id);
        let entry = self.model.index.ty(id);
        if entry.kind == TypeKind::Interface {
            return;
        }
        let listed = model.listed_interfaces(&this);
        let ancestry = self.ancestry(id);
        for (interface, owner) in listed.iter().filter_map(|interface| Some((interface, interface.id()?))) {
            // An assembly does not show explicit implementations, so what one of its types inherits may be done.
            let is_inherited = ancestry.classes.iter().filter_map(Ty::id).any(|base| model.derives_from(base, owner));
            let has_default = |other: &Ty, member| match other.id().filter(|&other| model.derives_from(other, owner)) {
                Some(other) if model.index.ty(other).in_library.is_some() => {
                    let mut editions = model.index.editions(other);
                    editions.any(|it| model.index.library_with(it).may_implement_inherited(it.in_library))
                }
                Some(_) => model.implementation(other, interface, member).is_some(),
                None => false,
            };
            let open: Vec<_> =
                model.members_of(owner).filter(|&member| !is_inherited && self.is_left_open(member)).collect();
            for member in open {
                let is_done = model.implementation(&this, interface, member).is_some()
                    || ancestry.interfaces.iter().any(|it| has_default(it, member));
                if !is_done && self.can_compare(id, member) && self.is_known_well(interface) {
                    let (error, reason) = self.why_unimplemented(&this, interface, member);
                    let message = format!("{} does not implement {}{reason}", entry.name, self.show_member(member));
                    self.report(
                        Diagnostic::new(self.place_in_bases(owner).unwrap_or(at), error, message)
                            .for_lack_of(member, interface)
                            .resting_on([this.clone()]),
                    );
                }
            }
        }
    }

    /// Of the base that is this interface, or else of the first that brings it.
    fn place_in_bases(&self, interface: TypeId) -> Option<u32> {
        let written = ast::bases(ast::declaration(self.tree.root())?).types;
        let id_of =
            |node| self.model.resolve(Scope { position: Position::BaseList, ..self.scope }, &type_ref(node)).id();
        let direct = written.iter().find(|&&it| id_of(it) == Some(interface));
        direct
            .or_else(|| written.iter().find(|&&it| id_of(it).is_some_and(|id| self.model.derives_from(id, interface))))
            .map(|it| it.start())
    }

    fn why_unimplemented(&self, this: &Ty, interface: &Ty, wanted: MemberId) -> (&'static str, &'static str) {
        let model = self.model;
        for class in std::iter::once(this.clone()).chain(model.base_classes(this)) {
            for member in class.id().into_iter().flat_map(|id| self.members_named(id, model.member_name(wanted))) {
                let is_alike = model.member_kind(member) == model.member_kind(wanted)
                    && model.have_same_parameters((member, &class), (wanted, interface));
                match model.member_decl(member).explicit_interface {
                    None if is_alike && model.is_static(wanted) && !model.is_static(member) => {
                        return ("CS8928", ": its member of that name is not static");
                    }
                    None if is_alike && model.is_static(member) && !model.is_static(wanted) => {
                        return ("CS0736", ": its member of that name is static");
                    }
                    None if is_alike && model.member_access(member) != Access::Public => {
                        return ("CS0737", ": its member of that name is not public");
                    }
                    None if is_alike
                        && model.signature(member).ty != model.signature(wanted).ty.seen_through(interface) =>
                    {
                        return ("CS0738", ": its member of that name has another type");
                    }
                    _ => {}
                }
            }
        }
        ("CS0535", "")
    }
}
