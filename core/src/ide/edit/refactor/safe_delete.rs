//! Deletes a type or a member that nothing uses, with its overrides. Otherwise it lists the uses.

use super::draft::Draft;
use super::frameworks::Convention;
use super::mentions::{Home, Mention, home_of, symbols_at};
use super::removal::Declared;
use super::site::Site;
use super::{Refactoring, documentation, listed, refusal, unfit};
use crate::base::{Name, Span, counted};
use crate::decl::{Access, MemberKind, TypeKind};
use crate::error::Error;
use crate::ide::conventions::Application;
use crate::ide::edit::Plan;
use crate::ide::edit::usings::is_extension;
use crate::ide::selector::qualified_name;
use crate::ide::structure::dead_code::{is_called_from_outside, is_inert};
use crate::ide::{name_of, short_name};
use crate::lang::csharp::syntax::ast::{Ident, arguments};
use crate::model::index::{Document, TypeId};
use crate::model::tree::{Node, NodeKind, Role};
use crate::model::{ConversionKind, Known, MemberId, Model, Place, Symbol, UseKind};

pub fn plan(refactoring: Refactoring, app: &Application, symbol: Symbol) -> Result<Plan, Error> {
    let model = refactoring.solution.model();
    let shown = short_name(model, symbol);
    let mut draft = Draft::default();
    let (mut types, mut members) = (Vec::new(), Vec::new());
    match symbol {
        Symbol::Type(id) => add_type(model, id, &mut types, &mut members),
        Symbol::Member(id) => members = with_overrides(refactoring, id)?,
        Symbol::Namespace(_) => return Err(unfit("a namespace has no declaration of its own")),
    }
    let is_type = matches!(symbol, Symbol::Type(_));
    let declarations = refactoring.declarations(if is_type { &types[..1] } else { &members }, is_type)?;
    let is_deleted = |document: &Document, at| declarations.iter().any(|declared| declared.holds(document, at));

    let mut mentions = refactoring.mentions_outside(&types, true, &mut draft, &is_deleted);
    mentions.extend(refactoring.mentions_outside(&members, false, &mut draft, &is_deleted));
    let mut uses = Vec::new();
    for mention in &mentions {
        match mention.kind {
            UseKind::Doc => documentation::unlink(&mut draft, mention),
            _ => uses.push(refactoring.quote(mention.document, mention.at)),
        }
    }
    let symbols = [symbol];
    for (site, link) in app.links_to(&symbols) {
        if !is_deleted(model.document(site.document), link.at) {
            uses.push(format!("{} by {}", refactoring.quote(model.document(site.document), link.at), link.convention));
        }
    }
    for (asset, link) in app.asset_links_to(&symbols) {
        uses.push(format!("{} by {}", asset.path.relative_to(refactoring.solution.base), link.convention));
    }
    if !uses.is_empty() {
        let cause = format!("{shown} has {}:{}", counted(uses.len(), "use"), listed(&uses));
        return Err(refusal(cause, "remove those first"));
    }

    add_doubts(refactoring, app, symbol, &mut draft)?;
    for home in &types {
        draft.words.extend(symbols_at(model, home, true).into_iter().map(|it| name_of(model, it)));
    }
    match symbol {
        // An import of a namespace that it leaves empty would be an error.
        Symbol::Type(id) => {
            draft.words.extend(model.index.ty(id).namespace.split_terminator('.').next_back().map(Name::new))
        }
        _ => draft.words.push(name_of(model, symbol)),
    }
    if is_visible_outside(model, symbol) {
        draft.notes.push(format!("{shown} is public, so code outside the solution may use it"));
    }
    refactoring.remove(&mut draft, &declarations)?;
    refactoring.prove(draft, format!("delete {shown}"), "change that first, or use edit_member")
}

/// With what code can use of it without naming it: its extension members.
fn add_type(model: &Model, id: TypeId, types: &mut Vec<Home>, members: &mut Vec<Home>) {
    types.extend(home_of(model, Symbol::Type(id)));
    for member in model.members_of(id).filter(|&member| is_extension(model.member_decl(member))) {
        members.extend(home_of(model, Symbol::Member(member)));
    }
}

