//! How the public API of some assemblies differs between two models, and which differences break other code.
//!
//! A *break* stops code in another assembly from compiling, from loading or from meaning what it did, be it compiled
//! again or not. Where the SDK's ApiCompat has a rule for a difference, it carries that rule's id. The two sides may be
//! source or metadata, since a model gives both the same shape.

mod compiled;
mod constraints;
mod exposure;
mod matching;
mod members;
mod revisions;
mod types;

use indexmap::IndexMap;
use serde::Serialize;

pub use self::compiled::compare_libraries;
use self::exposure::is_usable;
pub(super) use self::matching::likeliest;
pub use self::revisions::{at_revision, compare_projects};
use super::api::{self, is_type_exposed};
use super::selector::container_name;
use super::{documentation_id, listed_signature};
use crate::base::{HashMap, HashSet, Name};
use crate::model::index::{AssemblyId, TypeId};
use crate::model::{Model, Symbol};

/// In the order of an answer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "ApiEffect"))]
pub enum Effect {
    Breaking,
    /// It is declared otherwise, and all its users go on working.
    Compatible,
    Added,
}

/// The id of one of ApiCompat's rules.
type Rule = Option<&'static str>;

const NO_RULE: Rule = None;
const TYPE_MISSING: Rule = Some("CP0001");
const MEMBER_MISSING: Rule = Some("CP0002");
const ASSEMBLY_MISSING: Rule = Some("CP0004");
const ABSTRACT_MEMBER_ADDED: Rule = Some("CP0005");
const INTERFACE_MEMBER_ADDED: Rule = Some("CP0006");
const BASE_CLASS_REMOVED: Rule = Some("CP0007");
const INTERFACE_REMOVED: Rule = Some("CP0008");
const TYPE_SEALED: Rule = Some("CP0009");
const ENUM_TYPE_CHANGED: Rule = Some("CP0010");
const ENUM_VALUE_CHANGED: Rule = Some("CP0011");
const VIRTUAL_REMOVED: Rule = Some("CP0012");
const PARAMETER_RENAMED: Rule = Some("CP0017");
const INTERFACE_MEMBER_SEALED: Rule = Some("CP0018");
const VISIBILITY_REDUCED: Rule = Some("CP0019");
const CONSTRAINT_CHANGED: Rule = Some("CP0021");

/// One thing that has happened to one symbol.
pub struct Observation {
    pub effect: Effect,
    /// Of the newer model, unless it `is_gone`.
    pub symbol: Symbol,
    pub is_gone: bool,
    /// Such as "no longer exists". It is empty for a plain addition.
    pub reason: String,
    rule: Rule,
    /// False where a missing base or a generator's output could explain it.
    is_certain: bool,
}

pub struct Comparison<'a> {
    before: &'a Model,
    after: &'a Model,
    /// Of each symbol, the gravest comes first.
    pub observations: Vec<Observation>,
}

