//! The uses of some declarations in every build, and the calls that they belong to.

use super::draft::Draft;
use super::site::Site;
use super::{Refactoring, unfit};
use crate::base::FilePath;
use crate::decl::MemberKind;
use crate::error::Error;
use crate::ide::edit::{Build, Plan, Solution, copies_of, rename, supposed};
use crate::ide::mentions::Spellings;
use crate::ide::name_of;
use crate::ide::references::Search;
use crate::lang::csharp::syntax::ast::{Ident, arguments};
use crate::model::index::{Document, DocumentId, Part};
use crate::model::tree::{Node, NodeKind, Role};
use crate::model::{MemberId, Model, Role as MemberRole, Symbol, UseKind};

/// Where a declaration's name stands, which all builds agree on.
pub type Home = (FilePath, u32);

#[derive(Clone, Copy)]
pub struct Mention<'a> {
    pub build: &'a dyn Build,
    pub id: DocumentId,
    pub document: &'a Document,
    pub at: u32,
    pub kind: UseKind,
    pub symbol: Symbol,
}

pub struct Mentions<'a> {
    /// By path and place.
    pub proved: Vec<Mention<'a>>,
    pub possible: Vec<Mention<'a>>,
}

pub fn home_of(model: &Model, symbol: Symbol) -> Option<Home> {
    model.place(symbol).map(|place| (model.document(place.part.document).path.clone(), place.name_at))
}

/// What each compilation of the file declares there. A primary constructor shares its place with its type.
pub fn symbols_at(model: &Model, (path, at): &Home, wants_type: bool) -> Vec<Symbol> {
    let mut symbols = Vec::new();
    for document in copies_of(model, path) {
        for (index, ty) in (0..).zip(&model.document(document).summary.types).filter(|(_, ty)| ty.holds(*at)) {
            let id = model.index.type_of(Part { document, index });
            if wants_type {
                symbols.extend((ty.name_at == *at).then_some(Symbol::Type(id)));
                continue;
            }
            for member in model.members_of(id) {
                let is_there =
                    model.member_place(member).is_some_and(|it| it.part.document == document && it.name_at == *at);
                if is_there && matches!(model.role(member), None | Some(MemberRole::PrimaryConstructor)) {
                    symbols.push(Symbol::Member(member));
                }
            }
        }
    }
    symbols
}

impl<'a> Refactoring<'a> {
    /// Plans in further builds too, which compile the code that has the symbol's name and that no real build does.
    pub fn with_dormant_code(
        self,
        symbol: Symbol,
        plan: &dyn Fn(Refactoring) -> Result<Plan, Error>,
    ) -> Result<Plan, Error> {
        let (main, model) = (self.solution.builds[0], self.solution.model());
        let constructed = symbol.member().filter(|&id| model.member_kind(id) == MemberKind::Constructor);
        let name = name_of(model, constructed.map_or(symbol, |id| Symbol::Type(id.owner)));
        let spellings = Spellings::new(&[name], &[]);
        let mut dormant = Vec::new();
        for (id, document) in model.documents.iter().enumerate().filter(|(_, it)| !it.summary.inactive.is_empty()) {
            let words = spellings.scan(model, main.bindings(), DocumentId::new(id)).switched_off.into_iter();
            dormant.extend(
                words.filter(|&(at, _)| !self.solution.compiles(&document.path, at)).map(|(at, _)| (document, at)),
            );
        }
        let supposed = supposed::builds(self.solution, &dormant);
        let builds = supposed::joined(self.solution, &supposed);
        match plan(Refactoring { solution: Solution { builds: &builds, ..self.solution }, ..self }) {
            Ok(mut plan) => {
                plan.notes.extend(supposed::note(&supposed));
                Ok(plan)
            }
            // What fails only in a build that nobody makes must not stop a step that is forced.
            Err(_) if self.is_forced && !supposed.is_empty() => plan(self),
            Err(error) => Err(error),
        }
    }

    /// The member with all that it overrides or implements, the reverse, and what stands in for it under another `#if`.
    pub(super) fn family(self, model: &Model, member: MemberId, draft: &mut Draft) -> Result<Vec<Home>, Error> {
        let Some(home) = home_of(model, Symbol::Member(member)) else { return Ok(Vec::new()) };
        if model.role(member).is_some() {
            return Ok(vec![home]);
        }
        let tied = rename::tied_to(self.solution, home, model.member_name(member)).map_err(|it| unfit(it.cause))?;
        for doubt in tied.doubts {
            draft.doubt(doubt);
        }
        Ok(tied.places)
    }

