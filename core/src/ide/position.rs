//! What stands at a place in a file.

use crate::base::{FilePath, Name, Span};
use crate::model::index::{DocumentId, Part, TypeId};
use crate::model::{Bindings, Model, Role, Symbol, Target, Ty};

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
    pub is_uncertain: bool,
}

/// One for each project that compiles the file. Letter case matters only if it must.
pub fn documents_at(model: &Model, path: &FilePath) -> Vec<DocumentId> {
    let first = model.documents.partition_point(|document| document.path < *path);
    let exact: Vec<_> = (first..model.documents.len())
        .take_while(|&at| model.documents[at].path == *path)
        .map(DocumentId::new)
        .collect();
    let is_near = |&at: &usize| model.documents[at].path.as_str().eq_ignore_ascii_case(path.as_str());
    if exact.is_empty() { (0..model.documents.len()).filter(is_near).map(DocumentId::new).collect() } else { exact }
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
    let (code, unit) = (model.document(document).summary.code(), bindings.unit_at(model, document, at)?);
    let mut lexer = code.lexer_in(Span::new(at, unit.span.end));
    (lexer.next()?.span.of(code.text) == "var").then_some(())?;
    unit.body(model).uses_at(lexer.next()?.span.start).iter().find_map(|found| found.ty.as_deref().cloned())
}

/// An array stands for the type of its elements.
fn named_type(ty: &Ty) -> Option<TypeId> {
    std::iter::successors(Some(ty), |ty| if let Ty::Array(element, _) = ty { Some(element) } else { None }).last()?.id()
}

pub fn find(model: &Model, bindings: &Bindings, documents: &[DocumentId], offset: u32) -> Selection {
    let mut found = Selection::default();
    for &document in documents {
        let summary = &model.document(document).summary;
        let at = summary.frontend.name_start(summary, offset);
        if let Some(symbol) = declared_at(model, document, at) {
            found.symbols.push(symbol);
            continue;
        }
        let mut uses =
            bindings.unit_at(model, document, at).map_or(Vec::new(), |unit| unit.body(model).uses_at(at).to_vec());
        // `new T()` is a use of the type and of its constructor. The more exact wins, if someone wrote it.
        let rank = |target: Target, is_implicit: bool| match target {
            Target::Unknown | Target::UnknownExtension | Target::Other => 0,
            _ if is_implicit => 1,
            Target::Symbol(Symbol::Member(id)) if model.role(id) == Some(Role::Implicit) => 2,
            Target::Symbol(Symbol::Member(_)) => 4,
            _ => 3,
        };
        let best = uses.iter().map(|found| rank(found.target, found.kind == crate::model::UseKind::Implicit)).max();
        uses.retain(|found| Some(rank(found.target, found.kind == crate::model::UseKind::Implicit)) == best);
        if let Some(ty) = uses.is_empty().then(|| type_of_var(model, bindings, document, at)).flatten() {
            found.symbols.extend(named_type(&ty).map(Symbol::Type).filter(|it| !found.symbols.contains(it)));
            found.is_uncertain |= ty.is_opaque();
            found.ty = Some(model.show(&ty));
        }
        for one in uses {
            found.is_uncertain |= !one.is_proved;
            found.ty = found.ty.or(one.ty.map(|ty| model.show(&ty)));
            match one.target {
                Target::Symbol(symbol) if !found.symbols.contains(&symbol) => found.symbols.push(symbol),
                Target::Local(at) => found.local = Some(Local { document, name: one.name, at }),
                Target::Parameter(member, position) => {
                    let (place, parameter) =
                        (model.member_place(member), model.member_decl(member).parameters.get(usize::from(position)));
                    found.local = place.zip(parameter).map(|(place, p)| Local {
                        document: place.part.document,
                        name: p.name,
                        at: p.at,
                    });
                }
                _ => {}
            }
        }
    }
    found
}
