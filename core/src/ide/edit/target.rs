//! The one declaration that an edit applies to, and the edits that start from it.

use super::member::{Action, Declaration};
use super::{Plan, copies_of, move_type};
use crate::base::FilePath;
use crate::base::words::whole_words;
use crate::decl::render::is_keyword;
use crate::error::{Error, ErrorCode};
use crate::ide::references::{Reference, Search};
use crate::ide::{Selection, parts, short_name};
use crate::lang::csharp;
use crate::model::index::{AssemblyId, DocumentId, Part, TypeId};
use crate::model::{Language, Model, Place, Symbol};
use crate::workspace::{Snapshot, View};

/// A type or a member, and one of the places that declare it.
#[derive(Clone, Copy)]
pub struct Target {
    pub symbol: Symbol,
    pub place: Place,
}

impl Target {
    /// As a selector: `path:line:col`.
    pub fn position(&self, view: &View) -> String {
        let document = view.snapshot.model.document(self.place.part.document);
        let (line, column) = document.summary.text.position(self.place.name_at);
        format!("{}:{line}:{column}", document.path.relative_to(&view.base))
    }
}

/// What to do about a type that is declared in several parts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PartialType {
    TakeFirstPart,
    Refuse,
}

pub enum NoTarget {
    OtherLanguage(&'static Language),
    /// It is a local, a namespace, in a library, or supplied by the compiler.
    NotDeclared,
    Several(Vec<Target>),
}

/// `selector` is the text that gave `selected`.
pub fn find(view: &View, selector: &str, selected: &Selection, partial: PartialType) -> Result<Target, NoTarget> {
    let model = &view.snapshot.model;
    let mut languages = selected.symbols.iter().filter_map(|&symbol| model.language_of(symbol));
    if let Some(other) = languages.find(|language| *language.of_code() != csharp::LANGUAGE) {
        return Err(NoTarget::OtherLanguage(other));
    }
    let targets = pointed_at(view, selector, declarations(model, &selected.symbols));
    match targets[..] {
        [] => Err(NoTarget::NotDeclared),
        [only] => Ok(only),
        [first, ..] if partial == PartialType::TakeFirstPart && matches!(first.symbol, Symbol::Type(_)) => Ok(first),
        _ => Err(NoTarget::Several(targets)),
    }
}

/// A component's class, an `@inject` and an `x:Name` declare without any C#.
fn is_written_as_code(model: &Model, place: Place) -> bool {
    let document = model.document(place.part.document);
    let is_markup = document.summary.language().embeds.is_some();
    !(document.is_generated
        || is_markup && (place.extent.header.len() == 0 || place.extent.header == place.extent.span))
}

/// Those that someone wrote. Each comes once, though several projects compile it.
fn declarations(model: &Model, symbols: &[Symbol]) -> Vec<Target> {
    let key = |place: &Place| (&model.document(place.part.document).path, place.name_at);
    let mut targets: Vec<Target> = Vec::new();
    for &symbol in symbols {
        if matches!(symbol, Symbol::Member(id) if model.role(id).is_some()) {
            continue;
        }
        for place in parts::places(model, symbol) {
            let is_known = targets.iter().any(|known| key(&known.place) == key(&place));
            if !is_known && is_written_as_code(model, place) {
                targets.push(Target { symbol, place });
            }
        }
    }
    targets
}

/// A position selects the whole of a partial declaration, but points at one part: the one at it, or else on its line.
fn pointed_at(view: &View, selector: &str, targets: Vec<Target>) -> Vec<Target> {
    let exactly: fn(&str) -> &str = |position| position;
    let by_line: fn(&str) -> &str = |position| position.rsplit_once(':').map_or("", |(line, _)| line);
    for key in [exactly, by_line] {
        let wanted = view.path_of(key(selector));
        let is_there = |target: &Target| view.path_of(key(&target.position(view))) == wanted;
        if targets.iter().any(is_there) {
            return targets.into_iter().filter(is_there).collect();
        }
    }
    targets
}

/// `code` is empty for [`Action::Delete`].
pub fn edit_member(snapshot: &Snapshot, target: Target, action: Action, code: &str) -> Result<Plan, Error> {
    let model = &snapshot.model;
    let project = snapshot.project(model.document(target.place.part.document).assembly);
    let change = Declaration::new(model, target.place)?.edit(action, code, &project.defines)?;
    let verb = match action {
        Action::Replace => "replace",
        Action::InsertBefore => "insert before",
        Action::InsertAfter => "insert after",
        Action::Add => "add to",
        Action::Delete => "delete",
    };
    let title = format!("{verb} {}", short_name(model, target.symbol));
    Ok(Plan { title, changes: vec![change], ..Plan::default() })
}

/// What [`move_type::plan`] takes, if the move is one that it can prove. `place` is the part of the type that moves.
pub fn move_request<'a>(
    view: &View,
    id: TypeId,
    place: Place,
    to_file: Option<FilePath>,
    to_namespace: Option<&'a str>,
) -> Result<move_type::Request<'a>, Error> {
    let snapshot = &view.snapshot;
    if to_namespace.is_some() {
        check_only_csharp_uses(view, id)?;
    }
    let finder = memchr::memmem::Finder::new(snapshot.model.index.ty(id).name.as_str());
    let markup = snapshot.markup.iter().filter(|file| whole_words(file.text.as_str(), &finder).next().is_some());
    let unrepaired = snapshot
        .model
        .documents
        .iter()
        .filter(|it| it.summary.language().embeds.is_some() && !move_type::is_repairable(it));
    let unrepaired = unrepaired.filter(|it| whole_words(it.summary.text.as_str(), &finder).next().is_some());
    let paths = markup.map(|file| &file.path).chain(unrepaired.map(|document| &document.path));
    let markup = paths.map(|path| path.relative_to(&view.base)).collect();
    Ok(move_type::Request { part: place.part, companions: Vec::new(), to_file, to_namespace, markup })
}

