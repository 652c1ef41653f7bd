//! Two sets of assemblies, each in a model of its own.

use std::sync::Arc;

use super::{Comparison, Difference, Effect, NO_RULE, Pair, Report, TYPE_MISSING, compare};
use crate::base::Name;
use crate::ide::api::is_type_exposed;
use crate::metadata::Library;
use crate::model::index::{Assembly, AssemblyId};
use crate::model::{Model, Symbol};
use crate::workspace::Snapshot;

/// Assemblies are paired by name, unless each side has just one. The solution lends both sides its other libraries.
pub fn compare_libraries(snapshot: &Snapshot, before: &[Arc<Library>], after: &[Arc<Library>]) -> Report {
    // The first assembly of a model is the compilation that references the others.
    let id_in =
        |side: &[Arc<Library>], name: Name| Some(AssemblyId::new(1 + side.iter().position(|it| it.name == name)?));
    let pair = |name, before, after| Pair { name, framework: Name::EMPTY, before, after };
    let mut pairs = Vec::new();
    let mut further = Vec::new();
    if let ([old], [new]) = (before, after) {
        pairs.push(pair(new.name, id_in(before, old.name), id_in(after, new.name)));
        if !old.name.eq_ignore_ascii_case(&new.name) {
            further.push(Difference::of_assembly(
                Effect::Breaking,
                new.name,
                NO_RULE,
                &format!("was named {}", old.name),
            ));
        }
    } else {
        for library in before.iter().chain(after) {
            if !pairs.iter().any(|it| it.name == library.name) {
                pairs.push(pair(library.name, id_in(before, library.name), id_in(after, library.name)));
            }
        }
    }
    let compared = Vec::from_iter(before.iter().chain(after).map(|library| library.name));
    let lent = lent_by(snapshot, &compared);
    compare(&model_of(before, &lent), &model_of(after, &lent), &pairs, further)
}

/// Those of the project that has the most. One project's never hold two versions of a type.
fn lent_by(snapshot: &Snapshot, compared: &[Name]) -> Vec<Arc<Library>> {
    let libraries = &snapshot.libraries;
    let widest = libraries.references.iter().max_by_key(|references| references.visible.len());
    let visible = widest.into_iter().flat_map(|references| &references.visible).map(|&at| &libraries.all[at].library);
    visible.filter(|library| !compared.contains(&library.name)).cloned().collect()
}

fn model_of(own: &[Arc<Library>], lent: &[Arc<Library>]) -> Model {
    // Types that one compilation sees side by side stay apart, even if they have one name.
    let mut assemblies = vec![Assembly { sees: vec![true; 1 + own.len() + lent.len()], ..Assembly::default() }];
    for library in own.iter().chain(lent) {
        assemblies.push(Assembly { name: library.name, library: Some(library.clone()), ..Assembly::default() });
    }
    Model::new(assemblies, [].into_iter().collect())
}

/// Code that was compiled before a type moved still looks for it in its first assembly.
pub(super) fn note_lost_forwarders(comparison: &mut Comparison, pair: &Pair) {
    let (before, after) = (comparison.before, comparison.after);
    let old = pair.before.and_then(|id| before.index.assembly(id).library.as_ref());
    let new = pair.after.and_then(|id| after.index.assembly(id).library.as_ref());
    let (Some(old), Some(new)) = (old, new) else { return };
    let declared = new.types.iter().filter(|ty| ty.parent.is_none()).map(|ty| (ty.namespace, ty.name, ty.arity));
    let kept = crate::base::HashSet::from_iter(new.forwarded().into_iter().chain(declared));
    for (namespace, name, arity) in old.forwarded().into_iter().filter(|it| !kept.contains(it)) {
        if let Some(id) = before.index.external_type(old.name, namespace, name, arity)
            && is_type_exposed(before, id)
        {
            comparison.breaks(Symbol::Type(id), TYPE_MISSING, "is no longer forwarded").is_gone = true;
        }
    }
}
