//! What a change does: to declarations, to the public API, to the build, and to the code and the tests that reach it.
//!
//! There are two models. That of the end of the change is a snapshot. That of its start is the same projects with the
//! older texts, which is all that a [`Baseline`] has.

mod api;
mod declarations;
mod filter;
mod reach;

use std::sync::Arc;

pub use self::api::Break;
pub use self::declarations::{ChangedDeclaration, How};
pub use self::filter::Filter;
pub use self::reach::{ChosenTest, Reason};
use super::check::{self, Baseline, Report, Subject};
use super::conventions::Application;
use super::edit::Build;
use super::lint::choose_rules;
use super::revision::{Checkout, Listing, below};
use super::rules::{EditorConfigs, Linter};
use super::structure::users::Users;
use super::structure::{ReachedEndpoint, impact};
use super::{Describer, Finding, Severity};
use crate::base::{FilePath, HashMap, HashSet};
use crate::error::{Error, Halt};
use crate::history::History;
use crate::model::index::AssemblyId;
use crate::model::{Bindings, Model, copies_of};
use crate::vfs::Vfs;
use crate::workspace::{Snapshot, Variant, View, Workspace};

/// All that has to be read for a review.
pub struct Change {
    /// At its end.
    pub view: View,
    baseline: Baseline,
    configs: EditorConfigs,
    /// All that git says have changed, code or not.
    files: Vec<FilePath>,
}

impl Change {
    /// `range` is as for `git diff`: `REV` is from there to the working tree, `A..B` between two revisions, and `A...B`
    /// from where they parted.
    pub fn read(
        view: &View,
        workspace: &Workspace,
        vfs: &mut Vfs,
        history: &dyn History,
        range: &str,
    ) -> Result<Change, Halt> {
        let folder = &view.snapshot.site.folder;
        let or_head = |revision: &str| if revision.is_empty() { "HEAD".to_owned() } else { revision.to_owned() };
        let Some((since, until)) = range.split_once("..") else {
            let start = Listing::read(history, folder, range)?;
            let (baseline, configs) = read_start(view, workspace, vfs, history, &start)?;
            let files =
                history.changed_on_disk(folder.as_str(), range)?.iter().map(|it| below(&start.root, it)).collect();
            return Ok(Change { view: view.clone(), baseline, configs, files });
        };
        let (since, until) = match until.strip_prefix('.').map(or_head) {
            Some(until) => (history.merge_base(folder.as_str(), &or_head(since), &until)?, until),
            None => (or_head(since), or_head(until)),
        };
        let checkout = Checkout::new(history, Listing::read(history, folder, &until)?);
        let start = Listing::read(history, folder, &since)?;
        let files = checkout.listing.differences(&start);
        let does_not_load = |error: Error| Error { cause: format!("at {until}, {}", error.cause), ..error };
        let (workspace, view) = checkout.load(workspace).map_err(does_not_load)?;
        let (baseline, configs) = checkout.finish(|vfs| read_start(&view, &workspace, vfs, history, &start))?;
        Ok(Change { view, baseline, configs, files })
    }
}

fn read_start(
    view: &View,
    workspace: &Workspace,
    vfs: &mut Vfs,
    history: &dyn History,
    start: &Listing,
) -> Result<(Baseline, EditorConfigs), Halt> {
    let configs = check::read_configs(&view.snapshot, vfs, &Subject::Solution)?;
    Ok((Baseline::read(&view.snapshot, workspace, vfs, history, start)??, configs))
}

pub struct Review {
    /// How many source files differ.
    pub sources: usize,
    pub declarations: Vec<ChangedDeclaration>,
    pub breaks: Vec<Break>,
    /// The new errors and warnings of the compiler.
    pub check: Report,
    /// Those of the rules that the change has added.
    pub findings: Vec<Finding>,
    /// Nearest first, without the tests.
    pub callers: Vec<impact::Reached>,
    pub endpoints: Vec<ReachedEndpoint>,
    /// Nearest first.
    pub tests: Vec<ChosenTest>,
    /// In the whole solution.
    pub all_tests: usize,
    pub filter: Filter,
    /// Those that could reach the change, and in which we know no test.
    pub unknown_test_projects: Vec<String>,
}

