//! Gives each call the arguments that the new parameters ask for.

use std::collections::BTreeSet;

use super::{Added, Parameter};
use crate::decl::Passing;
use crate::error::Error;
use crate::ide::edit::refactor::draft::Draft;
use crate::ide::edit::refactor::effects::is_written;
use crate::ide::edit::refactor::list::{Item, List};
use crate::ide::edit::refactor::mentions::Mention;
use crate::ide::edit::refactor::site::Site;
use crate::ide::edit::refactor::snippet::{Snippet, snippet};
use crate::ide::edit::refactor::{escaped, free_name, unfit};
use crate::model::tree::{Node, NodeKind, Role};
use crate::model::{MemberId, UseKind};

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

/// Adds to `delegates` the places that make one which may be kept, and so compared with another.
pub fn rewrite<'a>(
    draft: &mut Draft<'a>,
    site: &Site<'a>,
    mentions: &[Mention],
    parameters: &[Parameter],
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
        match (site.call_at(mention.at), access) {
            (_, Some(access)) if site.is_in_nameof(access) => {}
            (Some(call), _) if mention.kind != UseKind::Implicit || call.kind() != NodeKind::Call => {
                rewrite_call(draft, site, call, callee, parameters)?;
            }
            (_, Some(access)) => {
                wrap_method_group(draft, site, access, callee, parameters)?;
                if !is_only_run(site, access) {
                    delegates.insert(site.refactoring.quote(site.document, mention.at));
                }
            }
            _ if only_adds_optional(site, callee, parameters) => {}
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
    let call = group.parent().filter(|it| it.kind() == NodeKind::Argument).and_then(|it| it.ancestors().nth(1));
    let Some(taker) = call.and_then(|call| site.body.member(call)) else { return false };
    matches!(site.model.index.ty(taker.owner).namespace.as_str(), "System.Linq" | "System.Threading.Tasks")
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

fn may_differ_later(site: &Site, receiver: Node) -> bool {
    let effects = site.effects_of(receiver);
    let is_assigned = |&local: &u32| site.names_of(local).into_iter().any(is_written);
    !effects.is_repeatable() || effects.reads_state || effects.reads.iter().any(is_assigned)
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
    if access.child(Role::Subject).is_some_and(|receiver| may_differ_later(site, receiver)) {
        draft.doubt(format!("the receiver at {place} would be worked out at each call of the delegate"));
    }
    let list =
        if names.len() - skipped == 1 { names[skipped].clone() } else { format!("({})", names[skipped..].join(", ")) };
    let lambda = snippet![list, " => ", draft.copy(site.document, access.span()), "(", arguments.join(", "), ")"];
    let is_operand = access.parent().is_some_and(|it| matches!(it.kind(), NodeKind::Cast | NodeKind::Binary));
    draft.replace(site.document, access.span(), if is_operand { snippet!["(", lambda, ")"] } else { lambda });
    Ok(())
}
