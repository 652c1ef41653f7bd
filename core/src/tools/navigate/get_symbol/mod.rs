//! `get_symbol`.

mod sections;

use schemars::JsonSchema;
use serde::Deserialize;

use self::sections::{SelectorFailure, SymbolSection, SymbolSource, SymbolSummary, TypeApi, add_namespace_headings};
use crate::error::{Error, Halt};
use crate::ide;
use crate::ide::consult::{Server, inferred_signatures};
use crate::ide::details::{self, Aspect, Caveat, LibraryFiles, NotInspected, Topic};
use crate::ide::documentation::Documenter;
use crate::model::index::TypeId;
use crate::tools::arguments::{filled_list, lower_case};
use crate::tools::call::Context;
use crate::tools::paging::Page;
use crate::tools::registry::{Tool, Toolset};
use crate::tools::{consult, selector};
use crate::vfs::{Poll, all_ready};
use crate::workspace::generated::Generated;

pub fn tool() -> Tool {
    Tool::query(Toolset::NAVIGATE, "get_symbol", run).paged()
}

/// Shows any symbol, in source or in a library; at a use, its definition and type. Use it instead of reading a file.
#[derive(Deserialize, JsonSchema)]
struct Arguments {
    /// Name, Type.Member, Type.Method(int), a doc id, a brief line or path:line:word.
    symbol: Vec<String>,
    /// summary (default): signature and docs; source; api: public surface of a type, namespace or project.
    view: Option<String>,
    /// Add a type's inherited members.
    #[serde(default)]
    inherited: bool,
}

fn run(context: &mut Context, arguments: Arguments) -> Result<Page<SymbolSection>, Halt> {
    let aspect = aspect(&arguments.view)?;
    let selectors = filled_list("symbol", &arguments.symbol)?;
    let start = |context: &mut Context| Ok(Plan::new(context, &selectors, aspect)?);
    context.resume(start, |context, plan| {
        let snapshot = context.snapshot();
        let describer = context.describer();
        let from_library = &mut |assembly, id: &str| plan.files.documentation(snapshot, context.vfs, assembly, id);
        let mut documenter = Documenter { describer, bindings: &snapshot.bindings, from_library };
        let ready = all_ready(
            plan.rows.iter().map(|row| prepare(&mut documenter, &snapshot.generated, row, arguments.inherited)),
        )?;

        let describe = |entry: &Ready| match entry {
            Ready::Section(section) => SymbolSection::clone(section),
            Ready::Listed(id) => SymbolSection::Api(TypeApi::listed(describer, *id, arguments.inherited)),
        };
        let mut page = match aspect {
            Aspect::Source => Page::whole(context, "sections", &ready, describe)?,
            Aspect::Summary | Aspect::Api => Page::new(context, "sections", &ready, describe)?,
        };
        add_namespace_headings(&mut page.entries);
        page.notes.extend(plan.notes.iter().cloned());
        let lacks_base = |row: &Row| matches!(row, Row::Topic { topic, .. } if topic.lacks_base(describer.model));
        if arguments.inherited && plan.rows.iter().any(lacks_base) {
            page.notes.push("... [a base is missing, so more may be inherited]".to_owned());
        }
        Ok(page)
    })
}

fn aspect(view: &Option<String>) -> Result<Aspect, Error> {
    match lower_case(view).as_str() {
        "" | "summary" => Ok(Aspect::Summary),
        "source" => Ok(Aspect::Source),
        "api" => Ok(Aspect::Api),
        other => Err(Error::invalid(format!("view has the unknown value \"{other}\""), "use summary, source or api")),
    }
}

/// What the call keeps while the host reads the libraries' XML files.
#[derive(Default)]
struct Plan {
    rows: Vec<Row>,
    notes: Vec<String>,
    files: LibraryFiles,
}

enum Row {
    Topic { topic: Topic, inferred: Option<String> },
    Failure(SelectorFailure),
}

