//! `list_services`.

use std::fmt;

use indexmap::IndexSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Halt};
use crate::ide::structure::services::{Consumers, Registration};
use crate::ide::{self, Describer};
use crate::model::Symbol;
use crate::model::index::TypeId;
use crate::tools::arguments::given;
use crate::tools::call::Context;
use crate::tools::notes;
use crate::tools::paging::{Entry, Page};
use crate::tools::registry::{Tool, Toolset};
use crate::tools::render::{abridged, bracketed};
use crate::tools::scope::ScopeArguments;
use crate::tools::selector::select;

pub fn tool() -> Tool {
    Tool::query(Toolset::ANALYZE, "list_services", run).paged()
}

/// Lists dependency-injection registrations with lifetime, implementation and consumers. Use it to learn what gets
/// injected.
#[derive(Deserialize, JsonSchema)]
struct Arguments {
    /// Only this service or implementation.
    symbol: Option<String>,
    #[serde(flatten)]
    scope: ScopeArguments,
}

const CONSUMERS_SHOWN: usize = 6;

fn run(context: &mut Context, arguments: Arguments) -> Result<Page<ServiceLine>, Halt> {
    let scope = arguments.scope.read(context)?;
    let only = match given(&arguments.symbol) {
        Some(selector) => Some(types(context, selector)?),
        None => None,
    };

    let found = ide::services(context.snapshot(), &scope, only.as_deref());

    let describer = context.describer();
    let mut page = Page::new(context, "services", &found.registrations, |registration| ServiceLine {
        is_detailed: only.is_some(),
        ..ServiceLine::new(describer, registration, &found.consumers)
    })?;
    page.notes.extend(notes::left_out(context.tool, &found.left_out));
    Ok(page)
}

fn types(context: &Context, selector: &str) -> Result<Vec<TypeId>, Error> {
    let mut types = Vec::new();
    for symbol in select(context, selector)?.symbols {
        if let Symbol::Type(id) = symbol {
            types.push(id);
        }
    }
    if types.is_empty() {
        return Err(Error::invalid(format!("{selector} is not a type"), "pass a service or an implementation"));
    }
    Ok(types)
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct ServiceConsumer {
    name: String,
    path: String,
    line: u32,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct ServiceLine {
    path: String,
    line: u32,
    /// `singleton`, `scoped` or `transient`.
    lifetime: &'static str,
    service: String,
    /// Absent where only running the code would tell.
    implementation: Option<String>,
    /// `type`, `factory`, `instance`, `hosted service`, `HTTP client` or `database context`.
    made_by: &'static str,
    key: Option<String>,
    consumers: Vec<ServiceConsumer>,
    /// Each consumer gets a line of its own.
    #[serde(skip)]
    is_detailed: bool,
}

impl ServiceLine {
    fn new(Describer { model, base }: Describer, registration: &Registration, consumers: &Consumers) -> ServiceLine {
        let consumers = consumers.of(model, registration).into_iter().map(|consumer| {
            let document = model.document(consumer.document);
            let line = document.summary.text.line_of(consumer.at);
            ServiceConsumer { name: consumer.name.clone(), path: document.path.relative_to(base), line }
        });
        let document = model.document(registration.document);
        ServiceLine {
            path: document.path.relative_to(base),
            line: document.summary.text.line_of(registration.at),
            lifetime: registration.lifetime,
            service: registration.service.text.clone(),
            implementation: registration.implementation.as_ref().map(|named| named.text.clone()),
            made_by: registration.made_by,
            key: registration.key.clone(),
            consumers: consumers.collect(),
            is_detailed: false,
        }
    }
}

impl Entry for ServiceLine {}

impl fmt::Display for ServiceLine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} L{}: {} {}", self.path, self.line, self.lifetime, self.service)?;
        let implementation = self.implementation.as_deref().unwrap_or("?");
        if implementation != self.service {
            write!(f, " -> {implementation}")?;
        }
        let mut marks = Vec::new();
        if self.made_by != "type" {
            marks.push(self.made_by.to_owned());
        }
        if let Some(key) = &self.key {
            marks.push(format!("key {key}"));
        }
        f.write_str(&bracketed(&marks))?;
        if self.is_detailed {
            for ServiceConsumer { name, path, line } in &self.consumers {
                write!(f, "\n  {path} L{line}: {name}")?;
            }
        } else if !self.consumers.is_empty() {
            let names: IndexSet<String> = self.consumers.iter().map(|consumer| consumer.name.clone()).collect();
            write!(f, "\n  consumers : {}", abridged(&Vec::from_iter(names), CONSUMERS_SHOWN))?;
        }
        Ok(())
    }
}
