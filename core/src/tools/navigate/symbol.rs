//! `get_symbol`.

mod library_files;
mod plan;
mod sections;
mod summary;

use self::library_files::LibraryFiles;
use self::plan::{Plan, Row, View};
use self::sections::{SelectorFailure, SymbolSection, SymbolSource, SymbolSummary, TypeApi};
use crate::error::{Error, Halt};
use crate::ide::consult::{Declaration, inferred_signatures};
use crate::ide::documentation::Documenter;
use crate::ide::{Describer, api, parts, position};
use crate::model::Symbol;
use crate::model::index::TypeId;
use crate::tools::call::Context;
use crate::tools::consult;
use crate::tools::paging::Page;
use crate::vfs::{Poll, all_ready};

fn view(context: &Context) -> Result<View, Error> {
    match context.arguments.text("view").unwrap_or("").trim().to_ascii_lowercase().as_str() {
        "" | "summary" => Ok(View::Summary),
        "source" => Ok(View::Source),
        "api" => Ok(View::Api),
        other => Err(Error::invalid(format!("view has the unknown value \"{other}\""), "use summary, source or api")),
    }
}

fn type_api(describer: Describer, id: TypeId, is_listed: bool, has_inherited: bool) -> TypeApi {
    let (model, brief) = (describer.model, describer.type_brief(id));
    let mut members = api::declared_lines(model, id);
    if has_inherited {
        members.extend(api::inherited_lines(model, id));
    }
    let header = match api::type_warnings(model, id).trim_end() {
        _ if is_listed => api::type_line(model, id),
        "" => brief.to_string(),
        warnings => format!("{brief}\nattributes : {warnings}"),
    };
    TypeApi { brief, members, header, is_listed }
}

/// An entry for which the host has supplied all that it needs.
enum Ready {
    Section(SymbolSection),
    /// A namespace may hold thousands of types, so each is described only if it is on the page.
    Listed(TypeId),
}

fn prepare(documenter: &mut Documenter, row: &Row, has_inherited: bool) -> Poll<Ready> {
    let describer @ Describer { model, base } = documenter.describer;
    Ok(Ready::Section(match row {
        &Row::Listed(id) => return Ok(Ready::Listed(id)),
        Row::Summary(symbol, ty) => {
            let summary = summary::of_symbol(documenter, *symbol, has_inherited)?;
            SymbolSection::Summary(SymbolSummary { type_here: ty.clone(), ..summary }.into())
        }
        Row::Local(local) => {
            let declared = position::find(model, documenter.bindings, &[local.document], local.at);
            SymbolSection::Summary(summary::of_local(documenter, local, declared.ty.as_deref())?.into())
        }
        &Row::Source(id, span) => {
            let document = model.document(id);
            SymbolSection::Source(SymbolSource {
                path: document.path.relative_to(base),
                start_line: document.summary.text.line_of(span.start),
                end_line: document.summary.text.line_of(span.end),
                text: parts::source_text(model, id, span),
            })
        }
        &Row::Api(id) => SymbolSection::Api(type_api(describer, id, false, has_inherited)),
        Row::Failure(selector, error) => {
            let Error { code, cause, next } = error.clone();
            SymbolSection::Failure(SelectorFailure { selector: selector.clone(), code, cause, next })
        }
    }))
}

/// Each run of a namespace's types gets a heading, on every page.
fn add_namespace_headings(sections: &mut [SymbolSection]) {
    let mut current = None;
    for section in sections {
        match section {
            SymbolSection::Api(api) if api.is_listed => {
                let namespace = &api.brief.namespace;
                if current.replace(namespace.clone()).as_ref() != Some(namespace) {
                    let name = if namespace.is_empty() { "global" } else { namespace };
                    api.header = format!("namespace {name}\n{}", api.header);
                }
            }
            _ => current = None,
        }
    }
}

/// By row. Empty if the language server has nothing to add.
fn inferred(context: &Context, plan: &mut Plan) -> Vec<Option<String>> {
    let Some(server) = consult::server(context) else { return Vec::new() };
    let declaration = |row: &Row| match row {
        &Row::Summary(symbol, _) => Some(Declaration::Symbol(symbol)),
        Row::Local(local) => Some(Declaration::Local(local.document, local.at)),
        _ => None,
    };
    let declarations: Vec<_> = plan.rows.iter().map(declaration).collect();
    inferred_signatures(&context.view.snapshot, &server, &declarations, &mut plan.notes)
}

pub fn get(context: &mut Context) -> Result<Page<SymbolSection>, Halt> {
    let (view, has_inherited) = (view(context)?, context.arguments.flag("inherited").unwrap_or(false));
    let start = |context: &mut Context| {
        let mut plan = Plan::new(context, view)?;
        let inferred = inferred(context, &mut plan);
        Ok((plan, inferred, LibraryFiles::default()))
    };
    context.resume(start, |context, (plan, inferred, files)| {
        let (describer, model, snapshot) = (context.describer(), context.model(), &context.view.snapshot);
        let from_library = &mut |assembly, id: &str| files.documentation(snapshot, context.vfs, assembly, id);
        let mut documenter = Documenter { describer, bindings: &snapshot.bindings, from_library };
        let mut ready = all_ready(plan.rows.iter().map(|row| prepare(&mut documenter, row, has_inherited)))?;
        for (entry, signature) in ready.iter_mut().zip(inferred.iter()) {
            if let Ready::Section(SymbolSection::Summary(summary)) = entry {
                summary.inferred = signature.clone();
            }
        }
        let describe = |entry: &Ready| match entry {
            Ready::Section(section) => section.clone(),
            Ready::Listed(id) => SymbolSection::Api(type_api(describer, *id, true, has_inherited)),
        };
        let entries = Vec::from_iter(&ready);
        let mut page = match view {
            View::Source => Page::whole(context, "sections", &entries, describe)?,
            View::Summary | View::Api => Page::of(context, "sections", &entries, describe)?,
        };
        add_namespace_headings(&mut page.entries);
        page.notes.extend(plan.notes.iter().cloned());
        let lacks_base = |row: &Row| match *row {
            Row::Api(id) | Row::Listed(id) | Row::Summary(Symbol::Type(id), _) => model.ancestry(id).is_incomplete,
            _ => false,
        };
        if has_inherited && plan.rows.iter().any(lacks_base) {
            page.notes.push("... [a base is missing, so more may be inherited]".to_owned());
        }
        Ok(page)
    })
}
