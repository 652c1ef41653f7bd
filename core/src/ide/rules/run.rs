//! Runs rules over documents.

use super::editorconfig::{EditorConfigs, Level, Settings};
use super::glance::{self, Glance};
use super::suppression::{self, Suppressions};
use super::{About, Hit, Rule};
use crate::base::{HashSet, interrupt, parallel};
use crate::ide::{Finding, Severity};
use crate::lang::csharp::{is_csharp, looks_generated, syntax};
use crate::model::index::DocumentId;
use crate::model::{Bindings, Model, Owner, Unit};
use crate::project::Project;

pub struct Choice {
    pub rule: &'static dyn Rule,
    /// If not, it runs only where `.editorconfig` gives its own id a severity.
    pub is_on: bool,
}

pub struct Linter<'a> {
    pub model: &'a Model,
    pub bindings: &'a Bindings,
    pub projects: &'a [Project],
    pub configs: &'a EditorConfigs,
    pub choices: &'a [Choice],
    pub least: Severity,
}

#[derive(Default)]
pub struct Outcome {
    pub findings: Vec<Finding>,
    /// Units that could have had findings, but do not parse.
    pub unreadable: usize,
}

/// A rule with the severity that it has in one file.
struct Active {
    rule: &'static dyn Rule,
    about: About,
    severity: Severity,
}

impl Linter<'_> {
    pub fn run(&self, documents: Vec<DocumentId>) -> Outcome {
        let async_names = glance::async_names(self.model);
        let suppressions = Suppressions::new(self.model);
        let mut whole = Outcome::default();
        for outcome in parallel::map(documents, |id| self.document(id, &async_names, &suppressions)) {
            whole.findings.extend(outcome.findings);
            whole.unreadable += outcome.unreadable;
        }
        whole
    }

    fn active(&self, settings: &Settings, is_test: bool) -> Vec<Active> {
        let mut active = Vec::new();
        for &Choice { rule, is_on } in self.choices {
            let about = rule.about();
            let mut level = settings.level_of(about.id);
            if level.is_none() && is_on {
                let of_alias = about.aliases.iter().find_map(|id| settings.level_of(id));
                level = of_alias.or(settings.general_level());
            }
            let severity = match level {
                Some(Level::At(severity)) => severity,
                Some(Level::Default) | None if is_on => about.severity,
                _ => continue,
            };
            if severity >= self.least && (about.applies_to_tests || !is_test) {
                active.push(Active { rule, about, severity });
            }
        }
        active
    }

    fn document(&self, id: DocumentId, async_names: &HashSet<&str>, suppressions: &Suppressions) -> Outcome {
        let model = self.model;
        let document = self.model.document(id);
        let settings = self.configs.settings_for(&document.path);
        let code = document.summary.code();
        if settings.is_generated().unwrap_or_else(|| looks_generated(document)) {
            return Outcome::default();
        }
        let rules = self.active(&settings, self.projects[document.assembly.index()].test_framework().is_some());
        let mut hits = Vec::new();
        let mut unreadable = 0;
        // These read the file's whole text as C#.
        for active in rules.iter().filter(|_| is_csharp(&document.summary)) {
            hits.extend(active.rule.judge_file(&document.summary).into_iter().map(|hit| (active, hit)));
        }
        for unit in self.bindings.units(model, id).iter().filter(|unit| unit.owner != Owner::Directive) {
            let glance = Glance::new(model, unit.span.of(code.text), async_names);
            match self.unit(unit, rules.iter().filter(|active| active.rule.may_occur(&glance)).collect()) {
                Some(found) => hits.extend(found),
                None => unreadable += 1,
            }
        }
        let pragmas = if hits.is_empty() { Vec::new() } else { syntax::warning_pragmas(code) };
        hits.retain(|(Active { about, .. }, hit)| {
            !suppression::is_disabled(&pragmas, about, hit.at) && !suppressions.cover(id, about, hit.at)
        });
        let finding = |(active, Hit { at, message }): (&Active, Hit)| Finding {
            document: id,
            at,
            severity: active.severity,
            id: active.about.id,
            message,
            fix: Some(active.about.fix.to_owned()),
            edit: None,
        };
        Outcome { findings: hits.into_iter().map(finding).collect(), unreadable }
    }

    /// `None` if it does not parse.
    fn unit<'r>(&self, unit: &Unit, mut rules: Vec<&'r Active>) -> Option<Vec<(&'r Active, Hit)>> {
        let model = self.model;
        let mut hits = Vec::new();
        if rules.is_empty() {
            return Some(hits);
        }
        let tree = unit.tree(model);
        if tree.has_errors() {
            return None;
        }
        rules.retain(|active| tree.root().descendants().any(|node| active.rule.suspects(node)));
        if rules.is_empty() {
            return Some(hits);
        }
        let body = unit.body_of(model, tree);
        for active in rules {
            for node in body.tree.root().descendants().filter(|&node| active.rule.suspects(node)) {
                interrupt::check();
                if let Some(hit) = active.rule.judge(&body, node)
                    && !suppression::is_suppressed_locally(&body, node, &active.about)
                {
                    hits.push((active, hit));
                }
            }
        }
        Some(hits)
    }
}
