//! A tuple's element has no declaration that its uses point to: its name travels in types, through `var` and inference.
//!
//! So the rename is an experiment. The declaration is renamed and the code bound again. Each `x.Old` that has thereby
//! lost its element is renamed next, and so is each `(Old: 1, ...)` that now becomes a tuple with `New` in that place.
//! That goes on until nothing more is lost. Then every other word has to mean what it did.

use indexmap::{IndexMap, IndexSet};

use super::super::anonymous;
use super::super::family::{Place, related};
use super::super::name::Names;
use super::super::tokens::DORMANT;
use super::words::{self, Word};
use super::{Outcome, conflict};
use crate::base::{FilePath, Name, Span};
use crate::error::Error;
use crate::ide::consult::is_served;
use crate::ide::edit::{Build, FileChange, Gathered, Solution, copies_of, new_texts};
use crate::lang::csharp::is_initialized_member;
use crate::lang::csharp::{has_csharp, is_csharp};
use crate::model::index::{AssemblyId, Document, DocumentId};
use crate::model::tree::{Node, NodeKind, Role};
use crate::model::{Bindings, Known, Model, Owner, Target, Ty, Unit, UseKind};

/// Each follows the name through one more inferred tuple.
const MOST_ROUNDS: usize = 16;
/// The declarations that are tried for a use.
const MOST_CANDIDATES: usize = 16;
const RESERVED: [&str; 6] = ["CompareTo", "Deconstruct", "Equals", "GetHashCode", "Rest", "ToString"];

#[derive(Clone, PartialEq)]
enum Meaning {
    /// Of a tuple or an anonymous type, with the type that it has.
    Element(String),
    /// In a literal or a positional pattern, with the name that the tuple which it meets has in that place.
    Matching(Name),
    /// In a tuple type.
    Declaration,
    Unbound,
    Other,
}

/// Each word with one of the two names, by its file, its compilation and its place.
type Readings = IndexMap<(FilePath, AssemblyId, u32), Meaning>;

/// The name of `(Name: 1, ...)`, as a literal or as a pattern.
fn list_of(node: Node) -> Option<Node> {
    let part = node.parent().filter(|it| it.first() == node && it.has_token(":"))?;
    part.parent().filter(|list| matches!(list.kind(), NodeKind::Tuple | NodeKind::PositionalClause))
}

fn declares(word: &Word) -> bool {
    let Some(node) = word.node else { return false };
    word.parent_kind() == NodeKind::TupleElement && node.role() == Role::Name
        || list_of(node).is_some_and(|it| it.kind() == NodeKind::Tuple)
}

pub fn is_element(word: &Word) -> bool {
    let receiver = word.node.and_then(Node::parent).filter(|_| word.is_qualified()).map(|access| match access.kind() {
        NodeKind::Member => access.first(),
        _ => access.ancestors().find(|it| it.kind() == NodeKind::IfNotNull).map_or(access, Node::first),
    });
    let is_tuple = |node: Node| {
        word.body.type_of(node).mentions(&|ty| matches!(ty, Ty::Tuple(_, names) if names.contains(&word.name)))
    };
    declares(word) || receiver.is_some_and(is_tuple) && matches!(meaning(word), Meaning::Element(_))
}

/// The value that a pattern is matched against, unless it lies in another pattern.
fn subject_of(clause: Node) -> Option<Node> {
    use NodeKind::*;
    let is_pattern =
        |it: &Node| matches!(it.kind(), ObjectPattern | ParenthesizedPattern | NotPattern | AndPattern | OrPattern);
    let holder = clause.ancestors().find(|it| !is_pattern(it))?;
    match holder.kind() {
        Is => Some(holder.first()),
        SwitchArm | SwitchSection => {
            holder.ancestors().find(|it| matches!(it.kind(), SwitchExpression | Switch)).map(Node::first)
        }
        _ => None,
    }
}

/// The type that a literal is converted to, or compared with.
fn met_by(word: &Word, literal: Node) -> Option<Ty> {
    let mut indices = Vec::new();
    let mut outermost = literal;
    while let Some(argument) = outermost.parent().filter(|it| it.kind() == NodeKind::Argument)
        && let Some(outer) = argument.parent().filter(|it| it.kind() == NodeKind::Tuple)
    {
        indices.push(outer.children().position(|it| it == argument)?);
        outermost = outer;
    }
    let parent = outermost.parent()?;
    let ty = match parent.kind() {
        NodeKind::Binary | NodeKind::Conditional if word.body.conversion(outermost).is_none() => {
            word.body.type_of(parent.children().filter(|it| *it != outermost).last()?)
        }
        _ => word.body.conversion(outermost)?.to.clone(),
    };
    indices.iter().rev().try_fold(ty, |ty, &index| without_nullable(word, ty).parts().get(index).cloned())
}