/// An override has no meaning without what it overrides. A method that implements an interface's member keeps one.
fn with_overrides(refactoring: Refactoring, id: MemberId) -> Result<Vec<Home>, Error> {
    let model = refactoring.solution.model();
    let mut homes = Vec::from_iter(home_of(model, Symbol::Member(id)));
    let mut next = 0;
    while let Some(home) = homes.get(next).cloned() {
        for model in refactoring.solution.builds.iter().map(|build| build.model()) {
            for member in symbols_at(model, &home, false).into_iter().filter_map(Symbol::member) {
                let mut above = model
                    .overridden(member)
                    .into_iter()
                    .chain(model.explicitly_implemented(member))
                    .chain(model.implemented(member));
                if let Some(base) =
                    above.find(|&base| home_of(model, Symbol::Member(base)).is_none_or(|it| !homes.contains(&it)))
                {
                    let (own, base) =
                        (qualified_name(model, Symbol::Member(member)), qualified_name(model, Symbol::Member(base)));
                    return Err(refusal(
                        format!("{own} runs wherever {base} is called"),
                        "delete that, or use edit_member",
                    ));
                }
                let is_of_interface = model.index.ty(member.owner).kind == TypeKind::Interface;
                let halves = model.members_named(member.owner, model.member_name(member));
                let halves = halves.filter(|&it| model.canonical(it) == model.canonical(member));
                let below = model.overriders(member).into_iter();
                let below = below.filter(|&it| !is_of_interface || model.member_decl(it).explicit_interface.is_some());
                for home in below.chain(halves).filter_map(|it| home_of(model, Symbol::Member(it))) {
                    if !homes.contains(&home) {
                        homes.push(home);
                    }
                }
            }
        }
        next += 1;
    }
    Ok(homes)
}

fn add_doubts(refactoring: Refactoring, app: &Application, symbol: Symbol, draft: &mut Draft) -> Result<(), Error> {
    let model = refactoring.solution.model();
    let members = match symbol {
        Symbol::Type(id) => Vec::from_iter(model.members_of(id)),
        _ => Vec::from_iter(symbol.member()),
    };
    let is_endpoint = |member| {
        let is_at = |place: Place| {
            app.endpoints().iter().any(|it| (it.document, it.at) == (place.part.document, place.name_at))
        };
        model.member_access(member) == Access::Public && model.member_place(member).is_some_and(is_at)
    };
    if let Some(&member) = members.iter().find(|&&it| {
        is_called_from_outside(model, it) && !is_only_labelled(refactoring, it) || app.is_handler(it) || is_endpoint(it)
    }) {
        draft.doubt(format!("a framework or the runtime may call {}", short_name(model, Symbol::Member(member))));
    }
    if let Some(convention) = symbol.member().and_then(|member| Convention::of(model, member)) {
        draft.doubt(format!("{} {}", short_name(model, symbol), convention.as_str()));
    }
    let (Some(member), Some((path, at))) = (symbol.member(), home_of(model, symbol)) else { return Ok(()) };
    let site = refactoring.site(&path, at)?;
    let place = site.place(at);
    let declarator = site.name_at(at).and_then(|name| name.parent()).filter(|it| it.kind() == NodeKind::Declarator);
    let value = declarator.unwrap_or(site.declaration()).initial_value();
    match model.member_kind(member) {
        MemberKind::Constructor if model.is_static(member) => draft.doubt(format!("the runtime calls {place}")),
        MemberKind::Constructor if model.member_access(member) == Access::Public => {
            if let Some(mention) = handed_to_code(refactoring, member.owner) {
                let (ty, quoted) = (model.index.ty(member.owner).name, refactoring.quote(mention.document, mention.at));
                draft.doubt(format!("{quoted} may make a {ty} with it, as a container of services does"));
            }
        }
        MemberKind::Finalizer => draft.doubt(format!("the runtime calls {place}")),
        MemberKind::EnumMember => {
            let next = model.members_of(member.owner).find(|it| it.previous() == Some(member));
            if next.is_some_and(|it| {
                model.member_kind(it) == MemberKind::EnumMember && model.member_decl(it).value.is_none()
            }) {
                draft.doubt(format!("the members after {place} would get other numbers"));
            }
        }
        MemberKind::Method if model.member_name(member) == "PrintMembers" => {
            draft.doubt(format!("a record's ToString calls {place}"));
        }
        MemberKind::Field if !model.is_static(member) && has_fixed_layout(model, member.owner) => {
            draft.doubt(format!("{place} is a part of the layout that StructLayout fixes"));
        }
        _ if value.is_some_and(|value| may_act(&site, value)) => {
            draft.doubt(format!("the initial value at {place} may have side effects"));
        }
        _ => {}
    }
    Ok(())
}

