//! Gives each call the arguments that the new parameters ask for.

use std::collections::BTreeSet;

use super::{Added, Parameter};
use crate::decl::{MemberKind, Passing};
use crate::error::Error;
use crate::ide::edit::refactor::draft::Draft;
use crate::ide::edit::refactor::effects::{is_closure, is_written};
use crate::ide::edit::refactor::list::{Item, List};
use crate::ide::edit::refactor::mentions::Mention;
use crate::ide::edit::refactor::site::Site;
use crate::ide::edit::refactor::snippet::{Snippet, snippet};
use crate::ide::edit::refactor::{escaped, free_name, unfit};
use crate::ide::structure::dead_code::is_called_from_outside;
use crate::lang::csharp::Nullability;
use crate::model::tree::{Node, NodeKind, Role};
use crate::model::{MemberId, Ty, UseKind};

/// One argument of the new call.
struct Argument<'t, 'a> {
    item: Item<'a>,
    /// The old argument that it is.
    node: Option<Node<'t>>,
    parameter: String,
    /// It is one of several, or of none, for `params`.
    is_element: bool,
    /// A parameter before it has no argument.
    follows_gap: bool,
}

/// `forwarded` are the parameters as the site passes them if it gets them too.
/// Adds to `delegates` the places that make one which may be kept, and so compared with another.
pub fn rewrite<'a>(
    draft: &mut Draft<'a>,
    site: &Site<'a>,
    mentions: &[Mention],
    parameters: &[Parameter],
    forwarded: Option<&[Parameter]>,
    delegates: &mut BTreeSet<String>,
) -> Result<(), Error> {
    // An inner call ends first, and is rewritten before an outer one copies it.
    let mut mentions = mentions.to_vec();
    mentions.sort_by_cached_key(|it| site.call_at(it.at).map_or(it.at, |call| call.span().end));
    for mention in mentions {
        let Some(callee) = mention.symbol.member() else { continue };
        let callee = site
            .body
            .uses_at(mention.at)
            .iter()
            .filter_map(|it| it.target.member())
            .find(|&it| site.model.member_name(it) == site.model.member_name(callee))
            .unwrap_or(callee);
        let access = site.access_at(mention.at).filter(|_| mention.kind != UseKind::Implicit);
        let is_recursive = site.body.own_member() == Some(callee);
        let is_cut_off =
            access.is_some_and(|it| it.ancestors().any(|outer| is_closure(outer) && outer.has_token("static")));
        let parameters = forwarded.filter(|_| !is_recursive && !is_cut_off).unwrap_or(parameters);
        match (site.call_at(mention.at), access) {
            (_, Some(access)) if site.is_in_nameof(access) => {}
            (Some(call), _) if mention.kind != UseKind::Implicit || call.kind() != NodeKind::Call => {
                rewrite_call(draft, site, call, callee, parameters)?;
            }
            (_, Some(access)) if site.is_endpoint(access) => {
                draft.note(format!("the endpoint at {} now binds the new parameters", site.place(access.start())));
            }
            (_, Some(access)) => {
                wrap_method_group(draft, site, access, callee, parameters)?;
                if !is_only_run(site, access) {
                    delegates.insert(site.refactoring.quote(site.document, mention.at));
                }
            }
            _ if only_adds_optional(site, callee, parameters) => {}
            _ if site.model.member_kind(callee) == MemberKind::Constructor
                && site.declaration().kind() == NodeKind::MemberDeclaration
                && site.declaration().part(Role::Name).start() == mention.at =>
            {
                add_base_call(draft, site, site.declaration().part(Role::Parameters), parameters)?;
            }
            _ => {
                return Err(unfit(format!(
                    "{} calls it with no list of arguments",
                    site.refactoring.quote(site.document, mention.at)
                )));
            }
        }
    }
    Ok(())
}

/// Whether the method group is given to LINQ or to a task, which do nothing with a delegate but run it.
fn is_only_run(site: &Site, group: Node) -> bool {
    matches!(site.taker_of(group), Some("System.Linq" | "System.Threading.Tasks")) || site.is_event_callback(group)
}

/// For a constructor that calls the one of its base without saying so.
fn add_base_call<'a>(
    draft: &mut Draft<'a>,
    site: &Site<'a>,
    list: Node,
    parameters: &[Parameter],
) -> Result<(), Error> {
    let mut arguments = Vec::new();
    for (position, parameter) in parameters.iter().enumerate() {
        let Parameter::New(added) = parameter else { continue };
        match added.value {
            Some(value) if position == arguments.len() => arguments.push(value.to_owned()),
            Some(value) => arguments.push(format!("{}: {value}", escaped(&added.name))),
            None if added.declaration != added.without_default => {}
            None => return Err(lacks_value(site, list.start(), added)),
        }
    }
    if !arguments.is_empty() {
        draft.insert(site.document, list.span().end, snippet![" : base(", arguments.join(", "), ")"]);
    }
    Ok(())
}

