//! Moves a type to another file, another namespace, or both.

mod destination;
mod references;
mod source;

use indexmap::IndexMap;

pub(super) use self::destination::{heading, is_file_scoped, nullable_context};
use super::meaning::{self, Moved};
use super::usings::{Rewrite, governs_the_rest};
use super::{FileChange, Plan, Solution};
use crate::base::{FilePath, Name, Span, TextEdit};
use crate::decl::Access;
use crate::decl::render::is_keyword;
use crate::error::{Error, ErrorCode};
use crate::ide::selector::qualified_name;
use crate::lang::csharp::is_csharp;
use crate::lang::razor;
use crate::model::index::{Document, Part, TypeId};
use crate::model::{Gaps, Model, Symbol};

pub struct Request<'a> {
    /// The one that goes to `to_file`. A new namespace takes all the parts of its type.
    pub part: Part,
    /// Other types of its namespace declaration, which change their namespace with it.
    pub companions: Vec<Part>,
    pub to_file: Option<FilePath>,
    pub to_namespace: Option<&'a str>,
    /// Razor and XAML files that have the type's name.
    pub markup: Vec<String>,
}

/// What happens to one file that exists.
struct Touch<'a> {
    document: &'a Document,
    edits: Vec<TextEdit>,
    add: Vec<String>,
    drop: Vec<Span>,
    /// Whether code that stays in it needs the type's new namespace imported.
    is_user: bool,
    destination: Option<FilePath>,
}

