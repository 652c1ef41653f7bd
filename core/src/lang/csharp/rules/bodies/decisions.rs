//! Whether a pattern can still match a value that the patterns before it did not (C# specification 11.3, 11.4).
//!
//! A pattern is a formula of *tests* on *places*: `Point { X: > 0 }` is "the input is a `Point`, and its `X` is above 0".
//! A case is reachable if some outcome of the tests makes it true and all earlier ones false. The search tries both
//! outcomes of one test after another, and skips those that the outcomes so far decide.

use std::borrow::Cow;
use std::cell::Cell;

use super::holds;
use crate::base::{interrupt, limits};
use crate::decl::Primitive;
use crate::lang::csharp::bind::{Fit, width};
use crate::lang::csharp::rules::Rules;
use crate::lang::csharp::rules::context::Sort;
use crate::lang::csharp::syntax::ast::{self, Pattern};
use crate::model::tree::Node;
use crate::model::tree::NodeKind::{Discard, Identifier, RelationalPattern, SlicePattern, Token};
use crate::model::{Constant, Ty};

/// How many tests the search may try for one switch.
const MOST_TRIALS: usize = 200_000;

#[derive(Clone, PartialEq)]
enum Test {
    NotNull,
    Is(Ty),
    /// An integer, a character, an enum or a boolean, from the first to the second.
    Within(i128, i128),
    Equals(Constant),
    /// Nothing is known of it, so it goes either way.
    Opaque(u32),
}

/// One test of one place, as it stands in a pattern.
struct Question {
    place: usize,
    test: Test,
    /// [`Search::outcomes_tried`] when it was last found undecided. The outcomes that are older need no second look.
    open_since: Cell<Option<usize>>,
}

enum Formula {
    Test(Question),
    Not(Box<Formula>),
    All(Vec<Formula>),
    Any(Vec<Formula>),
}

impl Formula {
    fn test(place: usize, test: Test) -> Formula {
        Formula::Test(Question { place, test, open_since: Cell::new(None) })
    }
}

/// From the first to the second.
type Range = (i128, i128);

/// What the search supposes for now.
struct Outcome {
    place: usize,
    test: Test,
    holds: bool,
    /// How many were tried before it.
    number: usize,
    /// For [`Test::Within`]: the values that it and the outcomes before it leave, in order.
    values_left: Vec<Range>,
}

#[derive(Default)]
struct Search {
    /// Each with the index of the place that holds it, what it is called there, and its type.
    places: Vec<(usize, String, Ty)>,
    /// Oldest first.
    outcomes: Vec<Outcome>,
    outcomes_tried: usize,
    trials: usize,
}

impl Search {
    fn place(&mut self, holder: usize, name: String, ty: Ty) -> usize {
        let known = self.places.iter().position(|(own_holder, own, _)| (*own_holder, own) == (holder, &name));
        known.unwrap_or_else(|| {
            self.places.push((holder, name, ty));
            self.places.len() - 1
        })
    }
}

