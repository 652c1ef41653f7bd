//! What stands at a place in a file.

use crate::base::{FilePath, Name, Span, folded};
use crate::model::index::{DocumentId, Part, TypeId};
use crate::model::{Bindings, Model, Role, Symbol, Target, Ty, Use, UseKind};

/// A local, a parameter or a local function.
#[derive(Clone)]
pub struct Local {
    pub document: DocumentId,
    pub name: Name,
    /// Of its declaration.
    pub at: u32,
}

/// What a position or a selector stands for.
#[derive(Default)]
pub struct Selection {
    /// One for each project that compiles the file, or for each candidate of a use that is not proved.
    pub symbols: Vec<Symbol>,
    pub local: Option<Local>,
    /// The type at a use, as C# writes it.
    pub ty: Option<String>,
    /// It was selected at a use that is not proved.
    pub is_uncertain: bool,
    /// Where the name stands, if a position selected it.
    pub site: Option<Site>,
}

/// A name in code.
pub struct Site {
    pub document: DocumentId,
    pub at: u32,
    /// Of a use: the type that it names, or that of its value.
    pub ty: Option<Ty>,
}

/// One for each project that compiles the file. Letter case matters only if it must.
pub fn documents_at(model: &Model, path: &FilePath) -> Vec<DocumentId> {
    let first = model.documents.partition_point(|document| document.path < *path);
    let exact: Vec<_> = (first..model.documents.len())
        .take_while(|&at| model.documents[at].path == *path)
        .map(DocumentId::new)
        .collect();
    if !exact.is_empty() {
        return exact;
    }
    let wanted = folded(path.as_str());
    let is_near = |&at: &usize| folded(model.documents[at].path.as_str()) == wanted;
    (0..model.documents.len()).filter(is_near).map(DocumentId::new).collect()
}

/// Among each project's copy of one file, the first in which the code at that place is switched on.
pub fn compiling(model: &Model, documents: &[DocumentId], at: u32) -> Option<DocumentId> {
    documents.iter().find(|&&id| model.document(id).summary.code().is_active(at)).or(documents.first()).copied()
}

/// The one source file whose path ends so, as `Order.cs` and `Orders/Order.cs` do for `src/Orders/Order.cs`.
pub fn file_ending_in<'a>(model: &'a Model, end: &str) -> Option<&'a FilePath> {
    let end = folded(&format!("/{}", end.trim().replace('\\', "/")));
    let name = end.rsplit('/').next()?;
    let is_it = |path: &&FilePath| path.name().len() >= name.len() && folded(path.as_str()).ends_with(&end);
    let mut paths = model.documents.iter().filter(|it| !it.is_generated).map(|it| &it.path).filter(is_it);
    let first = paths.next()?;
    if paths.all(|other| other == first) { Some(first) } else { None }
}

/// Where the names stand that a line declares. If it declares none, that of the innermost declaration around it.
pub fn declarations_on_line(model: &Model, document: DocumentId, line: Span) -> Vec<u32> {
    let summary = &model.document(document).summary;
    let mut declarations = Vec::new();
    for ty in summary.types.iter().filter(|ty| !ty.is_implied()) {
        if !ty.is_derived {
            declarations.push((ty.name_at, ty.extent.span));
        }
        declarations.extend(ty.members.iter().map(|member| (member.outline.name_at, member.outline.extent.span)));
    }
    let mut named_here: Vec<u32> = declarations.iter().map(|&(at, _)| at).filter(|&at| line.holds(at)).collect();
    if named_here.is_empty() {
        let around = declarations.iter().filter(|(_, span)| span.start <= line.end && line.start < span.end);
        named_here.extend(around.min_by_key(|(_, span)| span.len()).map(|&(at, _)| at));
    }
    named_here.sort_unstable();
    named_here.dedup();
    named_here
}

/// The offsets at which `word` is a whole word on a line: those in code first.
pub fn words_on_line(model: &Model, document: DocumentId, line: Span, word: &str) -> Vec<u32> {
    let code = model.document(document).summary.code();
    let in_code = model.frontend(document).occurrences(code, line, word).into_iter();
    let anywhere = line.of(code.text).match_indices(word).filter(|_| !word.is_empty());
    in_code.chain(anywhere.map(|(at, _)| line.start + at as u32)).collect()
}

