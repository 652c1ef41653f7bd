//! Type parameters, labels and aliases. Each word is traced to the declarations that it means, in every build, before
//! the rename and after it. The same words have to lead to the renamed ones.

use indexmap::IndexSet;

use super::super::family::{Place, related};
use super::super::name::Names;
use super::super::tokens::DORMANT;
use super::words::{self, Word};
use super::{Kind, Outcome, conflict};
use crate::base::{FilePath, Name, Span};
use crate::decl::{MemberKind, Modifiers};
use crate::error::Error;
use crate::ide::edit::{Solution, copies_of, new_texts, under};
use crate::lang::csharp::syntax::{self, ast};
use crate::lang::csharp::{has_csharp, is_csharp};
use crate::model::index::{Document, DocumentId};
use crate::model::summary::TypeSummary;
use crate::model::tree::{Node, NodeKind, Role};
use crate::model::{Bindings, Model, Owner, Symbol, Target, Ty, Unit, UseKind};

/// One word in one build.
struct Reading<'a> {
    document: &'a Document,
    at: u32,
    /// Empty if it means something of another kind.
    declarations: Vec<Place>,
    is_unbound: bool,
    /// As `[Audit]` is for the alias `AuditAttribute`.
    is_short: bool,
}

/// A part of a file in which the name can be in scope.
#[derive(PartialEq)]
struct Region {
    path: FilePath,
    span: Span,
}

pub fn rename<'a>(solution: Solution<'a>, kind: Kind, start: &Place, names: &Names) -> Result<Outcome<'a>, Error> {
    let mut family = IndexSet::from([start.clone()]);
    // Where one word means other declarations in other builds, they all go together.
    let (regions, readings) = loop {
        let regions = regions(solution, kind, &family);
        let builds = solution.builds.iter();
        let readings = Vec::from_iter(builds.map(|it| read((it.model(), it.bindings()), kind, &regions, names.old)));
        let known = family.len();
        let mut ours: IndexSet<(&FilePath, u32)> = IndexSet::from([(&start.0, start.1)]);
        let is_ours = |it: &&Reading| it.declarations.iter().any(|place| family.contains(place));
        ours.extend(readings.iter().flatten().filter(is_ours).map(|it| (&it.document.path, it.at)));
        for reading in readings.iter().flatten().filter(|it| ours.contains(&(&it.document.path, it.at))) {
            if reading.declarations.is_empty() && !reading.is_unbound {
                let place = solution.place(reading.document, reading.at);
                return Err(conflict(names, &format!("the name at {place} means something else in another build")));
            }
            family.extend(reading.declarations.iter().cloned());
        }
        if family.len() == known {
            break (regions, readings);
        }
    };
    let is_ours = |reading: &Reading| reading.declarations.iter().any(|place| family.contains(place));

    let mut outcome = Outcome::default();
    for (build, readings) in solution.builds.iter().zip(&readings) {
        for reading @ &Reading { document, at, .. } in readings {
            let is_fixed = document.is_generated && !build.generated().is_made_from_code(&document.path);
            if is_ours(reading)
                && (is_fixed || !is_csharp(&document.summary))
                && family.contains(&(document.path.clone(), at))
            {
                let cause = format!(
                    "{} is also declared at {}, which is markup or generated",
                    names.old,
                    solution.place(document, at)
                );
                return Err(Error::invalid(cause, "change it with edit_file"));
            } else if is_ours(reading) && is_fixed {
                outcome.possible.push((document, at, "the build generates it"));
            } else if is_ours(reading) {
                let code = document.summary.code();
                let word = code.token_at(at).span;
                let short = names.new.strip_suffix("Attribute").filter(|it| reading.is_short && !it.is_empty());
                let is_code = !code.text[..at as usize].ends_with(['"', '\'']);
                outcome.edits.add(
                    document,
                    word,
                    short.map_or(names.respell(code, word, false, is_code), str::to_owned),
                );
            } else if reading.is_unbound {
                outcome.possible.push((document, at, "it is not bound with certainty"));
            }
        }
        for Region { path, span } in &regions {
            for document in copies_of(build.model(), path).map(|id| build.model().document(id)) {
                let text = document.summary.text.as_str();
                let may_be_it = |&at: &u32| span.holds(at) && !text[..at as usize].trim_end().ends_with('.');
                let dormant = words::switched_off(document, names.old).into_iter().filter(may_be_it);
                outcome
                    .possible
                    .extend(dormant.filter(|&at| !solution.compiles(path, at)).map(|at| (document, at, DORMANT)));
            }
        }
    }

    let changes = outcome.edits.clone().into_changes();
    let moved =
        |path: &FilePath, at: u32| changes.iter().find(|it| it.path == *path).map_or(at, |it| it.edits.moved(at));
    let renamed: Vec<Place> = family.iter().map(|(path, at)| (path.clone(), moved(path, *at))).collect();
    let moved_region = |Region { path, span }: &Region| Region {
        path: path.clone(),
        span: Span::new(moved(path, span.start), moved(path, span.end)),
    };
    let new_regions = Vec::from_iter(regions.iter().map(moved_region));
    for (&build, before) in solution.builds.iter().zip(&readings) {
        if let Some((document, at)) = rival((build.model(), build.bindings()), kind, &regions, &family, names.new) {
            return Err(conflict(
                names,
                &format!("it would collide with {} at {}", names.new, solution.place(document, at)),
            ));
        }
        let (model, bindings) = build.edited(&new_texts(&changes, &start.0));
        let mut after = read((&model, &bindings), kind, &new_regions, names.new);
        after.retain(|reading| reading.declarations.iter().any(|place| renamed.contains(place)));
        let key = |it: &Reading, at: u32| (it.document.path.clone(), it.document.assembly, at);
        let is_edited = |it: &&Reading| {
            changes.iter().any(|change| change.path == it.document.path && change.edits.starts_at(it.at))
        };
        let before = Vec::from_iter(before.iter().filter(|it| is_ours(it)).filter(is_edited));
        let expected: IndexSet<_> = before.iter().map(|it| key(it, moved(&it.document.path, it.at))).collect();
        let found: IndexSet<_> = after.iter().map(|it| key(it, it.at)).collect();
        let lost = before.iter().copied().find(|it| !found.contains(&key(it, moved(&it.document.path, it.at))));
        let captured = after.iter().find(|it| !expected.contains(&key(it, it.at))).and_then(|it| {
            // Its place is told as it is before the rename.
            let mut namesakes = read((build.model(), build.bindings()), kind, &regions, names.new).into_iter();
            namesakes.find(|old| key(old, moved(&old.document.path, old.at)) == key(it, it.at))
        });
        if lost.is_some() || found != expected {
            let reading = lost.or(captured.as_ref());
            let place = reading.map_or(start.0.relative_to(solution.base), |it| solution.place(it.document, it.at));
            return Err(conflict(names, &format!("the name at {place} would change its meaning{}", under(build))));
        }
    }
    Ok(outcome)
}