impl<'a> Comparison<'a> {
    pub fn new(before: &'a Model, after: &'a Model) -> Comparison<'a> {
        Comparison { before, after, observations: Vec::new() }
    }

    fn note(&mut self, effect: Effect, symbol: Symbol, rule: Rule, reason: &str) -> &mut Observation {
        let reason = reason.to_owned();
        let at = self.observations.len();
        self.observations.push(Observation { effect, symbol, is_gone: false, reason, rule, is_certain: true });
        &mut self.observations[at]
    }

    fn breaks(&mut self, symbol: Symbol, rule: Rule, reason: &str) -> &mut Observation {
        self.note(Effect::Breaking, symbol, rule, reason)
    }

    fn removed(&mut self, old: Symbol, rule: Rule) -> &mut Observation {
        let observation = self.breaks(old, rule, "no longer exists");
        observation.is_gone = true;
        observation
    }

    /// For what no rule has spoken of, such as a nullable annotation, a default value or a further interface.
    fn note_other_spelling(&mut self, old: Symbol, new: Symbol) {
        let was = declaration(self.before, old);
        if was != declaration(self.after, new) {
            self.note(Effect::Compatible, new, NO_RULE, &format!("was {was}"));
        }
    }

    fn of_assembly(&mut self, pair: &Pair, old_types: &Types, new_types: &Types) {
        let (before, after) = (self.before, self.after);
        let mut kept = HashSet::default();
        for &old in pair.before.map_or(&[][..], |assembly| old_types.of(assembly)) {
            let namesakes = new_types.named(before, old);
            let at_home = namesakes.iter().copied().filter(|&it| Some(after.index.ty(it).assembly) == pair.after);
            let at_home = likeliest(before, old, after, at_home);
            if is_usable(before, Symbol::Type(old)) {
                kept.extend(at_home);
            }
            // What became of a type says all about those within it.
            let has_lost_its_parent =
                before.index.ty(old).parent.is_some_and(|parent| {
                    !new_types.named(before, parent).iter().any(|&it| is_type_exposed(after, it))
                });
            if !is_usable(before, Symbol::Type(old)) || has_lost_its_parent {
                continue;
            }
            match at_home {
                Some(new) => self.of_type(old, Some(new)),
                None => self.of_type_that_left(old, pair.after, namesakes),
            }
        }
        for &new in pair.after.map_or(&[][..], |assembly| new_types.of(assembly)) {
            let has_old_parent = after.index.ty(new).parent.is_none_or(|parent| kept.contains(&parent));
            let has_moved_here = old_types.named(after, new).iter().any(|&it| is_usable(before, Symbol::Type(it)));
            if has_old_parent && !kept.contains(&new) && !has_moved_here && is_usable(after, Symbol::Type(new)) {
                self.note(Effect::Added, Symbol::Type(new), NO_RULE, "");
            }
        }
    }

    /// `home` is what has become of its assembly. Compiled code looks for it there, and follows only a forwarder.
    fn of_type_that_left(&mut self, old: TypeId, home: Option<AssemblyId>, namesakes: &[TypeId]) {
        let (before, after) = (self.before, self.after);
        let moved = namesakes.iter().copied().find(|&it| is_type_exposed(after, it));
        let outermost = before.index.ty(before.index.enclosing(old).last().unwrap_or(old));
        let is_forwarded = home.is_some_and(|home| exposure::forwards(after, home, outermost));
        if before.index.ty(old).parent.is_some() && (moved.is_some() || is_forwarded) {
            // Its outermost type is reported.
            return moved.into_iter().for_each(|new| self.of_type(old, Some(new)));
        }
        let Some(new) = moved else {
            if is_forwarded {
                let reason = "is forwarded to an assembly that is not compared";
                self.note(Effect::Compatible, Symbol::Type(old), NO_RULE, reason).is_gone = true;
            } else {
                self.of_type(old, None);
            }
            return;
        };
        let target = after.index.assembly(after.index.ty(new).assembly).name;
        if is_forwarded {
            self.note(Effect::Compatible, Symbol::Type(new), NO_RULE, &format!("is forwarded to {target}"));
        } else {
            self.breaks(Symbol::Type(new), TYPE_MISSING, &format!("has moved to {target} with no forwarder"));
        }
        self.of_type(old, Some(new));
    }
}

fn declaration(model: &Model, symbol: Symbol) -> String {
    match symbol {
        Symbol::Namespace(name) => name.to_string(),
        Symbol::Type(id) => api::type_line(model, id),
        Symbol::Member(id) => {
            api::warnings(model.member_decl(id).attributes.iter()) + &api::compact(&listed_signature(model, id))
        }
    }
}

/// One assembly on each side. Either may be absent.
struct Pair {
    name: Name,
    /// Of a compilation.
    framework: Name,
    before: Option<AssemblyId>,
    after: Option<AssemblyId>,
}

/// Those of one side's assemblies.
#[derive(Default)]
struct Types {
    by_assembly: HashMap<AssemblyId, Vec<TypeId>>,
    by_id: HashMap<String, Vec<TypeId>>,
}

impl Types {
    fn new(model: &Model, assemblies: HashSet<AssemblyId>) -> Types {
        let mut types = Types::default();
        for id in model.index.type_ids().filter(|&id| assemblies.contains(&model.index.ty(id).assembly)) {
            types.by_assembly.entry(model.index.ty(id).assembly).or_default().push(id);
            types.by_id.entry(documentation_id(model, Symbol::Type(id))).or_default().push(id);
        }
        types
    }

