//! Code actions for C#: small edits that are offered at a place.
//!
//! Most are the fixes of findings. For `Lsit<int> numbers;`, `check` finds CS0246, and `fixes.rs` proposes the near
//! names `List` and `Lift`. Each proposal is then tried on a copy of the model: one that leaves the error is dropped,
//! and the one that leaves the fewest errors comes first.

mod fix_all;
mod fixes;
mod members;
mod spelling;
mod switches;

use std::sync::Arc;

pub use self::fix_all::{fix_all, is_fixable};
pub use self::fixes::sole_import;
use super::layout::Style;
use super::trial::{Trial, drop_known};
use super::usings::Rewrite;
use super::{FileChange, copies_of};
use crate::base::{FilePath, Name, Span, TextEdit};
use crate::ide::check::warnings;
use crate::ide::rules::{Choice, EditorConfigs, Linter, Settings};
use crate::ide::{Finding, Severity, lint};
use crate::lang::csharp::is_csharp;
use crate::model::index::{Document, DocumentId};
use crate::model::{Checker, Model};
use crate::workspace::{Snapshot, Variant};

/// Each gives the actions that it has at a place, for the tools and the language server alike, in this order.
const PROVIDERS: &[fn(&Site) -> Vec<Action>] = &[fixes_at, switches::at];

/// Each try checks the file again, so a list for a whole file of errors tries only its first ones.
const MOST_TRIALS: usize = 24;

/// The code and its settings.
#[derive(Clone, Copy)]
pub struct Workbench<'a> {
    pub snapshot: &'a Arc<Snapshot>,
    pub configs: &'a EditorConfigs,
    /// What paths in messages are relative to.
    pub base: &'a FilePath,
}

/// Where actions are asked for.
pub struct Site<'a> {
    pub bench: Workbench<'a>,
    /// Of a C# file that a project compiles.
    pub path: &'a FilePath,
    /// It is empty for a cursor.
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ActionKind {
    /// Of the finding with this id.
    Fix(&'static str),
    Refactoring,
}

pub struct Action {
    pub title: String,
    pub kind: ActionKind,
    /// Where the finding is, or the code that it is about.
    pub at: u32,
    pub changes: Vec<FileChange>,
    /// The errors that the file has only after it, each as `CS0029: message`.
    pub new_errors: Vec<String>,
}

/// A proposal for one file, before it has been tried.
#[derive(Clone, Default, PartialEq)]
struct Fix {
    title: String,
    edits: Vec<TextEdit>,
    /// The namespaces that it needs imported.
    imports: Vec<Name>,
    /// Someone has to choose it, as one does a near name.
    is_guess: bool,
}

/// The best first, for each finding in the order of the text.
pub fn at(site: &Site) -> Vec<Action> {
    PROVIDERS.iter().flat_map(|provider| provider(site)).collect()
}

impl Site<'_> {
    /// The file as each project and framework compiles it.
    pub fn documents(&self) -> Vec<DocumentId> {
        let model = self.bench.model();
        copies_of(model, self.path).filter(|&id| is_editable(model.document(id))).collect()
    }

    /// A cursor right after a name is still on it.
    pub fn touches(&self, span: Span) -> bool {
        self.span.start <= span.end && span.start <= self.span.end
    }
}

pub fn is_editable(document: &Document) -> bool {
    is_csharp(&document.summary) && !document.is_generated
}

impl<'a> Workbench<'a> {
    fn model(self) -> &'a Model {
        &self.snapshot.model
    }

    fn settings(self, id: DocumentId) -> Settings<'a> {
        self.configs.settings_for(&self.model().document(id).path)
    }

    fn style(self, id: DocumentId) -> Style<'a> {
        Style::of(self.model().document(id).summary.text.as_str())
    }

    /// Those of `check` and of the rules, by place. One that several frameworks have comes once for each.
    fn findings(self, documents: &[DocumentId], rules: &[Choice]) -> Vec<Finding> {
        let (model, bindings, projects) = (self.model(), &self.snapshot.bindings, &self.snapshot.set.projects);
        let gaps = self.snapshot.gaps();
        let mut checked = Checker { model, bindings, gaps: &gaps, wants_warnings: true }.check(documents);
        warnings::apply(model, projects, &gaps, self.configs, &mut checked);
        let linter = Linter { model, bindings, projects, configs: self.configs, choices: rules, least: Severity::Info };
        let mut findings = checked.findings;
        findings.extend(linter.run(documents.to_vec()).findings);
        findings.sort_by_cached_key(|it| (model.document(it.document).path.clone(), it.at));
        findings
    }
}

