//! What each word with the old name means, taking all builds together.

use indexmap::IndexMap;

use super::dormant;
use super::family::{Family, Meaning, Reach, Thing, meaning_of};
use super::foreign::is_csharp;
use super::name::Names;
use crate::base::{FilePath, Name, Span, parallel};
use crate::decl::MemberKind;
use crate::error::{Error, ErrorCode};
use crate::ide::edit::{Build, Solution, under_framework};
use crate::ide::mentions::Spellings;
use crate::ide::selector::qualified_name;
use crate::model::index::{Document, DocumentId};
use crate::model::{Model, Symbol, Target, Unit, Use, UseKind};

pub const DORMANT: &str = "no framework or configuration compiles it";

#[derive(Default)]
pub struct Tokens<'a> {
    /// With whether it names an attribute.
    pub proved: Vec<(&'a Document, u32, bool)>,
    /// With why it is not proved.
    pub possible: Vec<(&'a Document, u32, &'a str)>,
}

/// One word in one build.
struct Reading<'a> {
    build: &'a dyn Build,
    document: &'a Document,
    at: u32,
    proved: Vec<Meaning>,
    candidates: Vec<Meaning>,
    /// Nothing is known that rules the family out.
    is_open: bool,
    is_attribute: bool,
}

/// What the family is, as far as it decides which unbound words could mean it.
#[derive(Default)]
struct Nature {
    is_type: bool,
    is_member: bool,
    is_extension: bool,
    /// The names by which the members that have the parameter are called.
    callees: Vec<Name>,
}

impl Nature {
    fn of(model: &Model, family: &Family) -> Nature {
        let mut nature = Nature { is_type: family.is_type, ..Nature::default() };
        for thing in family.things(model) {
            match thing {
                Thing::Member(id) => {
                    let decl = model.member_decl(id);
                    nature.is_member = true;
                    nature.is_extension |=
                        decl.extension.is_some() || decl.parameters.first().is_some_and(|it| it.is_this);
                }
                Thing::Parameter(id, ..) if model.member_kind(id) == MemberKind::Constructor => {
                    nature.callees.extend([
                        model.index.ty(id.owner).name,
                        Name::new(".ctor"),
                        Name::new("new"),
                        Name::new("base"),
                        Name::new("this"),
                    ]);
                }
                Thing::Parameter(id, ..) => nature.callees.push(model.member_name(id)),
                Thing::Type(_) | Thing::Local(..) => {}
            }
        }
        nature
    }

    fn could_be(&self, found: &Use, is_near: bool, all: &[Use]) -> bool {
        let is_called_unproved =
            || all.iter().any(|it| !it.is_proved && it.at < found.at && self.callees.contains(&it.name));
        match (found.target, found.kind) {
            (Target::Unknown, UseKind::Other) => is_near || is_called_unproved(),
            (Target::Unknown, UseKind::Doc) => self.is_type || self.is_member,
            (Target::Unknown, UseKind::Type) => self.is_type,
            (Target::Unknown, _) => self.is_member,
            (Target::UnknownExtension, _) => self.is_extension,
            (Target::Other | Target::Parameter(..), UseKind::Other) => !found.is_proved && is_called_unproved(),
            _ => false,
        }
    }
}

fn is_near(reach: &Reach, id: DocumentId, at: u32) -> bool {
    reach.units.as_ref().is_none_or(|units| units.iter().any(|(document, span)| *document == id && span.holds(at)))
}

/// Whether a colon follows the word, as it does the name of an argument.
fn is_label(document: &Document, at: u32) -> bool {
    let text = document.summary.text.as_str();
    text[at as usize..].trim_start_matches(|c: char| c.is_alphanumeric() || c == '_').trim_start().starts_with(':')
}

