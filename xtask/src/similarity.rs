//! Orders byte strings so that each repeats as much as it can of those just before it.

use std::collections::HashMap;

/// The length of the runs of bytes that are compared.
const RUN: usize = 6;
/// Under gzip's 32 KB, so that a match is still in reach from the middle of the next string.
const WINDOW: usize = 24_000;
/// Keeps a tiny string from winning on one shared run.
const LEAST_RUNS: f32 = 20.0;

/// What the strings have in common with the latest ones.
struct Overlap {
    /// For each string, its distinct runs.
    runs: Vec<Vec<usize>>,
    /// For each run, the strings that have it, and how many of those are in the window.
    holders: Vec<Vec<usize>>,
    in_window: Vec<i32>,
    scores: Vec<f32>,
}

impl Overlap {
    fn new(strings: &[&[u8]]) -> Self {
        let (mut ids, mut holders) = (HashMap::new(), Vec::<Vec<usize>>::new());
        let mut runs = vec![Vec::new(); strings.len()];
        for (string, bytes) in strings.iter().enumerate() {
            for run in bytes.windows(RUN) {
                let id = *ids.entry(run).or_insert(holders.len());
                holders.resize(ids.len(), Vec::new());
                if holders[id].last() != Some(&string) {
                    holders[id].push(string);
                    runs[string].push(id);
                }
            }
        }
        Overlap { runs, in_window: vec![0; holders.len()], holders, scores: vec![0.0; strings.len()] }
    }

    /// Takes a string into the window (1) or out of it (-1).
    fn shift(&mut self, string: usize, step: i32) {
        for &run in &self.runs[string] {
            let before = self.in_window[run];
            self.in_window[run] += step;
            if before == 0 || self.in_window[run] == 0 {
                // A common run will be near in any order.
                let weight = step as f32 / (self.holders[run].len() as f32).sqrt();
                self.holders[run].iter().for_each(|&holder| self.scores[holder] += weight);
            }
        }
    }

    /// The position, among the candidates, of the one with the greatest part of its runs in the window.
    fn best(&self, candidates: &[usize]) -> Option<usize> {
        let shares = candidates.iter().map(|&it| self.scores[it] / (self.runs[it].len() as f32 + LEAST_RUNS));
        Some(shares.enumerate().max_by(|a, b| a.1.total_cmp(&b.1))?.0)
    }
}

/// The positions of the strings, in their new order.
pub fn order(strings: &[&[u8]]) -> Vec<usize> {
    let mut overlap = Overlap::new(strings);
    let (mut left, mut order) = (Vec::from_iter(0..strings.len()), Vec::new());
    let (mut oldest, mut bytes) = (0, 0);
    while let Some(best) = overlap.best(&left) {
        let next = left.swap_remove(best);
        order.push(next);
        overlap.shift(next, 1);
        bytes += strings[next].len();
        while bytes > WINDOW && order[oldest] != next {
            overlap.shift(order[oldest], -1);
            bytes -= strings[order[oldest]].len();
            oldest += 1;
        }
    }
    order
}

#[cfg(test)]
mod tests {
    #[test]
    fn strings_that_share_runs_become_neighbours_and_none_is_lost() {
        let strings = ["the quick brown fox", "0123456789", "", "a quick brown dog", "0123456780"].map(str::as_bytes);
        let order = super::order(&strings);
        let places = [0, 1, 2, 3, 4].map(|string| order.iter().position(|&it| it == string).expect("it is placed"));
        assert_eq!((order.len(), places[0].abs_diff(places[3]), places[1].abs_diff(places[4])), (5, 1, 1));
    }
}