fn regions(solution: Solution, kind: Kind, family: &IndexSet<Place>) -> Vec<Region> {
    let mut regions = Vec::new();
    let mut add = |document: &Document, span: Span| {
        let region = Region { path: document.path.clone(), span };
        if !regions.contains(&region) {
            regions.push(region);
        }
    };
    let whole = |document: &Document| Span::new(0, document.summary.text.as_str().len() as u32);
    for model in solution.builds.iter().map(|build| build.model()) {
        for (path, at) in family {
            for document in
                copies_of(model, path).map(|id| model.document(id)).filter(|it| it.summary.code().is_active(*at))
            {
                add(document, if kind == Kind::Alias { whole(document) } else { words::extent_at(document, *at) });
                let is_global =
                    document.summary.namespaces[0].usings.iter().any(|it| it.is_global && it.span.holds(*at));
                // A part of the type may be switched off in every build.
                let is_partial = |ty: &&TypeSummary| {
                    ty.decl.modifiers.flags.contains(Modifiers::PARTIAL)
                        && ty.decl.type_parameters.iter().any(|it| it.at == *at)
                };
                let partial = document.summary.types.iter().find(is_partial).map(|ty| format!("{}<", ty.decl.name));
                for other in
                    model.documents.iter().filter(|it| it.assembly == document.assembly && has_csharp(&it.summary))
                {
                    if is_global {
                        add(other, whole(other));
                    }
                    let has_part = |span: &&Span| {
                        let code = span.of(other.summary.text.as_str());
                        partial.as_ref().is_some_and(|name| code.contains(name) && code.contains("partial"))
                    };
                    other.summary.inactive.iter().filter(has_part).for_each(|&span| add(other, span));
                }
            }
        }
    }
    regions
}

fn visit<'m>(
    code: (&'m Model, &'m Bindings),
    regions: &[Region],
    names: &[Name],
    visitor: &mut dyn FnMut(&Word<'_, 'm>),
) {
    let paths: IndexSet<&FilePath> = regions.iter().map(|region| &region.path).collect();
    for path in paths {
        let meets = |unit: &Unit| {
            regions.iter().any(|it| it.path == *path && it.span.start < unit.span.end && unit.span.start < it.span.end)
        };
        copies_of(code.0, path).for_each(|id| words::visit(code, id, names, &meets, visitor));
    }
}

