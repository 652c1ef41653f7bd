//! Moves a static member to another type. The repair then qualifies its uses, and what it uses of its old type.

use super::draft::{Draft, Moved};
use super::initialization::doubt_initialization;
use super::mentions::home_of;
use super::new_file::{under_conditions, with_its_pragmas};
use super::removal::Declared;
use super::site::Site;
use super::snippet::{Snippet, snippet};
use super::{Refactoring, unfit};
use crate::base::Span;
use crate::decl::{Access, MemberKind, Modifiers, TypeKind};
use crate::error::Error;
use crate::ide::edit::{Plan, layout};
use crate::ide::short_name;
use crate::model::index::TypeId;
use crate::model::tree::NodeKind;
use crate::model::{MemberId, Model, Place, Symbol, Target, Ty, UseKind};

/// `to` is the part of the type that takes it.
pub fn plan<'a>(refactoring: Refactoring<'a>, member: MemberId, to: Place) -> Result<Plan, Error> {
    let model = refactoring.solution.model();
    let target = model.index.type_of(to.part);
    let symbol = Symbol::Member(member);
    let (shown, target_name) = (short_name(model, symbol), model.index.ty(target).name);
    check(model, member, target)?;
    let homes = Vec::from_iter(home_of(model, symbol));
    let [declared] = refactoring.declarations(&homes, false)?[..] else {
        return Err(unfit(format!("{shown} is partial")));
    };
    let receiver = Declared { model, place: to };
    let (source, destination) = (declared.document(), receiver.document());

    let mut draft = Draft::about(vec![model.member_name(member)]);
    draft.moved = Some(Moved { model, member: symbol, to: target });
    let is_in_target = |document, at| receiver.holds(document, at) || declared.holds(document, at);
    let mentions = refactoring.mentions(&homes, false, &mut draft);
    let mut users = mentions.iter().filter(|it| it.kind != UseKind::Doc && !is_in_target(it.document, it.at));
    let is_protected = matches!(model.member_access(member), Access::Protected | Access::PrivateProtected);
    if users.next().is_some() || is_protected {
        widen(&mut draft, declared, model.member_access(member), Access::Internal);
    }
    let sites = refactoring.sites(&source.path, declared.place.name_at)?;
    for site in &sites {
        for found in site.body.uses.iter().filter(|found| found.kind != UseKind::Doc) {
            if let Target::Symbol(used) = found.target
                && home_of(site.model, used) != home_of(model, symbol)
            {
                open_to(&mut draft, site.model, used, receiver);
            }
        }
    }
    let leaves_unsafe_context = is_in_unsafe_type(model, declared.place) && !is_in_unsafe_type(model, to);
    if leaves_unsafe_context && !model.modifiers(member).contains(Modifiers::UNSAFE) && sites.iter().any(has_pointers) {
        draft.insert(source, declared.place.extent.header.start, snippet!["unsafe "]);
    }
    if !model.modifiers(member).contains(Modifiers::CONST) {
        doubt_initialization(&mut draft, &sites[0], member, receiver, &mentions);
    }

    let declaration = declared.declaration()?;
    if declaration.variables().len() > 1 {
        return Err(unfit(format!("the declaration of {shown} has other variables too")));
    }
    let text = source.summary.text.as_str();
    let span = declaration.with_comments()?;
    let span = Span::new(span.start, layout::end_of_line(text, span.end).unwrap_or(span.end));
    let code =
        refactoring.style(source).unindented(source, declared.place.extent.span.start, &draft.copy(source, span));
    let end = to.extent.span.end - 1;
    let code = with_its_pragmas(code, (source, span.start), Some((destination, end)));
    let (own, there) =
        (layout::conditions_at(text, span.start), layout::conditions_at(destination.summary.text.as_str(), end));
    let code = under_conditions(own.strip_prefix(&there[..]).unwrap_or(&own), code);
    let edits = receiver.declaration()?.add(code.text(), refactoring.style(destination).layout);
    draft.add_edits(destination, edits, &code);
    refactoring.remove(&mut draft, &[declared])?;
    refactoring.prove(draft, format!("move {shown} to {target_name}"), "choose another type, or use edit_member")
}

/// The modifier counts only for the part that has it.
fn is_in_unsafe_type(model: &Model, place: Place) -> bool {
    let types = &model.document(place.part.document).summary.types;
    let mut around = std::iter::successors(Some(model.part(place.part)), |ty| Some(&types[ty.parent? as usize]));
    around.any(|ty| ty.decl.modifiers.flags.contains(Modifiers::UNSAFE))
}

