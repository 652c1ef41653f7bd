//! Changes that can break code in another assembly, be it compiled again or not.

use indexmap::IndexSet;

use super::declarations::counterpart;
use crate::base::{FilePath, HashSet};
use crate::ide::api::is_type_exposed;
use crate::ide::compatibility::{Comparison, Effect};
use crate::ide::{Brief, Describer};
use crate::model::index::{Part, TypeId};
use crate::model::{Model, copies_of};
use crate::workspace::Snapshot;

pub struct Break {
    /// As it is now, unless it is gone.
    pub brief: Brief,
    /// Such as "was removed".
    pub reason: String,
}

/// Among the types that had a part in one of the files, or have one now. Programs and tests have no API.
pub fn breaks(snapshot: &Snapshot, before: Describer, paths: &[&FilePath]) -> Vec<Break> {
    let after = Describer { model: &snapshot.model, base: before.base };
    let mut types = types_in(before.model, paths);
    types.extend(types_in(after.model, paths).into_iter().filter_map(|id| counterpart(after.model, id, before.model)));
    let mut comparison = Comparison::new(before.model, after.model);
    for old in types {
        let assembly = before.model.index.ty(old).assembly;
        let is_library = !after.model.index.assembly(assembly).settings.is_program
            && snapshot.project(assembly).test_framework().is_none();
        if is_library && is_type_exposed(before.model, old) {
            comparison.of_type(old, counterpart(before.model, old, after.model));
        }
    }
    let (mut symbols, mut lines) = (HashSet::default(), HashSet::default());
    let mut breaks = Vec::new();
    for found in comparison.observations {
        // One reason for each symbol is enough, and one line for all its frameworks.
        if found.effect == Effect::Breaking && symbols.insert((found.symbol, found.is_gone)) {
            let brief = if found.is_gone { before.brief(found.symbol) } else { after.brief(found.symbol) };
            if lines.insert((brief.to_string(), found.reason.clone())) {
                breaks.push(Break { brief, reason: found.reason });
            }
        }
    }
    breaks
}

fn types_in(model: &Model, paths: &[&FilePath]) -> IndexSet<TypeId> {
    let mut types = IndexSet::new();
    for document in paths.iter().flat_map(|path| copies_of(model, path)) {
        let count = model.document(document).summary.types.len() as u32;
        types.extend((0..count).map(|index| model.index.type_of(Part { document, index })));
    }
    types
}
