//! Turns the selectors of `get_symbol` into the entries of its answer.

use crate::base::{HashSet, Span};
use crate::error::Error;
use crate::ide::position::{Found, Local};
use crate::ide::{self, api, parts, selector};
use crate::model::Symbol;
use crate::model::index::{DocumentId, TypeId};
use crate::tools::call::Context;
use crate::tools::navigate::select::select;
use crate::tools::project;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum View {
    Summary,
    Source,
    Api,
}

/// One entry of the answer, before it is described.
pub enum Row {
    /// With the type at the position that selected it.
    Summary(Symbol, Option<String>),
    Local(Local),
    Source(DocumentId, Span),
    Api(TypeId),
    /// One of the types of a namespace or a project.
    Listed(TypeId),
    Failure(String, Error),
}

/// The rows of all selectors, and what the reader must know about them.
#[derive(Default)]
pub struct Plan {
    pub rows: Vec<Row>,
    pub notes: Vec<String>,
}

impl Plan {
    pub fn new(context: &Context, view: View) -> Result<Plan, Error> {
        let (selectors, mut plan) = (context.arguments.filled_list("symbol")?, Plan::default());
        let mut failures = Vec::new();
        for &text in &selectors {
            if let Err(error) = plan.add(context, view, text) {
                failures.push(error.clone());
                plan.rows.push(Row::Failure(text.to_owned(), error));
            }
        }
        let has_answer = failures.len() < selectors.len();
        let joined = |first: Error, other: Error| Error { cause: format!("{}\n{}", first.cause, other.cause), ..first };
        failures.into_iter().reduce(joined).filter(|_| !has_answer).map_or(Ok(plan), Err)
    }

    fn add(&mut self, context: &Context, view: View, text: &str) -> Result<(), Error> {
        let (model, projects) = (context.model(), project::named(context, text));
        let found = select(context, text);
        // A project often shares its name with its namespace, which `namespace Name` still selects.
        let is_type_or_member = |found: &Found| found.symbols.iter().any(|&it| selector::type_of(it).is_some());
        let means_project =
            if view == View::Api { !found.as_ref().is_ok_and(is_type_or_member) } else { found.is_err() };
        if means_project && !projects.is_empty() {
            if view != View::Api {
                return Err(Error::invalid(format!("{text} is a project"), "pass view api, or call get_outline"));
            }
            self.add_types(text, api::public_types(model, |id| projects.contains(&model.index.ty(id).assembly)));
            return Ok(());
        }
        let Found { mut symbols, local, ty, is_uncertain } = found?;
        if is_uncertain {
            self.notes.push(format!("... [possible: the use at {text} is not proved to mean this]"));
        }
        let mut seen = HashSet::default();
        symbols.retain(|&symbol| {
            let place = ide::source_of(model, symbol).map(|place| (place, ide::documentation_id(model, symbol)));
            place.is_none_or(|place| seen.insert(place))
        });
        // Each candidate of a use that is not proved may give it another type.
        let ty = ty.filter(|_| symbols.len() == 1);
        for symbol in symbols {
            self.add_symbol(context, view, symbol, ty.clone())?;
        }
        self.rows.extend(local.map(|local| match view {
            View::Source => Row::Source(local.document, parts::local_span(model, &local)),
            View::Summary | View::Api => Row::Local(local),
        }));
        Ok(())
    }

    fn add_symbol(&mut self, context: &Context, view: View, symbol: Symbol, ty: Option<String>) -> Result<(), Error> {
        let model = context.model();
        let spans = parts::source_spans(model, symbol);
        match (view, symbol) {
            (View::Source, Symbol::Namespace(name)) => {
                return Err(Error::invalid(format!("{name} is a namespace"), "pass view api, or call get_outline"));
            }
            (View::Source, _) if spans.is_empty() => {
                let name = ide::short_name(model, symbol);
                self.notes.push(format!("... [no source: {name} is compiled, so this is its metadata]"));
                return self.add_symbol(context, View::Api, symbol, ty);
            }
            (View::Source, _) => {
                self.rows.extend(spans.into_iter().map(|(document, span)| Row::Source(document, span)))
            }
            (View::Api, Symbol::Namespace(name)) => {
                let is_inside = |id| {
                    let rest = model.index.ty(id).namespace.as_str().strip_prefix(name.as_str());
                    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
                };
                self.add_types(&name, api::public_types(model, is_inside));
            }
            (View::Api, Symbol::Type(id)) => self.rows.push(Row::Api(id)),
            (View::Api | View::Summary, _) => self.rows.push(Row::Summary(symbol, ty)),
        }
        Ok(())
    }

    fn add_types(&mut self, holder: &str, types: Vec<TypeId>) {
        self.notes.extend(types.is_empty().then(|| format!("({holder} has no public types)")));
        self.rows.extend(types.into_iter().map(Row::Listed));
    }
}