impl<'a> Tokens<'a> {
    /// The family grows where one word means one of its members in one build, and something else in another.
    pub fn gather(solution: Solution<'a>, family: &mut Family, names: &Names) -> Result<Tokens<'a>, Error> {
        loop {
            family.close(solution)?;
            let (mut words, mut switched_off) = (IndexMap::<(&FilePath, u32), Vec<Reading>>::new(), Vec::new());
            for &build in solution.builds {
                for reading in read(build, family, names, &mut switched_off) {
                    words.entry((&reading.document.path, reading.at)).or_default().push(reading);
                }
            }
            let (known, mut tokens) = (family.places.len(), Tokens::default());
            for readings in words.values() {
                tokens.judge(solution, family, readings)?;
            }
            if family.places.len() > known {
                continue;
            }
            switched_off.retain(|&(document, at)| !document.is_generated && !solution.compiles(&document.path, at));
            tokens.possible.extend(switched_off.into_iter().map(|(it, at)| (it, at, DORMANT)));
            tokens.possible.sort_by_cached_key(|it| (&it.0.path, it.1));
            tokens.possible.dedup_by_key(|it| (&it.0.path, it.1));
            return Ok(tokens);
        }
    }

    fn judge(&mut self, solution: Solution, family: &mut Family, readings: &[Reading<'a>]) -> Result<(), Error> {
        let Reading { build, document, at, .. } = readings[0];
        let is_made_anew = build.generated().is_made_from_code(&document.path);
        let is_ours = |reading: &Reading| {
            // Whichever overload it is, it gets the new name.
            let is_among_ours = reading.candidates.len() > 1
                && !reading.is_open
                && reading.candidates.iter().all(|it| family.holds(it));
            is_among_ours || reading.proved.iter().any(|meaning| family.holds(meaning))
        };
        if !readings.iter().any(is_ours) {
            let may_be = |reading: &Reading| reading.is_open || reading.candidates.iter().any(|it| family.holds(it));
            let is_settled = is_made_anew || readings.iter().any(|reading| !reading.proved.is_empty());
            self.possible.extend((!is_settled && readings.iter().any(may_be)).then_some((
                document,
                at,
                "it is not bound with certainty",
            )));
            return Ok(());
        }
        if document.is_generated && !is_made_anew {
            self.possible.push((document, at, "the build generates it"));
            return Ok(());
        }
        self.proved.push((document, at, readings.iter().any(|reading| reading.is_attribute)));
        for (reading, meaning) in readings.iter().flat_map(|reading| reading.proved.iter().map(move |it| (reading, it)))
        {
            let other = match meaning {
                Meaning::Declared(place) if family.namespace.is_none() => {
                    family.places.insert(place.clone());
                    continue;
                }
                Meaning::Library(symbol) => qualified_name(reading.build.model(), *symbol),
                Meaning::Namespace(name) if family.namespace != Some(*name) => name.to_string(),
                _ => continue,
            };
            let cause = format!(
                "the name at {} also means {other}{}",
                solution.place(document, at),
                under_framework(reading.build, reading.document.assembly)
            );
            return Err(Error::new(ErrorCode::Conflict, cause, "put that use under #if for each meaning, then rename"));
        }
        Ok(())
    }
}

fn read<'a>(
    build: &'a dyn Build,
    family: &Family,
    names: &Names,
    switched_off: &mut Vec<(&'a Document, u32)>,
) -> Vec<Reading<'a>> {
    let (model, words) = (build.model(), names.old_spellings());
    let (reach, nature, spellings) = (family.reach(model), Nature::of(model, family), Spellings::new(&words, &[]));
    let is_variable = reach.units.is_some();
    let mut documents = reach.documents(model);
    documents.retain(|(_, document)| is_csharp(document));
    let scanned =
        parallel::map(documents, |(id, document)| (id, document, spellings.scan(model, build.bindings(), id)));
    let mut units: Vec<(DocumentId, &Unit)> = Vec::new();
    for (id, document, mentions) in scanned {
        let text = document.summary.text.as_str();
        // From outside, a parameter is reached only as the name of an argument.
        let may_pass =
            |at: u32| is_label(document, at) && nature.callees.iter().any(|callee| text.contains(callee.as_str()));
        let dead = mentions.switched_off.iter().filter(|&&(at, _)| is_near(&reach, id, at) || may_pass(at));
        switched_off
            .extend(dead.filter(|&&(at, _)| dormant::may_mean(model, family, id, at)).map(|&(at, _)| (document, at)));
        let has_label = |span: Span| {
            let starts = span.of(text).match_indices(names.old.as_str());
            starts.into_iter().any(|(at, _)| is_label(document, span.start + at as u32))
        };
        let is_worthwhile = |unit: &&Unit| {
            !is_variable
                || is_near(&reach, id, unit.span.start)
                || has_label(unit.span)
                || shares_type(model, family, unit)
        };
        units.extend(mentions.units.into_iter().filter(is_worthwhile).map(|unit| (id, unit)));
    }
    let of_unit = |(id, unit): (DocumentId, &Unit)| {
        let (document, uses) = (model.document(id), unit.uses(model));
        let code = document.summary.code();
        let mut readings = Vec::new();
        for at_once in uses.chunk_by(|a, b| a.at == b.at) {
            let named =
                || at_once.iter().filter(|found| found.kind != UseKind::Implicit && words.contains(&found.name));
            let Some(at) = named().next().map(|found| found.at) else { continue };
            let summary = &document.summary;
            let is_in_markup = || summary.frontend.respell(summary, at, names.old, names.new).is_some();
            if !words.contains(&code.name(code.token_at(at).span)) && !is_in_markup() {
                continue;
            }
            let meanings = |is_proved| {
                named().filter(|it| it.is_proved == is_proved).map(|it| meaning_of(model, document, it)).collect()
            };
            let is_created = named().any(|found| found.kind == UseKind::New);
            let is_open_extension =
                |found: &Use| nature.is_extension && !found.is_proved && found.kind == UseKind::Call;
            readings.push(Reading {
                build,
                document,
                at,
                proved: meanings(true),
                candidates: meanings(false),
                is_open: named().any(|it| {
                    it.name == names.old && nature.could_be(it, is_near(&reach, id, at), &uses)
                        || is_open_extension(it) && family.holds(&meaning_of(model, document, it))
                }),
                is_attribute: is_created && is_in_attribute(code.text, at),
            });
        }
        readings
    };
    parallel::map(units, of_unit).into_iter().flatten().collect()
}

/// Whether the type's name that is constructed here has no `new` before it.
fn is_in_attribute(text: &str, at: u32) -> bool {
    let before =
        text[..at as usize].trim_end_matches(|c: char| c.is_alphanumeric() || matches!(c, '_' | '.' | ':' | '@'));
    !before.trim_end().ends_with("new")
}

/// A primary constructor's parameters are in scope in every part of its type.
fn shares_type(model: &Model, family: &Family, unit: &Unit) -> bool {
    let declares = |id| {
        let parts = model.index.ty(id).parts.iter();
        let mut parameters = parts
            .flat_map(|&part| model.part(part).decl.parameters.iter().flatten().map(move |it| (part.document, it)));
        parameters.any(|(document, it)| {
            it.name == family.name && family.places.contains(&(model.document(document).path.clone(), it.at))
        })
    };
    unit.scope.ty.is_some_and(declares)
}

impl<'a> Tokens<'a> {
    pub fn dormant(&self) -> Vec<(&'a Document, u32)> {
        self.possible.iter().filter(|it| it.2 == DORMANT).map(|&(document, at, _)| (document, at)).collect()
    }

    pub fn has_possible_in(&self, document: &Document, span: Span) -> bool {
        self.possible.iter().any(|(other, at, _)| other.path == document.path && span.holds(*at))
    }
}

pub fn describe(model: &Model, document: &Document, target: Target) -> String {
    match target {
        Target::Symbol(symbol @ Symbol::Member(id)) if model.member_kind(id) == MemberKind::Method => {
            let parameters = Vec::from_iter(model.signature(id).parameters.iter().map(|(_, ty)| model.show(ty)));
            format!("{}({})", qualified_name(model, symbol), parameters.join(", "))
        }
        Target::Symbol(symbol) => qualified_name(model, symbol),
        Target::Parameter(member, _) => format!("a parameter of {}", qualified_name(model, Symbol::Member(member))),
        Target::Local(at) => format!("the local of line {}", document.summary.text.line_of(at)),
        Target::Other => "a type parameter, a tuple's element or something else".to_owned(),
        _ => "nothing that is known".to_owned(),
    }
}