impl<'a> Rules<'a> {
    /// Each pattern comes with whether it has a guard.
    pub(super) fn first_unreachable(&mut self, patterns: &[(Node<'a>, bool)], input: &Ty) -> Option<usize> {
        let (mut search, formulas) = self.formulas(patterns, input)?;
        let mut is_all_matched = false;
        let found = (0..patterns.len()).find(|&at| {
            // Once the search has given up, only a pattern that is decided without any test tells anything.
            let on_its_own = self.evaluate(&formulas[at], &search).ok();
            let is_reachable = match search.trials > MOST_TRIALS {
                true => on_its_own != Some(false) && !is_all_matched,
                false => self.is_reachable(&mut search, &formulas, patterns, at),
            };
            is_all_matched |= on_its_own == Some(true) && !patterns[at].1;
            !is_reachable
        });
        if search.trials > MOST_TRIALS {
            self.doubt(patterns[0].0, "a switch too large to compare its cases");
        }
        found
    }

    pub(super) fn is_last_unreachable(&mut self, patterns: &[(Node<'a>, bool)], input: &Ty) -> bool {
        self.formulas(patterns, input).is_some_and(|(mut search, formulas)| {
            !self.is_reachable(&mut search, &formulas, patterns, patterns.len() - 1)
        })
    }

    fn formulas(&mut self, patterns: &[(Node<'a>, bool)], input: &Ty) -> Option<(Search, Vec<Formula>)> {
        if input.is_opaque() {
            return None;
        }
        let mut search = Search::default();
        search.place(usize::MAX, String::new(), input.clone());
        let formulas = patterns.iter().map(|(pattern, _)| self.formula(*pattern, 0, &mut search)).collect();
        Some((search, formulas))
    }

    fn is_reachable(&self, search: &mut Search, formulas: &[Formula], patterns: &[(Node, bool)], at: usize) -> bool {
        let earlier = (0..at).filter(|&it| !patterns[it].1).map(|it| (&formulas[it], false));
        self.can_hold(search, &Vec::from_iter([(&formulas[at], true)].into_iter().chain(earlier)))
    }

    fn formula(&mut self, pattern: Node<'a>, place: usize, search: &mut Search) -> Formula {
        let test = |test| Formula::test(place, test);
        let own = search.places[place].2.clone();
        let typed = |ty: Ty| {
            if ty.is_opaque() {
                test(Test::Opaque(pattern.start()))
            } else {
                Formula::All(vec![test(Test::NotNull), test(Test::Is(ty))])
            }
        };
        match Pattern::of(pattern) {
            Pattern::Any => Formula::All(Vec::new()),
            Pattern::Var(designation) if designation.kind() == Identifier || designation.kind() == Discard => {
                Formula::All(Vec::new())
            }
            // Only some objects are tuples.
            Pattern::Var(_) if self.is(&own, Primitive::Object) => {
                Formula::All(vec![test(Test::NotNull), test(Test::Opaque(pattern.start()))])
            }
            Pattern::Var(_) => test(Test::NotNull),
            Pattern::Not(negated) => Formula::Not(self.formula(negated, place, search).into()),
            Pattern::And(parts) => {
                let mut all = Vec::new();
                let mut narrowed = place;
                for part in parts {
                    all.push(self.formula(part, narrowed, search));
                    // In `double and > 1`, the constant is a `double` too.
                    if let Pattern::ConstantOrType(written)
                    | Pattern::Object(ast::ObjectPattern { ty: Some(written), .. }) = Pattern::of(part)
                        && self.sort(written) == Sort::Type
                        && self.types.is_scalar(&self.resolve(written))
                        && !self.types.is_scalar(self.types.underlying(&own))
                    {
                        let ty = self.resolve(written);
                        narrowed = search.place(place, self.model.show(&ty), ty);
                    }
                }
                Formula::All(all)
            }
            Pattern::Or(parts) => Formula::Any(parts.into_iter().map(|it| self.formula(it, place, search)).collect()),
            Pattern::ConstantOrType(ty) if self.sort(ty) == Sort::Type => typed(self.resolve(ty)),
            Pattern::ConstantOrType(value) | Pattern::Relational(value) => {
                let operator = value
                    .parent()
                    .filter(|it| it.kind() == RelationalPattern)
                    .and_then(|it| it.child_of_kind(Token))
                    .map_or("==", |it| it.name().as_str());
                // Beside an input of a known primitive type, the constant takes that type.
                let known = self.types.underlying(&own);
                let ty = if self.types.is_scalar(known) || self.types.span_of(known).is_some() {
                    known.clone()
                } else {
                    self.ty(value)
                };
                let is_integral = self.types.constant_type(&ty).is_some_and(|it| width(it).is_some());
                let comparison = match (self.body.constant(value), operator) {
                    (Some(Constant::Null), _) => return Formula::Not(test(Test::NotNull).into()),
                    (Some(&Constant::Boolean(truth)), _) => Test::Within(truth.into(), truth.into()),
                    (Some(&Constant::Integer(number)), _) if is_integral => match operator {
                        "<" => Test::Within(i128::MIN, number - 1),
                        "<=" => Test::Within(i128::MIN, number),
                        ">" => Test::Within(number + 1, i128::MAX),
                        ">=" => Test::Within(number, i128::MAX),
                        _ => Test::Within(number, number),
                    },
                    (Some(constant), "==") if *constant != Constant::Unknown => Test::Equals(constant.clone()),
                    _ => Test::Opaque(value.start()),
                };
                let value_place = search.place(place, self.model.show(&ty), ty.clone());
                Formula::All(vec![typed(ty), Formula::test(value_place, comparison)])
            }
            Pattern::Object(object) => {
                let ty = object.ty.map_or_else(|| self.types.underlying(&own).clone(), |it| self.resolve(it));
                let mut all = vec![typed(ty.clone())];
                if object.positional.is_some() && self.is(&ty, Primitive::Object) {
                    all.push(test(Test::Opaque(pattern.start())));
                }
                for (position, &part) in object.positional.iter().flat_map(|it| &it.parts).enumerate() {
                    let name = format!(
                        "{} {position} of {}",
                        self.model.show(&ty),
                        object.positional.as_ref().map_or(0, |it| it.parts.len())
                    );
                    let part_place = search.place(place, name, self.positional_type(&object, &ty, position));
                    all.push(self.formula(part, part_place, search));
                }
                for property in &object.properties {
                    let mut holder = place;
                    for name in &property.path {
                        let found = self.body.uses_at(name.at).first();
                        all.push(Formula::test(holder, Test::NotNull));
                        holder = search.place(
                            holder,
                            format!("{} {:?}", name.name, found.map(|it| it.target)),
                            found.and_then(|it| it.ty.as_deref()).cloned().unwrap_or_default(),
                        );
                    }
                    all.push(self.formula(property.pattern, holder, search));
                }
                Formula::All(all)
            }
            Pattern::List { elements, .. } => {
                let element = self.list_element(&own);
                let slice = elements.iter().position(|it| it.kind() == SlicePattern);
                let count = (elements.len() - usize::from(slice.is_some())) as i128;
                let length = search.place(place, "length".to_owned(), self.model.primitive(Primitive::UInt32));
                let mut all = vec![
                    test(Test::NotNull),
                    Formula::test(length, Test::Within(count, if slice.is_some() { i128::MAX } else { count })),
                ];
                for (position, &part) in elements.iter().enumerate() {
                    let name = if slice.is_some_and(|at| position > at) {
                        format!("^{}", elements.len() - position)
                    } else {
                        position.to_string()
                    };
                    if Some(position) != slice {
                        let part_place = search.place(place, name, element.clone());
                        all.push(self.formula(part, part_place, search));
                    } else if part.children().any(|it| !matches!(Pattern::of(it), Pattern::Any | Pattern::Var(_))) {
                        all.push(test(Test::Opaque(part.start())));
                    }
                }
                Formula::All(all)
            }
        }
    }

    /// Whether each formula can have the truth beside it. True also when the search gives up.
    fn can_hold(&self, search: &mut Search, wanted: &[(&Formula, bool)]) -> bool {
        let mut open = Vec::new();
        let mut next = None;
        for &(formula, truth) in wanted {
            interrupt::check();
            search.trials += 1;
            match self.evaluate(formula, search) {
                Ok(known) if known != truth => return false,
                Ok(_) => {}
                Err(undecided) => {
                    next = next.or(Some(undecided));
                    open.push((formula, truth));
                }
            }
        }
        let Some(question) =
            next.filter(|_| search.trials <= MOST_TRIALS && search.outcomes.len() < limits::EXPRESSION_NESTING)
        else {
            return true;
        };
        [true, false].into_iter().any(|outcome| {
            self.suppose(question, outcome, search);
            let holds = self.can_hold(search, &open);
            search.outcomes.pop();
            holds
        })
    }

    /// Its truth, or else the first test that is undecided.
    fn evaluate<'f>(&self, formula: &'f Formula, search: &Search) -> Result<bool, &'f Question> {
        let (parts, decisive) = match formula {
            Formula::Test(question) => return self.outcome(question, search).ok_or(question),
            Formula::Not(negated) => return self.evaluate(negated, search).map(|truth| !truth),
            Formula::All(parts) => (parts, false),
            Formula::Any(parts) => (parts, true),
        };
        let mut result = Ok(!decisive);
        for part in parts {
            match self.evaluate(part, search) {
                Ok(truth) if truth == decisive => return Ok(decisive),
                Err(undecided) if result.is_ok() => result = Err(undecided),
                _ => {}
            }
        }
        result
    }

    fn suppose(&self, &Question { place, ref test, .. }: &Question, holds: bool, search: &mut Search) {
        let mut values_left = Vec::new();
        if let Test::Within(least, most) = *test {
            let split = |&(from, to): &Range| match holds {
                true => [(from.max(least), to.min(most)), (1, 0)],
                false => [(from, to.min(least.saturating_sub(1))), (from.max(most.saturating_add(1)), to)],
            };
            values_left.extend(self.values_left(place, search).iter().flat_map(split).filter(|(from, to)| from <= to));
        }
        search.outcomes.push(Outcome { place, test: test.clone(), holds, number: search.outcomes_tried, values_left });
        search.outcomes_tried += 1;
    }

    fn outcome(&self, question: &Question, search: &Search) -> Option<bool> {
        let outcome = match question.test {
            Test::Within(least, most) => is_within(&self.values_left(question.place, search), (least, most)),
            _ => self.implied_outcome(question, search),
        };
        if outcome.is_none() {
            question.open_since.set(Some(search.outcomes_tried));
        }
        outcome
    }

    /// For a test that the place's type, or one other outcome, decides on its own.
    fn implied_outcome(&self, Question { place, test, open_since }: &Question, search: &Search) -> Option<bool> {
        let types = &self.types;
        let own = &search.places[*place].2;
        let older = search.outcomes.partition_point(|it| Some(it.number) < open_since.get());
        let mut newer = search.outcomes[older..].iter().filter(|it| it.place == *place);
        if let Some(same) = newer.clone().find(|it| it.test == *test) {
            return Some(same.holds);
        }
        match test {
            Test::NotNull => (types.is_value_type(own) && !types.is_nullable(own)).then_some(true),
            Test::Is(ty) if open_since.get().is_none() && types.is_subtype(types.underlying(own), ty) == Fit::Yes => {
                Some(true)
            }
            Test::Is(ty) => newer.find_map(|outcome| match (&outcome.test, outcome.holds) {
                (Test::Is(other), true) if types.is_subtype(other, ty) == Fit::Yes => Some(true),
                (Test::Is(other), true)
                    if !ty.mentions(&Ty::is_type_parameter)
                        && !other.mentions(&Ty::is_type_parameter)
                        && !matches!(ty, Ty::Array(..))
                        && types.may_be(other, ty) == Fit::No =>
                {
                    Some(false)
                }
                (Test::Is(other), false) if types.is_subtype(ty, other) == Fit::Yes => Some(false),
                _ => None,
            }),
            Test::Equals(_) => newer.any(|it| it.holds && matches!(it.test, Test::Equals(_))).then_some(false),
            Test::Within(..) | Test::Opaque(_) => None,
        }
    }

    /// The ranges of a place's type that the outcomes leave.
    fn values_left<'s>(&self, place: usize, search: &'s Search) -> Cow<'s, [Range]> {
        if let Some(last) = search.outcomes.iter().rfind(|it| it.place == place && matches!(it.test, Test::Within(..)))
        {
            return Cow::Borrowed(&last.values_left);
        }
        Cow::Owned(vec![match self.types.constant_type(&search.places[place].2).map(|it| (it, width(it))) {
            Some((Primitive::Boolean, _)) => (0, 1),
            Some((primitive, Some(width))) if holds(primitive, -1) => (-(1 << (width - 1)), (1 << (width - 1)) - 1),
            Some((_, Some(width))) => (0, (1 << width) - 1),
            _ => (i128::MIN + 1, i128::MAX - 1),
        }])
    }
}

/// Whether all of the values lie in the range, or none. `None` if some do.
fn is_within(values: &[Range], (least, most): Range) -> Option<bool> {
    if values.first().zip(values.last()).is_none_or(|(first, last)| least <= first.0 && last.1 <= most) {
        return Some(true);
    }
    let next = values.get(values.partition_point(|&(_, to)| to < least));
    next.is_none_or(|&(from, _)| most < from).then_some(false)
}