fn only_adds_optional(site: &Site, callee: MemberId, parameters: &[Parameter]) -> bool {
    let count = site.model.member_decl(callee).parameters.len();
    let is_harmless = |(position, parameter): (usize, &Parameter)| match parameter {
        Parameter::Old(old) => *old == position,
        Parameter::New(added) => {
            position >= count && added.value.is_none() && added.declaration != added.without_default
        }
    };
    parameters.len() >= count && parameters.iter().enumerate().all(is_harmless)
}

fn lacks_value(site: &Site, at: u32, added: &Added) -> Error {
    let cause = format!("{} needs a value for {}", site.place(at), added.name);
    Error::invalid(cause, format!("give it a default, or pass values: [\"{}: ...\"]", added.name))
}

fn rewrite_call<'a>(
    draft: &mut Draft<'a>,
    site: &Site<'a>,
    call: Node,
    callee: MemberId,
    parameters: &[Parameter],
) -> Result<(), Error> {
    let place = site.place(call.start());
    let old = &site.model.member_decl(callee).parameters;
    let has_receiver = call.kind() == NodeKind::Call && site.passes_receiver(call.part(Role::Callee), callee);
    if has_receiver && !matches!(parameters.first(), Some(Parameter::Old(0))) {
        return Err(unfit(format!("{place} calls it as an extension, so {} has to stay first", old[0].name)));
    }
    let node = call.child_of_kind(NodeKind::ArgumentList).or(Some(call).filter(|it| it.kind() == NodeKind::Element));
    let list = match node.map(|node| List::of(draft, site.document, node)) {
        Some(None) => {
            return Err(unfit(format!("the arguments at {place} have a directive or a stray comment among them")));
        }
        list => list.flatten(),
    };
    let items = list.as_ref().map_or(&[][..], |list| &list.items);
    let given = site.arguments_of(call, callee);

    let mut arguments: Vec<Argument> = Vec::new();
    let mut follows_gap = false;
    for parameter in parameters.iter().skip(usize::from(has_receiver)) {
        let known = arguments.len();
        match parameter {
            Parameter::Old(position) => {
                let own = Vec::from_iter(given.iter().zip(items).filter(|((_, it), _)| *it == Some(*position)));
                for &(&(node, _), item) in &own {
                    let (parameter, is_element) = (escaped(&old[*position].name), own.len() > 1);
                    arguments.push(Argument {
                        item: item.clone(),
                        node: Some(node),
                        parameter,
                        is_element,
                        follows_gap,
                    });
                }
            }
            Parameter::New(added) => match added.value {
                Some(value) => {
                    let (item, parameter) = (Item::new(snippet![value]), escaped(&added.name));
                    arguments.push(Argument { item, node: None, parameter, is_element: false, follows_gap });
                }
                None if added.declaration != added.without_default || added.declaration.starts_with("params") => {}
                None => return Err(lacks_value(site, call.start(), added)),
            },
        }
        follows_gap |= arguments.len() == known;
    }
    for &(dropped, position) in &given {
        let is_kept = position.is_none() || arguments.iter().any(|argument| argument.node == Some(dropped));
        if !is_kept && !site.effects_of(dropped).is_pure() {
            draft.doubt(format!(
                "the argument at {} may have side effects, and would be gone",
                site.place(dropped.start())
            ));
        }
    }
    keep_order_of_effects(site, &mut arguments);

    let mut written = Vec::new();
    let mut needs_name = false;
    for Argument { mut item, node, parameter, is_element, follows_gap } in arguments {
        let is_named = node.is_some_and(|node| node.child(Role::Name).is_some());
        needs_name |= follows_gap || is_named;
        if needs_name && is_element {
            return Err(unfit(format!("the elements for {parameter} at {place} would have to be named")));
        }
        if needs_name && !is_named {
            item.code = snippet![parameter, ": ", item.code];
        }
        written.push(item);
    }
    // The `Name = value` of an attribute sets a property.
    written
        .extend(given.iter().zip(items).filter(|((_, position), _)| position.is_none()).map(|(_, item)| item.clone()));
    match list {
        Some(list) => list.write(draft, &written),
        None if written.is_empty() => {}
        None => {
            let codes = Vec::from_iter(written.into_iter().map(|item| item.code));
            let name = call.child(Role::Type).unwrap_or(call.part(Role::Name));
            draft.insert(site.document, name.span().end, snippet!["(", Snippet::join(&codes, ", "), ")"]);
        }
    }
    Ok(())
}

