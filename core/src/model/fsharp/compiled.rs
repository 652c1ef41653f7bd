//! F# declarations as they are compiled, which is how C# names them.

use crate::base::Name;
use crate::decl::fsharp::Form;
use crate::decl::{MemberDecl, MemberKind, Modifiers, Primitive, TypeRef, Written};
use crate::model::index::{Part, TypeId};
use crate::model::synthesized::Synthesized;
use crate::model::{MemberId, Model, Place, Role, Symbol};

impl Model {
    /// `NewCircle` and `IsCircle` for the case `Circle`, an indexer for `Item`, and each member under its `CompiledName`.
    pub(in crate::model) fn compiled_members(&self, owner: TypeId) -> Vec<Synthesized> {
        let mut made = Vec::new();
        let Some(&part) = self.index.ty(owner).parts.first() else { return made };
        let (summary, ty) = (&self.document(part.document).summary, self.part(part));
        let Some(file) = summary.fsharp() else { return made };
        for (member, item) in ty.members.iter().filter_map(|it| Some((it, file.item(it.outline.name_at, false)?))) {
            let (decl, place) = (summary.member_decl(ty, member), Some(Place::of_member(part, &member.outline)));
            let mut add = |decl| made.push(Synthesized { decl, role: Role::Generated, place });
            let prefixed = |prefix: &str| Name::new(&format!("{prefix}{}", decl.name));
            item.compiled_name
                .filter(|&name| name != decl.name)
                .into_iter()
                .for_each(|name| add(MemberDecl { name, ..decl.clone() }));
            if item.form == Form::Property && decl.name == "Item" && !decl.parameters.is_empty() {
                add(MemberDecl { kind: MemberKind::Indexer, name: Name::new("this[]"), ..decl.clone() });
            }
            if item.form == Form::Case {
                let (ty, modifiers) = (
                    TypeRef::Primitive(Primitive::Boolean),
                    Written { flags: Modifiers::PUBLIC, text: Name::new("public ") },
                );
                add(MemberDecl {
                    ty,
                    accessors: decl.accessors.clone(),
                    ..MemberDecl::new(MemberKind::Property, prefixed("Is"), modifiers)
                });
                (decl.kind == MemberKind::Method).then(|| add(MemberDecl { name: prefixed("New"), ..decl.clone() }));
            }
        }
        made
    }

    /// The other symbols that are compiled from the same F# declaration.
    pub fn compiled_forms(&self, symbol: Symbol) -> Vec<Symbol> {
        let (Symbol::Member(id), Some(item)) = (symbol, self.item(symbol)) else { return Vec::new() };
        let members =
            self.members_of(id.owner).filter(|&it| self.role(it) == Some(Role::Generated)).map(Symbol::Member);
        let classes = self.index.nested_types(id.owner, self.member_name(id)).iter().copied().map(Symbol::Type);
        members.chain(classes).filter(|&it| self.place(it).is_some_and(|place| place.name_at == item.name_at)).collect()
    }

    /// The implementation of what a signature file declares, or the abstract member that a `default` fills.
    pub(in crate::model) fn fsharp_twin(&self, id: MemberId) -> Option<MemberId> {
        let part_of = |id| self.member_place(id).map(|place| place.part).filter(|_| self.role(id).is_none());
        let is_signature = |part: Part| self.document(part.document).summary.fsharp().map(|file| file.is_signature);
        let (in_signature, decl) = (is_signature(part_of(id)?)?, self.member_decl(id));
        let is_abstract = |it| self.member_decl(it).is(Modifiers::ABSTRACT);
        let namesakes = |wanted: bool| {
            let is_alike = |&it: &MemberId| {
                part_of(it).and_then(is_signature) == Some(wanted) && self.member_decl(it).explicit_interface.is_none()
            };
            Vec::from_iter(self.members_named(id.owner, decl.name).filter(is_alike))
        };
        if !in_signature && !decl.is(Modifiers::OVERRIDE) {
            return None;
        }
        let mut written = namesakes(false);
        written.retain(|&it| {
            if decl.is(Modifiers::OVERRIDE) && !in_signature {
                is_abstract(it)
            } else {
                !self.member_decl(it).is(Modifiers::OVERRIDE) || !is_default(self, it)
            }
        });
        // Overloads are matched by their number of parameters, and then by their order.
        let count = |it| self.member_decl(it).parameters.len();
        let earlier = namesakes(in_signature)
            .into_iter()
            .take_while(|&it| it != id)
            .filter(|&it| count(it) == count(id) && is_abstract(it) == is_abstract(id));
        let alike = Vec::from_iter(written.iter().copied().filter(|&it| written.len() == 1 || count(it) == count(id)));
        alike.get(earlier.count()).or(alike.last()).copied()
    }
}

/// An override whose own type declares an abstract member of its name.
fn is_default(model: &Model, id: MemberId) -> bool {
    model.members_named(id.owner, model.member_name(id)).any(|it| model.member_decl(it).is(Modifiers::ABSTRACT))
}
