//! Runs the [`rules`](super::rules) over a part of the solution, under its `.editorconfig` files.

pub mod editorconfigs;

use super::rules::{Choice, Group, Linter};
use super::{Finding, LeftOut, Scope, Severity, Unread};
use crate::model::Model;
use crate::vfs::{Poll, Vfs};
use crate::workspace::Snapshot;

pub struct LintOptions<'a> {
    pub rules: &'a [Choice],
    pub least: Severity,
}

pub struct Lint {
    /// By path and place, and once where several projects compile the file.
    pub findings: Vec<Finding>,
    pub left_out: Vec<LeftOut>,
    pub unread_configs: Vec<Unread>,
    /// Declarations that could have had findings, but do not parse.
    pub unparsed: usize,
}

/// It reads the `.editorconfig` files through `vfs`, since no snapshot holds them.
pub fn lint(snapshot: &Snapshot, vfs: &mut Vfs, scope: &Scope, options: &LintOptions) -> Poll<Lint> {
    let code = scope.csharp(snapshot);
    let read = editorconfigs::read(snapshot, vfs, &code.documents)?;
    let linter = Linter {
        model: &snapshot.model,
        bindings: &snapshot.bindings,
        projects: &snapshot.set.projects,
        configs: &read.configs,
        choices: options.rules,
        least: options.least,
    };
    let outcome = linter.run(code.documents);
    Ok(Lint {
        findings: distinct(&snapshot.model, outcome.findings),
        left_out: code.left_out,
        unread_configs: read.unread,
        unparsed: outcome.unreadable,
    })
}

fn distinct(model: &Model, mut findings: Vec<Finding>) -> Vec<Finding> {
    let key = |it: &Finding| (&model.document(it.document).path, it.at, it.id, it.message.clone());
    findings.sort_by_cached_key(key);
    findings.dedup_by_key(|finding| key(finding));
    findings
}

/// A word that is no rule's id or name, and no group.
pub struct UnknownRule<'a>(pub &'a str);

/// The rules that the words name. With no words, all that are not opt-in; `.editorconfig` can turn the others on.
pub fn choose_rules<'a>(words: &[&'a str]) -> Result<Vec<Choice>, UnknownRule<'a>> {
    let mut choices = Vec::new();
    let mut unknown = words.to_vec();
    for group in Group::ALL {
        for &rule in group.rules() {
            let names = [rule.about().id, rule.about().name, group.name(), "all"];
            let names_it = |word: &&str| names.iter().any(|name| name.eq_ignore_ascii_case(word));
            unknown.retain(|word| !names_it(word));
            if words.is_empty() {
                choices.push(Choice { rule, is_on: group != Group::OptIn });
            } else if words.iter().any(names_it) {
                choices.push(Choice { rule, is_on: true });
            }
        }
    }
    match unknown.first() {
        Some(word) => Err(UnknownRule(word)),
        None => Ok(choices),
    }
}