/// Where the type is given to a generic method, or to `typeof`.
fn handed_to_code(refactoring: Refactoring<'_>, id: TypeId) -> Option<Mention<'_>> {
    let homes = Vec::from_iter(home_of(refactoring.solution.model(), Symbol::Type(id)));
    refactoring.search(&homes, true).proved.into_iter().find(|mention| {
        let Ok(site) = refactoring.site_in(mention.build, mention.id, mention.at) else { return false };
        let Some(taker) = site.access_at(mention.at).and_then(Node::parent) else { return false };
        let is_of_method = || {
            let Some(method) = taker.parent().and_then(|generic| site.body.member(generic)) else { return false };
            let namespace = site.model.index.ty(method.owner).namespace;
            let only_holds = namespace == "System.Linq" || namespace.starts_with("System.Collections");
            site.model.member_kind(method) == MemberKind::Method && !only_holds
        };
        taker.kind() == NodeKind::TypeOf || taker.kind() == NodeKind::TypeArguments && is_of_method()
    })
}

fn has_fixed_layout(model: &Model, id: TypeId) -> bool {
    model.authored_parts(id).any(|part| {
        let extent = model.part_place(part).extent;
        let attributes = Span::new(extent.span.start, extent.after_attributes);
        attributes.of(model.document(part.document).summary.text.as_str()).contains("StructLayout")
    })
}

/// To make an object is taken to do nothing, unless it gets a callback or its constructor is seen to do something.
fn may_act(site: &Site, value: Node) -> bool {
    if value.kind() != NodeKind::New {
        return !site.effects_of(value).is_pure();
    }
    let is_callback = |given: Node| site.body.conversion(given).is_some_and(|it| it.kind == ConversionKind::Function);
    site.body.member(value).is_some_and(|constructor| does_more_than_store(site, constructor))
        || arguments(value).any(|argument| is_callback(argument.value) || may_act(site, argument.value))
}

/// Whether it subscribes to something, or makes a call only for its effect. One that checks an argument does not count.
fn does_more_than_store(user: &Site, constructor: MemberId) -> bool {
    let home = home_of(user.model, Symbol::Member(constructor));
    let Some(site) = home.and_then(|(path, at)| user.refactoring.site(&path, at).ok()) else { return false };
    let acts = |value: Node| match value.kind() {
        NodeKind::Call => !["ThrowIf", "Guard.", "Debug."].iter().any(|check| value.first().text().contains(check)),
        _ => matches!(value.operator(), "+=" | "++"),
    };
    site.root()
        .descendants()
        .any(|node| matches!(node.kind(), NodeKind::ExpressionStatement | NodeKind::Arrow) && acts(node.first()))
}

/// Whether it has attributes, and they are all of the solution's own, and such that no code looks for them.
fn is_only_labelled(refactoring: Refactoring, member: MemberId) -> bool {
    let home = home_of(refactoring.solution.model(), Symbol::Member(member));
    let Some(site) = home.and_then(|(path, at)| refactoring.site(&path, at).ok()) else { return false };
    let model = site.model;
    let is_label = |attribute: Node| {
        let Some(ty) = site.body.member(attribute).map(|constructor| constructor.owner) else { return false };
        let Some(place) = model.place(Symbol::Type(ty)) else {
            // These speak to analyzers, trimmers and debuggers.
            return model.index.ty(ty).namespace.starts_with("System.Diagnostics");
        };
        // Whoever looks for one writes its full name, and an attribute's own use leaves out the suffix.
        let name = model.index.ty(ty).name;
        let is_looked_for = |it: &Mention| {
            it.kind != UseKind::Doc && it.document.summary.text.as_str()[it.at as usize..].starts_with(name.as_str())
        };
        let declared = Declared { model, place };
        let homes = Vec::from_iter(home_of(model, Symbol::Type(ty)));
        let mentions = refactoring
            .mentions_outside(&homes, true, &mut Draft::default(), &|document, at| declared.holds(document, at));
        let is_plain = model.bases(ty).class.as_ref().is_some_and(|base| model.is_known(base, Known::Attribute));
        is_plain && model.bases(ty).interfaces.is_empty() && !mentions.iter().any(is_looked_for)
    };
    let lists = site.declaration().children_of_kind(NodeKind::AttributeList);
    let attributes = Vec::from_iter(lists.flat_map(|list| list.children_of_kind(NodeKind::Attribute)));
    let is_harmless = |attribute: Node| is_inert(&last_name(attribute)) || is_label(attribute);
    !attributes.is_empty() && attributes.into_iter().all(is_harmless)
}

fn last_name(attribute: Node) -> Name {
    Ident::last_of(attribute.part(Role::Name)).map_or(Name::EMPTY, |last| last.name)
}

pub(super) fn is_visible_outside(model: &Model, symbol: Symbol) -> bool {
    let is_open = |access| matches!(access, Access::Public | Access::Protected | Access::ProtectedInternal);
    let (owner, is_own_open) = match symbol {
        Symbol::Type(id) => (id, true),
        Symbol::Member(id) => (id.owner, is_open(model.member_access(id))),
        Symbol::Namespace(_) => return false,
    };
    let is_library = !model.index.assembly(model.index.ty(owner).assembly).settings.is_program;
    is_library && is_own_open && model.index.enclosing(owner).all(|id| is_open(model.index.ty(id).access))
}