struct Mover<'a> {
    solution: Solution<'a>,
    /// By build and project.
    gaps: Vec<Vec<Gaps>>,
    /// The first type's, for messages.
    name: Name,
    /// Those of all the types.
    names: Vec<Name>,
    from: Name,
    to: Name,
    /// Each with the model of a build that compiles it.
    parts: Vec<(&'a Model, Part)>,
    touched: IndexMap<&'a FilePath, Touch<'a>>,
    created: Vec<FileChange>,
    /// The directives that the type's own code needs in its new namespace, by the file that it is in now.
    own_needs: Vec<(&'a FilePath, String)>,
    notes: Vec<String>,
}

fn namespace_named(given: &str) -> Result<Name, Error> {
    let is_name = |part: &str| super::rename::is_identifier(part) && !is_keyword(part);
    match given.trim() {
        "global" => Ok(Name::EMPTY),
        name if name.split('.').all(is_name) => Ok(Name::new(name)),
        _ => Err(Error::invalid(
            format!("toNamespace \"{given}\" is not a dotted name"),
            "pass one such as Shop.Orders, or global",
        )),
    }
}

/// Whether a move can mend the file's imports.
pub fn is_repairable(document: &Document) -> bool {
    is_csharp(&document.summary) || *document.summary.language() == razor::LANGUAGE
}

pub fn plan(solution: Solution, request: Request) -> Result<Plan, Error> {
    let model = solution.model();
    let (id, own) = (model.index.type_of(request.part), model.document(request.part.document));
    let entry = model.index.ty(id);
    if entry.parent.is_some() {
        return Err(Error::invalid(
            format!("{} is nested in another type", entry.name),
            "move that type, or use edit_member",
        ));
    }
    if let Some(part) = entry.parts.iter().find(|part| model.frontend(part.document).language().embeds.is_some()) {
        let path = model.document(part.document).path.relative_to(solution.base);
        return Err(Error::invalid(
            format!("{path} declares {}, and markup is not moved", entry.name),
            "move its files with edit_file",
        ));
    }
    let to = request.to_namespace.map_or(Ok(entry.namespace), namespace_named)?;
    let to_file = request.to_file.filter(|path| *path != own.path);
    if to == entry.namespace && to_file.is_none() {
        return Err(Error::invalid(format!("{} is there already", entry.name), "pass another toFile or toNamespace"));
    }
    let parts = [&[request.part], &request.companions[..]].concat();
    let mut mover = Mover {
        solution,
        gaps: solution.builds.iter().map(|build| build.gaps()).collect(),
        name: entry.name,
        names: Vec::from_iter(parts.iter().map(|&part| model.part(part).decl.name)),
        from: entry.namespace,
        to,
        parts: parts.iter().map(|&part| (model, part)).collect(),
        touched: IndexMap::new(),
        created: Vec::new(),
        own_needs: Vec::new(),
        notes: Vec::new(),
    };
    let mut words = vec![entry.name];
    if to != entry.namespace {
        // A new namespace may hide whatever else has its name.
        let new_names = mover.new_namespaces()?;
        for &part in &parts {
            mover.find_parts(model.index.type_of(part))?;
        }
        words = [mover.repair_references(), new_names].concat();
        mover
            .notes
            .extend(request.markup.iter().map(|path| format!("{path} has the type's name, and markup is not changed")));
    }
    for (index, (model, part)) in mover.parts.clone().into_iter().enumerate() {
        mover.relocate(model, part, to_file.as_ref().filter(|_| index == 0))?;
    }
    let changes = mover.changes();
    meaning::check(
        solution,
        &changes,
        &own.path,
        Some(&Moved { from: entry.namespace, to, names: &mover.names, words: &words }),
    )?;
    let namespace =
        (to != entry.namespace).then(|| format!("the namespace {}", if to.is_empty() { "global" } else { &to }));
    let targets = Vec::from_iter(namespace.into_iter().chain(to_file.map(|path| path.relative_to(solution.base))));
    Ok(Plan {
        title: format!(
            "move {} to {}",
            Vec::from_iter(mover.names.iter().map(|name| name.as_str())).join(", "),
            targets.join(" in ")
        ),
        changes,
        promise: super::Promise::KeepsMeaning { doubts: mover.notes.clone() },
        notes: mover.notes,
        consequences: Vec::new(),
        suspects: None,
    })
}

impl<'a> Mover<'a> {
    fn is_moved(&self, model: &Model, id: TypeId) -> bool {
        let declares = |part: &Part| {
            let place =
                |model: &Model, part: Part| (model.document(part.document).path.clone(), model.part(part).name_at);
            self.parts.iter().any(|&(own, moved)| place(own, moved) == place(model, *part))
        };
        self.names.contains(&model.index.ty(id).name) && model.index.ty(id).parts.iter().any(declares)
    }

    /// The last name of each namespace that the move brings into being.
    fn new_namespaces(&self) -> Result<Vec<Name>, Error> {
        let (index, mut outer, mut new) = (&self.solution.model().index, Name::EMPTY, Vec::new());
        for name in self.to.split_terminator('.').map(Name::new) {
            let (member, full) = (index.namespace_member(outer, name), outer.dotted(name));
            if member.is_none_or(|it| it.namespace.is_none()) {
                if member.is_some_and(|it| it.types.iter().any(|&id| index.ty(id).arity == 0)) {
                    return Err(Error::new(
                        ErrorCode::Conflict,
                        format!("{full} is a type"),
                        "choose another namespace",
                    ));
                }
                new.push(name);
            }
            outer = Name::new(&full);
        }
        Ok(new)
    }

    /// Also those that only other builds compile.
    fn find_parts(&mut self, id: TypeId) -> Result<(), Error> {
        let main = self.solution.model();
        let (name, arity) = (main.index.ty(id).name, main.index.ty(id).arity);
        let project = main.index.assembly(main.index.ty(id).assembly).name;
        for build in self.solution.builds {
            let model = build.model();
            for (id, entry) in model.index.types_named(name).iter().map(|&id| (id, model.index.ty(id))) {
                let is_alike = entry.parent.is_none() && entry.arity == arity;
                let is_near = model.index.assembly(entry.assembly).name == project;
                if is_alike && entry.namespace == self.to && (is_near || entry.access == Access::Public) {
                    let cause = format!("{} exists already", qualified_name(model, Symbol::Type(id)));
                    return Err(Error::new(ErrorCode::Conflict, cause, "rename one of them first"));
                }
                for part in model.authored_parts(id).filter(|_| is_alike && is_near && entry.namespace == self.from) {
                    let place = |&(model, part): &(&'a Model, Part)| {
                        (&model.document(part.document).path, model.part(part).name_at)
                    };
                    let is_new = !self.parts.iter().any(|known| place(known) == place(&(model, part)));
                    self.parts.extend(is_new.then_some((model, part)));
                }
            }
            if model.index.namespace_member(self.to, name).is_some_and(|it| it.namespace.is_some()) && arity == 0 {
                let cause = format!("{} is a namespace", self.to.dotted(name));
                return Err(Error::new(ErrorCode::Conflict, cause, "choose another namespace"));
            }
        }
        Ok(())
    }

    fn touch(&mut self, document: &'a Document) -> &mut Touch<'a> {
        let (edits, add, drop) = Default::default();
        self.touched.entry(&document.path).or_insert_with(|| Touch {
            document,
            edits,
            add,
            drop,
            is_user: false,
            destination: Some(document.path.clone()),
        })
    }

    /// Unless the file has that directive for all of its code.
    fn import(&mut self, document: &'a Document, directive: String) {
        let (code, summary) = (document.summary.code(), &document.summary);
        let mut usings = summary.namespaces.iter().flat_map(|namespace| &namespace.usings);
        let is_there =
            usings.any(|using| code.one_line(using.span) == directive && governs_the_rest(code.text, using.span.start));
        let touch = self.touch(document);
        touch.drop.retain(|span| code.one_line(*span) != directive);
        if !is_there && !touch.add.contains(&directive) {
            touch.add.push(directive);
        }
    }

    fn changes(&mut self) -> Vec<FileChange> {
        let mut changes = std::mem::take(&mut self.created);
        for Touch { document, edits, add, drop, destination, .. } in std::mem::take(&mut self.touched).into_values() {
            let edits = if is_csharp(&document.summary) {
                Rewrite { drop: &drop, add: &add, others: &edits, sorts: false }.edits(document)
            } else {
                [edits, razor::edit_usings(&document.summary, &drop, &add)].concat()
            };
            let is_changed = !edits.is_empty() || destination.as_ref() != Some(&document.path);
            changes.extend(is_changed.then(|| FileChange { destination, ..FileChange::editing(document, edits) }));
        }
        changes.sort_by(|a, b| a.path.cmp(&b.path));
        changes
    }
}