/// The project in whose folder `path` lies, if that is not the one of the type at `place`.
pub fn other_project(snapshot: &Snapshot, place: Place, path: &FilePath) -> Result<Option<AssemblyId>, Error> {
    if !path.has_extension(&["cs"]) {
        return Err(Error::invalid("toFile is not a C# file", "pass a path that ends in .cs"));
    }
    let project_in = |folder: FilePath| snapshot.project_ids().find(|&id| snapshot.project(id).path.folder() == folder);
    let home = |path: &FilePath| path.ancestors().find_map(project_in);
    match home(path) {
        same if same == home(&snapshot.model.document(place.part.document).path) => Ok(None),
        None => Err(Error::invalid("toFile is not in the folder of any project", "pass a file in the folder of one")),
        other => Ok(other),
    }
}

/// The preprocessor symbols that one project defines under some framework, and the other under none.
pub fn differing_symbols(snapshot: &Snapshot, a: AssemblyId, b: AssemblyId) -> Vec<String> {
    let symbols_of = |project| {
        Vec::from_iter(snapshot.model.index.frameworks_of(project).flat_map(|id| &snapshot.project(id).defines))
    };
    let (of_a, of_b) = (symbols_of(a), symbols_of(b));
    of_a.iter().chain(&of_b).filter(|it| of_a.contains(it) != of_b.contains(it)).map(|&it| it.clone()).collect()
}

/// The move of all of a file's types, and the namespace of its folder: the project's root namespace, then each folder.
pub fn folder_request(view: &View, path: &FilePath) -> Result<(move_type::Request<'static>, String), Error> {
    let (model, shown) = (&view.snapshot.model, path.relative_to(&view.base));
    let is_csharp =
        |&id: &DocumentId| csharp::is_csharp(&model.document(id).summary) && !model.document(id).is_generated;
    let Some(document) =
        copies_of(model, path).find(|id| is_csharp(id) && !model.document(*id).summary.types.is_empty())
    else {
        return Err(Error::invalid(
            format!("{shown} declares no type of C#"),
            "pass a C# file that a project compiles",
        ));
    };
    let project = view.snapshot.project(model.document(document).assembly);
    let Some(below) = path.under(&project.path.folder()) else {
        return Err(Error::invalid(format!("{shown} is outside its project's folder"), "use move_type"));
    };
    let root =
        if project.options.root_namespace.is_empty() { project.path.stem() } else { &project.options.root_namespace };
    let folders = below.rsplit_once('/').map_or("", |(folders, _)| folders);
    let words = root.split('.').chain(folders.split(['/', '.'])).filter(|word| !word.is_empty());
    let namespace = Vec::from_iter(words.map(as_identifier)).join(".");

    let types = &model.document(document).summary.types;
    let mut whole: Option<move_type::Request> = None;
    for (index, ty) in (0..).zip(types).filter(|(_, ty)| ty.parent.is_none() && !ty.is_implied()) {
        if ty.namespace != types[0].namespace {
            return Err(Error::invalid(
                format!("{shown} has several namespace declarations"),
                "use move_type for each type",
            ));
        }
        let part = Part { document, index };
        let own = move_request(view, model.index.type_of(part), model.part_place(part), None, Some(""))?;
        match &mut whole {
            Some(whole) => {
                whole.companions.push(part);
                whole.markup.extend(own.markup);
            }
            None => whole = Some(own),
        }
    }
    let whole =
        whole.ok_or_else(|| Error::invalid(format!("{shown} has only top-level statements"), "pass another file"))?;
    Ok((whole, namespace))
}

/// As the SDK's templates spell a folder in a namespace.
fn as_identifier(folder: &str) -> String {
    let name = folder.replace(|c: char| !c.is_alphanumeric(), "_");
    if name.starts_with(|c: char| c.is_ascii_digit()) || is_keyword(&name) { format!("_{name}") } else { name }
}

/// The imports of another language cannot be repaired.
fn check_only_csharp_uses(view: &View, id: TypeId) -> Result<(), Error> {
    let model = &view.snapshot.model;
    // An extension member needs the import without naming its type.
    let mut symbols: Vec<Symbol> = model.members_of(id).filter(|&it| model.is_static(it)).map(Symbol::Member).collect();
    symbols.push(Symbol::Type(id));
    let uses = Search::of(&view.snapshot).references(&symbols, |document| !move_type::is_repairable(document));
    // Markup that only may use it gets a note.
    let is_certain = |it: &&Reference| it.is_proved || model.frontend(it.document).language().embeds.is_none();
    let Some(first) = uses.iter().find(is_certain) else { return Ok(()) };
    let document = model.document(first.document);
    let language = document.summary.language().name;
    let place = format!("{} L{}", document.path.relative_to(&view.base), document.summary.text.line_of(first.at));
    let cause =
        format!("{language} uses {}, as at {place}, and move_type repairs only C# and Razor", model.index.ty(id).name);
    Err(Error::new(ErrorCode::Conflict, cause, "change the namespace and the open declarations with edit_file"))
}