fn read<'m>(code: (&'m Model, &'m Bindings), kind: Kind, regions: &[Region], name: Name) -> Vec<Reading<'m>> {
    let short = name.strip_suffix("Attribute").filter(|it| kind == Kind::Alias && !it.is_empty()).map(Name::new);
    let mut readings = Vec::new();
    visit(code, regions, &Vec::from_iter([name].into_iter().chain(short)), &mut |word| {
        let is_short = word.name != name;
        if word.is_qualified() || is_short && word.parent_kind() != NodeKind::Attribute {
            return;
        }
        let declarations = declarations(kind, &Word { name, ..*word });
        let may_be_type = |kind| matches!(kind, UseKind::Other | UseKind::Read);
        let is_unbound = word.body.exceeded.is_some() && word.uses().all(|found| !found.is_proved)
            || word.body.tree.unreadable.iter().any(|span| span.holds(word.at))
            || kind != Kind::Label
                && word.uses().any(|it| it.target == Target::Unknown && may_be_type(it.kind) && word.node.is_some());
        readings.push(Reading { document: word.document(), at: word.at, declarations, is_unbound, is_short });
    });
    readings
}

/// Of what the word means, if that is of this kind.
pub fn declarations(kind: Kind, word: &Word) -> Vec<Place> {
    if word.is_qualified() {
        return Vec::new();
    }
    match kind {
        Kind::TypeParameter => type_parameter(word).map_or(Vec::new(), |ty| places_of(word, &ty)),
        Kind::Label => Vec::from_iter(word.node.and_then(label).map(|it| (word.document().path.clone(), it.start()))),
        Kind::Alias => Vec::from_iter(alias(word)),
        Kind::TupleElement => Vec::new(),
    }
}

fn declared_type_parameter<'t>(declaration: Node<'t>, name: Name) -> Option<Node<'t>> {
    let parameters = declaration.child_of_kind(NodeKind::TypeParameterList)?.children();
    parameters.map(|parameter| parameter.part(Role::Name)).find(|it| it.name() == name)
}

fn type_parameter(word: &Word) -> Option<Ty> {
    let is_unrecorded = match word.node {
        Some(node) => {
            matches!(word.parent_kind(), NodeKind::TypeParameter | NodeKind::ConstraintClause)
                && ast::refers_to_nothing(node)
        }
        None => word.is_documented_name(),
    };
    if !is_unrecorded {
        let mut types = word.uses().filter(|found| matches!(found.kind, UseKind::Type | UseKind::Doc));
        return types.find_map(|found| found.ty.as_deref()).filter(|ty| ty.is_type_parameter()).cloned();
    }
    // The declarations that the model does not have, innermost first. A comment belongs to the one after it.
    let is_local = |it: &Node| it.kind() == NodeKind::LocalFunction || matches!(word.unit.owner, Owner::Extension(_));
    let mut functions = word.body.tree.root().descendants().filter(is_local);
    let here = word.node.or_else(|| {
        functions
            .find(|it| it.start() > word.at && (word.at > word.unit.span.start || it.kind() != NodeKind::LocalFunction))
    });
    let around = here.into_iter().flat_map(|node| std::iter::once(node).chain(node.ancestors()));
    let own = around
        .chain(word.body.tree.root().children())
        .filter(is_local)
        .find_map(|it| declared_type_parameter(it, word.name));
    match own {
        Some(name) => Some(Ty::LocalParameter(name.start(), word.name)),
        None => word.body.model.lookup_in_types(word.unit.scope, word.name, &[]).filter(Ty::is_type_parameter),
    }
}

/// With the namesakes in the other parts of a partial type or method.
fn places_of(word: &Word, ty: &Ty) -> Vec<Place> {
    let model = word.body.model;
    let place = |id: DocumentId, at: u32| (model.document(id).path.clone(), at);
    match *ty {
        Ty::LocalParameter(at, _) => vec![place(word.body.document, at)],
        Ty::TypeParameter(id, _) => {
            let of_part = |&part| {
                let parameter = model.part(part).decl.type_parameters.iter().find(|it| it.name == word.name)?;
                Some(place(part.document, parameter.at))
            };
            model.index.ty(id).parts.iter().filter_map(of_part).collect()
        }
        Ty::MethodParameter(id, _) => {
            let mut halves = vec![id];
            if model.member_kind(id) == MemberKind::Method && model.member_decl(id).is(Modifiers::PARTIAL) {
                halves.extend(related(model, id).into_iter().filter(|it| it.owner == id.owner));
            }
            let of_half = |half| {
                let parameter = model.member_decl(half).all_type_parameters().find(|it| it.name == word.name)?;
                Some(place(model.member_place(half)?.part.document, parameter.at))
            };
            halves.into_iter().filter_map(of_half).collect()
        }
        _ => Vec::new(),
    }
}

/// The block in which a label is in scope.
fn block_of(label: Node) -> Option<Node> {
    label.ancestors().find(|it| !matches!(it.kind(), NodeKind::Labeled | NodeKind::SwitchSection))
}

