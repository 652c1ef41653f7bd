//! Which using directives a file needs. Wherever that is in doubt, they count as needed.

use super::using_scope;
use crate::base::{FilePath, HashSet, Name, Span};
use crate::decl::{MemberDecl, MemberKind, Using};
use crate::ide::edit::layout::is_conditional;
use crate::ide::edit::{Build, Solution, copies_of};
use crate::lang::csharp::syntax::{self, Code, Kind};
use crate::model::index::{Document, DocumentId, TypeId};
use crate::model::{Gaps, Meaning, Model, Position, Symbol, Target, Ty, Unit, Use, UseKind};

/// Which of a file's needs count.
pub struct Filter<'a> {
    pub holds: &'a (dyn Fn(u32) -> bool + Sync),
    /// Whether the uses of a type in a namespace count.
    pub counts: &'a (dyn Fn(&Model, TypeId) -> bool + Sync),
}

impl Filter<'_> {
    pub const ALL: Filter<'static> = Filter { holds: &|_| true, counts: &|_, _| true };
}

/// Where the words start that follow a dot or `::`, each with where the dotted name starts.
pub fn qualified_words(code: Code, unit: &Unit) -> Vec<(u32, u32)> {
    let mut tokens = Vec::from_iter(syntax::tokens_in(code, unit.span).into_iter().map(|it| it.0));
    for cref in syntax::crefs(code, unit.trivia) {
        tokens.extend(Code::plain(code.text).lexer_in(cref));
    }
    let mut words = Vec::<(u32, u32)>::new();
    for three in tokens.windows(3) {
        if three[2].kind == Kind::Word && (three[1].is(b'.') || three[1].kind == Kind::Colons) && !three[0].is(b'.') {
            let outer = words.last().filter(|it| it.0 == three[0].span.start).map(|it| it.1);
            words.push((three[2].span.start, outer.unwrap_or(three[0].span.start)));
        }
    }
    words
}

pub fn is_extension(decl: &MemberDecl) -> bool {
    decl.extension.is_some() || decl.parameters.first().is_some_and(|first| first.is_this)
}

/// The type that has to be in scope for this use: the one that it names, or the class of an extension member.
pub fn top_level_owner(model: &Model, found: &Use, is_qualified: bool) -> Option<TypeId> {
    let id = match found.target {
        Target::Symbol(Symbol::Member(id)) => {
            let decl = model.member_decl(id);
            if is_extension(decl) {
                return Some(id.owner);
            }
            if decl.kind != MemberKind::Constructor || found.kind != UseKind::Doc {
                return None;
            }
            id.owner
        }
        Target::Symbol(Symbol::Type(id)) => id,
        _ => return None,
    };
    let entry = model.index.ty(id);
    if !is_qualified && entry.parent.is_none() && entry.name == found.name { Some(id) } else { None }
}

#[derive(Default)]
struct Needs {
    namespaces: HashSet<Name>,
    /// The types whose members or nested types are used without them.
    statics: HashSet<TypeId>,
    /// Every word, and separately those that no binding vouches for.
    words: HashSet<Name>,
    unbound: HashSet<Name>,
    has_unknown_names: bool,
}

impl Needs {
    fn of(build: &dyn Build, id: DocumentId, filter: &Filter, is_compiled: &dyn Fn(u32) -> bool) -> Needs {
        let model = build.model();
        let mut needs = Needs::default();
        let code = model.document(id).summary.code();
        for unit in build.bindings().units(model, id).iter().filter(|unit| (filter.holds)(unit.span.start)) {
            let qualified = qualified_words(code, unit);
            let is_directive = unit.scope.position == Position::Using;
            let crefs = syntax::crefs(code, unit.trivia)
                .into_iter()
                .flat_map(|cref| syntax::words_in(Code::plain(code.text), cref));
            // A directive at the top resolves without the others, and an alias does not use itself.
            let is_independent = is_directive && unit.scope.namespace == 0;
            let declared = usize::from(is_directive && unit.span.of(code.text).contains('='));
            let words = syntax::words_in(code, unit.span).into_iter().skip(declared);
            let words = words.chain(crefs).filter(|_| !is_independent);
            needs.words.extend(words.map(|word| code.name(word)));
            for found in unit.uses(model).iter().filter(|_| !is_independent) {
                let is_qualified = qualified.iter().any(|it| it.0 == found.at);
                let owner = top_level_owner(model, found, is_qualified).filter(|&owner| (filter.counts)(model, owner));
                let namespace = owner.map(|owner| model.index.ty(owner).namespace);
                needs.namespaces.extend(namespace.filter(|&it| !model.levels(unit.scope).any(|level| level.1 == it)));
                needs.unbound.extend((!found.is_proved).then_some(found.name));
                match found.target {
                    Target::Symbol(Symbol::Member(id)) if !is_qualified || owner.is_some() => {
                        needs.statics.insert(id.owner);
                    }
                    Target::Symbol(Symbol::Type(id)) if !is_qualified => {
                        needs.statics.extend(model.index.ty(id).parent)
                    }
                    Target::Unknown | Target::UnknownExtension => {
                        needs.unbound.insert(found.name);
                        needs.has_unknown_names |= !is_directive;
                    }
                    _ => {}
                }
            }
        }
        for &span in code.inactive.iter().filter(|span| (filter.holds)(span.start)) {
            let words =
                syntax::words_in(Code::plain(code.text), span).into_iter().filter(|word| !is_compiled(word.start));
            needs.unbound.extend(words.map(|word| code.name(word)));
        }
        needs.words.extend(&needs.unbound);
        needs
    }

