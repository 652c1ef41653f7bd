//! Adds, removes and reorders the parameters of a method, a constructor or an indexer, and of all that is tied to it.
//!
//! ```csharp
//! Ship(Order order, bool express)    // with ["express", "order", "int tries = 1"] becomes
//! Ship(bool express, Order order, int tries = 1)
//! ```

mod calls;

use std::collections::BTreeSet;

use super::draft::Draft;
use super::frameworks::Convention;
use super::list::{Item, List};
use super::mentions::{Home, Mention, home_of, symbols_at};
use super::safe_delete::is_visible_outside;
use super::site::Site;
use super::snippet::{Snippet, snippet};
use super::{Refactoring, compliance, documentation, refusal, unfit};
use crate::base::{Name, Span};
use crate::decl::{MemberDecl, MemberKind, Modifiers, TypeKind};
use crate::error::Error;
use crate::ide::edit::Plan;
use crate::ide::short_name;
use crate::lang::csharp::signs_of;
use crate::lang::csharp::syntax::{self, Code, Fragment};
use crate::model::tree::{Node, NodeKind, Role};
use crate::model::{MemberId, Symbol, UseKind};

pub struct Request<'a> {
    pub member: MemberId,
    /// The new list: each the name of a parameter that it has, or the declaration of a new one.
    pub parameters: Vec<&'a str>,
    /// `name: expression`, for what calls pass to a new parameter.
    pub values: Vec<&'a str>,
}

#[derive(Clone)]
enum Parameter<'a> {
    /// By its position before.
    Old(usize),
    New(Added<'a>),
}

#[derive(Clone)]
struct Added<'a> {
    name: Name,
    declaration: &'a str,
    /// The declaration up to the end of its name.
    without_default: &'a str,
    /// As a cref writes it.
    ty: String,
    value: Option<&'a str>,
}

pub fn plan(refactoring: Refactoring, request: &Request) -> Result<Plan, Error> {
    let model = refactoring.solution.model();
    let (member, decl) = (request.member, model.member_decl(request.member));
    let shown = short_name(model, Symbol::Member(member));
    let is_record = matches!(model.index.ty(member.owner).kind, TypeKind::Record | TypeKind::RecordStruct);
    if !matches!(decl.kind, MemberKind::Method | MemberKind::Constructor | MemberKind::Indexer) {
        return Err(Error::invalid(format!("{shown} is not a method, a constructor or an indexer"), "name one"));
    }
    if is_record && model.role(member).is_some() {
        return Err(unfit(format!("the parameters of {shown} are also the record's properties")));
    }
    let parameters = read_parameters(decl, request)?;

    check_compliance(refactoring, member, &parameters)?;
    let name = if decl.kind == MemberKind::Constructor { model.index.ty(member.owner).name } else { decl.name };
    let mut draft = Draft::about(model.index.spellings(name));
    draft.signs.extend(signs_of(decl.kind, &decl.name));
    if decl.kind == MemberKind::Constructor {
        draft.signs.extend(["this", "base"]);
    }
    let homes = refactoring.family(model, member, &mut draft)?;
    let mentions = refactoring.mentions(&homes, false, &mut draft);
    if let Some(convention) = Convention::of(model, member) {
        draft.doubt(format!("{shown} {}", convention.as_str()));
    }
    let forwarded = forwarded(&parameters);
    let mut delegates = BTreeSet::new();
    for (site, mentions) in refactoring.by_site(&mentions)? {
        let own = site.body.own_member().and_then(|own| home_of(site.model, Symbol::Member(own)));
        let forwarded = own.filter(|own| homes.contains(own)).map(|_| &forwarded[..]);
        calls::rewrite(&mut draft, &site, &mentions, &parameters, forwarded, &mut delegates)?;
    }
    if delegates.len() > 1 {
        for place in delegates {
            draft.doubt(format!("{place} would become a lambda, which is not equal to the other delegates of it"));
        }
    }
    for mention in mentions.iter().filter(|mention| mention.kind == UseKind::Doc) {
        rewrite_cref(&mut draft, mention, &parameters);
    }
    for home in &homes {
        rewrite_declaration(&mut draft, &refactoring.site(&home.0, home.1)?, home, &parameters)?;
    }
    let next = "a parameter can go only once no body uses it; otherwise choose another order or other values";
    refactoring.prove(draft, format!("change the signature of {shown}"), next)
}

