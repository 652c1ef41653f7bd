//! A trace: which entries are captured, how deep each call is, and the events so far.

use std::collections::{HashMap, VecDeque};
use std::time::Instant;

use super::frames::callers;
use super::index::{CatchBlock, Entry};
use super::protocol::Frame;
use super::sites::{Sites, is_same_file};

const MOST_EVENTS: usize = 10_000;
/// A deeper call shows its depth as a number.
const MOST_DASHED: usize = 40;
/// Of throws, and of the starts of one async method.
const MOST_REMEMBERED: usize = 64;

pub struct Plan {
    pub methods: Vec<String>,
    pub depth: usize,
    pub entries: Vec<Entry>,
    pub catch_blocks: Vec<CatchBlock>,
    pub captures_stack: bool,
    pub captures_locals: bool,
    pub includes_exceptions: bool,
}

#[derive(Default)]
pub struct Trace {
    /// `None` once it has stopped. Its events stay to be read.
    pub plan: Option<Plan>,
    started: Option<Instant>,
    events: VecDeque<String>,
    pub captured: usize,
    dropped: usize,
    /// By its frame's name, the traced ancestors that an async method had when it last began.
    ancestors_at_start: HashMap<String, usize>,
    /// Likewise by entry, for the lambdas in it that run later or elsewhere.
    ancestors_at_entry: HashMap<usize, usize>,
    /// By its frame's name, the arguments and ancestors of an async method's last calls, which may overlap.
    starts: HashMap<String, VecDeque<(String, usize)>>,
    /// The calls that were in progress at the last throws.
    throws: VecDeque<Vec<Frame>>,
}

fn remember<T>(latest: &mut VecDeque<T>, item: T) {
    latest.truncate(MOST_REMEMBERED - 1);
    latest.push_front(item);
}

fn is_same_stack(a: &[Frame], b: &[Frame]) -> bool {
    let is_same = |(a, b): (&Frame, &Frame)| (&a.name, a.line, a.column) == (&b.name, b.line, b.column);
    a.len() == b.len() && a.iter().zip(b).all(is_same)
}

impl Trace {
    pub fn new(plan: Plan) -> Trace {
        Trace { plan: Some(plan), started: Some(Instant::now()), ..Trace::default() }
    }

    fn entry_around(&self, sites: &Sites, frame: &Frame) -> Option<usize> {
        let (path, plan) = frame.path().zip(self.plan.as_ref())?;
        let holds = |entry: &Entry| {
            (entry.line..=entry.end_line).contains(&frame.line) && is_same_file(path, sites.bound_path(&entry.path))
        };
        plan.entries.iter().position(holds)
    }

    pub fn note_throw(&mut self, stack: &[Frame]) {
        remember(&mut self.throws, callers(stack).0.to_vec());
    }

    pub fn note_start(&mut self, frame: &Frame, arguments: String, ancestors: usize) {
        if frame.is_state_machine() {
            remember(self.starts.entry(frame.name.clone()).or_default(), (arguments, ancestors));
        }
    }

