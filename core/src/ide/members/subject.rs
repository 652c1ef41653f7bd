//! From a selector to the type whose members are wanted, and to the place from which they are seen.

use crate::base::{FilePath, Span};
use crate::decl::{MemberKind, Primitive, TypePath, TypeRef};
use crate::ide::position::{Site, documents_at};
use crate::ide::{NotSelected, Selection, api, frameworks, is_position, select, selector};
use crate::lang::csharp::syntax::parse_cref;
use crate::lang::csharp::{has_csharp, is_csharp};
use crate::model::index::{AssemblyId, DocumentId, TypeId};
use crate::model::{Known, Model, Position, Scope, Symbol, Ty, Unit};
use crate::workspace::{Snapshot, View};

pub struct Subject {
    pub ty: Ty,
    /// It is a type and no value, so its static members and constructors count too.
    pub is_type: bool,
    pub scope: Scope,
    /// If not, the scope's document merely stands for its project.
    pub is_in_file: bool,
    /// Of the position that selected it.
    at: Option<u32>,
    /// It was selected at a use that is not proved.
    pub is_uncertain: bool,
}

/// Where the call would stand, for a selector that is no position.
pub enum Viewpoint<'a> {
    File(&'a FilePath),
    Project(AssemblyId),
    /// The project that references the most, and so has the most extensions.
    Widest,
}

pub enum NoSubject {
    /// With the selector, or the type argument within it, that selects nothing.
    NotSelected(String, NotSelected),
    IsNamespace,
    ReturnsNothing,
    /// It is `dynamic`, or the binder does not know its type.
    Untyped(Ty),
    /// It names overloads whose results differ.
    Overloaded(Vec<Symbol>),
    /// The position, the file or the project has no C#.
    NotCSharp,
    /// The viewpoint does not reference the type.
    Unseen(TypeId),
}

impl Subject {
    pub(super) fn unit<'a>(&self, snapshot: &'a Snapshot) -> Option<&'a Unit> {
        snapshot.bindings.unit_at(&snapshot.model, self.scope.document, self.at?)
    }
}

pub fn subject(view: &View, selector: &str, viewpoint: Viewpoint) -> Result<Subject, NoSubject> {
    let snapshot = &*view.snapshot;
    let model = &snapshot.model;
    let (ty, is_type, selection) = match constructed(selector) {
        Some(written) => (resolve(view, &written)?, true, Selection::default()),
        None => {
            let selection = selected(view, selector)?;
            let (ty, is_type) = type_of(model, &selection)?;
            (ty, is_type, selection)
        }
    };
    if ty == Ty::Unknown || ty == Ty::Dynamic {
        return Err(NoSubject::Untyped(ty));
    }
    if model.primitive_of(&ty) == Some(Primitive::Void) {
        return Err(NoSubject::ReturnsNothing);
    }
    let is_uncertain = selection.is_uncertain;
    if let Some(Site { document, at, .. }) = selection.site {
        if !has_csharp(&model.document(document).summary) {
            return Err(NoSubject::NotCSharp);
        }
        let scope = snapshot.bindings.unit_at(model, document, at).map_or(file_scope(model, document), |it| it.scope);
        return Ok(Subject { ty, is_type, scope, is_in_file: true, at: Some(at), is_uncertain });
    }
    let document = match viewpoint {
        Viewpoint::File(path) => {
            documents_at(model, path).into_iter().find(|&it| has_csharp(&model.document(it).summary))
        }
        Viewpoint::Project(project) => first_document(model, project),
        Viewpoint::Widest => widest_project(snapshot, &ty).and_then(|project| first_document(model, project)),
    };
    let scope = file_scope(model, document.ok_or(NoSubject::NotCSharp)?);
    let user = model.assembly_of(scope);
    let ty = as_seen_by(model, user, &ty);
    if let Some(id) = ty.id()
        && !model.index.references_type(user, id)
    {
        return Err(NoSubject::Unseen(id));
    }
    Ok(Subject { ty, is_type, scope, is_in_file: matches!(viewpoint, Viewpoint::File(_)), at: None, is_uncertain })
}