fn has_pointers(site: &Site) -> bool {
    site.root().descendants().any(|node| {
        matches!(node.kind(), NodeKind::PointerType | NodeKind::FunctionPointerType | NodeKind::SizeOf)
            || matches!(site.body.type_of(node), Ty::Pointer(_) | Ty::FunctionPointer(_))
    })
}

fn check(model: &Model, member: MemberId, target: TypeId) -> Result<(), Error> {
    let shown = short_name(model, Symbol::Member(member));
    let is_movable = matches!(
        model.member_kind(member),
        MemberKind::Method | MemberKind::Field | MemberKind::Property | MemberKind::Event
    );
    let is_generic = |id| !model.self_type(id).parts().is_empty();
    let obstacle = if !is_movable || !model.is_static(member) || model.member_decl(member).extension.is_some() {
        "is not a static method, field, property or event"
    } else if member.owner == target {
        "is there already"
    } else if matches!(model.index.ty(target).kind, TypeKind::Enum | TypeKind::Delegate | TypeKind::Interface) {
        "can go only to a class or a struct"
    } else if is_generic(member.owner) || is_generic(target) {
        "would leave or enter a generic type, which has one of it for each type argument"
    } else if model.modifiers(member).intersects(Modifiers::ABSTRACT | Modifiers::VIRTUAL)
        || !model.implemented(member).is_empty()
    {
        "belongs to an interface's contract"
    } else {
        return Ok(());
    };
    Err(Error::invalid(format!("{shown} {obstacle}"), "name a static member, and another class"))
}

/// Makes a private member or nested type internal, unless the code of `user` can see it as it is.
fn open_to<'a>(draft: &mut Draft<'a>, model: &'a Model, used: Symbol, user: Declared) {
    let (owner, access) = match used {
        Symbol::Member(id) => (Some(id.owner), model.member_access(id)),
        Symbol::Type(id) => (model.index.ty(id).parent, model.index.ty(id).access),
        Symbol::Namespace(_) => return,
    };
    let (Some(owner), Some(place)) = (owner, model.place(used)) else { return };
    // It may have to be named through its type.
    open_to(draft, model, Symbol::Type(owner), user);
    let holds_user =
        |part| Declared { model, place: model.part_place(part) }.holds(user.document(), user.place.name_at);
    let is_written = used.member().is_none_or(|id| model.role(id).is_none());
    if is_written && !model.authored_parts(owner).any(holds_user) && access != Access::Protected {
        widen(draft, Declared { model, place }, access, Access::Internal);
        // A member cannot be more accessible than the types in its signature.
        let signature = used.member().map(|id| model.signature(id));
        let mut types =
            Vec::from_iter(signature.iter().flat_map(|it| it.parameters.iter().map(|(_, ty)| ty).chain([&it.ty])));
        while let Some(ty) = types.pop() {
            types.extend(ty.parts());
            if let Some(id) = ty.id() {
                open_to(draft, model, Symbol::Type(id), user);
            }
        }
    }
}

/// Gives a declaration that has `access` at least `wanted`, which is internal or public.
pub(super) fn widen<'a>(draft: &mut Draft<'a>, declared: Declared<'a>, access: Access, wanted: Access) {
    if access == Access::Public
        || wanted == Access::Internal && matches!(access, Access::Internal | Access::ProtectedInternal)
    {
        return;
    }
    let (document, extent) = (declared.document(), declared.place.extent);
    let keyword = if wanted == Access::Public { "public" } else { "internal" };
    let code = document.summary.code();
    let modifiers = code.lexer_in(Span::new(extent.after_attributes, declared.place.name_at));
    let is_access = |word: &str| Modifiers::of_keyword(word).is_some_and(|it| Modifiers::ACCESS.contains(it));
    let written = Vec::from_iter(modifiers.map(|token| token.span).filter(|span| is_access(span.of(code.text))));
    match (written.first(), written.last()) {
        (Some(first), Some(last)) => draft.replace(document, Span::new(first.start, last.end), snippet![keyword]),
        // The first token is replaced too, since a copy of the declaration leaves out what is inserted at its edge.
        _ => {
            let first = code.token_at(extent.after_attributes).span;
            draft.replace(document, first, snippet![keyword, " ", Snippet::of(document, first)]);
        }
    }
    draft.note(format!("{} becomes {keyword}", code.name(code.token_at(declared.place.name_at).span)));
}
