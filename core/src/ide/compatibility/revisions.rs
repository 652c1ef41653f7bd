//! The projects of two snapshots.

use super::{Difference, Effect, NO_RULE, Pair, Report, compare};
use crate::base::Name;
use crate::error::Error;
use crate::history::History;
use crate::ide::revision::{Checkout, Listing};
use crate::model::index::AssemblyId;
use crate::project::nearest_framework;
use crate::workspace::{Snapshot, View, Workspace};

/// The solution as git has it.
pub fn at_revision(view: &View, workspace: &Workspace, history: &dyn History, revision: &str) -> Result<View, Error> {
    let checkout = Checkout::new(history, Listing::read(history, &view.snapshot.site.folder, revision)?);
    let does_not_load = |error: Error| Error { cause: format!("at {revision}, {}", error.cause), ..error };
    Ok(checkout.load(workspace).map_err(does_not_load)?.1)
}

/// Each framework of a project is compared with the one that its users would get now. Projects are paired by the names
/// of their assemblies. Without `only`, a project's name, programs and tests are left out. `None` if that leaves nothing.
pub fn compare_projects(before: &Snapshot, after: &Snapshot, only: Option<&str>) -> Option<Report> {
    let (old_index, new_index) = (&before.model.index, &after.model.index);
    let (old_projects, new_projects) = (libraries(before, only), libraries(after, only));
    let mut pairs = Vec::new();
    let mut further = Vec::new();
    for &old in &old_projects {
        let name = old_index.assembly(old).name;
        let Some(new) = after.project_ids().find(|&it| new_index.assembly(it).name == name) else {
            pairs.push(Pair { name, framework: Name::EMPTY, before: Some(old), after: None });
            continue;
        };
        for compilation in old_index.built_frameworks_of(old) {
            let framework = old_index.assembly(compilation).framework;
            let choices =
                || new_index.built_frameworks_of(new).map(|it| (new_index.assembly(it).framework.as_str(), it));
            let same = choices().find(|(moniker, _)| framework == *moniker).map(|(_, it)| it);
            let successor = same.or_else(|| nearest_framework(&framework, choices()));
            if successor.is_none() {
                let reason = format!("can no longer be used from {framework}");
                further.push(Difference::of_assembly(Effect::Breaking, name, NO_RULE, &reason));
            }
            if successor.is_some() || compilation == old {
                pairs.push(Pair { name, framework, before: Some(compilation), after: successor.or(Some(new)) });
            }
        }
    }
    for &new in &new_projects {
        let name = new_index.assembly(new).name;
        if !pairs.iter().any(|pair| pair.name == name) {
            pairs.push(Pair { name, framework: Name::EMPTY, before: None, after: Some(new) });
        }
    }
    if pairs.is_empty() { None } else { Some(compare(&before.model, &after.model, &pairs, further)) }
}

fn libraries(snapshot: &Snapshot, only: Option<&str>) -> Vec<AssemblyId> {
    let is_wanted = |&id: &AssemblyId| {
        let project = snapshot.project(id);
        match only {
            Some(name) => project.name.eq_ignore_ascii_case(name) || project.assembly_name.eq_ignore_ascii_case(name),
            None => !snapshot.model.index.assembly(id).settings.is_program && project.test_framework().is_none(),
        }
    };
    snapshot.project_ids().filter(is_wanted).collect()
}