#[derive(Clone, Copy)]
struct Side<'a> {
    model: &'a Model,
    bindings: &'a Bindings,
}

pub fn review(change: &Change) -> Review {
    let View { snapshot, base } = &change.view;
    let paths: Vec<&FilePath> = change.baseline.texts.iter().map(|it| &it.path).collect();
    let (model, bindings) = Variant::main(snapshot).edited(&change.baseline.texts);
    let before = Side { model: &model, bindings: &bindings };
    let after = Side { model: &snapshot.model, bindings: &snapshot.bindings };
    let mut differences = declarations::compare(before, after, &paths, base);
    differences.whole_projects.extend(other_files(snapshot, change));

    let app = Application::of_code(snapshot);
    let is_empty = differences.changed.is_empty() && differences.holders.is_empty();
    // Gathering them binds the whole solution.
    let users = if is_empty { Users::default() } else { Users::gather(&app, &HashSet::default()) };
    let (mut callers, mut endpoints) = (Vec::new(), Vec::new());
    if !is_empty {
        let impact = impact::through(&app, &users, &differences.changed);
        callers = impact.reached;
        endpoints
            .extend(impact.endpoints.into_iter().map(|(endpoint, is_proved)| ReachedEndpoint { endpoint, is_proved }));
    }
    let mut seen = HashSet::default();
    callers.retain(|it| seen.insert(super::structure::identity(after.model, it)) && it.depth > 0 && !it.is_test);
    let tests = reach::Tests::of(&app);
    let chosen = tests.reaching(&app, &users, &differences);
    Review {
        sources: paths.len(),
        breaks: api::breaks(snapshot, Describer { model: before.model, base }, &paths),
        check: check::check_change(snapshot, &change.configs, &Subject::Solution, Severity::Warning, &change.baseline),
        findings: new_findings(snapshot, &change.configs, before, after, &paths),
        callers,
        endpoints,
        all_tests: tests.all().len(),
        filter: filter::choose(after.model, tests.all(), &chosen),
        unknown_test_projects: tests.unknown_projects(snapshot, &paths),
        tests: chosen,
        declarations: differences.declarations,
    }
}

/// The changed files that are not code, each with a project that is built from it or that could read it as it runs.
fn other_files(snapshot: &Snapshot, change: &Change) -> Vec<(AssemblyId, FilePath)> {
    let mut found = Vec::new();
    for path in &change.files {
        let is_code = change.baseline.texts.iter().any(|it| it.path == *path) || crate::lang::is_source(path);
        if is_code || path.has_extension(&["md"]) || path.name().starts_with('.') {
            continue;
        }
        for id in snapshot.project_ids() {
            let project = snapshot.project(id);
            if project.build_files.contains(path) || path.is_within(&project.path.folder()) {
                found.push((id, path.clone()));
            }
        }
    }
    found
}

/// Each old finding accounts for one that is alike, on a line with the same text.
fn new_findings(
    snapshot: &Arc<Snapshot>,
    configs: &EditorConfigs,
    before: Side,
    after: Side,
    paths: &[&FilePath],
) -> Vec<Finding> {
    let choices = &choose_rules(&[]).unwrap_or_default();
    let lint = |Side { model, bindings }: Side| {
        let first_copies = paths.iter().filter_map(|path| copies_of(model, path).next());
        let documents = first_copies.filter(|&id| crate::lang::csharp::has_csharp(&model.document(id).summary));
        let (projects, least) = (&snapshot.set.projects, Severity::Info);
        Linter { model, bindings, projects, configs, choices, least }.run(documents.collect()).findings
    };
    let key = |model: &Model, finding: &Finding| {
        let text = &model.document(finding.document).summary.text;
        let line = text.line_span(text.line_of(finding.at)).unwrap_or_default();
        (finding.id, line.of(text.as_str()).trim().to_owned())
    };
    let mut old: HashMap<_, usize> = HashMap::default();
    for finding in lint(before) {
        *old.entry(key(before.model, &finding)).or_default() += 1;
    }
    let mut findings = lint(after);
    findings.retain(|finding| match old.get_mut(&key(after.model, finding)) {
        Some(left @ 1..) => {
            *left -= 1;
            false
        }
        _ => true,
    });
    findings
}
