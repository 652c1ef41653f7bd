//! Rules about code that compiles but is likely to be wrong. `docs/rules.md` describes each.

mod asynchronous;
mod editorconfig;
mod glance;
mod opt_in;
mod run;
mod standard;
pub(super) mod support;
mod suppression;

pub use editorconfig::{EditorConfig, EditorConfigs, Level, Settings};
pub use run::{Choice, Linter};

use self::glance::Glance;
use super::Severity;
use crate::base::TextEdit;
use crate::model::BoundBody;
use crate::model::summary::Summary;
use crate::model::tree::Node;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Group {
    Standard,
    Async,
    OptIn,
}

impl Group {
    pub const ALL: [Group; 3] = [Group::Standard, Group::Async, Group::OptIn];

    pub fn name(self) -> &'static str {
        match self {
            Group::Standard => "standard",
            Group::Async => "async",
            Group::OptIn => "opt-in",
        }
    }

    pub fn rules(self) -> &'static [&'static dyn Rule] {
        match self {
            Group::Standard => standard::RULES,
            Group::Async => asynchronous::RULES,
            Group::OptIn => opt_in::RULES,
        }
    }
}

pub fn all() -> impl Iterator<Item = &'static dyn Rule> {
    Group::ALL.into_iter().flat_map(Group::rules).copied()
}

pub struct About {
    /// It never changes, since suppressions name it.
    pub id: &'static str,
    pub name: &'static str,
    pub severity: Severity,
    /// Other analyzers' ids for the same fault. What silences one of them silences this rule.
    pub aliases: &'static [&'static str],
    pub applies_to_tests: bool,
    pub summary: &'static str,
    pub fix: &'static str,
    pub bad: &'static str,
    pub good: &'static str,
}

impl About {
    /// Its own first.
    fn ids(&self) -> impl Iterator<Item = &'static str> {
        std::iter::once(self.id).chain(self.aliases.iter().copied())
    }
}

pub struct Hit {
    at: u32,
    /// It may quote names, but never code, which could hold a secret.
    message: String,
}

pub struct Repair {
    pub title: String,
    pub edits: Vec<TextEdit>,
}

impl Repair {
    fn new(title: impl Into<String>, edits: Vec<TextEdit>) -> Option<Repair> {
        Some(Repair { title: title.into(), edits })
    }
}

/// Of the finding that the rule `id` has at `at`.
pub fn repair(body: &BoundBody, id: &str, at: u32) -> Option<Repair> {
    let rule = all().find(|rule| rule.about().id == id)?;
    let is_faulted = |node: &Node| rule.suspects(*node) && rule.judge(body, *node).is_some_and(|hit| hit.at == at);
    rule.repair(body, body.tree.root().descendants().filter(|node| node.span().holds(at)).find(is_faulted)?)
}

/// A unit is parsed only if its words allow a finding, and bound only if its syntax does.
pub trait Rule: Sync {
    fn about(&self) -> About;

    fn may_occur(&self, _unit: &Glance) -> bool {
        false
    }

    fn suspects(&self, _node: Node) -> bool {
        false
    }

    /// Asked about each node that it suspects.
    fn judge(&self, _body: &BoundBody, _node: Node) -> Option<Hit> {
        None
    }

    /// For a node that it has faulted, if there is a change that needs no judgement.
    fn repair(&self, _body: &BoundBody, _node: Node) -> Option<Repair> {
        None
    }

    /// For a rule that needs no bodies.
    fn judge_file(&self, _file: &Summary) -> Vec<Hit> {
        Vec::new()
    }
}
