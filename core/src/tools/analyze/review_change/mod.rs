//! `review_change`.

mod lines;
mod markdown;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::lines::{ReviewLine, Row};
use crate::base::counted;
use crate::error::{Error, Halt};
use crate::ide::review::{self, Change, Filter, Review};
use crate::ide::{Describer, Severity};
use crate::tools::arguments::given;
use crate::tools::call::Context;
use crate::tools::check::{self, Verdict};
use crate::tools::findings::FindingLine;
use crate::tools::hosting::ReportKind;
use crate::tools::paging::Page;
use crate::tools::registry::{Tool, Toolset};
use crate::tools::render::Output;
use crate::workspace::View;

/// So many of each kind come before the rest of any, so that the first page has the nearest of them all.
const FIRST_OF_A_KIND: usize = 8;

pub fn tool() -> Tool {
    Tool::query(Toolset::ANALYZE, "review_change", run).paged().reporting(ReportKind::Review)
}

/// Shows what a git change declares, breaks and reaches, and the tests to run. Use it before a commit.
#[derive(Deserialize, JsonSchema)]
struct Arguments {
    /// As for git diff: REV, A..B or A...B. Default HEAD.
    range: Option<String>,
}

fn run(context: &mut Context, arguments: Arguments) -> Result<ChangeReview, Halt> {
    let history = context.history("use")?;
    let range = given(&arguments.range).map_or("HEAD", str::trim);
    let change = Change::read(context.view, context.workspace, context.vfs, history, range)?;

    let review = review::review(&change);

    Ok(ChangeReview::new(context, &change.view, range, &review)?)
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct ChangeReview {
    range: String,
    /// The source files that differ.
    files: usize,
    declarations: usize,
    /// As for `check` with `changed`.
    verdict: Verdict,
    breaks: usize,
    callers: usize,
    endpoints: usize,
    tests: usize,
    /// In the whole solution.
    all_tests: usize,
    /// For `dotnet test --filter`. There is none if no test is chosen, or every one.
    filter: Option<String>,
    /// The nearest few of each kind, and then the rest.
    lines: Page<ReviewLine>,
    #[serde(skip)]
    command: Option<String>,
    #[serde(skip)]
    findings: Page<FindingLine>,
    #[serde(skip)]
    is_first_page: bool,
}

impl ChangeReview {
    /// `view` is of the end of the change.
    fn new(context: &Context, view: &View, range: &str, review: &Review) -> Result<ChangeReview, Error> {
        let diagnostics = check::errors_first(&review.check.diagnostics, &view.base);
        let of_rules = FindingLine::sorted(view, &review.findings);
        let kinds: [Vec<Row>; 7] = [
            diagnostics.iter().map(Row::Finding).collect(),
            review.breaks.iter().map(Row::Break).collect(),
            of_rules.iter().map(Row::Finding).collect(),
            review.declarations.iter().map(Row::Declaration).collect(),
            review.tests.iter().map(Row::Test).collect(),
            review.endpoints.iter().map(Row::Endpoint).collect(),
            review.callers.iter().map(Row::Caller).collect(),
        ];
        let mut rows: Vec<&Row> = kinds.iter().flat_map(|rows| rows.iter().take(FIRST_OF_A_KIND)).collect();
        rows.extend(kinds.iter().flat_map(|rows| rows.iter().skip(FIRST_OF_A_KIND)));
        let describer = Describer { model: &view.snapshot.model, base: &view.base };
        let mut lines = Page::new(context, "lines", &rows, |row| ReviewLine::new(view, describer, row))?;
        lines.notes.extend(notes(view, review));

        let breaks = review.breaks.iter().map(lines::finding_of);
        let findings =
            Page::of_all(diagnostics.iter().cloned().chain(breaks).chain(of_rules.iter().cloned()).collect());
        let (filter, command) = match &review.filter {
            Filter::NoTests => (None, None),
            Filter::AllTests => (None, Some("dotnet test".to_owned())),
            Filter::Only { expression, .. } => {
                (Some(expression.clone()), Some(format!("dotnet test --filter \"{expression}\"")))
            }
        };
        Ok(ChangeReview {
            range: range.to_owned(),
            files: review.sources,
            declarations: review.declarations.len(),
            verdict: review.check.verdict().into(),
            breaks: review.breaks.len(),
            callers: review.callers.len(),
            endpoints: review.endpoints.len(),
            tests: review.tests.len(),
            all_tests: review.all_tests,
            filter,
            lines,
            command,
            findings,
            is_first_page: context.arguments.cursor().is_none(),
        })
    }

    fn change(&self) -> String {
        format!("{} in {}", counted(self.declarations, "declaration"), counted(self.files, "source file"))
    }

    fn reach(&self) -> String {
        let (callers, endpoints) = (counted(self.callers, "caller"), counted(self.endpoints, "endpoint"));
        format!("{callers}, {endpoints}, {} of {}", self.tests, counted(self.all_tests, "test"))
    }
}

fn notes(view: &View, review: &Review) -> Vec<String> {
    let mut notes = check::notes(view, &review.check);
    if matches!(review.filter, Filter::Only { is_widened: true, .. }) {
        notes.push("the filter names classes or namespaces, to fit a command line, and so runs more tests".to_owned());
    }
    if !review.unknown_test_projects.is_empty() {
        let projects = review.unknown_test_projects.join(", ");
        notes.push(format!("run these whole, since their tests are not known: {projects}"));
    }
    notes.into_iter().map(|note| format!("... [{note}]")).collect()
}

impl Output for ChangeReview {
    fn blocks(&self) -> Vec<String> {
        let mut blocks = Vec::new();
        if self.is_first_page {
            let (verdict, breaks) = (self.verdict.name(), counted(self.breaks, "break"));
            let mut header = format!("change : {}\nverdict : {verdict}\n", self.change());
            header += &format!("public API : {breaks}\nreaches : {}", self.reach());
            header.extend(self.command.iter().map(|command| format!("\nrun : {command}")));
            blocks.push(header);
        }
        blocks.extend(self.lines.entries.iter().map(ReviewLine::to_string));
        blocks.extend(self.lines.closing_blocks());
        blocks
    }

    fn remarks(&self) -> Vec<String> {
        self.blocks().into_iter().take(1).chain(self.lines.notes.iter().cloned()).collect()
    }

    fn markdown(&self) -> Option<String> {
        Some(markdown::of(self))
    }

    fn findings(&self) -> Option<&Page<FindingLine>> {
        Some(&self.findings)
    }

    /// A break of the API may well be meant.
    fn has_passed(&self) -> bool {
        self.findings.entries.iter().all(|finding| finding.severity != Severity::Error)
    }
}