impl Plan {
    /// A selector that fails is one entry of the answer. Only if all fail does the call.
    fn new(context: &Context, selectors: &[&str], aspect: Aspect) -> Result<Plan, Error> {
        let mut plan = Plan::default();
        let mut failures = Vec::new();
        for &given in selectors {
            let text = selector::without_comment(given);
            match ide::inspect(context.view, text, aspect) {
                Ok(inspection) => {
                    plan.notes.extend(inspection.caveats.iter().map(|caveat| note(context, given, caveat)));
                    plan.rows.extend(inspection.topics.into_iter().map(|topic| Row::Topic { topic, inferred: None }));
                }
                Err(reason) => {
                    let error = explain(context, text, reason);
                    plan.rows.push(Row::Failure(SelectorFailure::new(given, error.clone())));
                    failures.push(error);
                }
            }
        }
        if failures.len() == selectors.len() {
            let causes: Vec<&str> = failures.iter().map(|error| error.cause.as_str()).collect();
            return Err(Error { cause: causes.join("\n"), ..failures[0].clone() });
        }
        if let Some(server) = consult::server(context) {
            plan.add_inferred_signatures(context, &server);
        }
        Ok(plan)
    }

    fn add_inferred_signatures(&mut self, context: &Context, server: &Server) {
        let declaration = |row: &Row| match row {
            Row::Topic { topic, .. } => topic.declaration(),
            Row::Failure(_) => None,
        };
        let declarations: Vec<_> = self.rows.iter().map(declaration).collect();
        let signatures = inferred_signatures(context.snapshot(), server, &declarations, &mut self.notes);
        for (row, signature) in self.rows.iter_mut().zip(signatures) {
            if let Row::Topic { inferred, .. } = row {
                *inferred = signature;
            }
        }
    }
}

fn note(context: &Context, selector: &str, caveat: &Caveat) -> String {
    match caveat {
        Caveat::NotProved => format!("... [possible: the use at {selector} is not proved to mean this]"),
        Caveat::NoSource(symbol) => {
            let name = ide::short_name(context.model(), *symbol);
            format!("... [no source: {name} is compiled, so this is its metadata]")
        }
        Caveat::NoPublicTypes(holder) => format!("({holder} has no public types)"),
    }
}

fn explain(context: &Context, text: &str, reason: NotInspected) -> Error {
    let next = "pass view api, or call get_outline";
    match reason {
        NotInspected::NotSelected(reason) => selector::explain(context, text, reason),
        NotInspected::IsProject => Error::invalid(format!("{text} is a project"), next),
        NotInspected::IsNamespace(name) => Error::invalid(format!("{name} is a namespace"), next),
    }
}

/// An entry for which the host has supplied all that it needs.
enum Ready {
    Section(Box<SymbolSection>),
    /// A namespace may hold thousands of types, so each is described only if it is on the page.
    Listed(TypeId),
}

fn prepare(documenter: &mut Documenter, generated: &Generated, row: &Row, includes_inherited: bool) -> Poll<Ready> {
    let (topic, inferred) = match row {
        Row::Topic { topic, inferred } => (topic, inferred),
        Row::Failure(failure) => return Ok(Ready::Section(SymbolSection::Failure(failure.clone()).into())),
    };
    let describer = documenter.describer;
    let summary = |details, type_here| {
        let mut summary = SymbolSummary::new(describer, details, type_here, inferred.clone());
        if let Topic::Summary { symbol, .. } = *topic {
            let origin = ide::generated::origin(describer.model, generated, symbol);
            summary.generated_from = origin.map(|origin| origin.describe(describer.model, describer.base));
        }
        SymbolSection::Summary(summary.into())
    };
    let section = match *topic {
        Topic::ListedApi(id) => return Ok(Ready::Listed(id)),
        Topic::Api(id) => SymbolSection::Api(TypeApi::alone(describer, id, includes_inherited)),
        Topic::Source(document, span) => SymbolSection::Source(SymbolSource::new(describer, document, span)),
        Topic::Local(ref local) => summary(details::of_local(documenter, local)?, None),
        Topic::Summary { symbol, ref type_here } => {
            summary(details::of_symbol(documenter, symbol, includes_inherited)?, type_here.clone())
        }
    };
    Ok(Ready::Section(section.into()))
}
