//! Finds what a call's declaration lines name, or says what they might have meant.

use crate::base::counted;
use crate::error::Error;
use crate::ide::declaration_line::{DeclarationLine, methods_of};
use crate::ide::{self, Brief, suggest};
use crate::model::MemberId;
use crate::model::index::TypeId;
use crate::tools::call::Context;
use crate::tools::paging::{Entry, Page};

/// How many types a miss offers.
pub const CANDIDATES: usize = 20;
/// A type's methods are offered up to about a page.
const METHOD_CANDIDATES: usize = 200;

pub struct Miss {
    candidates: Vec<Brief>,
    notes: Vec<String>,
}

impl Miss {
    pub fn into_page<T: Entry>(self, context: &Context) -> Result<Page<T>, Error> {
        Page::miss(context, self.candidates, self.notes)
    }
}

/// Empty for the global namespace; `None` if the argument is omitted.
pub fn namespace_argument<'a>(context: &Context<'a>) -> Option<&'a str> {
    let name = context.arguments.text("namespaceName")?.trim();
    let is_global =
        ["global", "global namespace", "<global namespace>"].iter().any(|global| name.eq_ignore_ascii_case(global));
    Some(if is_global { "" } else { name.trim_start_matches("global::") })
}

pub fn switched_off(context: &Context, word: &str) -> Option<String> {
    let places = suggest::switched_off(context.model(), word);
    let (path, line) = places.first()?;
    let others =
        if places.len() > 1 { format!(" and in {}", counted(places.len() - 1, "more file")) } else { String::new() };
    Some(format!(
        "... [switched off: {word} occurs in code that #if leaves out, at {} L{line}{others}; see --framework and --configuration]",
        path.relative_to(&context.view.base)
    ))
}

pub fn types(context: &Context) -> Result<Result<Vec<TypeId>, Miss>, Error> {
    let (model, describer) = (context.model(), context.describer());
    let line = DeclarationLine::parse(context.arguments.filled("typeDeclaration")?, &context.view.base);
    // Clients send an empty string for an argument that they mean to omit.
    let is_blank = context.arguments.text("namespaceName").is_some_and(|name| name.trim().is_empty());
    let mut found = line.types(model, namespace_argument(context));
    if found.is_empty() && is_blank {
        found = line.types(model, None);
    }
    if !found.is_empty() {
        return Ok(Ok(found));
    }
    let words = line.words();
    let similar = ide::distinct_types(model, suggest::similar_types(model, &words));
    Ok(Err(Miss {
        candidates: similar.into_iter().take(CANDIDATES).map(|id| describer.type_brief(id)).collect(),
        notes: words.first().and_then(|name| switched_off(context, name)).into_iter().collect(),
    }))
}

pub fn methods(context: &Context) -> Result<Result<Vec<MemberId>, Miss>, Error> {
    let (model, describer) = (context.model(), context.describer());
    let line = DeclarationLine::parse(context.arguments.filled("methodDeclaration")?, &context.view.base);
    let types = match types(context)? {
        Ok(types) => types,
        Err(miss) => return Ok(Err(miss)),
    };
    let found = line.methods(model, &types);
    if !found.is_empty() {
        return Ok(Ok(found));
    }
    let name = line.method_name().unwrap_or("");
    let mut all = methods_of(model, &ide::distinct_types(model, types));
    if all.iter().any(|&id| model.member_name(id) == name) {
        all.retain(|&id| model.member_name(id) == name);
    }
    all.sort_by_cached_key(|&id| !model.member_name(id).to_lowercase().contains(&name.to_lowercase()));
    let cut = (all.len() > METHOD_CANDIDATES)
        .then(|| format!("... [truncated: showing {METHOD_CANDIDATES} of {} candidates]", all.len()));
    Ok(Err(Miss {
        candidates: all.into_iter().take(METHOD_CANDIDATES).map(|id| describer.method_brief(id)).collect(),
        notes: cut.into_iter().chain(switched_off(context, name)).collect(),
    }))
}
