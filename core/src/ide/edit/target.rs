//! The one declaration that an edit applies to, and the edits that start from it.

use super::member::{Action, Declaration};
use super::{Plan, move_type};
use crate::base::FilePath;
use crate::base::words::whole_words;
use crate::error::{Error, ErrorCode};
use crate::ide::references::{Reference, Search};
use crate::ide::{Selection, parts, short_name};
use crate::lang::csharp;
use crate::model::index::TypeId;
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
    if let Some(path) = &to_file {
        check_destination(snapshot, place, path)?;
    }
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
    Ok(move_type::Request { part: place.part, to_file, to_namespace, markup })
}

/// The proof of a move holds for the projects that compile the type now.
fn check_destination(snapshot: &Snapshot, place: Place, path: &FilePath) -> Result<(), Error> {
    if !path.has_extension(&["cs"]) {
        return Err(Error::invalid("toFile is not a C# file", "pass a path that ends in .cs"));
    }
    let holds_project = |folder: &FilePath| snapshot.set.projects.iter().any(|it| it.path.folder() == *folder);
    let home = |path: &FilePath| path.ancestors().find(holds_project);
    if home(path) != home(&snapshot.model.document(place.part.document).path) {
        let next = "give the type a file of its own in its project, and rename that with edit_file";
        return Err(Error::invalid("toFile is not in the folder of the type's project", next));
    }
    Ok(())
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
