//! The definitions and proved references in one file.

use super::OccurrenceRole;
use super::symbols::Key;
use crate::base::{HashMap, HashSet, Span};
use crate::decl::MemberKind;
use crate::model::index::{DocumentId, Part};
use crate::model::{Bindings, MemberId, Model, Role, Symbol, Target, UseKind};

pub struct Found {
    pub span: Span,
    pub key: Key,
    pub role: OccurrenceRole,
    pub declaration: Option<Span>,
}

pub struct Scan {
    pub found: Vec<Found>,
    pub possible_uses: usize,
}

/// The name or the operator that starts at `at`. Empty where there is neither.
fn token_at(text: &str, at: u32) -> Span {
    let rest = text.get(at as usize..).unwrap_or("");
    // Marks and escapes belong to names too, so a name ends only at a space or at ASCII punctuation.
    let is_in_name = |c: char| !c.is_whitespace() && (!c.is_ascii() || c.is_alphanumeric() || "_@\\".contains(c));
    let after = match rest.starts_with(is_in_name) {
        true => rest.trim_start_matches(is_in_name),
        false => rest.trim_start_matches(|c| "+-*/%&|^!~<>=".contains(c)),
    };
    Span::new(at, at + (rest.len() - after.len()) as u32)
}

/// Whether anything in a file stands for it. Where `new T()` calls a default constructor, `T` is reference enough.
fn is_spelled(model: &Model, id: MemberId) -> bool {
    model.role(id) != Some(Role::Implicit) && !model.is_generated_for_type(id)
}

/// `copies` is the file in each project that compiles it.
pub fn scan(model: &Model, bindings: &Bindings, copies: &[DocumentId]) -> Scan {
    let (mut found, mut possible) = (Vec::new(), HashSet::default());
    for &document in copies {
        let summary = &model.document(document).summary;
        let mut add = |at, key, role, declaration: Option<Span>| {
            // A component has its file's name, so its definition is empty.
            let is_the_file = at == 0 && declaration.is_some() && summary.language().embeds.is_some();
            let span = if is_the_file { Span::default() } else { token_at(summary.text.as_str(), at) };
            if span.len() > 0 || is_the_file {
                found.push(Found { span, key, role, declaration });
            }
        };
        // A member's parameters can be named from other files, so they are no locals.
        let mut parameters = HashMap::default();
        for (index, ty) in summary.types.iter().enumerate().filter(|(_, ty)| !ty.is_implied()) {
            let part = Part { document, index: index as u32 };
            let owner = model.index.type_of(part);
            add(ty.name_at, Key::Symbol(Symbol::Type(owner)), OccurrenceRole::Definition, Some(ty.extent.span));
            for id in model.members_of(owner).filter(|&id| is_spelled(model, id)) {
                let member = model.canonical(id);
                let place = model.member_place(id).filter(|place| place.part == part && member.owner == owner);
                let Some(place) = place else { continue };
                add(
                    place.name_at,
                    Key::Symbol(Symbol::Member(member)),
                    OccurrenceRole::Definition,
                    Some(place.extent.span),
                );
                if model.role(id).is_none() || model.member_kind(id) == MemberKind::Constructor {
                    for (position, parameter) in model.member_decl(id).parameters.iter().enumerate() {
                        let key = Key::Parameter(member, position as u16);
                        add(parameter.at, key, OccurrenceRole::Definition, None);
                        parameters.insert(parameter.at, key);
                    }
                }
            }
        }
        let mut locals = HashSet::default();
        let uses = bindings.units(model, document).iter().flat_map(|unit| unit.uses(model).into_each());
        for one in uses.filter(|one| one.kind != UseKind::Implicit) {
            let key = match one.target {
                _ if !one.is_proved => {
                    possible.insert(one.at);
                    continue;
                }
                Target::Symbol(Symbol::Member(id)) | Target::Parameter(id, _) if !is_spelled(model, id) => continue,
                Target::Symbol(symbol) => Key::Symbol(symbol),
                Target::Parameter(member, position) => Key::Parameter(member, position),
                Target::Local(at) => match parameters.get(&at) {
                    Some(&parameter) => parameter,
                    // The language declares `value`, `args` and `field` nowhere.
                    None if at as usize >= summary.text.as_str().len() => continue,
                    None => {
                        let key = Key::Local(copies[0], at, one.name);
                        if locals.insert(at) {
                            add(at, key, OccurrenceRole::Definition, None);
                        }
                        key
                    }
                },
                Target::Other | Target::Unknown | Target::UnknownExtension => continue,
            };
            let role = match one.kind {
                UseKind::Declaration => continue,
                UseKind::Read => OccurrenceRole::Read,
                UseKind::Write => OccurrenceRole::Write,
                _ => OccurrenceRole::Mention,
            };
            add(one.at, key, role, None);
        }
    }
    found.iter().for_each(|proved| _ = possible.remove(&proved.span.start));
    Scan { found, possible_uses: possible.len() }
}
