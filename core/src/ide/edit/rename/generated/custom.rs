//! The doubts that a generator raises of which we have no model. It can depend on a name in two ways:
//!
//! - It knows the name by heart, as it does that of its own attribute. Then the name is in one of its string literals.
//! - It derives other names from it, as `OrderBuilder` from `Order`. That matters where written code has such a name.

use indexmap::IndexSet;

use super::super::family::{Family, Thing, meaning_of};
use super::super::name::Names;
use super::{Verdict, Words, document_of, implements_hook, may_start_generator, projects_seeing, written_documents};
use crate::base::{HashSet, Name, Span, parallel};
use crate::decl::{Access, MemberKind, Modifiers};
use crate::ide::edit::{Build, Solution};
use crate::lang::csharp::syntax::{self, Kind};
use crate::model::index::TypeId;
use crate::model::{MemberId, Model, Symbol, Target, Use, UseKind};
use crate::workspace::generated::{CustomGenerator, GeneratorCode, Maker};

/// Generators commonly drop these from a name before they derive another.
const DROPPED_PREFIXES: [&str; 5] = ["m_", "s_", "t_", "I", "On"];
const DROPPED_SUFFIXES: [&str; 2] = ["Async", "Attribute"];

pub fn doubts(solution: Solution, family: &Family, names: &Names) -> Vec<String> {
    let mut doubts = IndexSet::new();
    let mut words = Words::default();
    let stem = Stem::of(&names.old);
    for &build in solution.builds {
        let model = build.model();
        let reach = family.reach(model).projects;
        let generated = build.generated();
        let owners: Vec<usize> =
            (0..reach.len()).filter(|&at| reach[at] && !generated.of(at).custom.is_empty()).collect();
        if owners.is_empty() || family.is_local(model) {
            continue;
        }
        let is_main = build.label().is_empty();
        let is_outdated = owners.iter().any(|&at| !generated.is_fresh(at));
        let is_parameter = family.things(model).iter().all(|thing| matches!(thing, Thing::Parameter(..)));
        let mut by_heart = HashSet::default();
        let mut seen = HashSet::default();
        for generator in owners.iter().flat_map(|&at| &generated.of(at).custom).filter(|it| seen.insert(&it.name)) {
            let literals = literal_words(model, generator);
            let is_known = names.old_spellings().iter().any(|old| literals.contains(old.as_str()));
            if is_known && (!is_parameter || family.namespace.is_some()) {
                doubts
                    .insert(format!("the source generator in {} has {} in its own strings", generator.name, names.old));
            }
            if is_main && family.namespace.is_some() && is_outdated {
                doubts.insert(format!("what {} generates in the namespace is not known; build first", generator.name));
            }
            by_heart.extend(literals);
        }
        let is_candidate = |word: &str| {
            stem.is_in(word) && !by_heart.contains(word) && !by_heart.contains(&*format!("{word}Attribute"))
        };

        let users = projects_seeing(model, &owners);
        let candidates = parallel::map(written_documents(model, &users), |id| {
            let words = split_words(model.document(id).summary.text.as_str());
            words.filter(|word| is_candidate(word)).map(Name::new).collect::<IndexSet<_>>()
        });
        let candidates: Vec<Name> = candidates.into_iter().flatten().collect::<IndexSet<_>>().into_iter().collect();
        words.read(build, &users, &candidates, |document, found| {
            if found.is_proved && family.holds(&meaning_of(model, document, found)) {
                Verdict::Unrelated
            } else {
                judge(build, found, is_outdated)
            }
        });
        if is_main {
            for symbol in tied_declarations(build, &users, is_outdated, &is_candidate) {
                let Some(place) = model.place(symbol) else { continue };
                let document = model.document(place.part.document);
                if !family.places.contains(&(document.path.clone(), place.name_at)) {
                    let place = solution.place(document, place.name_at);
                    doubts
                        .insert(format!("{place}? a generator may expect this name, and derive it from {}", names.old));
                }
            }
        }
    }
    for (at, word) in words.into_each(solution) {
        if matches!(word.verdict, Verdict::Related | Verdict::Unbound) {
            let place = solution.place(word.document, at);
            doubts.insert(format!("{place}? a generator may derive {} from {}", word.name, names.old));
        }
    }
    doubts.into_iter().collect()
}

fn is_custom(build: &dyn Build, symbol: Symbol) -> bool {
    let maker = document_of(build.model(), symbol).and_then(|document| build.generated().maker(&document.path));
    matches!(maker, Some(Maker::Custom(_)))
}

