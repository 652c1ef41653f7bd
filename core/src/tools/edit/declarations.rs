//! `edit_member`, `move_type` and `organize_usings`.

use super::files::destination;
use super::mutation::{Builds, StepReport, mutate, selected};
use crate::base::FilePath;
use crate::error::{Error, ErrorCode, Halt};
use crate::ide::Scope;
use crate::ide::edit::member::{Action, Declaration};
use crate::ide::edit::{Plan, move_type, usings};
use crate::ide::mentions::whole_words;
use crate::ide::references::Search;
use crate::ide::{parts, short_name};
use crate::lang::csharp::{self, is_csharp};
use crate::model::index::TypeId;
use crate::model::{Place, Symbol};
use crate::tools::call::Context;
use crate::tools::selector::without_comment;
use crate::tools::unloaded;

const ACTIONS: [(&str, Action); 5] = [
    ("replace", Action::Replace),
    ("insert_before", Action::InsertBefore),
    ("insert_after", Action::InsertAfter),
    ("add", Action::Add),
    ("delete", Action::Delete),
];

/// The one declaration that `symbol` means. Of a type in several parts, any will do if `takes_first`.
fn declaration(context: &Context, takes_first: bool) -> Result<(Symbol, Place), Error> {
    let (model, found, selector) =
        (context.model(), selected(context)?, without_comment(context.arguments.filled("symbol")?));
    let mut languages = found.symbols.iter().filter_map(|&symbol| model.language_of(symbol));
    if let Some(other) = languages.find(|it| **it != csharp::LANGUAGE) {
        let cause = format!("{selector} is {}, and {} edits only C#", other.name, context.tool);
        return Err(Error::invalid(cause, "use edit_file"));
    }
    let is_written = |symbol: &&Symbol| !matches!(symbol, Symbol::Member(id) if model.role(*id).is_some());
    let all = found
        .symbols
        .iter()
        .filter(is_written)
        .flat_map(|&symbol| parts::places(model, symbol).into_iter().map(move |it| (symbol, it)));
    let mut places: Vec<(Symbol, Place, String)> = Vec::new();
    for (symbol, place) in all.filter(|it| !model.document(it.1.part.document).is_generated) {
        let document = model.document(place.part.document);
        let (line, column) = document.summary.text.position(place.name_at);
        let position = format!("{}:{line}:{column}", document.path.relative_to(&context.view.base));
        places.extend((!places.iter().any(|it| it.2 == position)).then_some((symbol, place, position)));
    }
    // A position selects the whole of a partial declaration, but points at one part.
    let line_of = |position: &str| position.rsplit_once(':').map(|it| context.view.base.join(it.0));
    let is_at = |position: &str| context.view.base.join(position) == context.view.base.join(selector);
    if places.iter().any(|it| is_at(&it.2)) {
        places.retain(|it| is_at(&it.2));
    } else if places.iter().any(|it| line_of(&it.2) == line_of(selector)) {
        places.retain(|it| line_of(&it.2) == line_of(selector));
    }
    match &places[..] {
        [] => {
            let cause = format!("{selector} is not a type or a member with a declaration of its own in the solution");
            Err(Error::invalid(cause, "name the declaration around it, or use edit_file"))
        }
        [(symbol, place, _), rest @ ..] if rest.is_empty() || takes_first && matches!(symbol, Symbol::Type(_)) => {
            Ok((*symbol, *place))
        }
        _ => {
            let line = |(symbol, _, position): &(Symbol, Place, String)| {
                format!("\n{position}  // {}", context.describer().brief(*symbol).signature)
            };
            let cause =
                format!("{selector} has {} declarations:{}", places.len(), places.iter().map(line).collect::<String>());
            let next = format!("pass one of these positions, with expectedSnapshot {}", context.view.snapshot.token());
            Err(Error::new(ErrorCode::Ambiguous, cause, next))
        }
    }
}

pub fn edit_member(context: &mut Context) -> Result<StepReport, Halt> {
    mutate(context, |context, _| {
        let name = context.arguments.choice("action", &ACTIONS.map(|it| it.0))?.unwrap_or("");
        let action = ACTIONS.iter().find(|it| it.0 == name).map_or(Action::Replace, |it| it.1);
        let code = match (action, context.arguments.given("code")) {
            (Action::Delete, Some(_)) => {
                return Err(Error::invalid("code would be ignored", "leave it out to delete").into());
            }
            (Action::Delete, None) => "",
            (_, code) => {
                code.ok_or_else(|| Error::invalid("code is required", format!("pass the declaration to {name}")))?
            }
        };
        let (model, (symbol, place)) = (context.model(), declaration(context, action == Action::Add)?);
        let project = &context.view.snapshot.set.projects[model.document(place.part.document).assembly.index()];
        let change = Declaration::new(model, place)?.edit(action, code, &project.defines)?;
        let verb = if action == Action::Add { "add to".to_owned() } else { name.replace('_', " ") };
        Ok(Plan { title: format!("{verb} {}", short_name(model, symbol)), changes: vec![change], ..Plan::default() })
    })
}