fn without_nullable(word: &Word, ty: Ty) -> Ty {
    word.body.model.argument_of(&ty, Known::Nullable).cloned().unwrap_or(ty)
}

fn meaning(word: &Word) -> Meaning {
    if let Some((node, list)) = word.node.and_then(|node| Some((node, list_of(node)?))) {
        let position = list.children().position(|part| part.first() == node).unwrap_or(0);
        let is_literal = list.kind() == NodeKind::Tuple;
        let ty = if is_literal { met_by(word, list) } else { subject_of(list).map(|it| word.body.type_of(it)) };
        return match ty.map(|ty| without_nullable(word, ty)) {
            Some(Ty::Tuple(_, names)) => Meaning::Matching(names.get(position).copied().unwrap_or_default()),
            _ if is_literal => Meaning::Matching(Name::EMPTY),
            Some(ty) if !ty.is_opaque() => Meaning::Other,
            _ => Meaning::Unbound,
        };
    }
    if declares(word) {
        return Meaning::Declaration;
    }
    let is_member = word.is_qualified()
        || word.node.is_none_or(|node| {
            is_initialized_member(node) || node.ancestors().take(2).any(|it| it.kind() == NodeKind::Subpattern)
        });
    let Some(found) = word.uses().next().filter(|_| is_member) else { return Meaning::Other };
    match (found.target, found.ty.as_deref()) {
        // Without the names in it, which may be among those that change.
        (Target::Other, Some(ty)) if found.is_proved => {
            Meaning::Element(ty.id().map_or(String::new(), |id| word.body.model.index.ty(id).name.to_string()))
        }
        (Target::Unknown, _) if found.kind != UseKind::Doc && found.kind != UseKind::Type => Meaning::Unbound,
        _ => Meaning::Other,
    }
}

struct Experiment<'a, 'n> {
    solution: Solution<'a>,
    names: &'n Names,
    /// The files that spell either name. With a span, the name cannot leave that member of the one file.
    paths: IndexSet<&'a FilePath>,
    within: Option<Span>,
}

pub fn rename<'a>(solution: Solution<'a>, start: &Place, names: &Names) -> Result<Outcome<'a>, Error> {
    let is_numbered = names.new.strip_prefix("Item").is_some_and(|rest| rest.parse::<u32>().is_ok());
    if is_numbered || RESERVED.contains(&names.new.as_str()) {
        return Err(conflict(names, "every tuple has a member of that name"));
    }
    let mut first_error = None;
    for declaration in candidates(solution.builds[0], start, names.old) {
        let experiment = Experiment::new(solution, &declaration, names);
        match experiment.run(&declaration) {
            Ok(outcome)
                if outcome.edits.0.iter().any(|(it, edit)| it.path == start.0 && edit.span.start == start.1) =>
            {
                return Ok(outcome);
            }
            Ok(_) => {}
            Err(error) => _ = first_error.get_or_insert(error),
        }
    }
    let cause = format!("no tuple type or literal in the solution was found to declare this {}", names.old);
    Err(first_error
        .unwrap_or(Error::invalid(cause, "point at its declaration, or at the variable whose name it takes")))
}

/// The word itself if it declares. Otherwise the declarations in its member, and in those that this one uses.
fn candidates(build: &dyn Build, (path, at): &Place, name: Name) -> Vec<Place> {
    let (model, bindings) = (build.model(), build.bindings());
    let Some(unit) = copies_of(model, path).find_map(|id| bindings.unit_at(model, id, *at)) else { return Vec::new() };
    let members: IndexSet<_> = unit.uses(model).iter().filter_map(|found| found.target.member()).collect();
    let headers = members.into_iter().filter_map(|member| model.member_place(member));
    let mut places = IndexSet::new();
    for unit in [unit].into_iter().chain(headers.filter_map(|it| bindings.unit_at(model, it.part.document, it.name_at)))
    {
        words::visit((model, bindings), unit.scope.document, &[name], &|it| std::ptr::eq(it, unit), &mut |word| {
            if declares(word) {
                places.insert((word.document().path.clone(), word.at));
            }
        });
    }
    if places.contains(&(path.clone(), *at)) {
        return vec![(path.clone(), *at)];
    }
    places.into_iter().take(MOST_CANDIDATES).collect()
}