fn judge(build: &dyn Build, found: &Use, is_outdated: bool) -> Verdict {
    let symbol = match found.target {
        Target::Symbol(symbol) => symbol,
        Target::Parameter(member, _) => Symbol::Member(member),
        // A type parameter.
        Target::Other if found.kind == UseKind::Type => return Verdict::Unrelated,
        Target::Other | Target::Unknown | Target::UnknownExtension if is_outdated => return Verdict::Unbound,
        _ => return Verdict::Unrelated,
    };
    if is_custom(build, symbol) { Verdict::Related } else { Verdict::Unrelated }
}

/// The written declarations that complete, override or implement something generated, or may do so.
fn tied_declarations(
    build: &dyn Build,
    users: &[bool],
    is_outdated: bool,
    is_candidate: &dyn Fn(&str) -> bool,
) -> Vec<Symbol> {
    let model = build.model();
    let is_tied_type = |id: TypeId| {
        let entry = model.index.ty(id);
        let has_generated_part = entry.parts.iter().any(|part| model.document(part.document).is_generated);
        entry.modifiers.contains(Modifiers::PARTIAL)
            && (is_outdated || has_generated_part)
            && !may_start_generator(model, id)
    };
    let is_tied_member = |id: MemberId| {
        let mut above =
            model.overridden(id).into_iter().chain(model.explicitly_implemented(id)).chain(model.implemented(id));
        let may_lack_base = is_outdated
            && model.ancestry(id.owner).is_incomplete
            && model.member_kind(id) > MemberKind::Field
            && (model.member_access(id) != Access::Private || model.member_decl(id).explicit_interface.is_some());
        implements_hook(model, id) || may_lack_base || above.any(|other| is_custom(build, Symbol::Member(other)))
    };
    let mut tied = Vec::new();
    for document in written_documents(model, users) {
        for (index, ty) in model.document(document).summary.types.iter().enumerate() {
            let part = crate::model::index::Part { document, index: index as u32 };
            let id = model.index.type_of(part);
            if is_candidate(&ty.decl.name) && is_tied_type(id) {
                tied.push(Symbol::Type(id));
            }
            let named = ty.members.iter().enumerate().filter(|(_, member)| is_candidate(&member.outline.name));
            let members = named.map(|(position, _)| model.member_in(id, part, position));
            tied.extend(members.filter(|&member| is_tied_member(member)).map(Symbol::Member));
        }
    }
    tied
}

fn split_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The identifiers in a generator's string literals.
fn literal_words<'a>(model: &'a Model, generator: &'a CustomGenerator) -> HashSet<&'a str> {
    let project = match &generator.code {
        GeneratorCode::Assembly(assembly) => return assembly.words.iter().map(|word| &**word).collect(),
        GeneratorCode::Project(project) => *project,
        GeneratorCode::Unknown => return HashSet::default(),
    };
    let mut words = HashSet::default();
    let sees = &model.index.assemblies[project].sees;
    for id in written_documents(model, sees) {
        let code = model.document(id).summary.code();
        for literal in code.lexer().filter(|token| token.kind == Kind::Quoted) {
            // What stands in the holes of an interpolated string is the generator's own code.
            let in_holes: HashSet<Span> = syntax::words_in(code, literal.span).into_iter().collect();
            let text = literal.span.of(code.text);
            for word in split_words(text) {
                let start = literal.span.start + (word.as_ptr().addr() - text.as_ptr().addr()) as u32;
                if in_holes.contains(&Span::new(start, start + word.len() as u32)) {
                    continue;
                }
                words.insert(word);
                // As in `"\nOrder"`.
                if code.text[..start as usize].ends_with('\\') {
                    words.extend(word.get(1..));
                }
            }
        }
    }
    words
}

/// What is left of a name in those that are derived from it, in lower case and without underscores.
struct Stem(Vec<char>);

impl Stem {
    fn of(name: &str) -> Stem {
        let is_word_start =
            |rest: &&str| rest.starts_with(char::is_uppercase) || name.contains('_') && !rest.is_empty();
        let name =
            DROPPED_PREFIXES.iter().find_map(|prefix| name.strip_prefix(prefix).filter(is_word_start)).unwrap_or(name);
        let shortened =
            DROPPED_SUFFIXES.iter().find_map(|suffix| name.strip_suffix(suffix).filter(|rest| !rest.is_empty()));
        Stem(shortened.unwrap_or(name).chars().filter(|&c| c != '_').flat_map(char::to_lowercase).collect())
    }

    /// Whether it starts at one of the humps of `word`: `id` is in `WithId` and `ORDER_ID`, but not in `IsValid`.
    fn is_in(&self, word: &str) -> bool {
        let mut previous = '_';
        word.char_indices().any(|(at, letter)| {
            let is_hump = !previous.is_alphabetic() || letter.is_uppercase();
            previous = letter;
            let mut rest = word[at..].chars().filter(|&c| c != '_').flat_map(char::to_lowercase);
            is_hump && !self.0.is_empty() && self.0.iter().all(|&wanted| rest.next() == Some(wanted))
        })
    }
}
