//! The tier that every host has: the errors that the front ends can prove.

use super::warnings;
use super::{Diagnostic, Origin, Replacement, Scope, Snippet, one_for_all_frameworks};
use crate::base::HashSet;
use crate::ide::rules::EditorConfigs;
use crate::model::Unread;
use crate::model::index::DocumentId;
use crate::model::tree::Limit;
use crate::model::{Bindings, Checker, Finding, Language, Severity};
use crate::model::{Checked, Doubt, Model};
use crate::workspace::Snapshot;

/// The expected outputs of snapshot tests, which the test package's own build files take out of the project.
const SNAPSHOT_SUFFIXES: [&str; 2] = [".verified.cs", ".received.cs"];

/// A member that was not checked.
pub struct UnreadMember {
    pub origin: Origin,
    pub line: u32,
    /// `None` if our parser cannot read it.
    pub limit: Option<Limit>,
}

/// What the front ends judged, and what they could not.
#[derive(Default)]
pub struct BuiltIn {
    pub files: usize,
    pub errors: usize,
    /// The languages among those files in which only errors of syntax are proved.
    pub syntax_only: Vec<&'static Language>,
    pub withheld: Option<Withheld>,
    pub unread: Vec<UnreadMember>,
    pub unjudged: Vec<Unjudged>,
    /// What we do not see of some project.
    pub gap: Option<&'static str>,
    pub has_analyzers: bool,
    /// How many files were left out as the outputs of snapshot tests.
    pub snapshot_outputs: usize,
}

impl BuiltIn {
    /// Whether it judged everything, so that finding no error means that there is none.
    pub fn is_conclusive(&self) -> bool {
        self.gap.is_none()
            && self.withheld.is_none()
            && self.unread.is_empty()
            && self.unjudged.is_empty()
            && self.syntax_only.is_empty()
            && self.snapshot_outputs == 0
    }
}

/// What would be errors, if we saw all that the compiler sees.
pub struct Withheld {
    pub places: usize,
    pub reason: String,
}

/// One kind of construct that we have no rule for, and its first place.
pub struct Unjudged {
    pub construct: &'static str,
    pub places: usize,
    pub origin: Origin,
    pub line: u32,
}

pub(super) fn judge(
    snapshot: &Snapshot,
    configs: &EditorConfigs,
    scope: Scope,
    diagnostics: &mut Vec<Diagnostic>,
) -> BuiltIn {
    let mut gaps = snapshot.gaps();
    let run = |checker: &Checker,
               documents: &[DocumentId],
               origin: &dyn Fn(DocumentId) -> Origin,
               diagnostics: &mut Vec<Diagnostic>| {
        let is_output = |&id: &DocumentId| {
            SNAPSHOT_SUFFIXES.iter().any(|end| checker.model.document(id).path.name().ends_with(end))
        };
        let (outputs, documents): (Vec<_>, Vec<_>) = documents.iter().copied().partition(is_output);
        let mut checked = checker.check(&documents);
        warnings::apply(checker.model, &snapshot.set.projects, checker.gaps, configs, &mut checked);
        BuiltIn {
            snapshot_outputs: count_files(checker.model, &outputs),
            ..summarize(snapshot, checker, &documents, checked, origin, diagnostics)
        }
    };
    match scope {
        Scope::Documents(documents) => {
            let checker =
                Checker { model: &snapshot.model, bindings: &snapshot.bindings, gaps: &gaps, wants_warnings: true };
            run(&checker, documents, &|id| Origin::File(snapshot.model.document(id).path.clone()), diagnostics)
        }
        Scope::Snippet(snippet) => {
            let Some(project) = snippet.project else { return alone(snippet, diagnostics) };
            let (model, document) = snippet.added_to(snapshot, project);
            // It may well restate a type of the project.
            gaps[project].files = true;
            let bindings = Bindings::new(&model, snapshot.bindings.budget().clone());
            let checker = Checker { model: &model, bindings: &bindings, gaps: &gaps, wants_warnings: false };
            run(&checker, &[document], &|_| Origin::Snippet, diagnostics)
        }
    }
}