    fn of(&self, assembly: AssemblyId) -> &[TypeId] {
        self.by_assembly.get(&assembly).map_or(&[], Vec::as_slice)
    }

    /// Those with the full name that a type of the other side has.
    fn named(&self, other: &Model, id: TypeId) -> &[TypeId] {
        self.by_id.get(&documentation_id(other, Symbol::Type(id))).map_or(&[], Vec::as_slice)
    }
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "ApiDifference"))]
pub struct Difference {
    pub effect: Effect,
    pub assembly: String,
    /// The namespace and the types around it.
    pub container: String,
    /// As it is now, unless it is gone.
    pub declaration: String,
    /// Its documentation id. It is empty where the whole assembly is meant.
    pub id: String,
    /// It is empty for a plain addition.
    pub reason: String,
    /// The id under which ApiCompat reports it.
    pub rule: Option<&'static str>,
    /// False where a missing base or a generator's output could explain it.
    pub is_certain: bool,
    /// Empty if it holds under all that were compared.
    pub frameworks: Vec<&'static str>,
}

impl Difference {
    fn of_assembly(effect: Effect, name: Name, rule: Rule, reason: &str) -> Difference {
        Difference {
            effect,
            assembly: name.to_string(),
            container: String::new(),
            declaration: format!("assembly {name}"),
            id: String::new(),
            reason: reason.to_owned(),
            rule,
            is_certain: true,
            frameworks: Vec::new(),
        }
    }

    fn new(comparison: &Comparison, assembly: Name, observation: &Observation) -> Difference {
        let model = if observation.is_gone { comparison.before } else { comparison.after };
        Difference {
            container: container_name(model, observation.symbol),
            declaration: declaration(model, observation.symbol),
            id: documentation_id(model, observation.symbol),
            is_certain: observation.is_certain,
            ..Difference::of_assembly(observation.effect, assembly, observation.rule, &observation.reason)
        }
    }
}

#[derive(Default)]
pub struct Report {
    /// Breaks first; then by assembly and id.
    pub differences: Vec<Difference>,
    /// The bases of compared types that neither side's model has, sorted.
    pub missing_bases: Vec<String>,
}

/// `further` are differences that the caller has found itself.
fn compare(before: &Model, after: &Model, pairs: &[Pair], further: Vec<Difference>) -> Report {
    let old_types = Types::new(before, pairs.iter().filter_map(|pair| pair.before).collect());
    let new_types = Types::new(after, pairs.iter().filter_map(|pair| pair.after).collect());
    let mut report = Report { differences: further, ..Report::default() };
    // What several frameworks have alike is one difference.
    let mut alike: IndexMap<String, Difference> = IndexMap::new();
    for pair in pairs {
        if pair.after.is_none() {
            let gone = Difference::of_assembly(Effect::Breaking, pair.name, ASSEMBLY_MISSING, "no longer exists");
            report.differences.push(gone);
        }
        let mut comparison = Comparison::new(before, after);
        comparison.of_assembly(pair, &old_types, &new_types);
        compiled::note_lost_forwarders(&mut comparison, pair);
        for observation in &comparison.observations {
            let found = Difference::new(&comparison, pair.name, observation);
            let key = format!("{} {} {} {}", found.assembly, found.id, found.declaration, found.reason);
            let frameworks = &mut alike.entry(key).or_insert(found).frameworks;
            if !frameworks.contains(&pair.framework.as_str()) {
                frameworks.push(pair.framework.as_str());
            }
        }
    }
    for mut difference in alike.into_values() {
        if difference.frameworks.len() == pairs.iter().filter(|pair| pair.name == &*difference.assembly).count() {
            difference.frameworks.clear();
        }
        report.differences.push(difference);
    }
    // An id without its first letter keeps a type's members right after it.
    report
        .differences
        .sort_by_cached_key(|it| format!("{} {} {}", it.effect as u8, it.assembly, it.id.get(1..).unwrap_or("")));
    for (model, types) in [(before, &old_types), (after, &new_types)] {
        for &id in types.by_assembly.values().flatten().filter(|&&id| is_type_exposed(model, id)) {
            report.missing_bases.extend(model.bases(id).missing.iter().map(|base| model.last_name(base).to_string()));
        }
    }
    report.missing_bases.sort();
    report.missing_bases.dedup();
    report
}
