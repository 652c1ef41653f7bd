//! Proves that moving code or changing its directives leaves every name meaning what it did. Ids and places change, so
//! uses are compared by what they describe.

use indexmap::IndexMap;

use super::{FileChange, Solution, new_texts, under};
use crate::base::{FilePath, HashMap, Name, parallel};
use crate::bind::{Bindings, Target, Unit, UseKind};
use crate::error::{Error, ErrorCode};
use crate::index::DocumentId;
use crate::query::documentation_id;
use crate::query::mentions::Spellings;
use crate::types::{Model, Position, Symbol};

/// A type that changes its namespace.
pub struct Moved<'a> {
    /// Its full names.
    pub from: &'a str,
    pub to: &'a str,
    /// The words through which files that do not change could be affected.
    pub words: &'a [Name],
}

/// How often each name means each thing, and one place where it does.
type Tally = IndexMap<(Name, String), (usize, DocumentId, u32)>;

fn tally(model: &Model, bindings: &Bindings, changes: &[FileChange], moved: Option<&Moved>) -> Tally {
    let spellings = Spellings::new(moved.map_or(&[], |moved| moved.words), &[]);
    let is_changed =
        |path: &FilePath| changes.iter().any(|it| it.path == *path || it.destination.as_ref() == Some(path));
    let units_of = |id: DocumentId| {
        let units: Vec<&Unit> = match is_changed(&model.document(id).path) {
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
        for found in uses.iter().filter(|found| found.is_proved) {
            let Target::Symbol(symbol @ (Symbol::Type(_) | Symbol::Member(_))) = found.target else { continue };
            let description = described.entry(symbol).or_insert_with(|| {
                let id = documentation_id(model, symbol);
                moved.map_or(id.clone(), |moved| in_new_namespace(&id, moved))
            });
            let name = if found.kind == UseKind::Implicit { Name::EMPTY } else { found.name };
            tally.entry((name, description.clone())).or_insert((0, id, found.at)).0 += 1;
        }
    }
    tally
}

fn in_new_namespace(id: &str, moved: &Moved) -> String {
    let renamed = |piece: &str| match piece.strip_prefix(moved.from) {
        Some(rest) if !rest.starts_with(|c: char| c.is_alphanumeric() || c == '_') => format!("{}{rest}", moved.to),
        _ => piece.to_owned(),
    };
    id.split_inclusive([':', '(', ',', '{', '~']).map(renamed).collect()
}

/// New files join the projects that compile `like`.
pub fn check(solution: Solution, changes: &[FileChange], like: &FilePath, moved: Option<&Moved>) -> Result<(), Error> {
    let texts = new_texts(changes, like);
    for &build in solution.builds {
        let (model, (after, bindings)) = (build.model(), build.edited(&texts));
        let (old, new) = (tally(model, build.bindings(), changes, moved), tally(&after, &bindings, changes, moved));
        let lost = old.iter().find(|(key, it)| new.get(*key).is_none_or(|now| now.0 < it.0));
        if let Some(((_, what), &(_, id, at))) = lost {
            let place = solution.place(model.document(id), at);
            let cause = format!("a name would no longer mean {}, as it does at {place}{}", &what[2..], under(build));
            return Err(Error::new(
                ErrorCode::Conflict,
                cause,
                "qualify that name with edit_file, or choose another place",
            ));
        }
    }
    Ok(())
}