    /// The frame that went on after an `await`, and its parameters, if only they can tell which call of it this is.
    pub fn woken_in_doubt<'a>(&self, sites: &Sites, stack: &'a [Frame]) -> Option<(&'a Frame, Vec<String>)> {
        let (calls, is_woken) = callers(stack);
        let woken = calls.last().filter(|_| is_woken)?;
        let (starts, plan) = self.starts.get(&woken.name).zip(self.plan.as_ref())?;
        let entry = &plan.entries[self.entry_around(sites, woken)?];
        let differs = |(arguments, ancestors): &(String, usize)| *arguments != starts[0].0 && *ancestors != starts[0].1;
        starts.iter().any(differs).then(|| (woken, entry.parameters.clone()))
    }

    /// The call that goes on is the last that began with these arguments.
    pub fn note_waking(&mut self, woken: &Frame, arguments: &str) {
        let start = self.starts.get(&woken.name).into_iter().flatten().find(|start| start.0 == arguments);
        self.ancestors_at_start.extend(start.map(|start| (woken.name.clone(), start.1)));
    }

    /// A `catch` block runs on top of the frames that threw, and its method is there a second time below them. So does
    /// a `finally` block or the end of a `using`, but only after a throw.
    fn without_unwound<'a>(&self, sites: &Sites, mut calls: &'a [Frame]) -> Vec<&'a Frame> {
        let is_catching = |frame: &Frame| {
            let holds = |(path, first, last): &CatchBlock| {
                (*first..*last).contains(&(frame.line, frame.column))
                    && frame.path().is_some_and(|own| is_same_file(own, sites.bound_path(path)))
            };
            self.plan.iter().flat_map(|plan| &plan.catch_blocks).any(holds)
        };
        let mut live = Vec::new();
        while let [frame, below @ ..] = calls {
            let again = below.iter().position(|other| frame.path().is_some() && other.name == frame.name);
            match again.filter(|_| is_catching(frame) || self.throws.iter().any(|it| is_same_stack(it, below))) {
                Some(at) => calls = &below[at..],
                None => {
                    live.extend(frame.path().map(|_| frame));
                    calls = below;
                }
            }
        }
        live
    }

    /// How many traced calls are in progress on the stack, the top frame's included. After an `await` the callers are
    /// gone from it, so they are taken from when that method began.
    pub fn calls_in(&mut self, sites: &Sites, stack: &[Frame]) -> usize {
        let (calls, is_woken) = callers(stack);
        let mut count = 0;
        for (at, frame) in self.without_unwound(sites, calls).into_iter().rev().enumerate() {
            let entry = self.entry_around(sites, frame);
            if at == 0 {
                let remembered = self.ancestors_at_start.get(&frame.name).filter(|_| is_woken).copied();
                let around = entry.filter(|_| frame.is_nested()).and_then(|entry| self.ancestors_at_entry.get(&entry));
                count = remembered.or(around.map(|ancestors| ancestors + 1)).unwrap_or(0);
            }
            if frame.is_state_machine() {
                self.ancestors_at_start.insert(frame.name.clone(), count);
            }
            if let Some(entry) = entry.filter(|_| !frame.is_nested()) {
                self.ancestors_at_entry.insert(entry, count);
                count += 1;
            }
        }
        count
    }

    pub fn record(&mut self, ancestors: usize, text: &str) {
        let dashes = if ancestors > MOST_DASHED { format!("--({ancestors})--") } else { "--".repeat(ancestors) };
        let elapsed = self.started.map_or(0, |started| started.elapsed().as_millis());
        self.captured += 1;
        self.push(format!("[+{elapsed:>5}ms] {dashes}{text}"));
    }

    /// Says, once in a row, why calls may be missing here.
    pub fn note_gap(&mut self, why: &str) {
        let note = format!("... [not traced: {why}]");
        if self.plan.is_some() && self.events.back() != Some(&note) {
            self.push(note);
        }
    }

    fn push(&mut self, line: String) {
        if self.events.len() == MOST_EVENTS {
            self.events.pop_front();
            self.dropped += 1;
        }
        self.events.push_back(line);
    }

    pub fn has_begun(&self) -> bool {
        self.started.is_some()
    }

    pub fn unread(&self) -> usize {
        self.events.len()
    }

    /// Takes the oldest events that fit, with notes on the others.
    pub fn read(&mut self, most_events: usize, most_chars: usize) -> Vec<String> {
        let dropped = std::mem::take(&mut self.dropped);
        let note = format!("... [dropped: {dropped} earlier events; the buffer holds {MOST_EVENTS}]");
        let mut chars = 0;
        let fits = |line: &&String| {
            let before = chars;
            chars += line.len();
            before < most_chars
        };
        let count = self.events.iter().take(most_events).take_while(fits).count();
        let left = self.events.len() - count;
        let rest = (left > 0).then(|| format!("... [{left} more events; call again]"));
        (dropped > 0).then_some(note).into_iter().chain(self.events.drain(..count)).chain(rest).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::debug::protocol::Source;

    /// The methods `A`, `B` and `C` begin at the lines 10, 20 and 30.
    fn trace() -> Trace {
        let entry = |line| Entry { path: "/a.cs".into(), line, end_line: line + 9, ..Entry::default() };
        let entries = [10, 20, 30].map(entry).into();
        Trace::new(Plan {
            methods: vec![],
            depth: 0,
            entries,
            catch_blocks: vec![("/a.cs".to_owned(), (17, 1), (19, 2))],
            captures_stack: true,
            captures_locals: true,
            includes_exceptions: true,
        })
    }

    fn calls(trace: &mut Trace, stack: &[(&str, u32)]) -> usize {
        let source = Source { path: Some("/a.cs".to_owned()) };
        let frame = |&(name, line): &(&str, u32)| Frame {
            id: 0,
            name: name.to_owned(),
            source: source.clone(),
            line,
            column: 1,
        };
        trace.calls_in(&Sites::default(), &Vec::from_iter(stack.iter().map(frame)))
    }

    #[test]
    fn recursion_counts_and_lambdas_do_not() {
        let stack =
            [("T.B()", 20), ("T.B()", 22), ("T.<A>b__0()", 12), ("List.ForEach()", 0), ("T.A()", 12), ("T.Main()", 1)];
        assert_eq!(calls(&mut trace(), &stack), 3);
    }

    #[test]
    fn what_threw_is_no_caller_of_a_catch_block() {
        assert_eq!(calls(&mut trace(), &[("T.C()", 30), ("T.A()", 18), ("T.B()", 22), ("T.A()", 12)]), 2);
        assert_eq!(calls(&mut trace(), &[("T.C()", 30), ("T.A()", 15), ("T.B()", 22), ("T.A()", 12)]), 4);
    }

    #[test]
    fn work_that_woke_a_method_is_not_its_caller() {
        let (mut trace, b, waking) = (trace(), "T.<B>d__1.MoveNext()", ("AsyncStateMachineBox.MoveNext()", 0));
        assert_eq!(calls(&mut trace, &[(b, 20), ("Builder.Start()", 0), ("T.A()", 11)]), 2);
        assert_eq!(
            calls(&mut trace, &[("T.C()", 30), (b, 23), waking, ("T.<C>d__2.MoveNext()", 39), ("T.A()", 11)]),
            3
        );
    }

    #[test]
    fn a_lambda_on_another_thread_is_still_inside_its_method() {
        let mut trace = trace();
        assert_eq!(calls(&mut trace, &[("T.B()", 20), ("T.A()", 11)]), 2);
        assert_eq!(calls(&mut trace, &[("T.C()", 30), ("T.<B>b__0()", 24), ("Thread.Start()", 0)]), 3);
    }

    #[test]
    fn an_fsharp_closure_is_no_call_and_fsharp_core_no_caller() {
        let (mut trace, core) = (trace(), ("Microsoft.FSharp.Control.Trampoline.Execute()", 112));
        assert_eq!(calls(&mut trace, &[("M.c()", 30), ("M.b@22.Invoke()", 22), core, ("M.b()", 21), ("M.a()", 11)]), 3);
        assert_eq!(calls(&mut trace, &[("M.c()", 30), ("M.b@24-1.Invoke()", 24), core]), 3);
    }

    #[test]
    fn the_buffer_says_what_it_has_dropped() {
        let mut trace = trace();
        (0..MOST_EVENTS + 5).for_each(|at| trace.record(1, &format!("→ {at}")));
        let lines = trace.read(1, usize::MAX);
        assert_eq!(lines[0], "... [dropped: 5 earlier events; the buffer holds 10000]");
        assert!(lines[1].ends_with("ms] --→ 5"), "{}", lines[1]);
        assert_eq!(lines[2], "... [9999 more events; call again]");
    }
}