/// Arguments run from left to right. Where that matters, they keep their order and say which parameter they are for.
fn keep_order_of_effects(site: &Site, arguments: &mut [Argument]) {
    let nodes = Vec::from_iter(arguments.iter().map(|it| it.node.map(|node| (node.start(), site.effects_of(node)))));
    let is_overtaken = |index: usize| {
        let Some((at, effects)) = &nodes[index] else { return false };
        nodes[index..].iter().flatten().any(|(other, others)| other < at && others.conflicts_with(effects))
    };
    if !(0..nodes.len()).any(is_overtaken) {
        return;
    }
    let is_sorted = |index: usize| {
        nodes[index].as_ref().is_none_or(|(at, _)| nodes[index..].iter().flatten().all(|it| it.0 >= *at))
    };
    let first = (0..nodes.len()).find(|&index| !is_sorted(index)).unwrap_or(0);
    arguments[first..].sort_by_cached_key(|argument| argument.node.map_or(u32::MAX, Node::start));
    arguments[first].follows_gap = true;
}

fn may_differ_later(site: &Site, group: Node, receiver: Node) -> bool {
    let effects = site.effects_of(receiver);
    let is_assigned = |&local: &u32| site.names_of(local).into_iter().any(is_written);
    let may_change = effects.reads_state || effects.reads.iter().any(is_assigned);
    !effects.is_repeatable() || may_change && !site.is_run_at_once(group)
}

/// A delegate keeps its own signature, so `Ship` becomes `(order, express) => Ship(express, order)`.
fn wrap_method_group<'a>(
    draft: &mut Draft<'a>,
    site: &Site<'a>,
    access: Node,
    callee: MemberId,
    parameters: &[Parameter],
) -> Result<(), Error> {
    let place = site.place(access.start());
    if access.parent().is_some_and(|parent| parent.operator() == "-=") {
        return Err(unfit(format!("{place} removes it from an event, and a lambda could not be removed")));
    }
    let old = &site.model.member_decl(callee).parameters;
    if old.iter().any(|parameter| parameter.passing != Passing::Value) {
        return Err(unfit(format!("{place} makes a delegate of it, with a parameter by reference")));
    }
    let skipped = usize::from(site.passes_receiver(access, callee));
    let code = site.unit.span.of(site.text());
    let names = Vec::from_iter(old.iter().map(|parameter| escaped(&free_name(code, &parameter.name))));
    let mut arguments = Vec::new();
    let mut follows_gap = false;
    for parameter in parameters.iter().skip(skipped) {
        let (name, value) = match parameter {
            Parameter::Old(position) => (old[*position].name, Some(names[*position].as_str())),
            Parameter::New(added) if added.value.is_some() || added.declaration != added.without_default => {
                (added.name, added.value)
            }
            Parameter::New(added) => return Err(lacks_value(site, access.start(), added)),
        };
        match value {
            Some(value) if follows_gap => arguments.push(format!("{}: {value}", escaped(&name))),
            Some(value) => arguments.push(value.to_owned()),
            None => follows_gap = true,
        }
    }
    if access.child(Role::Subject).is_some_and(|receiver| may_differ_later(site, access, receiver)) {
        draft.doubt(format!("the receiver at {place} would be worked out at each call of the delegate"));
    }
    if site.taker_of(access).is_some_and(|it| it.starts_with("Microsoft.AspNetCore"))
        && is_called_from_outside(site.model, callee)
    {
        draft.doubt(format!("{place} would become a lambda, which lacks the method's attributes"));
    }
    let list = lambda_parameters(site, callee, &names, skipped);
    let lambda = snippet![list, " => ", draft.copy(site.document, access.span()), "(", arguments.join(", "), ")"];
    let is_operand = access.parent().is_some_and(|it| matches!(it.kind(), NodeKind::Cast | NodeKind::Binary));
    // Razor reads only a name after a bare `@`, and only a word as a value without quotes.
    let lambda = match site.text()[..access.start() as usize].chars().next_back() {
        Some('=') if site.unit.shape.is_markup() && site.is_event_callback(access) => snippet!["\"", lambda, "\""],
        previous if is_operand || previous == Some('@') => snippet!["(", lambda, ")"],
        _ => lambda,
    };
    draft.replace(site.document, access.span(), lambda);
    Ok(())
}

/// A generic component does not infer the types of a lambda's parameters, so in markup they are written.
fn lambda_parameters<'a>(site: &Site<'a>, callee: MemberId, names: &[String], skipped: usize) -> Snippet<'a> {
    let mut written = Vec::new();
    for ((_, ty), name) in site.model.signature(callee).parameters.iter().zip(names).skip(skipped) {
        let is_open = ty.mentions(&|part| matches!(part, Ty::MethodParameter(..)));
        match site.speller().spell(ty, &Nullability::default()) {
            Some(ty) if site.unit.shape.is_markup() && !is_open => written.push(snippet![ty, " ", *name]),
            _ if names.len() - skipped == 1 => return snippet![*name],
            _ => return snippet!["(", names[skipped..].join(", "), ")"],
        }
    }
    snippet!["(", Snippet::join(&written, ", "), ")"]
}
