//! What a rename has to do about generated code, which it never edits.
//!
//! A source generator's output is made anew from the renamed code. So the proof renames that output too, in memory only.
//! What needs care are the names that a generator derives from the old one, where written code uses them: `derived`
//! renames those that one of our models knows, and `custom` doubts the rest.

mod custom;
mod derived;

use indexmap::IndexMap;

pub use self::custom::doubts;
pub use self::derived::{Followed, follow};
use crate::base::{FilePath, Name, parallel};
use crate::decl::{MemberKind, Modifiers};
use crate::ide::edit::{Build, Solution};
use crate::ide::generated::origin;
use crate::ide::mentions::Spellings;
use crate::ide::short_name;
use crate::lang::csharp::has_csharp;
use crate::model::index::{AssemblyId, Document, DocumentId, TypeId};
use crate::model::{Body, MemberId, Model, Role, Symbol, Use, UseKind};
use crate::workspace::generated::Maker;

fn document_of(model: &Model, symbol: Symbol) -> Option<&Document> {
    model.place(symbol).map(|place| model.document(place.part.document))
}

fn is_generated(model: &Model, symbol: Symbol) -> bool {
    matches!(symbol, Symbol::Member(id) if model.role(id) == Some(Role::Generated))
        || document_of(model, symbol).is_some_and(|document| document.is_generated)
}

/// Why a symbol that was asked for by name cannot be renamed.
pub fn refusal(solution: Solution, build: &dyn Build, symbol: Symbol) -> Option<String> {
    let model = build.model();
    if !is_generated(model, symbol) {
        return None;
    }
    let shown = short_name(model, symbol);
    Some(match origin(model, build.generated(), symbol) {
        Some(origin) => {
            format!("{shown} is declared in generated code, which comes from {}", origin.describe(model, solution.base))
        }
        None => format!("{shown} is declared in generated code"),
    })
}

/// Whether a member is generated under a name that no rename of written code changes. One that completes, overrides or
/// implements a written member takes its name from that.
pub fn keeps_its_name(build: &dyn Build, id: MemberId) -> bool {
    let model = build.model();
    let Some(document) = document_of(model, Symbol::Member(id)).filter(|it| it.is_generated) else { return false };
    let above = model.overridden(id).into_iter().chain(model.explicitly_implemented(id)).chain(model.implemented(id));
    let mut leaders = above.chain([model.canonical(id)]);
    !build.generated().is_made_from_code(&document.path) || !leaders.any(|leader| model.is_authored(leader))
}

/// Whether it is the body of a partial method that no written code declares.
pub fn implements_hook(model: &Model, id: MemberId) -> bool {
    let has_body = |id| model.member_place(id).is_some_and(|place| !matches!(place.body, Body::None));
    let mut halves = model.members_named(id.owner, model.member_name(id));
    model.is_authored(id)
        && model.member_kind(id) == MemberKind::Method
        && model.member_decl(id).is(Modifiers::PARTIAL)
        && has_body(id)
        && !halves
            .any(|half| model.is_authored(half) && model.member_decl(half).is(Modifiers::PARTIAL) && !has_body(half))
}

/// Why the written parts of a type have to keep the name of a generated part.
pub fn fixed_type_name(solution: Solution, build: &dyn Build, id: TypeId) -> Option<String> {
    let model = build.model();
    let shown = short_name(model, Symbol::Type(id));
    model.index.ty(id).parts.iter().find_map(|part| {
        match build.generated().maker(&model.document(part.document).path)? {
            Maker::Model { input, .. } => {
                Some(format!("{shown} adds to a type that is generated from {}", input.relative_to(solution.base)))
            }
            Maker::Custom(name) if !may_start_generator(model, id) => {
                Some(format!("{shown} may only add to a type that {name} generates and names"))
            }
            Maker::Custom(_) | Maker::Known(_) => None,
        }
    })
}

