//! What has to change elsewhere, and in the type's own code, when its namespace does.

use super::{Mover, is_repairable};
use crate::base::{FilePath, Name, Span, TextEdit, parallel};
use crate::decl::{Modifiers, Using};
use crate::ide::edit::usings::{
    Filter, global_usings, is_extension, qualified_words, top_level_owner, unneeded, using_scope,
};
use crate::ide::mentions::Spellings;
use crate::lang::csharp::{is_csharp, signs_of};
use crate::model::index::{Document, DocumentId, Part, TypeId};
use crate::model::{Meaning, MemberId, Model, Position, Symbol, Target, Unit, Use};

pub(super) fn is_within(inner: Name, outer: Name) -> bool {
    outer.is_empty() || inner.strip_prefix(outer.as_str()).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

fn prefix(namespace: Name) -> String {
    if namespace.is_empty() { String::new() } else { format!("{namespace}.") }
}

fn extension_members(model: &Model, types: &[TypeId]) -> Vec<MemberId> {
    let holders = types.iter().filter(|&&id| model.index.ty(id).modifiers.contains(Modifiers::STATIC));
    holders.flat_map(|&id| model.members_of(id)).filter(|&id| is_extension(model.member_decl(id))).collect()
}

fn encloses(model: &Model, unit: &Unit, namespace: Name) -> bool {
    model.levels(unit.scope).any(|level| level.1 == namespace)
}

fn is_imported(model: &Model, unit: &Unit, namespace: Name) -> bool {
    let imports = |level| model.imports(unit.scope.document, level).namespaces.iter().any(|it| it.0 == namespace);
    model.levels(unit.scope).any(|(level, _)| imports(level))
}

fn is_imported_globally(model: &Model, document: &Document, namespace: Name) -> bool {
    let mut plain = global_usings(model, document).filter(|using| using.alias.is_none());
    plain.any(|using| using.target.to_string().trim_start_matches("global::") == namespace.as_str())
}

impl<'a> Mover<'a> {
    /// Returns the words by which code uses the type.
    pub(super) fn repair_references(&mut self) -> Vec<Name> {
        let mut words = self.names.clone();
        let mut users = Vec::<&Document>::new();
        let short = self.names.iter().filter_map(|name| name.strip_suffix("Attribute"));
        words.extend(short.filter(|short| !short.is_empty()).map(Name::new));
        for &build in self.solution.builds {
            let model = build.model();
            let bindings = build.bindings();
            let moved = Vec::from_iter(
                self.names
                    .iter()
                    .flat_map(|&name| model.index.types_named(name))
                    .copied()
                    .filter(|&id| self.is_moved(model, id)),
            );
            let extensions = extension_members(model, &moved);
            words.extend(extensions.iter().map(|&id| model.member_name(id)));
            let signs = extensions.iter().flat_map(|&id| signs_of(model.member_kind(id), &model.member_name(id)));
            let spellings = Spellings::new(&words, &Vec::from_iter(signs.copied()));
            let ids = (0..model.documents.len())
                .map(DocumentId::new)
                .filter(|&id| !model.document(id).is_generated && is_repairable(model.document(id)));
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
                if is_user && !users.iter().any(|it| it.path == document.path) {
                    users.push(document);
                }
                let is_dead =
                    |&&(at, _): &&(u32, Name)| build.label().is_empty() && !self.solution.compiles(&document.path, at);
                let dead = switched_off.iter().find(is_dead).map(|&(at, _)| self.solution.place(document, at));
                self.notes.extend(
                    dead.map(|place| format!("{place} may use it, but no framework or configuration compiles that")),
                );
            }
        }
        // An import of Razor also holds in other files, and for tags.
        for document in users.into_iter().filter(|document| is_csharp(&document.summary)) {
            self.drop_outdated_imports(document);
        }
        self.drop_imports_of_emptied_namespaces();
        words
    }

    fn is_moving(&self, path: &FilePath, at: u32) -> bool {
        let holds = |&(model, part): &(&Model, Part)| {
            let extent = model.part(part).extent;
            model.document(part.document).path == *path && Span::new(extent.lead, extent.span.end).holds(at)
        };
        self.parts.iter().any(holds)
    }

    /// Whether the unit reaches the type through a directive or the namespace around it.
    fn repair(&mut self, model: &'a Model, unit: &Unit, moved: &[TypeId]) -> bool {
        let document = model.document(unit.scope.document);
        let qualified = qualified_words(document.summary.code(), unit);
        let uses = unit.uses(model);
        let is_directive = unit.scope.position == Position::Using;
        let is_moving =
            self.is_moving(&document.path, unit.span.start) || is_directive && self.keeps_its_file(document);
        let names = self.names.clone();
        let names_it = |found: &Use| {
            names.contains(&found.name) && top_level_owner(model, found, false).is_some_and(|id| moved.contains(&id))
        };
        let mut is_user = false;
        for found in uses.iter().filter(|found| found.is_proved || top_level_owner(model, found, true).is_some()) {
            let start = qualified.iter().find(|it| it.0 == found.at).map(|it| it.1);
            match (start, top_level_owner(model, found, start.is_some()), found.target) {
                (Some(start), ..) if names_it(found) => self.requalify(document, Span::new(start, found.at)),
                (_, Some(id), _) if moved.contains(&id) && !is_moving => {
                    is_user = true;
                    if is_directive {
                        self.qualify(document, found.at, self.to);
                    } else if !encloses(model, unit, self.to) && !is_imported(model, unit, self.to) {
                        self.import(document, format!("using {};", self.to));
                    }
                }
                (_, Some(id), _) if is_moving && !moved.contains(&id) => {
                    let namespace = model.index.ty(id).namespace;
                    if !self.leaves(model, unit, namespace) {
                        continue;
                    } else if is_directive {
                        self.qualify(document, found.at, namespace);
                    } else if !is_imported_globally(model, document, namespace) {
                        self.own_needs.push((&document.path, format!("using {namespace};")));
                    }
                }
                // No directive imports a namespace's own name.
                (None, _, Target::Symbol(Symbol::Namespace(full))) if is_moving => {
                    let parent = full.strip_suffix(found.name.as_str()).and_then(|it| it.strip_suffix('.'));
                    let is_requalified = uses.iter().any(|it| qualified.contains(&(it.at, found.at)) && names_it(it));
                    if let Some(parent) =
                        parent.map(Name::new).filter(|&it| self.leaves(model, unit, it) && !is_requalified)
                    {
                        self.qualify(document, found.at, parent);
                    }
                }
                _ => {}
            }
        }
        is_user
    }

    /// Whether that namespace is around the unit now, but not after the move.
    fn leaves(&self, model: &Model, unit: &Unit, namespace: Name) -> bool {
        encloses(model, unit, namespace) && !is_within(self.to, namespace)
    }

    fn qualify(&mut self, document: &'a Document, at: u32, namespace: Name) {
        self.touch(document).edits.push(TextEdit::insert(at, prefix(namespace)));
    }

    fn requalify(&mut self, document: &'a Document, qualifier: Span) {
        let is_rooted = qualifier.of(document.summary.text.as_str()).starts_with("global::") || self.to.is_empty();
        let text = format!("{}{}", if is_rooted { "global::" } else { "" }, prefix(self.to));
        self.touch(document).edits.push(TextEdit::new(qualifier, text));
    }

    /// Those that the file needed only for the type.
    fn drop_outdated_imports(&mut self, document: &'a Document) {
        let counts = |model: &Model, id| !self.is_moved(model, id);
        let (before, _) = unneeded(self.solution, &self.gaps, &document.path, &Filter::ALL);
        let (after, _) =
            unneeded(self.solution, &self.gaps, &document.path, &Filter { counts: &counts, ..Filter::ALL });
        let touch = self.touch(document);
        touch.is_user = true;
        touch.drop.extend(after.into_iter().filter(|span| !before.contains(span)));
    }

    /// A directive that names a namespace which no longer exists is an error.
    fn drop_imports_of_emptied_namespaces(&mut self) {
        for &build in self.solution.builds {
            let model = build.model();
            let is_vacated = |name: Name| is_within(self.from, name) && !is_within(self.to, name);
            let mut emptied = Vec::new();
            for (id, document) in model.documents.iter().enumerate().map(|(at, it)| (DocumentId::new(at), it)) {
                for (level, namespace) in document.summary.namespaces.iter().enumerate() {
                    let may_name_it = |using: &&Using| {
                        using.target.last_name().is_some_and(|last| self.from.split('.').any(|it| last == it))
                    };
                    for using in namespace.usings.iter().filter(may_name_it) {
                        let Meaning::Namespace(name, _) = model.meaning(using_scope(id, level), &using.target, &mut ())
                        else {
                            continue;
                        };
                        let stays = |id| {
                            let entry = model.index.ty(id);
                            entry.parent.is_none()
                                && is_within(entry.namespace, name)
                                && model.index.sees_type(document.assembly, id)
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
