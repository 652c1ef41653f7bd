//! A member that a refactoring works in, bound in a build that compiles it.

use std::cell::OnceCell;

use memchr::memmem::Finder;

use super::spelling::Speller;
use super::{Refactoring, unfit};
use crate::base::words::{is_in_word, whole_words};
use crate::base::{FilePath, HashMap, Span};
use crate::decl::Primitive;
use crate::error::{Error, ErrorCode};
use crate::ide::edit::{Build, copies_of};
use crate::lang::csharp::syntax::Code;
use crate::lang::csharp::syntax::ast::{self, Ident};
use crate::lang::csharp::{self, Binder, NullFacts, NullableContexts};
use crate::model::index::{Document, DocumentId};
use crate::model::tree::{Node, NodeId, NodeKind, Role};
use crate::model::{BoundBody, Model, Symbol, Target, Ty, Unit, UseKind};

pub struct Site<'a> {
    pub refactoring: Refactoring<'a>,
    pub build: &'a dyn Build,
    pub model: &'a Model,
    pub document: &'a Document,
    pub unit: &'a Unit,
    pub body: BoundBody<'a>,
    /// Planners ask for names in loops over a member, which may have thousands.
    names: OnceCell<Names>,
}

#[derive(Default)]
struct Names {
    by_start: HashMap<u32, NodeId>,
    /// By where each local is declared, without that name.
    of_locals: HashMap<u32, Vec<NodeId>>,
}

impl<'a> Refactoring<'a> {
    /// The file as the first build that has it compiles it.
    pub(super) fn document(self, path: &FilePath) -> Result<&'a Document, Error> {
        for model in self.solution.builds.iter().map(|build| build.model()) {
            if let Some(id) = copies_of(model, path).next() {
                return Ok(model.document(id));
            }
        }
        let cause = format!("no project compiles {}", path.relative_to(self.solution.base));
        Err(Error::new(ErrorCode::NotFound, cause, "pass a C# file of the solution"))
    }

    pub(super) fn site(self, path: &FilePath, at: u32) -> Result<Site<'a>, Error> {
        let (build, id, at) = self.compilations_of(path, Span::new(at, at + 1))?[0];
        self.site_in(build, id, at)
    }

    pub(super) fn sites(self, path: &FilePath, at: u32) -> Result<Vec<Site<'a>>, Error> {
        self.sites_in(path, Span::new(at, at + 1))
    }

    /// The member in which the code starts, once for each way in which `#if` has it read.
    pub(super) fn sites_in(self, path: &FilePath, code: Span) -> Result<Vec<Site<'a>>, Error> {
        let mut sites: Vec<Site> = Vec::new();
        for (build, id, at) in self.compilations_of(path, code)? {
            let is_alike = |site: &Site<'a>| {
                let switched_off = |document: &'a Document| {
                    document.summary.inactive.iter().filter(|it| site.unit.span.holds(it.start))
                };
                switched_off(site.document).eq(switched_off(build.model().document(id)))
            };
            if !sites.iter().any(is_alike) {
                sites.push(self.site_in(build, id, at)?);
            }
        }
        Ok(sites)
    }

    /// Those that compile some of the code, each with where that starts. There is at least one.
    fn compilations_of(self, path: &FilePath, code: Span) -> Result<Vec<(&'a dyn Build, DocumentId, u32)>, Error> {
        let document = self.document(path)?;
        let mut starts = vec![code.start];
        if code.len() > 1 {
            starts = Code::plain(document.summary.text.as_str()).lexer_in(code).map(|token| token.span.start).collect();
        }
        let mut found = Vec::new();
        for &build in self.solution.builds {
            let model = build.model();
            for id in copies_of(model, path).filter(|&id| !build.bindings().units(model, id).is_empty()) {
                let first = starts.iter().find(|&&at| model.document(id).summary.code().is_active(at));
                found.extend(first.map(|&at| (build, id, at)));
            }
        }
        if found.is_empty() {
            return Err(unfit(format!("no build compiles any code at {}", self.solution.place(document, code.start))));
        }
        Ok(found)
    }

    pub(super) fn site_in(self, build: &'a dyn Build, id: DocumentId, at: u32) -> Result<Site<'a>, Error> {
        let model = build.model();
        let document = model.document(id);
        let place = self.solution.place(document, at);
        if !csharp::has_csharp(&document.summary) {
            let language = document.summary.language().name;
            return Err(unfit(format!("{place} is {language}, and this edits only C# and Razor")));
        }
        if document.is_generated {
            return Err(unfit(format!("{place} is generated")));
        }
        let Some(unit) = build.bindings().unit_at(model, id, at) else {
            return Err(unfit(format!("{place} is not in a member")));
        };
        let body = unit.body(model);
        if let Some(limit) = body.exceeded {
            return Err(unfit(format!("the member at {place} is not fully read, since {limit}")));
        }
        if body.tree.has_errors() {
            return Err(unfit(format!("the member at {place} has a syntax error")));
        }
        Ok(Site { refactoring: self, build, model, document, unit, body, names: OnceCell::new() })
    }
}

