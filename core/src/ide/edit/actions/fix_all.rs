//! Applies every fix that needs no choice, in many files at once.

use super::{Fix, Workbench, change_of, fixes};
use crate::base::{Span, counted, parallel};
use crate::ide::edit::trial::Trial;
use crate::ide::edit::{FileChange, Plan};
use crate::ide::rules::{self, Choice};
use crate::ide::{Finding, lint};
use crate::model::index::{Document, DocumentId};
use crate::workspace::Variant;

const AMBIGUITIES: [&str; 3] = ["CS0104", "CS0121", "CS0229"];

/// The fixes of one file.
struct Batch<'a> {
    document: &'a Document,
    /// Each with the finding that it is for.
    fixes: Vec<(&'a Finding, Fix)>,
    /// Mending its syntax lets `check` see errors that were there all along.
    has_syntax_errors: bool,
}

impl Batch<'_> {
    fn change(&self) -> FileChange {
        change_of(self.document, &Vec::from_iter(self.fixes.iter().map(|(_, fix)| fix.clone())))
    }
}

/// Whether the word can name findings: it is an id of the compiler, or the id or the name of a rule.
pub fn is_fixable(word: &str) -> bool {
    let number = word.strip_prefix("CS").or(word.strip_prefix("cs")).unwrap_or("");
    number.len() == 4 && number.bytes().all(|byte| byte.is_ascii_digit()) || rule_named(word).is_some()
}

fn rule_named(word: &str) -> Option<&'static dyn rules::Rule> {
    rules::all().find(|rule| [rule.about().id, rule.about().name].iter().any(|name| name.eq_ignore_ascii_case(word)))
}

/// With no `ids`, it takes all that `check` and the rules that are on find. Notes say what it leaves, and why.
pub fn fix_all(bench: Workbench, documents: &[DocumentId], ids: &[&str]) -> Plan {
    let model = bench.model();
    let mut choices = lint::choose_rules(&[]).unwrap_or_default();
    if !ids.is_empty() {
        choices = ids.iter().filter_map(|id| rule_named(id)).map(|rule| Choice { rule, is_on: true }).collect();
    }
    let is_wanted = |finding: &&Finding| {
        let names_it = |id: &&str| rule_named(id).map_or(*id, |rule| rule.about().id).eq_ignore_ascii_case(finding.id);
        ids.is_empty() || ids.iter().any(names_it)
    };
    let mut findings = bench.findings(documents, &choices);
    findings.dedup_by(|a, b| {
        (a.at, a.id, &model.document(a.document).path) == (b.at, b.id, &model.document(b.document).path)
    });
    let wanted = findings.iter().filter(is_wanted).collect();
    let mut notes = Vec::new();
    let mut leave = |finding: &Finding, reason: &str| {
        let document = model.document(finding.document);
        let (line, column) = document.summary.text.position(finding.at);
        notes.push(format!(
            "{} L{line}:{column} {} is left: {reason}",
            document.path.relative_to(bench.base),
            finding.id
        ));
    };

    let mut batches: Vec<Batch> = Vec::new();
    let mut unfixable = 0;
    for (finding, proposed) in parallel::map(wanted, |finding| (finding, fixes::of(bench, finding))) {
        let document = model.document(finding.document);
        let Some(fix) = proposed.into_iter().next() else {
            unfixable += 1;
            continue;
        };
        if fix.is_guess {
            leave(finding, "its fix is a guess, which list_code_actions offers");
            continue;
        }
        if batches.last().is_none_or(|batch| batch.document.path != document.path) {
            batches.push(Batch { document, fixes: Vec::new(), has_syntax_errors: false });
        }
        let last = batches.len() - 1;
        let batch = &mut batches[last];
        if batch.fixes.iter().any(|(_, earlier)| overlap(earlier, &fix)) {
            leave(finding, "its fix overlaps another, so call again");
            continue;
        }
        batch.has_syntax_errors |= finding.fix.is_none();
        batch.fixes.push((finding, fix));
    }

    let main = Variant::main(bench.snapshot);
    let trial = Trial::of_news(&main, &Vec::from_iter(batches.iter().map(Batch::change)));
    for batch in batches.iter_mut().filter(|batch| !batch.has_syntax_errors) {
        if trial.errors.iter().all(|error| trial.model.document(error.document).path != batch.document.path) {
            continue;
        }
        let mut revealed: Vec<String> = Vec::new();
        // One at a time, to find those that do the harm.
        for (finding, fix) in std::mem::take(&mut batch.fixes) {
            // A directive brings to light what is wrong with the uses of its type. It does harm only by an ambiguity.
            let only_imports = fix.edits.is_empty();
            batch.fixes.push((finding, fix));
            let errors = Trial::of_news(&main, &[batch.change()]).errors;
            let is_new = |error: &&Finding| !revealed.contains(&error.message);
            match errors.iter().filter(is_new).find(|error| !only_imports || AMBIGUITIES.contains(&error.id)) {
                Some(error) => {
                    batch.fixes.pop();
                    leave(finding, &format!("its fix would cause {}: {}", error.id, error.message));
                }
                None => revealed = errors.into_iter().map(|error| error.message).collect(),
            }
        }
    }

    batches.retain(|batch| !batch.fixes.is_empty());
    if unfixable > 0 {
        notes.push(format!("no code action mends {}", counted(unfixable, "other finding")));
    }
    let fixed = batches.iter().map(|batch| batch.fixes.len()).sum();
    let title = format!("fix {}", counted(fixed, "finding"));
    Plan { title, changes: batches.iter().map(Batch::change).collect(), notes, ..Plan::default() }
}

/// An edit that both have is made once. Two that only touch could still mean something else in either order.
fn overlap(a: &Fix, b: &Fix) -> bool {
    let meet = |a: Span, b: Span| a.start <= b.end && b.start <= a.end;
    a.edits != b.edits && a.edits.iter().any(|this| b.edits.iter().any(|that| meet(this.span, that.span)))
}
