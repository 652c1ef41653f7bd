//! The answer of `check`.

use serde::Serialize;

use crate::base::{FilePath, counted};
use crate::error::Error;
use crate::ide::check::{self, BuiltIn, Compiled, Diagnostic, NotCompiled, Obstacle, Origin, Report, SNIPPET_NAME};
use crate::ide::{NotLoaded, not_loaded};
use crate::model::tree::Limit;
use crate::tools::call::Context;
use crate::tools::findings::FindingLine;
use crate::tools::notes;
use crate::tools::paging::Page;
use crate::tools::render::Output;
use crate::workspace::View;

const REASONS_SHOWN: usize = 5;
const UNREAD_SHOWN: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Verdict {
    Clean,
    Errors,
    Unknown,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Verdict::Clean => "clean",
            Verdict::Errors => "errors",
            Verdict::Unknown => "unknown",
        }
    }
}

impl From<check::Verdict> for Verdict {
    fn from(verdict: check::Verdict) -> Verdict {
        match verdict {
            check::Verdict::Clean => Verdict::Clean,
            check::Verdict::Errors => Verdict::Errors,
            check::Verdict::Unknown => Verdict::Unknown,
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct CheckReport {
    pub verdict: Verdict,
    pub decided_by: String,
    pub findings: Page<FindingLine>,
    #[serde(skip)]
    is_trusted: bool,
}

impl Output for CheckReport {
    fn blocks(&self) -> Vec<String> {
        let verdict = self.verdict.name();
        let header = format!("verdict : {verdict}\ndecided by : {}", self.decided_by);
        let lines = self.findings.entries.iter().map(FindingLine::to_string);
        std::iter::once(header).chain(lines).chain(self.findings.closing_blocks()).collect()
    }

    fn findings(&self) -> Option<&Page<FindingLine>> {
        Some(&self.findings)
    }

    fn has_passed(&self) -> bool {
        let is_inconclusive = self.is_trusted && self.verdict == Verdict::Unknown;
        self.findings.total == 0 && !is_inconclusive
    }
}

impl CheckReport {
    pub fn of(context: &Context, report: &Report, is_trusted: bool) -> Result<CheckReport, Error> {
        let verdict = Verdict::from(report.verdict());
        let mut deciders: Vec<String> = report.compiled.iter().map(compiler_decider).collect();
        deciders.extend(report.built_in.iter().flat_map(built_in_deciders));
        if let Some(check::Comparison { revision, changed_files, .. }) = &report.comparison {
            deciders.push(format!("{} changed since {revision}", counted(*changed_files, "file")));
        } else if verdict == Verdict::Unknown && !is_trusted {
            deciders.push("the compiler, under --trust, can judge the rest".to_owned());
        }
        if verdict == Verdict::Clean && report.built_in.as_ref().is_some_and(|it| it.has_analyzers) {
            deciders.push("analyzers did not run".to_owned());
        }
        // A compiler's findings keep the order of their places.
        let sort = if report.compiled.is_empty() { errors_first } else { sorted_lines };
        let lines = sort(&report.diagnostics, &context.view.base);
        let mut findings = Page::new(context, "findings", &lines, FindingLine::clone)?;
        findings.notes.extend(notes(context.view, report).into_iter().map(|note| format!("... [{note}]")));
        Ok(CheckReport { verdict, decided_by: deciders.join("; "), findings, is_trusted })
    }
}

fn path_of(origin: &Origin, base: &FilePath) -> String {
    match origin {
        Origin::File(path) => path.relative_to(base),
        Origin::Generated(name) => format!("(generated) {name}"),
        Origin::Snippet => SNIPPET_NAME.to_owned(),
    }
}

fn line_of(diagnostic: &Diagnostic, base: &FilePath) -> FindingLine {
    let Diagnostic { origin, line, column, severity, id, message, fix, edit } = diagnostic.clone();
    FindingLine { path: path_of(&origin, base), line, column, severity, id, message, fix, edit }
}

fn sorted_lines(diagnostics: &[Diagnostic], base: &FilePath) -> Vec<FindingLine> {
    let mut lines: Vec<FindingLine> = diagnostics.iter().map(|it| line_of(it, base)).collect();
    lines.sort();
    lines.dedup();
    lines
}

/// So that the first page is not filled with warnings.
pub fn errors_first(diagnostics: &[Diagnostic], base: &FilePath) -> Vec<FindingLine> {
    let mut lines = sorted_lines(diagnostics, base);
    lines.sort_by_key(|line| line.severity != crate::ide::Severity::Error);
    lines
}

fn compiler_decider(compiled: &Compiled) -> String {
    let what =
        if compiled.projects == 0 { "the snippet alone".to_owned() } else { counted(compiled.projects, "project") };
    format!("the {} compiler, on {what}", compiled.language.name)
}

fn built_in_deciders(built_in: &BuiltIn) -> Vec<String> {
    let outcome = if built_in.errors == 0 { "no error".to_owned() } else { counted(built_in.errors, "error") };
    let mut deciders =
        vec![format!("the built-in binder, which in {} proved {outcome}", counted(built_in.files, "file"))];
    deciders.extend(built_in.syntax_only.iter().map(|it| format!("in {} it proves only syntax errors", it.name)));
    deciders
}

/// What was left unjudged, and why.
pub fn notes(view: &View, report: &Report) -> Vec<String> {
    let mut notes: Vec<String> =
        report.not_compiled.iter().take(REASONS_SHOWN).map(|it| not_compiled(view, it)).collect();
    let more = report.not_compiled.len().saturating_sub(REASONS_SHOWN);
    if more > 0 {
        notes.push(format!("not compiled: {}", counted(more, "more project")));
    }
    if report.misses_projects {
        let counts = notes::counts(NotLoaded { files: 0, ..not_loaded(&view.snapshot) });
        notes.push(format!("not compiled: {}; project_health says why", counts.join(", ")));
    }
    if let Some(built_in) = &report.built_in {
        let is_open = report.verdict() == check::Verdict::Unknown;
        notes.extend(not_judged(built_in, is_open, &view.base).into_iter().map(|what| format!("not judged: {what}")));
    }
    if let Some(check::Comparison { revision, old_errors, changed_build_file, .. }) = &report.comparison {
        if *old_errors > 0 {
            notes.push(format!("not shown: {} that {revision} has too", counted(*old_errors, "error")));
        }
        if let Some(path) = changed_build_file {
            notes.push(format!(
                "{} has changed too, so all is checked, and old errors are shown",
                path.relative_to(&view.base)
            ));
        }
    }
    if !report.unbuilt.is_empty() {
        notes.push(format!("not checked, since the solution does not build them: {}", report.unbuilt.join(", ")));
    }
    notes
}

fn not_compiled(view: &View, NotCompiled { project, obstacle }: &NotCompiled) -> String {
    let name = match project.map(|at| &view.snapshot.set.projects[at]) {
        None => SNIPPET_NAME.to_owned(),
        Some(project) if project.is_main => project.name.clone(),
        Some(project) => format!("{} ({})", project.name, project.framework.as_deref().unwrap_or_default()),
    };
    let reason = match obstacle {
        Obstacle::NoProjectFile => "it has no project file".to_owned(),
        Obstacle::Failure(failure) => failure.to_string(),
        Obstacle::ErrorsElsewhere(errors) => {
            let first = errors.iter().map(|it| line_of(it, &view.base)).min();
            let first = first.map(|line| line.to_string()).unwrap_or_default();
            format!("it has {} elsewhere, first {first}", counted(errors.len(), "error"))
        }
    };
    format!("not compiled: {name}: {reason}")
}

/// What only stands in the way of `clean` is named if the verdict `is_open`.
fn not_judged(built_in: &BuiltIn, is_open: bool, base: &FilePath) -> Vec<String> {
    let mut left = Vec::new();
    if let Some(check::Withheld { places, reason }) = &built_in.withheld {
        left.push(format!("{} that may be no errors, since {reason}", counted(*places, "place")));
    }
    for limit in [None, Some(Limit::Size), Some(Limit::Nesting), Some(Limit::Trials)] {
        let unread = Vec::from_iter(built_in.unread.iter().filter(|member| member.limit == limit));
        if unread.is_empty() {
            continue;
        }
        let shown = unread.iter().take(UNREAD_SHOWN);
        let places = Vec::from_iter(shown.map(|it| format!("{} L{}", path_of(&it.origin, base), it.line))).join(", ");
        let members = counted(unread.len(), "member");
        left.push(match limit {
            Some(limit) => format!("{members} past a limit, as at {places}: {limit}"),
            None => format!("{members} that our parser cannot read, as at {places}"),
        });
    }
    if built_in.snapshot_outputs > 0 {
        left.push(format!("{} of snapshot tests' output", counted(built_in.snapshot_outputs, "file")));
    }
    if !is_open || built_in.withheld.is_some() {
        return left;
    }
    if let Some(reason) = built_in.gap {
        left.push(format!("what we cannot see, since {reason}"));
        return left;
    }
    for check::Unjudged { construct, places, origin, line } in built_in.unjudged.iter().take(REASONS_SHOWN) {
        left.push(format!("{construct}, in {}, as at {} L{line}", counted(*places, "place"), path_of(origin, base)));
    }
    left
}