/// An override or a decorator hands on what it is now given itself.
fn forwarded<'a>(parameters: &[Parameter<'a>]) -> Vec<Parameter<'a>> {
    let mut forwarded = parameters.to_vec();
    for parameter in &mut forwarded {
        if let Parameter::New(added) = parameter
            && !added.ty.starts_with("ref ")
            && !added.ty.starts_with("out ")
        {
            added.value = added.without_default.rsplit(char::is_whitespace).next();
        }
    }
    forwarded
}

fn read_parameters<'a>(decl: &MemberDecl, request: &Request<'a>) -> Result<Vec<Parameter<'a>>, Error> {
    let mut parameters = Vec::new();
    let mut names: Vec<Name> = Vec::new();
    for &given in &request.parameters {
        let old = decl.parameters.iter().position(|parameter| parameter.name == given.trim_start_matches('@'));
        let (name, parameter) = match old {
            Some(position) => (decl.parameters[position].name, Parameter::Old(position)),
            None => read_added(decl, given).map(|added| (added.name, Parameter::New(added)))?,
        };
        if names.contains(&name) {
            return Err(Error::invalid(format!("parameters has {name} twice"), "list each parameter once"));
        }
        names.push(name);
        parameters.push(parameter);
    }
    for &given in &request.values {
        let (name, value) = given.split_once(':').map_or(("", given), |(name, value)| (name.trim(), value.trim()));
        let is_expression =
            !syntax::parse_fragment(Code::plain(value), Fragment::Expression, whole(value)).has_errors();
        let position = names.iter().position(|known| *known == name.trim_start_matches('@'));
        match position.map(|position| &mut parameters[position]) {
            Some(Parameter::New(added)) if is_expression || value.starts_with("out ") || value.starts_with("ref ") => {
                added.value = Some(value);
            }
            _ => {
                let cause = format!("\"{given}\" is not the name of a new parameter, a colon and an expression");
                return Err(Error::invalid(cause, "pass values such as \"tries: 3\""));
            }
        }
    }
    let is_unchanged =
        |(position, parameter): (usize, &Parameter)| matches!(parameter, Parameter::Old(old) if *old == position);
    if parameters.len() == decl.parameters.len() && parameters.iter().enumerate().all(is_unchanged) {
        return Err(Error::invalid("it has these parameters already", "pass the list as it is to be"));
    }
    Ok(parameters)
}

fn check_compliance(refactoring: Refactoring, member: MemberId, parameters: &[Parameter]) -> Result<(), Error> {
    let (build, model) = (refactoring.solution.builds[0], refactoring.solution.model());
    let assembly = model.index.ty(member.owner).assembly;
    let is_foreign = |word: &str| {
        matches!(word, "sbyte" | "ushort" | "uint" | "ulong" | "nuint" | "SByte" | "UInt16" | "UInt32" | "UInt64")
    };
    let mut symbols = model.index.enclosing(member.owner).map(Symbol::Type).chain([Symbol::Member(member)]);
    let is_exempt = symbols.any(|symbol| compliance::is_exempt(model, symbol));
    for parameter in parameters {
        if let Parameter::New(added) = parameter
            && added.ty.split(|c: char| !c.is_alphanumeric()).any(is_foreign)
            && is_visible_outside(model, Symbol::Member(member))
            && !is_exempt
            && compliance::is_enforced(build, assembly)
        {
            return Err(refusal(
                format!("{} is not CLS-compliant, which is an error here", added.ty),
                "choose another type",
            ));
        }
    }
    Ok(())
}

