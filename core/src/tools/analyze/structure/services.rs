//! `list_services`.

use std::fmt;

use serde::Serialize;

use super::{abridged, search};
use crate::error::{Error, Halt};
use crate::ide::structure::services::{self, Consumers, Registration};
use crate::model::index::TypeId;
use crate::model::{Symbol, Ty};
use crate::tools::call::Context;
use crate::tools::navigate::select::select;
use crate::tools::paging::{Entry, Page};
use crate::tools::scope;

const CONSUMERS_SHOWN: usize = 6;

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ServiceConsumer {
    name: String,
    path: String,
    line: u32,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ServiceLine {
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
    #[serde(skip)]
    is_detailed: bool,
}

impl Entry for ServiceLine {}

impl fmt::Display for ServiceLine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} L{}: {} {}", self.path, self.line, self.lifetime, self.service)?;
        let implementation = self.implementation.as_deref().unwrap_or("?");
        if implementation != self.service {
            write!(f, " -> {implementation}")?;
        }
        let made_by = (self.made_by != "type").then(|| self.made_by.to_owned());
        let marks: Vec<String> = made_by.into_iter().chain(self.key.iter().map(|key| format!("key {key}"))).collect();
        if !marks.is_empty() {
            write!(f, " [{}]", marks.join(", "))?;
        }
        if self.is_detailed || self.consumers.is_empty() {
            return self.consumers.iter().try_for_each(|it| write!(f, "\n  {} L{}: {}", it.path, it.line, it.name));
        }
        let names: indexmap::IndexSet<String> = self.consumers.iter().map(|it| it.name.clone()).collect();
        write!(f, "\n  consumers : {}", abridged(&Vec::from_iter(names), CONSUMERS_SHOWN))
    }
}

fn wanted_types(context: &Context, selector: &str) -> Result<Vec<TypeId>, Error> {
    let symbols = select(context, selector)?.symbols.into_iter();
    let types: Vec<TypeId> = symbols.filter_map(|it| if let Symbol::Type(id) = it { Some(id) } else { None }).collect();
    let not_a_type = || Error::invalid(format!("{selector} is not a type"), "pass a service or an implementation");
    Some(types).filter(|types| !types.is_empty()).ok_or_else(not_a_type)
}

pub fn list(context: &mut Context) -> Result<Page<ServiceLine>, Halt> {
    let (scope, model, base) = (scope::csharp_documents(context)?, context.model(), &context.view.base);
    let wanted = context.arguments.given("symbol").map(|selector| wanted_types(context, selector)).transpose()?;
    let mut registrations = services::registrations(&search(context), &scope);
    if let Some(wanted) = &wanted {
        let is_wanted = |ty: &Ty| ty.id().is_some_and(|id| wanted.contains(&id));
        registrations.retain(|it| it.implementation.iter().chain([&it.service]).any(|it| it.ty.mentions(&is_wanted)));
    }
    let consumers = Consumers::gather(&search(context));
    let place = |document, at| {
        let document = model.document(document);
        (document.path.relative_to(base), document.summary.text.line_of(at))
    };
    let describe = |registration: &Registration| {
        let (path, line) = place(registration.document, registration.at);
        let consumers = consumers.of(model, registration).into_iter().map(|it| {
            let (path, line) = place(it.document, it.at);
            ServiceConsumer { name: it.name.clone(), path, line }
        });
        ServiceLine {
            path,
            line,
            lifetime: registration.lifetime,
            service: registration.service.text.clone(),
            implementation: registration.implementation.as_ref().map(|it| it.text.clone()),
            made_by: registration.made_by,
            key: registration.key.clone(),
            consumers: consumers.collect(),
            is_detailed: wanted.is_some(),
        }
    };
    Ok(Page::of(context, "services", &Vec::from_iter(&registrations), describe)?)
}