    /// Those that are proved, by path and place. The others become doubts.
    pub(super) fn mentions(self, homes: &[Home], is_type: bool, draft: &mut Draft) -> Vec<Mention<'a>> {
        self.mentions_outside(homes, is_type, draft, &|_, _| false)
    }

    /// Likewise, without the places that are left out.
    pub(super) fn mentions_outside(
        self,
        homes: &[Home],
        is_type: bool,
        draft: &mut Draft,
        is_left_out: &dyn Fn(&Document, u32) -> bool,
    ) -> Vec<Mention<'a>> {
        let Mentions { mut proved, possible } = self.search(homes, is_type);
        proved.retain(|mention| !is_left_out(mention.document, mention.at));
        for mention in possible.iter().filter(|mention| !is_left_out(mention.document, mention.at)) {
            draft.doubt(format!("{} may use it, and stays as it is", self.quote(mention.document, mention.at)));
        }
        proved
    }

    pub(super) fn search(self, homes: &[Home], is_type: bool) -> Mentions<'a> {
        let mut proved = Vec::new();
        let mut possible = Vec::new();
        for &build in self.solution.builds {
            let model = build.model();
            let symbols = Vec::from_iter(homes.iter().flat_map(|home| symbols_at(model, home, is_type)));
            for found in (Search { model, bindings: build.bindings() }).references(&symbols, |_| true) {
                let (id, document, at) = (found.document, model.document(found.document), found.at);
                let mention =
                    Mention { build, id, document, at, kind: found.kind, symbol: found.symbol.unwrap_or(symbols[0]) };
                if found.is_proved {
                    proved.push(mention);
                } else if document.summary.code().is_active(at) || !self.solution.compiles(&document.path, at) {
                    possible.push(mention);
                }
            }
        }
        proved.sort_by_cached_key(|it| (&it.document.path, it.at));
        proved.dedup_by_key(|it| (&it.document.path, it.at));
        Mentions { proved, possible }
    }

    /// `path L3:5 `code``
    pub(super) fn quote(self, document: &Document, at: u32) -> String {
        /// The most characters of a line that are quoted.
        const QUOTED: usize = 100;
        let text = &document.summary.text;
        let line = text.line_at(at);
        format!("{} `{}`", self.solution.place(document, at), String::from_iter(line.trim().chars().take(QUOTED)))
    }

    /// The mentions in code, member by member.
    pub(super) fn by_site(self, mentions: &[Mention<'a>]) -> Result<Vec<(Site<'a>, Vec<Mention<'a>>)>, Error> {
        let mut groups: Vec<(Site, Vec<Mention>)> = Vec::new();
        for &mention in mentions.iter().filter(|mention| mention.kind != UseKind::Doc) {
            let unit = mention.build.bindings().unit_at(mention.build.model(), mention.id, mention.at);
            match groups.iter_mut().rfind(|(site, _)| unit.is_some_and(|unit| std::ptr::eq(unit, site.unit))) {
                Some((_, group)) => group.push(mention),
                None => groups.push((self.site_in(mention.build, mention.id, mention.at)?, vec![mention])),
            }
        }
        Ok(groups)
    }
}

impl Site<'_> {
    /// The call, creation, attribute, constructor initializer or element access whose callee is named at `at`.
    pub fn call_at(&self, at: u32) -> Option<Node<'_>> {
        let names = |name: Node| Ident::last_of(name).is_some_and(|name| name.at == at);
        let has_token = |node: Node, token: &str| node.token(token).is_some_and(|token| token.start() == at);
        self.root().descendants().find(|&node| match node.kind() {
            NodeKind::Call => {
                node.part(Role::Callee).kind() != NodeKind::NullableType && names(node.part(Role::Callee))
            }
            NodeKind::New => names(node.part(Role::Type)) || has_token(node, "new"),
            NodeKind::Attribute => names(node.part(Role::Name)),
            NodeKind::ConstructorInitializer => has_token(node, "this") || has_token(node, "base"),
            NodeKind::Element => has_token(node.child(Role::Arguments).unwrap_or(node), "["),
            NodeKind::BaseCall | NodeKind::BaseList => {
                node.child_of_kind(NodeKind::ArgumentList).is_some_and(|list| list.start() == at || names(node.first()))
            }
            _ => false,
        })
    }

    /// The name at `at` with its qualifier: all of `a.b.Name`.
    pub fn access_at(&self, at: u32) -> Option<Node<'_>> {
        let name = self.name_at(at)?;
        let is_qualified = |parent: &Node| matches!(parent.kind(), NodeKind::Member | NodeKind::MemberBinding);
        Some(name.parent().filter(|parent| is_qualified(parent) && name.role() == Role::Name).unwrap_or(name))
    }

    pub fn is_in_nameof(&self, node: Node) -> bool {
        node.ancestors().any(|outer| outer.kind() == NodeKind::Call && outer.part(Role::Callee).text() == "nameof")
    }

    /// Whether the value before the dot is the method's first argument.
    pub fn passes_receiver(&self, callee: Node, method: MemberId) -> bool {
        let is_on_value = match callee.kind() {
            NodeKind::Member => !self.is_type(callee.part(Role::Subject)),
            kind => kind == NodeKind::MemberBinding,
        };
        is_on_value && self.model.member_decl(method).parameters.first().is_some_and(|first| first.is_this)
    }

    /// Each `Argument` node of a call, with the position of its parameter. The elements of `params` all have the last.
    pub fn arguments_of<'t>(&self, call: Node<'t>, callee: MemberId) -> Vec<(Node<'t>, Option<usize>)> {
        let parameters = &self.model.member_decl(callee).parameters;
        let skipped =
            usize::from(call.kind() == NodeKind::Call && self.passes_receiver(call.part(Role::Callee), callee));
        let nodes = call.child_of_kind(NodeKind::ArgumentList).unwrap_or(call).children_of_kind(NodeKind::Argument);
        let mut paired = Vec::new();
        for (index, (node, argument)) in nodes.zip(arguments(call)).enumerate() {
            let position = match argument.name {
                _ if argument.is_assignment => None,
                Some(name) => parameters.iter().position(|parameter| parameter.name == name.name),
                None => parameters.len().checked_sub(1).map(|last| last.min(index + skipped)),
            };
            paired.push((node, position));
        }
        paired
    }
}