/// The names in the tuple types of a member's signature.
fn in_signature(model: &Model, unit: &Unit, name: Name) -> Vec<u32> {
    let tree = unit.tree(model);
    let is_in_header = |node: &Node| {
        let is_value = |it: Node| it.parent().and_then(Node::initial_value) == Some(it);
        !node.ancestors().any(|it| matches!(it.kind(), NodeKind::Block | NodeKind::Arrow) || is_value(it))
    };
    let elements = tree.root().descendants().filter(|it| it.kind() == NodeKind::TupleElement).filter(is_in_header);
    elements.filter_map(|it| it.child(Role::Name)).filter(|it| it.name() == name).map(Node::start).collect()
}

impl<'a, 'n> Experiment<'a, 'n> {
    fn new(solution: Solution<'a>, (path, at): &Place, names: &'n Names) -> Experiment<'a, 'n> {
        let (model, bindings) = (solution.model(), solution.builds[0].bindings());
        let unit = copies_of(model, path).find_map(|id| bindings.unit_at(model, id, *at));
        let is_local =
            |unit: &&Unit| matches!(unit.owner, Owner::Member(_)) && !in_signature(model, unit, names.old).contains(at);
        let within = unit.filter(is_local).map(|unit| unit.span);
        let mut paths = IndexSet::new();
        for document in solution.builds.iter().flat_map(|build| build.model().documents.iter()) {
            let text = document.summary.text.as_str();
            let spells = text.contains(names.old.as_str()) || text.contains(names.new.as_str());
            if has_csharp(&document.summary) && (document.path == *path || within.is_none() && spells) {
                paths.insert(&document.path);
            }
        }
        Experiment { solution, names, paths, within }
    }

    fn read(&self, (model, bindings): (&Model, &Bindings)) -> Readings {
        let mut readings = Readings::new();
        let is_wanted = |unit: &Unit| self.within.is_none_or(|span| span.start == unit.span.start);
        for id in self.paths.iter().flat_map(|path| copies_of(model, path)) {
            words::visit((model, bindings), id, &[self.names.old, self.names.new], &is_wanted, &mut |word| {
                readings.insert((word.document().path.clone(), word.document().assembly, word.at), meaning(word));
            });
        }
        readings
    }