impl Fix {
    fn new(title: impl Into<String>, edits: Vec<TextEdit>) -> Fix {
        Fix { title: title.into(), edits, ..Fix::default() }
    }
}

/// No two of the fixes overlap, unless their edits are the same.
fn change_of(document: &Document, fixes: &[Fix]) -> FileChange {
    let mut edits: Vec<TextEdit> = Vec::new();
    let mut directives = Vec::new();
    for fix in fixes {
        for edit in &fix.edits {
            if !edits.contains(edit) {
                edits.push(edit.clone());
            }
        }
        directives.extend(fix.imports.iter().map(|namespace| format!("using {namespace};")));
    }
    FileChange::editing(document, with_imports(document, edits, directives))
}

/// Each directive goes where the file's order has it.
pub fn with_imports(document: &Document, edits: Vec<TextEdit>, mut directives: Vec<String>) -> Vec<TextEdit> {
    if directives.is_empty() {
        return edits;
    }
    directives.sort();
    directives.dedup();
    // A directive goes before any other text that is inserted at the start of the file.
    let mut all = Rewrite { drop: &[], add: &directives, others: &[], sorts: false }.edits(document);
    all.extend(edits);
    all
}

fn fixes_at(site: &Site) -> Vec<Action> {
    let model = site.bench.model();
    let rules = lint::choose_rules(&[]).unwrap_or_default();
    let findings = site.bench.findings(&site.documents(), &rules);
    let errors: Vec<Finding> = findings.iter().filter(|it| it.severity == Severity::Error).cloned().collect();
    let mut proposed: Vec<Fix> = Vec::new();
    let mut actions = Vec::new();
    for finding in &findings {
        let document = model.document(finding.document);
        let word = document.summary.code().token_at(finding.at).span;
        // What is missing is reported where nothing stands.
        let end = if word.start == finding.at { word.end } else { finding.at };
        if !site.touches(Span::new(finding.at, end)) {
            continue;
        }
        let mut own = Vec::new();
        for fix in fixes::of(site.bench, finding) {
            if proposed.contains(&fix) {
                continue;
            }
            let changes = vec![change_of(document, std::slice::from_ref(&fix))];
            let kind = ActionKind::Fix(finding.id);
            let action = Action { title: fix.title.clone(), kind, at: finding.at, changes, new_errors: Vec::new() };
            proposed.push(fix);
            if proposed.len() > MOST_TRIALS {
                own.push(action);
            } else {
                own.extend(tried(site.bench, action, finding, &errors));
            }
        }
        own.sort_by_key(|action| action.new_errors.len());
        actions.append(&mut own);
    }
    actions
}

/// `None` if it leaves the error, or if it would break code that only has a warning. `errors` are those of the file.
fn tried(bench: Workbench, mut action: Action, finding: &Finding, errors: &[Finding]) -> Option<Action> {
    let mut trial = Trial::of(&Variant::main(bench.snapshot), &action.changes);
    let count = |all: &[Finding]| all.iter().filter(|it| it.id == finding.id && it.message == finding.message).count();
    let is_error = finding.severity == Severity::Error;
    if is_error && count(&trial.errors) >= count(errors) {
        return None;
    }
    drop_known(&trial.model, &mut trial.errors, bench.model(), errors);
    if !is_error && !trial.errors.is_empty() {
        return None;
    }
    action.new_errors = trial.errors.iter().map(|error| format!("{}: {}", error.id, error.message)).collect();
    action.new_errors.sort();
    action.new_errors.dedup();
    Some(action)
}