pub fn move_type(context: &mut Context) -> Result<StepReport, Halt> {
    mutate(context, plan_move)
}

fn plan_move(context: &mut Context, builds: &mut Builds) -> Result<Plan, Halt> {
    let (has_file, to_namespace) =
        (context.arguments.given("toFile").is_some(), context.arguments.given("toNamespace"));
    if !has_file && to_namespace.is_none() {
        return Err(Error::invalid("there is nowhere to move it", "pass toFile, toNamespace or both").into());
    }
    let (Symbol::Type(id), place) = declaration(context, !has_file)? else {
        return Err(Error::invalid("symbol is not a type", "name a type").into());
    };
    let to_file = has_file.then(|| destination(context, "toFile")).transpose()?;
    to_file.iter().try_for_each(|path| check_destination(context, place, path))?;
    to_namespace.iter().try_for_each(|_| check_only_csharp_uses(context, id))?;
    let finder = memchr::memmem::Finder::new(context.model().index.ty(id).name.as_str());
    let markup =
        context.view.snapshot.markup.iter().filter(|it| whole_words(it.text.as_str(), &finder).next().is_some());
    let markup = markup.map(|it| it.path.relative_to(&context.view.base)).collect();
    builds.all(context, |solution| {
        move_type::plan(solution, move_type::Request { part: place.part, to_file, to_namespace, markup })
    })
}

/// An `open` cannot be repaired.
fn check_only_csharp_uses(context: &Context, id: TypeId) -> Result<(), Error> {
    let (model, bindings) = (context.model(), &context.view.snapshot.bindings);
    let extensions = model.members_of(id).filter(|&member| model.is_static(member)).map(Symbol::Member);
    let symbols = Vec::from_iter(extensions.chain([Symbol::Type(id)]));
    let uses = Search { model, bindings }.references(&symbols, |it| !is_csharp(&it.summary));
    let Some(first) = uses.first() else { return Ok(()) };
    let document = model.document(first.document);
    let (path, line) = (document.path.relative_to(&context.view.base), document.summary.text.line_of(first.at));
    let language = document.summary.language().name;
    let cause =
        format!("{language} uses {}, as at {path} L{line}, and move_type repairs only C#", model.index.ty(id).name);
    Err(Error::new(ErrorCode::Conflict, cause, "change the namespace and the open declarations with edit_file"))
}

/// The proof of a move holds for the projects that compile the type now.
fn check_destination(context: &Context, place: Place, path: &FilePath) -> Result<(), Error> {
    if !path.has_extension(&["cs"]) {
        return Err(Error::invalid("toFile is not a C# file", "pass a path that ends in .cs"));
    }
    let home = |path: &FilePath| {
        path.ancestors().find(|folder| context.view.snapshot.set.projects.iter().any(|it| it.path.folder() == *folder))
    };
    if home(path) != home(&context.model().document(place.part.document).path) {
        let next = "give the type a file of its own in its project, and rename that with edit_file";
        return Err(Error::invalid("toFile is not in the folder of the type's project", next));
    }
    Ok(())
}

pub fn organize_usings(context: &mut Context) -> Result<StepReport, Halt> {
    mutate(context, |context, builds| {
        let path = context.arguments.filled("path")?;
        let under = if path.trim().is_empty() { None } else { Some(context.find_path("path", path)?.into()) };
        let model = context.model();
        let scope = Scope { under, projects: None };
        let mut paths =
            Vec::from_iter(scope.csharp(context.snapshot()).documents.into_iter().map(|id| &model.document(id).path));
        paths.dedup();
        if paths.is_empty() {
            if let Some(error) = unloaded::under(context.view, scope.under.as_ref()) {
                return Err(error.into());
            }
            let next = "pass a C# file that a project compiles, a folder of them, or a project";
            return Err(Error::new(ErrorCode::NotFound, "there is no C# file there", next).into());
        }
        builds.all(context, |solution| usings::organize(solution, paths))
    })
}
