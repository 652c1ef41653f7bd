//! Definite assignment for all the variables of a member at once.
//!
//! A search from the entry for each variable would cost the whole graph each time. So the search starts at the places
//! that need a value, and goes backward until it meets an assignment, which is mostly near. Only a variable that gets as
//! far as the entry is then followed forward, over the same steps. Each bit of a word stands for one variable, so 64 of
//! them share a search.

use std::collections::BinaryHeap;

use smallvec::SmallVec;

use super::{ENTRY, Effect, FlowGraph, StepId};
use crate::base::{HashSet, interrupt};

type Variables = u64;

/// A step at which a variable must have a value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Demand {
    /// Its index among the graph's.
    pub variable: usize,
    pub step: StepId,
}

fn batch_of(variable: usize) -> usize {
    variable / Variables::BITS as usize
}

fn bit_of(variable: usize) -> Variables {
    1 << (variable % Variables::BITS as usize)
}

struct Search<'g> {
    graph: &'g FlowGraph,
    predecessors: Vec<SmallVec<[StepId; 2]>>,
    /// By step: the variables that a path leads from there to a demand for, with no assignment on the way.
    live: Vec<Variables>,
}

impl FlowGraph {
    /// Those that a path from the entry surely reaches with no assignment. They must come sorted by variable.
    pub fn unmet(&self, demands: &[Demand]) -> HashSet<Demand> {
        let mut unmet = HashSet::default();
        if demands.is_empty() {
            return unmet;
        }
        let mut predecessors = vec![SmallVec::new(); self.steps.len()];
        for (id, step) in self.steps.iter().enumerate() {
            for &next in &step.next {
                predecessors[next].push(id);
            }
        }
        let mut search = Search { graph: self, predecessors, live: vec![0; self.steps.len()] };
        for batch in demands.chunk_by(|a, b| batch_of(a.variable) == batch_of(b.variable)) {
            let marked = search.mark_backward(batch);
            let is_live = |search: &Search, it: &Demand| search.live[it.step] & bit_of(it.variable) != 0;
            let open = Vec::from_iter(batch.iter().filter(|it| is_live(&search, it)));
            search.unmark_forward();
            unmet.extend(open.into_iter().filter(|it| !is_live(&search, it)));
            for step in marked {
                search.live[step] = 0;
            }
        }
        unmet
    }
}

impl Search<'_> {
    /// Gives the steps that it marked.
    fn mark_backward(&mut self, demands: &[Demand]) -> Vec<StepId> {
        let batch = batch_of(demands[0].variable);
        let mut marked = Vec::new();
        // Steps are numbered much as they run. With the latest first, the variables meet and go on together.
        let mut pending = BinaryHeap::from_iter(demands.iter().map(|it| (it.step, bit_of(it.variable))));
        while let Some((step, mut variables)) = pending.pop() {
            interrupt::check();
            while let Some(&(_, more)) = pending.peek().filter(|(other, _)| *other == step) {
                variables |= more;
                pending.pop();
            }
            let stopped = match self.graph.steps[step].effect {
                Effect::Assigns(variable) if batch_of(variable) == batch => bit_of(variable),
                Effect::Assigns(_) | Effect::None => 0,
                Effect::Bypass | Effect::Doubtful => Variables::MAX,
            };
            let new = variables & !stopped & !self.live[step];
            if new != 0 {
                self.live[step] |= new;
                marked.push(step);
                pending.extend(self.predecessors[step].iter().map(|&before| (before, new)));
            }
        }
        marked
    }

    /// Takes away each mark that a path of such marks leads to from the entry.
    fn unmark_forward(&mut self) {
        let mut pending = vec![(ENTRY, Variables::MAX)];
        while let Some((step, variables)) = pending.pop() {
            interrupt::check();
            let reached = variables & self.live[step];
            if reached != 0 {
                self.live[step] &= !reached;
                pending.extend(self.graph.steps[step].next.iter().map(|&next| (next, reached)));
            }
        }
    }
}