impl<'a> Site<'a> {
    pub fn root(&self) -> Node<'_> {
        self.body.tree.root()
    }

    /// The member's declaration, or the root.
    pub fn declaration(&self) -> Node<'_> {
        ast::declaration(self.root()).unwrap_or(self.root())
    }

    pub fn text(&self) -> &'a str {
        self.document.summary.text.as_str()
    }

    pub fn place(&self, at: u32) -> String {
        self.refactoring.solution.place(self.document, at)
    }

    /// Answers what the language says of types.
    pub fn types(&self) -> Binder<'_> {
        Binder::for_questions(&self.body, self.unit.scope)
    }

    pub fn null_facts(&self) -> NullFacts {
        NullFacts::of(&self.body, self.unit, self.build.bindings())
    }

    pub fn speller(&self) -> Speller<'a> {
        let annotates = NullableContexts::of(self.model, self.unit.scope.document).annotates_at(self.unit.span.start);
        Speller { model: self.model, within: self.unit.scope.ty, annotates }
    }

    pub fn language_version(&self) -> u8 {
        self.model.index.assembly(self.document.assembly).language_version
    }

    fn names(&self) -> &Names {
        self.names.get_or_init(|| {
            let mut names = Names::default();
            for node in self.root().descendants() {
                if matches!(node.kind(), NodeKind::Identifier | NodeKind::GenericName) {
                    names.by_start.entry(node.start()).or_insert(node.id());
                }
                if node.kind() != NodeKind::Identifier {
                    continue;
                }
                for found in self.body.uses_at(node.start()) {
                    if let Target::Local(declared) = found.target
                        && declared != node.start()
                    {
                        names.of_locals.entry(declared).or_default().push(node.id());
                    }
                }
            }
            names
        })
    }

    /// The identifier, or the generic name, that starts there.
    pub fn name_at(&self, at: u32) -> Option<Node<'_>> {
        self.names().by_start.get(&at).map(|&id| self.body.tree.node(id))
    }

    /// The names that stand for the variable that is declared at `declared`, without that one.
    pub fn names_of(&self, declared: u32) -> Vec<Node<'_>> {
        let ids = self.names().of_locals.get(&declared).into_iter().flatten();
        ids.map(|&id| self.body.tree.node(id)).collect()
    }

    /// Where code of this member that no build compiles has the word.
    pub fn dormant_mentions(&self, name: &str) -> Vec<u32> {
        let finder = Finder::new(name.trim_start_matches('@'));
        let mut places = Vec::new();
        for switched_off in self.document.summary.inactive.iter().filter(|it| self.unit.span.holds(it.start)) {
            places.extend(whole_words(switched_off.of(self.text()), &finder).map(|at| switched_off.start + at));
        }
        places.retain(|&at| !self.refactoring.solution.compiles(&self.document.path, at));
        places
    }

    pub fn is_type(&self, node: Node) -> bool {
        let is_namespace = |target| matches!(target, Target::Symbol(Symbol::Namespace(_)));
        let is_name = Ident::last_of(node).is_some();
        node.kind() == NodeKind::PredefinedType
            || is_name && self.body.uses_of(node).any(|it| it.kind == UseKind::Type || is_namespace(it.target))
    }

    /// What the `return` statements of a function give: for an async one, the result of its task.
    pub fn result_of(&self, function: Node) -> Ty {
        csharp::result_of(&self.body, self.unit, self.build.bindings(), function)
    }

    pub fn is_void(&self, ty: &Ty) -> bool {
        self.model.primitive_of(ty) == Some(Primitive::Void)
    }

    /// The expression that starts in `lines` and has the tokens of `code`.
    pub fn find_expression(&self, lines: Span, code: &str, column: Option<u32>) -> Result<Node<'_>, Error> {
        let wanted = tokens_of(code.trim().trim_end_matches(';'));
        let text = &self.document.summary.text;
        let mut found = Vec::new();
        for node in self.root().descendants().filter(|node| lines.holds(node.start())) {
            let is_there = column.is_none_or(|column| text.position(node.start()).1 == column);
            let is_expression = self.body.is_typed(node) && node.kind() != NodeKind::Argument;
            let is_whole = node.role() != Role::Name && !found.iter().any(|it: &Node| it.span() == node.span());
            if is_there && is_expression && is_whole && tokens_of(node.text()) == wanted {
                found.push(node);
            }
        }
        match found[..] {
            [only] => Ok(only),
            [] => {
                let cause = format!("no expression `{code}` starts at {}", self.place(lines.start));
                Err(Error::new(
                    ErrorCode::NotFound,
                    cause,
                    "pass the whole expression as it is written, and its first line",
                ))
            }
            _ => {
                let columns = Vec::from_iter(found.iter().map(|node| text.position(node.start()).1.to_string()));
                let cause = format!("`{code}` stands there more than once, at the columns {}", columns.join(", "));
                Err(Error::new(ErrorCode::Ambiguous, cause, "pass one of them as column"))
            }
        }
    }
}

fn tokens_of(code: &str) -> Vec<&str> {
    Code::plain(code).lexer().map(|token| token.span.of(code)).collect()
}

pub fn span_of_lines(document: &Document, first: u32, last: u32) -> Result<Span, Error> {
    let text = &document.summary.text;
    let (Some(start), Some(end), true) = (text.line_span(first), text.line_span(last), first <= last) else {
        let cause = format!("{} has no lines {first} to {last}", document.path.name());
        return Err(Error::invalid(cause, "pass line numbers from 1, the lower first"));
    };
    Ok(Span::new(start.start, end.end))
}

/// From where `code` starts in the lines, which may hold several members. Otherwise all of the lines.
pub fn from_expression(document: &Document, lines: Span, code: &str) -> Span {
    let text = document.summary.text.as_str();
    let wanted = tokens_of(code.trim().trim_end_matches(';'));
    let is_there = |at: usize| {
        let tokens = Code::plain(text).lexer_in(Span::new(at as u32, text.len() as u32));
        !text[..at].ends_with(is_in_word)
            && tokens.take(wanted.len()).map(|token| token.span.of(text)).eq(wanted.iter().copied())
    };
    let starts = lines.of(text).match_indices(wanted.first().copied().unwrap_or(" "));
    let start = starts.map(|(at, _)| lines.start as usize + at).find(|&at| is_there(at));
    Span::new(start.map_or(lines.start, |at| at as u32), lines.end)
}
