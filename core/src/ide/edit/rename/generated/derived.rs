//! Renames the uses of what a modelled generator derives from the old name: `Wire.Default.ListParcel` with `Parcel`, and
//! `SaveCommand` with `Save`. Each model is asked twice, with the old name and with the new, and the answers are paired.
//! A component's `ValueChanged` follows its `Value` in the same way.

use indexmap::IndexSet;

use super::super::family::{Family, Thing};
use super::super::name::Names;
use super::{Verdict, Words, projects_seeing};
use crate::base::{HashMap, Name};
use crate::decl::{MemberKind, Modifiers};
use crate::error::{Error, ErrorCode};
use crate::ide::edit::{Solution, under};
use crate::ide::short_name;
use crate::lang::csharp::generators::{AS_WRITTEN, derived_members};
use crate::model::index::{Document, TypeId};
use crate::model::{MemberId, Model, Symbol, Target, UseKind};

#[derive(Default)]
pub struct Followed<'a> {
    /// Each old name with its new one.
    pub renames: IndexSet<(Name, Name)>,
    /// The words to replace, each with its new name.
    pub words: Vec<(&'a Document, u32, Name)>,
    /// With why it is not proved.
    pub possible: Vec<(&'a Document, u32, &'static str)>,
    has_written_members: bool,
}

impl Followed<'_> {
    /// Names what written code calls differently now, besides the symbol itself.
    pub fn note(&self) -> Option<String> {
        let is_written =
            |new: Name| self.words.iter().any(|&(document, _, name)| name == new && !document.is_generated);
        let used = self.renames.iter().filter(|&&(_, new)| is_written(new));
        let used: Vec<String> = used.map(|(old, new)| format!("{old} to {new}")).collect();
        let what = if self.has_written_members { "what markup finds by its name" } else { "what is generated from it" };
        (!used.is_empty()).then(|| format!("{what} follows: {}", used.join(", ")))
    }
}

pub fn follow<'a>(solution: Solution<'a>, family: &Family, names: &Names) -> Result<Followed<'a>, Error> {
    let mut followed = Followed::default();
    let mut words = Words::default();
    for &build in solution.builds {
        let model = build.model();
        let renamed = renamed_members(model, family, names.new).map_err(|cause| {
            let cause = format!("{} cannot be renamed to {}{}: {cause}", names.old, names.new, under(build));
            Error::new(ErrorCode::Conflict, cause, "choose another name")
        })?;
        if renamed.is_empty() {
            continue;
        }
        let mut sorted: Vec<_> = renamed.iter().collect();
        sorted.sort_by_key(|(id, _)| **id);
        for (&id, &new) in sorted {
            followed.renames.insert((model.member_name(id), new));
            followed.has_written_members |= model.is_authored(id) && model.member_kind(id) != MemberKind::Method;
            // A hook that someone implemented, or a member in the generator's own output.
            if model.role(id).is_none()
                && let Some(place) = model.member_place(id)
            {
                followed.words.push((model.document(place.part.document), place.name_at, new));
            }
        }
        let owners: Vec<usize> = renamed.keys().map(|id| model.index.ty(id.owner).assembly.index()).collect();
        let old_names: Vec<Name> = followed.renames.iter().map(|(old, _)| *old).collect();
        words.read(build, &projects_seeing(model, &owners), &old_names, |_, found| match found.target {
            Target::Symbol(Symbol::Member(id)) if renamed.contains_key(&id) => {
                if found.is_proved {
                    Verdict::Related
                } else {
                    Verdict::Unbound
                }
            }
            Target::Unknown if found.kind != UseKind::Type => Verdict::Unbound,
            _ => Verdict::Unrelated,
        });
    }
    let new_names: HashMap<Name, Name> = followed.renames.iter().copied().collect();
    for (at, word) in words.into_each(solution) {
        match word.verdict {
            Verdict::Related => followed.words.push((word.document, at, new_names[&word.name])),
            Verdict::Unbound => followed.possible.push((word.document, at, "it may be generated from this name")),
            Verdict::SwitchedOff => {
                followed.possible.push((word.document, at, "no framework or configuration compiles it"))
            }
            Verdict::Unrelated => {}
        }
    }
    Ok(followed)
}

/// The members whose names would change, each with its new one. The error is why they cannot have it.
fn renamed_members(model: &Model, family: &Family, new: Name) -> Result<HashMap<MemberId, Name>, String> {
    let mut symbols = Vec::new();
    let mut owners: IndexSet<TypeId> = IndexSet::new();
    for thing in family.things(model) {
        match thing {
            Thing::Type(id) => symbols.push(Symbol::Type(id)),
            Thing::Member(id) => {
                symbols.push(Symbol::Member(id));
                owners.insert(id.owner);
            }
            Thing::Parameter(..) | Thing::Local(..) => {}
        }
    }
    if family.is_type {
        owners.extend(model.index.type_ids().filter(|&id| model.index.ty(id).modifiers.contains(Modifiers::PARTIAL)));
    }
    let mut renamed = HashMap::default();
    for member in symbols.iter().filter_map(|symbol| symbol.member()) {
        for (companion, name) in model.frontends().flat_map(|it| it.named_after(model, member, new)) {
            if model.members_named(companion.owner, name).next().is_some() {
                let owner = short_name(model, Symbol::Type(companion.owner));
                return Err(format!("markup needs a member {name} then, and {owner} has that name already"));
            }
            renamed.insert(companion, name);
        }
    }
    for owner in owners {
        let before = derived_members(model, owner, AS_WRITTEN);
        let after = derived_members(model, owner, &|symbol, name| if symbols.contains(&symbol) { new } else { name });
        let shown = || short_name(model, Symbol::Type(owner));
        if before.len() != after.len() {
            return Err(format!(
                "two members that are generated in {} would have, or cease to have, one name",
                shown()
            ));
        }
        for (old, now) in before.iter().zip(&after).filter(|(old, now)| old.decl.name != now.decl.name) {
            let name = now.decl.name;
            if model.members_named(owner, name).next().is_some() || name == model.index.ty(owner).name {
                return Err(format!("a member {name} would be generated, and {} has that name already", shown()));
            }
            renamed.extend(model.members_named(owner, old.decl.name).map(|id| (id, name)));
        }
        if !family.is_type && after.iter().any(|it| it.decl.name == new) {
            return Err(format!("a member of {} would be generated under that name too", shown()));
        }
    }
    Ok(renamed)
}
