//! Carries every exception that is thrown below a member up to it.

use super::Flight;
use super::graph::{Code, Graph};
use super::route::Outcome;
use crate::base::{HashMap, interrupt};
use crate::model::Model;

/// How many of the places that throw one exception are followed through each function.
pub const MOST_ORIGINS: usize = 4;

/// An exception as it leaves some code.
pub struct Exit {
    pub code: Code,
    pub flight: Flight,
    /// Of the throw, or of the call that it came out of.
    pub at: u32,
    /// The exit of that call's callee.
    pub from: Option<usize>,
    /// The first exit of its way.
    origin: usize,
}

pub struct Catch {
    pub sketch: usize,
    pub handler: usize,
    /// As it arrives in the handler's function.
    pub arrival: Exit,
}

#[derive(Default)]
pub struct Descent {
    /// Shortest ways first.
    pub exits: Vec<Exit>,
    pub catches: Vec<Catch>,
    /// Those out of `async void` methods.
    pub detached: Vec<Exit>,
    origins: HashMap<(Code, Flight), Vec<usize>>,
}

impl Descent {
    /// `documented` has what the documentation of the code without source says. Catches are kept only in the sketches
    /// for which `is_watched` holds.
    pub fn of(
        model: &Model,
        graph: &Graph,
        documented: &[(Code, Flight)],
        is_watched: &dyn Fn(usize) -> bool,
    ) -> Descent {
        let mut descent = Descent::default();
        for &code in graph.reached.keys() {
            let Code::Source { sketch, function } = code else { continue };
            for (at, exception) in &graph.sketches[sketch].functions[function].throws {
                let flight = Flight { exception: exception.clone(), is_deferred: false, is_proved: true };
                let outcomes = graph.sketches[sketch].after_throw(model, function, *at, flight.clone());
                let origin = descent.exits.len();
                descent.add(Exit { code, flight, at: *at, from: None, origin }, outcomes, is_watched(sketch));
            }
        }
        // What the solution throws itself is carried first, so that it is not crowded out.
        let next = descent.carry(model, graph, 0, is_watched);
        for (code, flight) in documented {
            descent.exits.push(Exit {
                code: *code,
                flight: flight.clone(),
                at: 0,
                from: None,
                origin: descent.exits.len(),
            });
        }
        descent.carry(model, graph, next, is_watched);
        descent
    }

    fn carry(&mut self, model: &Model, graph: &Graph, mut next: usize, is_watched: &dyn Fn(usize) -> bool) -> usize {
        while next < self.exits.len() {
            interrupt::check();
            for edge in &graph.reached[&self.exits[next].code] {
                let Exit { flight, origin, .. } = &self.exits[next];
                let outcomes = graph.sketches[edge.sketch].after_call(model, edge.function, &edge.call, flight.clone());
                let code = Code::Source { sketch: edge.sketch, function: edge.function };
                let arrival =
                    Exit { code, flight: flight.clone(), at: edge.call.at, from: Some(next), origin: *origin };
                self.add(arrival, outcomes, is_watched(edge.sketch));
            }
            next += 1;
        }
        next
    }

    fn add(&mut self, arrival: Exit, outcomes: Vec<Outcome>, is_watched: bool) {
        for outcome in outcomes {
            match (outcome, arrival.code) {
                (Outcome::Leaves(flight), _) => {
                    let origins = self.origins.entry((arrival.code, flight.clone())).or_default();
                    if origins.len() < MOST_ORIGINS && !origins.contains(&arrival.origin) {
                        origins.push(arrival.origin);
                        self.exits.push(Exit { flight, ..arrival });
                    }
                }
                (Outcome::Caught { handler, flight }, Code::Source { sketch, .. }) if is_watched => {
                    self.catches.push(Catch { sketch, handler, arrival: Exit { flight, ..arrival } });
                }
                (Outcome::Detached(flight), _) => self.detached.push(Exit { flight, ..arrival }),
                _ => {}
            }
        }
    }

    /// From the exit down to where the exception was thrown.
    pub fn way<'a>(&'a self, exit: &'a Exit) -> Vec<&'a Exit> {
        std::iter::successors(Some(exit), |exit| exit.from.map(|from| &self.exits[from])).collect()
    }
}