fn declared_at(model: &Model, document: DocumentId, at: u32) -> Option<Symbol> {
    let summary = &model.document(document).summary;
    if let Some(namespace) = summary.namespaces[1..].iter().find(|namespace| namespace.name_at == at) {
        return Some(Symbol::Namespace(namespace.full_name));
    }
    let types = summary.types.iter().enumerate();
    types.filter(|(_, ty)| ty.holds(at)).find_map(|(index, ty)| {
        let part = Part { document, index: index as u32 };
        let id = model.index.type_of(part);
        if ty.name_at == at && !ty.is_derived {
            return Some(Symbol::Type(id));
        }
        let parameter = ty.decl.parameters.iter().flatten().find(|parameter| parameter.at == at);
        let positional = parameter
            .and_then(|p| model.members_named(id, p.name).find(|&member| model.role(member) == Some(Role::Positional)));
        let written = ty
            .members
            .iter()
            .position(|member| member.outline.name_at == at)
            .map(|index| model.member_in(id, part, index));
        positional.or(written).map(|member| Symbol::Member(model.canonical(member)))
    })
}

/// If `var` stands at `at`, the type of the variable that it declares.
fn type_of_var(model: &Model, bindings: &Bindings, document: DocumentId, at: u32) -> Option<Ty> {
    let code = model.document(document).summary.code();
    let unit = bindings.unit_at(model, document, at)?;
    let mut lexer = code.lexer_in(Span::new(at, unit.span.end));
    if lexer.next()?.span.of(code.text) != "var" {
        return None;
    }
    unit.body(model).uses_at(lexer.next()?.span.start).iter().find_map(|found| found.ty.as_deref().cloned())
}

/// An array stands for the type of its elements.
fn named_type(mut ty: &Ty) -> Option<TypeId> {
    while let Ty::Array(element, _) = ty {
        ty = element;
    }
    ty.id()
}

/// What is declared or used at `offset`. `documents` are each project's copy of one file.
pub fn find(model: &Model, bindings: &Bindings, documents: &[DocumentId], offset: u32) -> Selection {
    let mut selection = Selection::default();
    for &document in documents {
        let summary = &model.document(document).summary;
        let at = summary.frontend.name_start(summary, offset);
        if let Some(symbol) = declared_at(model, document, at) {
            selection.symbols.push(symbol);
            selection.site.get_or_insert(Site { document, at, ty: None });
            continue;
        }
        let Some(unit) = bindings.unit_at(model, document, at) else { continue };
        let body = unit.body(model);
        let uses = body.uses_at(at);
        if let Some(best) = uses.iter().map(|found| Exactness::of(model, found)).max() {
            for found in uses.iter().filter(|found| Exactness::of(model, found) == best) {
                selection.add_use(model, document, found);
            }
        } else if let Some(ty) = type_of_var(model, bindings, document, at) {
            if let Some(id) = named_type(&ty) {
                selection.add_symbol(Symbol::Type(id));
            }
            selection.is_uncertain |= ty.is_opaque();
            selection.ty = Some(model.show(&ty));
            selection.site.get_or_insert(Site { document, at, ty: Some(ty) });
        }
    }
    selection
}

/// Several uses can share a name, as the type and the constructor of `new T()` do. The most exact is selected.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Exactness {
    Unbound,
    /// A conversion or the like, which the name does not spell.
    Nameless,
    /// A default constructor has no declaration to go to, so its type is the better answer.
    SuppliedMember,
    TypeOrLocal,
    Member,
}

impl Exactness {
    fn of(model: &Model, found: &Use) -> Exactness {
        match found.target {
            Target::Unknown | Target::UnknownExtension | Target::Other => Exactness::Unbound,
            _ if found.kind == UseKind::Implicit => Exactness::Nameless,
            Target::Symbol(Symbol::Member(id)) if model.role(id) == Some(Role::Implicit) => Exactness::SuppliedMember,
            Target::Symbol(Symbol::Member(_)) => Exactness::Member,
            _ => Exactness::TypeOrLocal,
        }
    }
}

impl Selection {
    fn add_symbol(&mut self, symbol: Symbol) {
        if !self.symbols.contains(&symbol) {
            self.symbols.push(symbol);
        }
    }

    fn add_use(&mut self, model: &Model, document: DocumentId, found: &Use) {
        self.is_uncertain |= !found.is_proved;
        self.site.get_or_insert_with(|| Site { document, at: found.at, ty: found.ty.as_deref().cloned() });
        if self.ty.is_none() {
            self.ty = found.ty.as_ref().map(|ty| model.show(ty));
        }
        match found.target {
            Target::Symbol(symbol) => self.add_symbol(symbol),
            Target::Local(at) => _ = self.local.get_or_insert(Local { document, name: found.name, at }),
            Target::Parameter(member, position) if self.local.is_none() => {
                let parameter = model.member_decl(member).parameters.get(usize::from(position));
                self.local = model.member_place(member).zip(parameter).map(|(place, parameter)| Local {
                    document: place.part.document,
                    name: parameter.name,
                    at: parameter.at,
                });
            }
            _ => {}
        }
    }
}