    fn include(&self, model: &Model, using: &Using, meaning: Meaning, gaps: &Gaps, filter: &Filter) -> bool {
        match (using.alias, meaning) {
            (Some(alias), _) => {
                let short = alias.strip_suffix("Attribute").map_or(alias, Name::new);
                self.words.contains(&alias) || self.words.contains(&short)
            }
            (_, Meaning::Namespace(name, _)) => {
                // Its real class library may lack the member that spares us an extension.
                let is_in_doubt = name.starts_with("System") && gaps.has_other_library;
                self.namespaces.contains(&name)
                    || offers(model, name, if is_in_doubt { &self.words } else { &self.unbound }, filter)
            }
            (_, Meaning::Type(Ty::Named(ty, _))) => {
                let mut owners = model.ancestry(ty).classes.iter().filter_map(Ty::id).rev().skip(1).chain([ty]);
                let has = |owner, &word: &Name| {
                    model.members_named(owner, word).next().is_some()
                        || !model.index.nested_types(owner, word).is_empty()
                };
                owners.any(|owner| self.statics.contains(&owner) || self.unbound.iter().any(|word| has(owner, word)))
            }
            _ => gaps.names.is_some() || self.has_unknown_names,
        }
    }
}

/// Whether one of the words is the name of a type or an extension member there.
fn offers(model: &Model, namespace: Name, words: &HashSet<Name>, filter: &Filter) -> bool {
    let types = |name| model.index.namespace_member(namespace, name).into_iter().flat_map(|member| &member.types);
    let is_query = |word: Name| namespace == "System.Linq" && matches!(word.as_str(), "select" | "group");
    words.iter().any(|&word| {
        let named = [Some(word), Name::existing(&format!("{word}Attribute"))].into_iter().flatten().flat_map(types);
        named.copied().chain(model.extenders(namespace, word)).any(|id| (filter.counts)(model, id)) || is_query(word)
    })
}

/// Those of the document's project.
pub fn global_usings<'a>(model: &'a Model, document: &Document) -> impl Iterator<Item = &'a Using> + use<'a> {
    let documents = model.index.assembly(document.assembly).global_usings.iter();
    documents.flat_map(|&id| &model.document(id).summary.namespaces[0].usings).filter(|using| using.is_global)
}

/// The directives of a file that no build needs, and whether others were spared only for fear of a missing package.
pub fn unneeded(solution: Solution, gaps: &[Vec<Gaps>], path: &FilePath, filter: &Filter) -> (Vec<Span>, bool) {
    let is_compiled = |at| solution.compiles(path, at);
    let mut all = Vec::new();
    let mut needed = HashSet::default();
    let mut feared = HashSet::default();
    for (&build, gaps) in solution.builds.iter().zip(gaps) {
        let model = build.model();
        for id in copies_of(model, path) {
            let document = model.document(id);
            let needs = Needs::of(build, id, filter, &is_compiled);
            let gaps = &gaps[document.assembly.index()];
            let is_read_in_part = document.summary.is_unbalanced || document.summary.is_too_deep;
            let identity =
                |using: &Using| (using.alias, using.is_static, using.target.to_string().replace("global::", ""));
            let global = Vec::from_iter(global_usings(model, document).map(identity));
            for (level, namespace) in document.summary.namespaces.iter().enumerate() {
                let mut seen = if level == 0 { global.clone() } else { Vec::new() };
                for using in namespace.usings.iter().filter(|using| !using.is_global) {
                    all.extend(Some(using.span).filter(|span| !all.contains(span)));
                    if seen.contains(&identity(using)) {
                        continue;
                    }
                    let is_certain = !is_conditional(document.summary.text.as_str(), using.span.start);
                    seen.extend(is_certain.then(|| identity(using)));
                    let meaning = model.meaning(using_scope(id, level), &using.target, &mut ());
                    let is_needed = is_read_in_part || needs.include(model, using, meaning, gaps, filter);
                    needed.extend(is_needed.then_some(using.span));
                    let may_be_needed = needs.has_unknown_names && gaps.names.is_some() && using.alias.is_none();
                    feared.extend(may_be_needed.then_some(using.span));
                }
            }
        }
    }
    all.retain(|span| !needed.contains(span));
    let count = all.len();
    all.retain(|span| !feared.contains(span));
    let is_held_back = all.len() < count;
    (all, is_held_back)
}
