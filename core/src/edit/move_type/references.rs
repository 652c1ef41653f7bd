//! What has to change elsewhere, and in the type's own code, when its namespace does.

use super::Mover;
use crate::base::{FilePath, Name, Span, TextEdit, parallel};
use crate::bind::{Target, Unit};
use crate::decl::{MemberKind, Modifiers};
use crate::edit::usings::{Filter, qualified_words, top_level_owner, unneeded, using_scope};
use crate::index::{Document, DocumentId};
use crate::query::mentions::{Spellings, signs_of};
use crate::types::{Meaning, Model, Position, Symbol};

fn is_within(inner: Name, outer: Name) -> bool {
    outer.is_empty() || inner.strip_prefix(outer.as_str()).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

impl<'a> Mover<'a> {
    /// Returns the words by which code uses the type.
    pub(super) fn repair_references(&mut self) -> Vec<Name> {
        let (mut words, mut users) = (vec![self.name], Vec::<&Document>::new());
        words.extend(self.name.strip_suffix("Attribute").map(Name::new).filter(|short| !short.is_empty()));
        for &build in self.solution.builds {
            let (model, bindings) = (build.model(), build.bindings());
            let moved = Vec::from_iter(
                model.index.types_named(self.name).iter().copied().filter(|&id| self.is_moved(model, id)),
            );
            let holders = moved.iter().filter(|&&id| model.index.ty(id).modifiers.contains(Modifiers::STATIC));
            let is_extension = |id: &_| {
                model.member_decl(*id).extension.is_some()
                    || model.member_decl(*id).parameters.first().is_some_and(|it| it.is_this)
            };
            let extensions = Vec::from_iter(holders.flat_map(|&id| model.members_of(id)).filter(is_extension));
            words.extend(extensions.iter().map(|&id| model.member_name(id)));
            let signs = extensions
                .iter()
                .flat_map(|&id| signs_of(model.member_kind(id).max(MemberKind::Method), &model.member_name(id)));
            let spellings = Spellings::new(&words, &Vec::from_iter(signs.copied()));
            let ids = (0..model.documents.len()).map(DocumentId::new).filter(|&id| !model.document(id).is_generated);
            let scan = |id: DocumentId| {
                let has_part = moved.iter().any(|&ty| model.index.ty(ty).parts.iter().any(|part| part.document == id));
                let mentions = spellings.scan(model, bindings, id);
                let units = if has_part { bindings.units(model, id).iter().collect() } else { mentions.units };
                units.iter().for_each(|unit| drop(unit.uses(model)));
                (id, units, mentions.switched_off)
            };
            for (id, units, switched_off) in parallel::map(ids.collect(), scan) {
                let document = model.document(id);
                let mut is_user = false;
                for unit in units {
                    is_user |= self.repair(model, unit, &moved);
                }
                users.extend(Some(document).filter(|_| is_user && !users.iter().any(|it| it.path == document.path)));
                let is_dead =
                    |&&(at, _): &&(u32, Name)| build.label().is_empty() && !self.solution.compiles(&document.path, at);
                let dead = switched_off.iter().find(is_dead).map(|&(at, _)| self.solution.place(document, at));
                self.notes.extend(
                    dead.map(|place| format!("{place} may use it, but no framework or configuration compiles that")),
                );
            }
        }
        for document in users {
            self.drop_outdated_imports(document);
        }
        self.drop_imports_of_emptied_namespaces();
        words
    }

    fn is_moving(&self, path: &FilePath, at: u32) -> bool {
        let holds = |&(model, part): &(&Model, _)| {
            let crate::index::Part { document, .. } = part;
            let extent = model.part(part).extent;
            model.document(document).path == *path && Span::new(extent.lead, extent.span.end).holds(at)
        };
        self.parts.iter().any(holds)
    }

    /// Whether the unit reaches the type through a directive or the namespace around it.
    fn repair(&mut self, model: &'a Model, unit: &Unit, moved: &[crate::index::TypeId]) -> bool {
        let document = model.document(unit.scope.document);
        let (code, path) = (document.summary.code(), &document.path);
        let (qualified, uses) = (qualified_words(code, unit), unit.uses(model));
        let is_directive = unit.scope.position == Position::Using;
        let is_moving = self.is_moving(path, unit.span.start) || is_directive && self.keeps_its_file(document);
        let imported = |namespace: Name| {
            let levels = model.levels(unit.scope);
            levels.into_iter().any(|(level, _)| {
                model.imports(unit.scope.document, level).namespaces.iter().any(|it| it.0 == namespace)
            })
        };
        let encloses = |namespace| model.levels(unit.scope).any(|level| level.1 == namespace);
        let mut is_user = false;
        for found in uses.iter().filter(|found| found.is_proved || top_level_owner(model, found, true).is_some()) {
            let start = qualified.iter().find(|it| it.0 == found.at).map(|it| it.1);
            let owner = top_level_owner(model, found, start.is_some());
            let names_it =
                top_level_owner(model, found, false).is_some_and(|id| moved.contains(&id)) && found.name == self.name;
            let prefix = |namespace: Name| if namespace.is_empty() { String::new() } else { format!("{namespace}.") };
            match (start, owner) {
                (Some(start), _) if names_it => {
                    let is_rooted =
                        Span::new(start, found.at).of(code.text).starts_with("global") || self.to.is_empty();
                    let qualifier = format!("{}{}", if is_rooted { "global::" } else { "" }, prefix(self.to));
                    self.touch(document).edits.push(TextEdit::new(Span::new(start, found.at), qualifier));
                }
                (_, Some(id)) if moved.contains(&id) && !is_moving => {
                    is_user = true;
                    if is_directive {
                        let edit = TextEdit::insert(found.at, prefix(self.to));
                        self.touch(document).edits.push(edit);
                    } else if !encloses(self.to) && !imported(self.to) {
                        self.import(document, format!("using {};", self.to));
                    }
                }
                // It was found through a namespace that the code is about to leave.
                (_, Some(id)) if is_moving && !moved.contains(&id) => {
                    let namespace = model.index.ty(id).namespace;
                    if encloses(namespace) && !is_within(self.to, namespace) {
                        match is_directive {
                            true => self.touch(document).edits.push(TextEdit::insert(found.at, prefix(namespace))),
                            false => self.own_needs.push((path, format!("using {namespace};"))),
                        }
                    }
                }
                (None, None) if is_moving => {
                    let Target::Symbol(Symbol::Namespace(name)) = found.target else { continue };
                    let parent =
                        name.strip_suffix(found.name.as_str()).and_then(|it| it.strip_suffix('.')).map(Name::new);
                    let is_rewritten = uses.iter().any(|it| {
                        qualified.contains(&(it.at, found.at))
                            && top_level_owner(model, it, false).is_some_and(|id| moved.contains(&id))
                    });
                    if let Some(parent) =
                        parent.filter(|&parent| encloses(parent) && !is_within(self.to, parent) && !is_rewritten)
                    {
                        self.touch(document).edits.push(TextEdit::insert(found.at, prefix(parent)));
                    }
                }
                _ => {}
            }
        }
        is_user
    }

    /// Those that the file needed only for the type.
    fn drop_outdated_imports(&mut self, document: &'a Document) {
        let counts = |model: &Model, id| !self.is_moved(model, id);
        let (before, _) = unneeded(self.solution, &self.gaps, &document.path, &Filter::ALL);
        let (after, _) =
            unneeded(self.solution, &self.gaps, &document.path, &Filter { counts: &counts, ..Filter::ALL });
        self.touch(document).drop.extend(after.into_iter().filter(|span| !before.contains(span)));
    }

    /// A directive that names a namespace which no longer exists is an error.
    fn drop_imports_of_emptied_namespaces(&mut self) {
        for &build in self.solution.builds {
            let model = build.model();
            let is_vacated = |name: Name| is_within(self.from, name) && !is_within(self.to, name);
            let mut emptied = Vec::new();
            for (id, document) in model.documents.iter().enumerate().map(|(at, it)| (DocumentId::new(at), it)) {
                for (level, namespace) in document.summary.namespaces.iter().enumerate() {
                    let may_name_it = |using: &&crate::decl::Using| {
                        using.target.last_name().is_some_and(|last| self.from.split('.').any(|it| last == it))
                    };
                    for using in namespace.usings.iter().filter(may_name_it) {
                        let Meaning::Namespace(name, _) = model.meaning(using_scope(id, level), &using.target, &mut ())
                        else {
                            continue;
                        };
                        let sees = &model.index.assembly(document.assembly).sees;
                        let stays = |id| {
                            let entry = model.index.ty(id);
                            entry.parent.is_none()
                                && is_within(entry.namespace, name)
                                && sees[entry.assembly.index()]
                                && !self.is_moved(model, id)
                        };
                        if is_vacated(name) && !model.index.type_ids().any(stays) {
                            emptied.push((document, using.span, name));
                        }
                    }
                }
            }
            for (document, span, name) in emptied {
                match document.is_generated {
                    true => self.notes.push(format!(
                        "{} imports {name}, which is now empty; that item has to follow",
                        document.path.folder().name()
                    )),
                    false => self.touch(document).drop.push(span),
                }
            }
        }
        self.notes.dedup();
    }
}
