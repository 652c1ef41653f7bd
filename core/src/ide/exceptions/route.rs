//! The way of one exception through one function.

use super::delivery::Delivery;
use super::handlers::{Handler, Verdict};
use super::sketch::{Call, Sketch, Timing};
use super::{Exception, Flight};
use crate::model::Model;

pub enum Outcome {
    /// By this handler of the sketch. If it throws again, or may not take the exception, a further outcome follows.
    Caught {
        handler: usize,
        flight: Flight,
    },
    Leaves(Flight),
    /// It is in a task that nothing waits for.
    Dropped,
    /// It leaves an `async void` method, which no caller can catch.
    Detached(Flight),
}

impl Sketch {
    /// What becomes of an exception that leaves the callee of one of the function's calls.
    pub fn after_call(&self, model: &Model, function: usize, call: &Call, mut flight: Flight) -> Vec<Outcome> {
        flight.is_proved &= call.is_proved;
        let mut at = call.at;
        if flight.is_deferred || call.is_deferred {
            match call.delivery {
                Delivery::At(place) => at = place,
                Delivery::Wrapped(place) => {
                    at = place;
                    flight.exception = Exception { ty: model.external("System", "AggregateException"), is_exact: true };
                }
                Delivery::Returned => return vec![Outcome::Leaves(Flight { is_deferred: true, ..flight })],
                Delivery::Dropped => return vec![Outcome::Dropped],
                Delivery::Unknown => return self.after_handing_on(model, function, at, flight),
            }
        }
        // A task may be awaited in a lambda that has captured it.
        if self.function_at(at) != function {
            at = call.at;
            flight.is_proved = false;
        }
        self.after_throw(model, function, at, flight)
    }

    /// A task or a sequence that is stored or passed on may be run right there, or outside the handlers around it.
    fn after_handing_on(&self, model: &Model, function: usize, at: u32, flight: Flight) -> Vec<Outcome> {
        let flight = Flight { is_proved: false, ..flight };
        let mut outcomes = self.after_throw(model, function, at, flight.clone());
        if outcomes.iter().all(|outcome| matches!(outcome, Outcome::Caught { .. })) {
            outcomes.extend(self.after_throw(model, function, self.functions[function].span.start, flight));
        }
        outcomes
    }

    pub fn after_throw(&self, model: &Model, function: usize, at: u32, flight: Flight) -> Vec<Outcome> {
        let mut outcomes = Vec::new();
        // Each rethrow is taken once, however many ways lead to it.
        let mut places = vec![(at, flight.is_proved)];
        let mut next = 0;
        while let Some(&(at, mut is_proved)) = places.get(next) {
            next += 1;
            let guards = |(_, it): &(usize, &Handler)| it.function == function && it.guarded.holds(at);
            let mut is_stopped = false;
            // An inner clause comes before an outer one in source too.
            for (index, handler) in self.handlers.iter().enumerate().filter(guards) {
                let verdict = handler.takes(model, &flight.exception);
                if verdict == Verdict::No {
                    continue;
                }
                let caught = Flight { is_proved: is_proved && verdict == Verdict::Yes, ..flight.clone() };
                outcomes.push(Outcome::Caught { handler: index, flight: caught });
                for &rethrow in &handler.rethrows {
                    let place = (rethrow, is_proved && (verdict == Verdict::Yes || handler.always_rethrows));
                    if !places.contains(&place) {
                        places.push(place);
                    }
                }
                is_stopped = verdict == Verdict::Yes;
                if is_stopped {
                    break;
                }
                is_proved = false;
            }
            if !is_stopped {
                let timing = self.functions[function].timing;
                let leaving = Flight { is_deferred: timing == Timing::Deferred, is_proved, ..flight.clone() };
                outcomes.push(if timing == Timing::Never {
                    Outcome::Detached(leaving)
                } else {
                    Outcome::Leaves(leaving)
                });
            }
        }
        outcomes
    }
}
