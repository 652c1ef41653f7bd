//! The user's breakpoints. They outlive a run.

use std::collections::BTreeMap;

use serde_json::Value;

use super::hit_condition::HitCondition;
use super::index::{Entry, Lambda};

pub const ALL_EXCEPTIONS: &str = "all";

#[derive(Clone)]
pub enum Target {
    Line {
        path: String,
        line: u32,
        /// All that are on the line.
        lambdas: Vec<Lambda>,
        /// The number of the one that was asked for, from 1, or 0 for the statement.
        asked: Option<usize>,
    },
    /// With no entries, the index does not know the name, and the adapter looks for it.
    Function { name: String, entries: Vec<Entry> },
    /// As `setDataBreakpoints` takes it. It ends with its run.
    Data { name: String, request: Value },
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
            Target::Line { path, line, .. } => vec![(path, *line)],
            Target::Function { entries, .. } => entries.iter().map(|entry| (&*entry.path, entry.line)).collect(),
            Target::Data { .. } => Vec::new(),
        }
    }

    /// The lambdas of its line that it stops in, each with its number.
    pub fn lambdas(&self) -> Vec<(usize, &Lambda)> {
        let Target::Line { lambdas, asked, .. } = &self.target else { return Vec::new() };
        (1..).zip(lambdas).filter(|(number, lambda)| asked.map_or(lambda.is_meant, |asked| asked == *number)).collect()
    }

    fn is_like(&self, other: &Breakpoint) -> bool {
        let is_same_target = match (&self.target, &other.target) {
            (Target::Line { .. }, Target::Line { .. }) => {
                let numbers = |it: &Breakpoint| Vec::from_iter(it.lambdas().into_iter().map(|(number, _)| number));
                self.lines() == other.lines() && numbers(self) == numbers(other)
            }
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