/// With no project there is nothing to bind it against.
fn alone(snippet: &Snippet, diagnostics: &mut Vec<Diagnostic>) -> BuiltIn {
    let summary = &snippet.summary;
    let mut report = BuiltIn { files: 1, syntax_only: vec![summary.language()], ..BuiltIn::default() };
    if let Some(error) = summary.frontend.syntax_error_alone(summary) {
        let (line, column) = summary.text.position(error.at);
        report.errors = 1;
        diagnostics.push(Diagnostic {
            origin: Origin::Snippet,
            line,
            column,
            severity: Severity::Error,
            id: error.id.to_owned(),
            message: error.message,
            fix: None,
            edit: None,
        });
    }
    report
}

fn count_files(model: &Model, documents: &[DocumentId]) -> usize {
    documents.chunk_by(|&a, &b| model.document(a).path == model.document(b).path).count()
}

pub(super) fn summarize(
    snapshot: &Snapshot,
    checker: &Checker,
    documents: &[DocumentId],
    mut checked: Checked,
    origin: &dyn Fn(DocumentId) -> Origin,
    diagnostics: &mut Vec<Diagnostic>,
) -> BuiltIn {
    let model = checker.model;
    let path = |id: &DocumentId| &model.document(*id).path;
    let diagnostic = |Finding { document, at, severity, id, message, fix, edit }| {
        let edit = edit.map(|edit| Replacement::of(edit, &model.document(document).summary.text));
        let (line, column) = model.document(document).summary.text.position(at);
        let diagnostic =
            Diagnostic { origin: origin(document), line, column, severity, id: id.to_owned(), message, fix, edit };
        (diagnostic, model.document(document).assembly)
    };
    let found = one_for_all_frameworks(model, checked.findings.into_iter().map(diagnostic).collect());
    let is_judged = |language: &Language| documents.iter().any(|&id| model.frontend(id).language() == language);
    let languages = model.frontends().map(|frontend| frontend.language());
    let unread = |&Unread { document, at, limit }: &Unread| UnreadMember {
        origin: origin(document),
        line: model.document(document).summary.text.line_of(at),
        limit,
    };
    let mut seen = HashSet::default();
    let mut report = BuiltIn {
        files: count_files(model, documents),
        errors: found.iter().filter(|it| it.severity == Severity::Error).count(),
        syntax_only: languages.filter(|language| language.proves_only_syntax && is_judged(language)).collect(),
        unread: checked.unread.iter().filter(|it| seen.insert((path(&it.document), it.at))).map(unread).collect(),
        gap: documents
            .iter()
            .filter(|&&id| !model.frontend(id).language().proves_only_syntax)
            .find_map(|&id| checker.gaps_of(id).reason()),
        has_analyzers: documents
            .iter()
            .any(|&id| snapshot.set.projects[model.document(id).assembly.index()].has_analyzers()),
        ..BuiltIn::default()
    };
    // `syntax_only` says so already.
    checked.doubts.retain(|it| !model.frontend(it.document).language().proves_only_syntax);
    checked.doubts.sort_by_key(|it| (it.construct, path(&it.document), it.at));
    checked.doubts.dedup_by_key(|it| (it.construct, path(&it.document), it.at));
    for alike in checked.doubts.chunk_by(|a, b| a.construct == b.construct) {
        let Doubt { document, at, construct } = alike[0];
        let line = model.document(document).summary.text.line_of(at);
        report.unjudged.push(Unjudged { construct, places: alike.len(), origin: origin(document), line });
    }
    if !checked.withheld.is_empty() {
        let places: HashSet<_> = checked.withheld.iter().map(|it| (path(&it.document), it.at, &it.message)).collect();
        report.withheld = Some(Withheld { places: places.len(), reason: why_withheld(checker, documents) });
    }
    diagnostics.extend(found);
    report
}

fn why_withheld(checker: &Checker, documents: &[DocumentId]) -> String {
    if let Some(reason) = documents.iter().find_map(|&id| checker.gaps_of(id).names) {
        return reason.to_owned();
    }
    let mut adders = vec!["generators".to_owned()];
    for language in checker.model.frontends().map(|frontend| frontend.language()) {
        if language.has_partial_summaries {
            adders.push(format!("the {} compiler", language.name));
        }
    }
    format!("{} may add members", adders.join(" or "))
}