fn whole(text: &str) -> Span {
    Span::new(0, text.len() as u32)
}

fn read_added<'a>(decl: &MemberDecl, given: &'a str) -> Result<Added<'a>, Error> {
    let tree = syntax::parse_fragment(Code::plain(given), Fragment::Parameters, whole(given));
    // A `params` parameter has a node only within a list.
    let parameter = tree.root().child_of_kind(NodeKind::Parameter).unwrap_or(tree.root());
    let is_one = !tree.has_errors() && !tree.root().has_token(",");
    let (Some(name), Some(ty), true) = (parameter.child(Role::Name), parameter.child(Role::Type), is_one) else {
        let known = Vec::from_iter(decl.parameters.iter().map(|parameter| parameter.name.as_str()));
        let cause = format!("\"{given}\" is neither one of its parameters ({}) nor a declaration", known.join(", "));
        return Err(Error::invalid(
            cause,
            "pass a name to keep a parameter, or one such as \"int tries = 3\" to add one",
        ));
    };
    let passing = ["ref", "out", "in"].into_iter().find(|&word| parameter.has_token(word));
    let ty = passing.map_or(String::new(), |word| format!("{word} ")) + &ty.text().replace('<', "{").replace('>', "}");
    Ok(Added {
        name: name.name(),
        declaration: given,
        without_default: &given[..name.span().end as usize],
        ty,
        value: None,
    })
}

fn rewrite_declaration<'a>(
    draft: &mut Draft<'a>,
    site: &Site<'a>,
    home: &Home,
    parameters: &[Parameter],
) -> Result<(), Error> {
    let place = site.place(home.1);
    let node = site.declaration().child_of_kind(NodeKind::ParameterList);
    let list = node.and_then(|node| List::of(draft, site.document, node));
    let member = symbols_at(site.model, home, false).into_iter().find_map(Symbol::member);
    let (Some(list), Some(member)) = (list, member) else {
        return Err(unfit(format!("the parameters at {place} have a directive or a stray comment among them")));
    };
    let decl = site.model.member_decl(member);
    // No call can name these, so a default would only be a warning.
    let is_second_half = decl.is(Modifiers::PARTIAL) && site.declaration().children().any(is_body);
    let takes_defaults = decl.explicit_interface.is_none() && !is_second_half;
    let (mut items, mut names) = (Vec::new(), Vec::new());
    for parameter in parameters {
        let (item, name) = match parameter {
            Parameter::Old(position) => match (list.items.get(*position), decl.parameters.get(*position)) {
                (Some(item), Some(old)) => (item.clone(), old.name),
                _ => return Err(unfit(format!("the declaration at {place} has other parameters"))),
            },
            Parameter::New(added) => (
                Item::new(snippet![if takes_defaults { added.declaration } else { added.without_default }]),
                added.name,
            ),
        };
        items.push(item);
        names.push(name);
    }
    list.write(draft, &items);
    documentation::rewrite_parameters(draft, site.document, site.unit.trivia, &names);
    Ok(())
}

fn is_body(node: Node) -> bool {
    matches!(node.kind(), NodeKind::Block | NodeKind::Arrow)
}

fn rewrite_cref<'a>(draft: &mut Draft<'a>, mention: &Mention<'a>, parameters: &[Parameter]) {
    let Some((brackets, types)) = documentation::cref_parameters(mention) else { return };
    let mut written = Vec::new();
    for parameter in parameters {
        match parameter {
            Parameter::Old(position) => {
                written.extend(types.get(*position).map(|&ty| draft.copy(mention.document, ty)))
            }
            Parameter::New(added) => written.push(snippet![added.ty]),
        }
    }
    let inside = Span::new(brackets.start + 1, brackets.end - 1);
    draft.replace(mention.document, inside, Snippet::join(&written, ", "));
}