fn selected(view: &View, selector: &str) -> Result<Selection, NoSubject> {
    select(view, selector).map_err(|reason| NoSubject::NotSelected(selector.to_owned(), reason))
}

/// With whether the selection is that type itself.
fn type_of(model: &Model, selection: &Selection) -> Result<(Ty, bool), NoSubject> {
    let first = selection.symbols.first().copied();
    if let Some(Site { document, at, ty: Some(ty) }) = &selection.site {
        let code = model.document(*document).summary.code();
        let is_var = code.token_at(*at).span.of(code.text) == "var";
        return Ok((ty.clone(), matches!(first, Some(Symbol::Type(_))) && !is_var));
    }
    let result = |symbol: Symbol| match symbol.member() {
        Some(id) if model.member_kind(id) == MemberKind::Constructor => model.self_type(id.owner),
        Some(id) => model.signature(id).ty.clone(),
        None => Ty::Unknown,
    };
    match first {
        None => Ok((Ty::Unknown, false)),
        Some(Symbol::Namespace(_)) => Err(NoSubject::IsNamespace),
        Some(Symbol::Type(id)) => Ok((model.self_type(id), true)),
        Some(member) => {
            // Each framework has its own copy of a type, so they are compared by name.
            let shown = model.show(&result(member));
            if selection.symbols.iter().any(|&other| model.show(&result(other)) != shown) {
                return Err(NoSubject::Overloaded(selection.symbols.clone()));
            }
            Ok((result(member), false))
        }
    }
}

/// A type that no selector can name, since it is made of others: `List<int>`, `string[]`, `int?` or `(int, string)`.
fn constructed(selector: &str) -> Option<TypeRef> {
    if is_position(selector) {
        return None;
    }
    // A reference to a method is the one place where the parser takes a type on its own.
    let reference = format!("M({selector})");
    let parameters = parse_cref(&reference, Span::new(0, reference.len() as u32))?.parameters?;
    let [(_, written)] = &parameters[..] else { return None };
    let is_constructed = match written {
        TypeRef::Path(path) => path.segments.last()?.arguments.iter().any(|it| !matches!(it, TypeRef::Unreadable)),
        other => matches!(other, TypeRef::Array(..) | TypeRef::Nullable(_) | TypeRef::Tuple(_)),
    };
    if is_constructed && selector.ends_with(['>', ']', '?', ')']) { Some(written.clone()) } else { None }
}

/// Each name in it is a selector, so it needs no `using`.
fn resolve(view: &View, written: &TypeRef) -> Result<Ty, NoSubject> {
    let model = &view.snapshot.model;
    Ok(match written {
        TypeRef::Primitive(primitive) => model.primitive(*primitive),
        TypeRef::Array(element, rank) => Ty::Array(resolve(view, element)?.into(), *rank),
        TypeRef::Nullable(inner) => {
            let ty = resolve(view, inner)?;
            let is_value =
                matches!(ty, Ty::Tuple(..)) || ty.id().is_some_and(|id| model.index.ty(id).kind.is_value_type());
            if is_value { model.known(Known::Nullable, &[ty]) } else { ty }
        }
        TypeRef::Tuple(elements) => {
            let mut resolved = Vec::new();
            for (element, name) in elements {
                resolved.push((resolve(view, element)?, *name));
            }
            Ty::tuple(resolved)
        }
        TypeRef::Path(path) => resolve_path(view, path)?,
        _ => Ty::Unknown,
    })
}

