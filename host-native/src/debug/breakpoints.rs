//! The user's breakpoints. They outlive a run.

use std::collections::BTreeMap;

use serde_json::Value;

use super::hit_condition::HitCondition;
use super::index::Entry;

pub const ALL_EXCEPTIONS: &str = "all";

#[derive(Clone)]
pub enum Target {
    Line {
        path: String,
        line: u32,
    },
    /// With no entries, the index does not know the name, and the adapter looks for it.
    Function {
        name: String,
        entries: Vec<Entry>,
    },
    /// As `setDataBreakpoints` takes it. It ends with its run.
    Data {
        name: String,
        request: Value,
    },
}

#[derive(Clone)]
pub struct Breakpoint {
    pub target: Target,
    pub condition: Option<String>,
    pub hit_condition: Option<HitCondition>,
    pub log_message: Option<String>,
    /// In this run, with the condition true.
    pub hits: u64,
}

impl Breakpoint {
    pub fn lines(&self) -> Vec<(&str, u32)> {
        match &self.target {
            Target::Line { path, line } => vec![(path, *line)],
            Target::Function { entries, .. } => entries.iter().map(|entry| (&*entry.path, entry.line)).collect(),
            Target::Data { .. } => Vec::new(),
        }
    }

    /// The names that the adapter is to look for.
    pub fn names(&self) -> Vec<&String> {
        match &self.target {
            Target::Function { name, entries } if entries.is_empty() => vec![name],
            Target::Function { entries, .. } => entries.iter().flat_map(|entry| &entry.twins).collect(),
            _ => Vec::new(),
        }
    }

    fn is_like(&self, other: &Breakpoint) -> bool {
        let is_same_target = match (&self.target, &other.target) {
            (Target::Line { .. }, Target::Line { .. }) => self.lines() == other.lines(),
            (Target::Function { name, .. }, Target::Function { name: other, .. }) => name == other,
            _ => false,
        };
        is_same_target && self.log_message.is_some() == other.log_message.is_some()
    }
}

#[derive(Default)]
pub struct Breakpoints {
    pub by_id: BTreeMap<u32, Breakpoint>,
    pub exception_filters: Vec<String>,
    last_id: u32,
}

impl Breakpoints {
    /// It replaces one on the same target, and takes its id. A line may have one that logs beside one that stops.
    pub fn add(&mut self, breakpoint: Breakpoint) -> u32 {
        let replaced = self.by_id.iter().find(|(_, other)| other.is_like(&breakpoint)).map(|(&id, _)| id);
        self.last_id += u32::from(replaced.is_none());
        let id = replaced.unwrap_or(self.last_id);
        self.by_id.insert(id, breakpoint);
        id
    }

    pub fn stops_at_every_throw(&self) -> bool {
        self.exception_filters.iter().any(|filter| filter == ALL_EXCEPTIONS)
    }

    pub fn begin_run(&mut self) {
        self.by_id.retain(|_, breakpoint| !matches!(breakpoint.target, Target::Data { .. }));
        self.by_id.values_mut().for_each(|breakpoint| breakpoint.hits = 0);
    }
}