    fn document(&self, path: &FilePath) -> Option<&'a Document> {
        self.solution.builds.iter().find_map(|it| copies_of(it.model(), path).next().map(|id| it.model().document(id)))
    }

    /// Overrides and implementations have to name their elements alike.
    fn with_relatives(&self, declaration: &Place) -> IndexSet<Place> {
        let mut places = IndexSet::from([declaration.clone()]);
        let mut next = 0;
        while let Some((path, at)) = places.get_index(next).cloned() {
            next += 1;
            for (model, bindings) in self.solution.builds.iter().map(|build| (build.model(), build.bindings())) {
                for unit in copies_of(model, &path).filter_map(|id| bindings.unit_at(model, id, at)) {
                    let Owner::Member(member) = unit.owner else { continue };
                    let Some(index) = in_signature(model, unit, self.names.old).iter().position(|&it| it == at) else {
                        continue;
                    };
                    for place in related(model, member).into_iter().filter_map(|other| model.member_place(other)) {
                        let Some(other) = bindings.unit_at(model, place.part.document, place.name_at) else { continue };
                        let path = &model.document(place.part.document).path;
                        places.extend(
                            in_signature(model, other, self.names.old).get(index).map(|&at| (path.clone(), at)),
                        );
                    }
                }
            }
        }
        places
    }

    fn edits(&self, places: &IndexSet<Place>) -> Gathered<'a> {
        let mut edits = Gathered::default();
        for (path, at) in places {
            let Some(document) = self.document(path) else { continue };
            let word = document.summary.code().token_at(*at).span;
            edits.add(document, word, self.names.respell(document.summary.code(), word, false, true));
        }
        anonymous::keep_member_names(self.solution, &mut edits);
        edits
    }

    fn run(&self, declaration: &Place) -> Result<Outcome<'a>, Error> {
        let Names { old, new, .. } = *self.names;
        let builds = self.solution.builds;
        let before = Vec::from_iter(builds.iter().map(|build| self.read((build.model(), build.bindings()))));
        let mut places = self.with_relatives(declaration);
        for _ in 0..MOST_ROUNDS {
            let edits = self.edits(&places);
            let changes = edits.clone().into_changes();
            let known = places.len();
            let mut changed = None;
            for (build, before) in builds.iter().zip(&before) {
                let (model, bindings) = build.edited(&new_texts(&changes, &declaration.0));
                let after = self.read((&model, &bindings));
                for ((path, compilation, at), was) in before {
                    let Some(document) = self.document(path) else { continue };
                    let code = document.summary.code();
                    let is_old = code.name(code.token_at(*at).span) == old;
                    let now = after
                        .get(&(path.clone(), *compilation, moved(&changes, path, *at)))
                        .unwrap_or(&Meaning::Unbound);
                    match (was, now) {
                        (Meaning::Element(_), Meaning::Unbound | Meaning::Other)
                            if is_old && places.insert((path.clone(), *at)) => {}
                        (Meaning::Matching(name), Meaning::Matching(met)) if is_old && *name == old && *met == new => {
                            places.insert((path.clone(), *at));
                        }
                        (Meaning::Matching(_), Meaning::Matching(_)) => {}
                        _ if was != now => _ = changed.get_or_insert((document, *at)),
                        _ => {}
                    }
                }
            }
            if places.len() > known {
                continue;
            }
            if let Some((document, at)) = changed {
                return Err(conflict(
                    self.names,
                    &format!("the name at {} would change its meaning", self.solution.place(document, at)),
                ));
            }
            return Ok(self.outcome(edits, &before));
        }
        Err(conflict(self.names, &format!("its name is inferred through more than the limit of {MOST_ROUNDS} tuples")))
    }

    /// The words outside C# that may name the element of a signature. Their binders do not say which tuple it is of.
    fn in_other_languages(&self) -> Vec<(&'a Document, u32, &'static str)> {
        let build = self.solution.builds[0];
        let (model, bindings) = (build.model(), build.bindings());
        let mut possible = Vec::new();
        for (index, document) in model.documents.iter().enumerate().filter(|(_, it)| !is_served(it)) {
            let Some(words) = document.summary.frontend.words() else { continue };
            for word in words.named(document.summary.code(), &[self.names.old]) {
                let uses = bindings.unit_at(model, DocumentId::new(index), word.start).map(|unit| unit.uses(model));
                let mut here = uses.iter().flat_map(|uses| uses.iter()).filter(|found| found.at == word.start);
                let is_other = here.any(|found| found.is_proved && found.target != Target::Other);
                if !is_other && !words.is_declaration(&document.summary, word.start) {
                    possible.push((document, word.start, "only C# is searched for a tuple's elements"));
                }
            }
        }
        possible
    }

    fn outcome(&self, edits: Gathered<'a>, readings: &[Readings]) -> Outcome<'a> {
        let mut possible = Vec::new();
        for (document, edit) in edits.0.iter().filter(|(document, _)| document.is_generated) {
            possible.push((*document, edit.span.start, "the build generates it"));
        }
        for ((path, _, at), _) in readings.iter().flatten().filter(|(_, meaning)| **meaning == Meaning::Unbound) {
            let Some(document) = self.document(path) else { continue };
            if document.summary.text.as_str()[*at as usize..]
                .trim_start_matches('@')
                .starts_with(self.names.old.as_str())
            {
                possible.push((document, *at, "it is not bound with certainty"));
            }
        }
        for document in self.paths.iter().filter_map(|path| self.document(path)).filter(|it| is_csharp(&it.summary)) {
            let may_be_it = |&at: &u32| {
                self.within.is_none_or(|span| span.holds(at)) && !self.solution.compiles(&document.path, at)
            };
            let dormant = words::switched_off(document, self.names.old).into_iter().filter(may_be_it);
            possible.extend(dormant.map(|at| (document, at, DORMANT)));
        }
        if self.within.is_none() {
            possible.extend(self.in_other_languages());
        }
        let spells_old = |path: &&FilePath| {
            self.document(path).is_some_and(|it| it.summary.text.as_str().contains(self.names.old.as_str()))
        };
        Outcome { edits, possible, concerned: self.paths.iter().copied().filter(spells_old).collect() }
    }
}

fn moved(changes: &[FileChange], path: &FilePath, at: u32) -> u32 {
    changes.iter().find(|change| change.path == *path).map_or(at, |change| change.edits.moved(at))
}