/// Whether the written parts of a type have anything by which a generator would pick it out.
fn may_start_generator(model: &Model, id: TypeId) -> bool {
    model.authored_parts(id).map(|part| model.part(part)).any(|ty| {
        let has_attribute = |extent: &crate::model::Extent| extent.after_attributes > extent.span.start;
        has_attribute(&ty.extent)
            || !ty.decl.bases.is_empty()
            || ty.members.iter().any(|member| has_attribute(&member.outline.extent))
            || model.index.ty(id).nested.iter().any(|&nested| may_start_generator(model, nested))
    })
}

/// Whether a generated file is in its namespace because the written type that it adds to is.
pub fn follows_namespace(build: &dyn Build, id: DocumentId) -> bool {
    let model = build.model();
    let document = model.document(id);
    let mut parts =
        (0..document.summary.types.len() as u32).map(|index| crate::model::index::Part { document: id, index });
    build.generated().is_made_from_code(&document.path)
        && parts.any(|part| model.authored_parts(model.index.type_of(part)).next().is_some())
}

/// What the words with certain names mean, taking all builds together. A build that was never run lacks the generated
/// code, so a word that any build can bind is settled.
#[derive(Default)]
struct Words<'a>(IndexMap<(&'a FilePath, u32), Word<'a>>);

struct Word<'a> {
    document: &'a Document,
    name: Name,
    verdict: Verdict,
}

/// Where builds differ, the last in this order counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    SwitchedOff,
    Unbound,
    Unrelated,
    Related,
}

impl<'a> Words<'a> {
    /// Reads the written C# of the `projects`.
    fn read(
        &mut self,
        build: &'a dyn Build,
        projects: &[bool],
        names: &[Name],
        judge: impl Fn(&Document, &Use) -> Verdict + Sync,
    ) {
        let model = build.model();
        let spellings = Spellings::new(names, &[]);
        let found = parallel::map(written_documents(model, projects), |id| {
            let document = model.document(id);
            let mentions = spellings.scan(model, build.bindings(), id);
            let word = |name, verdict| Word { document, name, verdict };
            let mut words: Vec<_> =
                mentions.switched_off.iter().map(|&(at, name)| (at, word(name, Verdict::SwitchedOff))).collect();
            for unit in mentions.units {
                let uses = unit.uses(model);
                let named = uses.iter().filter(|found| found.kind != UseKind::Implicit && names.contains(&found.name));
                words.extend(named.map(|found| (found.at, word(found.name, judge(document, found)))));
            }
            words
        });
        for (at, word) in found.into_iter().flatten() {
            let key = (&word.document.path, at);
            if self.0.get(&key).is_none_or(|known| known.verdict < word.verdict) {
                self.0.insert(key, word);
            }
        }
    }

    /// Each with its place. One that some build compiles, but not as a use, is a declaration, and is left out.
    fn into_each(self, solution: Solution) -> impl Iterator<Item = (u32, Word<'a>)> {
        let counts =
            move |at, word: &Word| word.verdict != Verdict::SwitchedOff || !solution.compiles(&word.document.path, at);
        self.0.into_iter().map(|((_, at), word)| (at, word)).filter(move |(at, word)| counts(*at, word))
    }
}

fn written_documents(model: &Model, projects: &[bool]) -> Vec<DocumentId> {
    let is_wanted = |it: &Document| !it.is_generated && projects[it.assembly.index()] && has_csharp(&it.summary);
    (0..model.documents.len()).map(DocumentId::new).filter(|&id| is_wanted(model.document(id))).collect()
}

/// By project: whether it sees one of `owners`.
fn projects_seeing(model: &Model, owners: &[usize]) -> Vec<bool> {
    let projects = model.index.assemblies.iter().take_while(|assembly| assembly.library.is_none());
    projects.map(|user| owners.iter().any(|&owner| user.references(AssemblyId::new(owner)))).collect()
}
