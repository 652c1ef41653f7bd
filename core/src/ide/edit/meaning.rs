//! Proves that moving code or changing its directives leaves every name meaning what it did. Ids and places change, so
//! uses are compared by what they describe.

use indexmap::IndexMap;

use super::usings::unresolved;
use super::{FileChange, Solution, new_texts, under_framework};
use crate::base::{FilePath, HashMap, Name, parallel};
use crate::error::{Error, ErrorCode};
use crate::ide::documentation_id;
use crate::ide::mentions::Spellings;
use crate::model::index::{AssemblyId, Document, DocumentId};
use crate::model::{Bindings, Model, Position, Symbol, Target, Unit, UseKind};

/// Types that change their namespace.
pub struct Moved<'a> {
    pub from: Name,
    pub to: Name,
    pub names: &'a [Name],
    /// The words through which files that do not change could be affected.
    pub words: &'a [Name],
}

/// Where each name means each thing.
type Tally<'a> = IndexMap<Meant, Vec<(&'a Document, u32)>>;

#[derive(PartialEq, Eq, Hash)]
struct Meant {
    name: Name,
    documentation_id: String,
    /// Under a further framework the same name may mean something else.
    further_compilation: Option<AssemblyId>,
}

fn is_changed(changes: &[FileChange], path: &FilePath) -> bool {
    changes.iter().any(|it| it.path == *path || it.destination.as_ref() == Some(path))
}

/// What the directives of the changed files name in vain.
fn unresolved_imports(model: &Model, changes: &[FileChange]) -> Vec<(String, AssemblyId)> {
    let ids =
        (0..model.documents.len()).map(DocumentId::new).filter(|&id| is_changed(changes, &model.document(id).path));
    let of_document =
        |id| unresolved(model, id).into_iter().map(move |it| (it.target.to_string(), model.document(id).assembly));
    ids.flat_map(of_document).collect()
}

fn tally<'a>(model: &'a Model, bindings: &Bindings, changes: &[FileChange], moved: Option<&Moved>) -> Tally<'a> {
    let words = moved.map_or(&[][..], |moved| moved.words);
    let spellings = Spellings::new(words, &[]);
    let units_of = |id: DocumentId| {
        let units: Vec<&Unit> = match is_changed(changes, &model.document(id).path) {
            true => bindings.units(model, id).iter().collect(),
            false if moved.is_some() => spellings.scan(model, bindings, id).units,
            false => Vec::new(),
        };
        Vec::from_iter(units.into_iter().filter(|unit| unit.scope.position != Position::Using))
    };
    let ids = (0..model.documents.len()).map(DocumentId::new).filter(|&id| !model.document(id).is_generated);
    let units = parallel::map(ids.collect(), units_of).into_iter().flatten();
    let (mut tally, mut described) = (Tally::new(), HashMap::default());
    for (id, uses) in parallel::map(units.collect(), |unit| (unit.scope.document, unit.uses(model))) {
        // Which other units a scan finds depends on what happens to be cached.
        let counts_all = is_changed(changes, &model.document(id).path);
        for found in uses.iter().filter(|found| found.is_proved && (counts_all || words.contains(&found.name))) {
            let Target::Symbol(symbol @ (Symbol::Type(_) | Symbol::Member(_))) = found.target else { continue };
            let description = described.entry(symbol).or_insert_with(|| {
                let id = documentation_id(model, symbol);
                moved.map_or(id.clone(), |moved| in_new_namespace(&id, moved))
            });
            let name = if found.kind == UseKind::Implicit { Name::EMPTY } else { found.name };
            let compilation = model.document(id).assembly;
            let further_compilation = if model.index.is_main(compilation) { None } else { Some(compilation) };
            tally
                .entry(Meant { name, documentation_id: description.clone(), further_compilation })
                .or_default()
                .push((model.document(id), found.at));
        }
    }
    tally
}

/// What is meant less often than before, and a use of it in a file that has fewer of them now.
fn first_lost<'a>(old: &'a Tally, new: &Tally) -> Option<(&'a str, &'a Document, u32)> {
    old.iter().find_map(|(key, before)| {
        let after = new.get(key).map_or(&[][..], Vec::as_slice);
        let count = |uses: &[(&Document, u32)], path: &FilePath| uses.iter().filter(|it| it.0.path == *path).count();
        let mut suspects = before.iter().filter(|_| after.len() < before.len());
        let &(document, at) = suspects.find(|it| count(after, &it.0.path) < count(before, &it.0.path))?;
        Some((key.documentation_id.get(2..).unwrap_or(&key.documentation_id), document, at))
    })
}

fn in_new_namespace(id: &str, moved: &Moved) -> String {
    let renamed = |piece: &str| {
        for &name in moved.names {
            let rest = piece.strip_prefix(moved.from.dotted(name).as_str());
            if let Some(rest) = rest.filter(|rest| !rest.starts_with(|c: char| c.is_alphanumeric() || c == '_')) {
                return format!("{}{rest}", moved.to.dotted(name));
            }
        }
        piece.to_owned()
    };
    id.split_inclusive([':', '(', ',', '{', '~']).map(renamed).collect()
}

/// New files join the projects that compile `like`.
pub fn check(solution: Solution, changes: &[FileChange], like: &FilePath, moved: Option<&Moved>) -> Result<(), Error> {
    let texts = new_texts(changes, like);
    for &build in solution.builds {
        let (model, (after, bindings)) = (build.model(), build.edited(&texts));
        let (old, new) = (tally(model, build.bindings(), changes, moved), tally(&after, &bindings, changes, moved));
        if let Some((what, document, at)) = first_lost(&old, &new) {
            let place = solution.place(document, at);
            let cause = format!(
                "a name would no longer mean {what}, as it does at {place}{}",
                under_framework(build, document.assembly)
            );
            let next = "qualify that name with edit_file, or choose another place";
            return Err(Error::new(ErrorCode::Conflict, cause, next));
        }
        let known = unresolved_imports(model, changes);
        if let Some((name, compilation)) = unresolved_imports(&after, changes).iter().find(|it| !known.contains(it)) {
            let cause = format!(
                "a using directive would name {name}, which does not exist{}",
                under_framework(build, *compilation)
            );
            return Err(Error::new(ErrorCode::Conflict, cause, "choose another place, or use edit_file"));
        }
    }
    Ok(())
}