fn is_label(node: Node) -> bool {
    node.kind() == NodeKind::Identifier
        && node.parent().is_some_and(|it| it.kind() == NodeKind::Labeled && it.first() == node)
}

/// Its declaration.
fn label(word: Node) -> Option<Node> {
    if is_label(word) {
        return Some(word);
    }
    word.parent().filter(|it| it.kind() == NodeKind::Goto && !it.has_token("case"))?;
    let namesakes =
        Vec::from_iter(word.ancestors().last()?.descendants().filter(|&it| is_label(it) && it.name() == word.name()));
    word.ancestors().find_map(|block| namesakes.iter().copied().find(|&it| block_of(it) == Some(block)))
}

fn alias(word: &Word) -> Option<Place> {
    let model = word.body.model;
    if word.parent_kind() == NodeKind::UsingDirective && word.node?.role() == Role::Name {
        let declares = word.node?.parent()?.has_token("=");
        return declares.then(|| (word.document().path.clone(), word.at));
    }
    let is_qualifier = word.node.is_some_and(|node| node.role() == Role::Alias);
    let is_type_or_namespace = word.uses().any(|found| match found.target {
        Target::Symbol(Symbol::Type(_) | Symbol::Namespace(_)) => true,
        Target::Symbol(Symbol::Member(id)) => model.member_kind(id) == MemberKind::Constructor,
        Target::Local(_) => false,
        _ => matches!(found.kind, UseKind::Type | UseKind::Doc | UseKind::New),
    });
    let code = word.document().summary.code();
    let is_generic = word.parent_kind() == NodeKind::GenericName
        || word.node.is_none() && code.text[code.token_at(word.at).span.end as usize..].starts_with(['{', '&']);
    if !is_qualifier && !is_type_or_namespace || is_generic {
        return None;
    }
    let (home, using) = model.lookup_alias(word.unit.scope, word.name, is_qualifier)?;
    let (path, code) = (&model.document(home).path, model.document(home).summary.code());
    let name = syntax::words_in(code, using.span).into_iter().find(|&it| code.name(it) == word.name)?;
    Some((path.clone(), name.start))
}

/// A use of `using Order = Shop.Order;` is taken for one of the type, which takes the alias along.
pub fn is_namesake(word: &Word) -> bool {
    let is_named_so = |target| matches!(target, Target::Symbol(it @ Symbol::Type(_)) if crate::ide::name_of(word.body.model, it) == word.name);
    word.uses().any(|found| is_named_so(found.target))
}

/// A declaration of the new name that the compiler would reject, or warn of, beside the renamed one.
fn rival<'m>(
    code: (&'m Model, &'m Bindings),
    kind: Kind,
    regions: &[Region],
    family: &IndexSet<Place>,
    new: Name,
) -> Option<(&'m Document, u32)> {
    let mut found = None;
    visit(code, regions, &[new], &mut |word| {
        let Some(node) = word.node else { return };
        let path = &word.document().path;
        let own = Vec::from_iter(family.iter().filter(|it| it.0 == *path && word.unit.span.holds(it.1)).map(|it| it.1));
        let collides = match kind {
            Kind::Label => {
                let mut labels =
                    word.body.tree.root().descendants().filter(|&it| is_label(it) && own.contains(&it.start()));
                let holds =
                    |outer: Node, inner: Node| block_of(outer).is_some_and(|block| block.span().holds(inner.start()));
                is_label(node) && labels.any(|it| holds(it, node) || holds(node, it))
            }
            Kind::Alias => word.parent_kind() == NodeKind::UsingDirective && node.role() == Role::Name,
            // A local may hide the type parameter of a type, but not one of its own method.
            _ if word.uses().any(|it| it.kind == UseKind::Declaration)
                && word.parent_kind() != NodeKind::TypeParameter =>
            {
                !own.is_empty()
            }
            _ => {
                ast::refers_to_nothing(node)
                    && !matches!(word.parent_kind(), NodeKind::TupleElement | NodeKind::Argument)
            }
        };
        if collides {
            found.get_or_insert((word.document(), word.at));
        }
    });
    if kind != Kind::TypeParameter || found.is_some() {
        return found;
    }
    // One of a type or a method around it would be hidden.
    let (model, bindings) = code;
    family.iter().find_map(|(path, at)| {
        let hides =
            |id| model.lookup_in_types(bindings.unit_at(model, id, *at)?.scope, new, &[]).filter(Ty::is_type_parameter);
        let id = copies_of(model, path).find(|&id| hides(id).is_some())?;
        let word = Vec::from_iter(model.document(id).summary.types.iter().flat_map(|ty| &ty.decl.type_parameters));
        Some((model.document(id), word.iter().rfind(|it| it.name == new && it.at < *at).map_or(*at, |it| it.at)))
    })
}