fn resolve_path(view: &View, path: &TypePath) -> Result<Ty, NoSubject> {
    let model = &view.snapshot.model;
    let levels = path.segments.iter().map(|segment| match segment.arguments.len() {
        0 => segment.name.to_string(),
        arity => format!("{}`{arity}", segment.name),
    });
    let definition = model.self_type(type_named(view, &Vec::from_iter(levels).join("."), path)?);
    let Ty::Named(id, parameters) = &definition else { return Ok(definition) };
    let written = Vec::from_iter(path.segments.iter().flat_map(|segment| &segment.arguments));
    let mut arguments = parameters.to_vec();
    // Those of the types around it may be left out.
    for (argument, written) in arguments.iter_mut().rev().zip(written.into_iter().rev()) {
        // `List<T>` is the definition.
        if written.to_string() != model.show(argument) {
            *argument = resolve(view, written)?;
        }
    }
    Ok(Ty::Named(*id, arguments.into()))
}

/// As a selector, `Task` could also mean a property.
fn type_named(view: &View, selector: &str, path: &TypePath) -> Result<TypeId, NoSubject> {
    let model = &view.snapshot.model;
    let failure = match select(view, selector) {
        Ok(Selection { symbols, .. }) => match symbols.first() {
            Some(Symbol::Type(id)) => return Ok(*id),
            _ => NotSelected::NoMatch { candidates: Vec::new(), switched_off: None },
        },
        Err(reason) => reason,
    };
    if let [segment] = &path.segments[..] {
        let mut namesakes = model.index.types_named(segment.name).to_vec();
        namesakes.retain(|&id| {
            let entry = model.index.ty(id);
            entry.arity == segment.arguments.len() && entry.parent.is_none() && model.index.is_main(entry.assembly)
        });
        if let [only] = namesakes[..] {
            return Ok(only);
        }
    }
    Err(NoSubject::NotSelected(selector.to_owned(), failure))
}

/// A project may reference another under a framework that is not its main one, whose types are other symbols.
fn as_seen_by(model: &Model, user: AssemblyId, ty: &Ty) -> Ty {
    match ty {
        Ty::Named(id, arguments) => {
            let seen = seen_copy(model, user, *id).unwrap_or(*id);
            Ty::Named(seen, arguments.iter().map(|argument| as_seen_by(model, user, argument)).collect())
        }
        Ty::Array(element, rank) => Ty::Array(as_seen_by(model, user, element).into(), *rank),
        _ => ty.clone(),
    }
}

fn seen_copy(model: &Model, user: AssemblyId, id: TypeId) -> Option<TypeId> {
    let copies = frameworks::under_all_frameworks(model, &[Symbol::Type(id)]);
    copies.into_iter().filter_map(selector::type_of).find(|&it| model.index.references_type(user, it))
}

/// Inside the last namespace that the file declares.
fn file_scope(model: &Model, document: DocumentId) -> Scope {
    let namespace = model.document(document).summary.namespaces.len() as u32 - 1;
    Scope { document, namespace, ty: None, member: None, position: Position::Inside }
}

fn first_document(model: &Model, project: AssemblyId) -> Option<DocumentId> {
    model.documents.iter().position(|it| it.assembly == project && is_csharp(&it.summary)).map(DocumentId::new)
}

/// Tests come last, since their extensions would be of no use anywhere else.
fn widest_project(snapshot: &Snapshot, ty: &Ty) -> Option<AssemblyId> {
    let model = &snapshot.model;
    let is_usable_in = |project: AssemblyId, id: TypeId| {
        seen_copy(model, project, id)
            .is_some_and(|id| api::is_type_exposed(model, id) || model.sees_internals_of(project, id))
    };
    let candidates = snapshot.project_ids().filter(|&project| first_document(model, project).is_some());
    candidates.min_by_key(|&project| {
        let lacks_a_type = ty.mentions(&|part| part.id().is_some_and(|id| !is_usable_in(project, id)));
        let sees = &model.index.assembly(project).sees;
        let (projects, libraries) = sees.split_at(snapshot.set.projects.len());
        let unseen = |among: &[bool]| among.iter().filter(|&&is_seen| !is_seen).count();
        (lacks_a_type, snapshot.project(project).test_framework().is_some(), unseen(projects), unseen(libraries))
    })
}
