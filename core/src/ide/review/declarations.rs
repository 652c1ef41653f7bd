//! Which declarations differ between two models. Comments, layout and the file that holds one do not count.

use indexmap::{IndexMap, IndexSet};
use xxhash_rust::xxh3::Xxh3;

use super::Side;
use crate::base::{FilePath, HashSet, Name, Span};
use crate::decl::{MemberKind, TypeKind};
use crate::ide::call_graph::Node;
use crate::ide::compatibility::likeliest;
use crate::ide::structure::impact::with_members;
use crate::ide::{Brief, Describer, documentation_id};
use crate::lang::csharp::is_csharp;
use crate::model::index::{AssemblyId, DocumentId, Part, TypeId};
use crate::model::summary::Summary;
use crate::model::{Extent, Model, Symbol, Target, Ty, copies_of};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum How {
    Removed,
    Signature,
    Added,
    Body,
}

pub struct ChangedDeclaration {
    pub how: How,
    /// As it is now, unless it was removed.
    pub brief: Brief,
}

/// The nodes and the types are those of the newer model.
#[derive(Default)]
pub struct Differences {
    /// By path and line. The members of a type that comes or goes are not listed.
    pub declarations: Vec<ChangedDeclaration>,
    /// What runs otherwise than before, or in the place of something that is gone.
    pub changed: Vec<Node>,
    /// The types that have lost a member.
    pub holders: Vec<TypeId>,
    /// Projects in which anything may be affected, each with the file that is the reason.
    pub whole_projects: Vec<(AssemblyId, FilePath)>,
}

/// All the parts of one type, or both halves of a partial member.
struct Declared {
    node: Node,
    /// Sums of the hashes of the parts, so that their order does not count.
    header: u64,
    whole: u64,
}

/// By compilation and documentation id.
type Declarations = IndexMap<(AssemblyId, String), Declared>;

pub fn compare(before: Side, after: Side, paths: &[&FilePath], base: &FilePath) -> Differences {
    let mut differences = Differences::default();
    let (mut old, mut new) = (Declarations::new(), Declarations::new());
    for &path in paths {
        let directives = |side: Side, is_global| {
            let first = copies_of(side.model, path).next();
            first.map(|id| directives(&side.model.document(id).summary, is_global)).unwrap_or_default()
        };
        let has_other_usings = directives(before, false) != directives(after, false);
        let has_other_globals = directives(before, true) != directives(after, true);
        for (side, declarations) in [(before, &mut old), (after, &mut new)] {
            for document in copies_of(side.model, path) {
                Reader { side, document, reads_meanings: has_other_usings }.add_to(declarations);
                if has_other_globals {
                    differences.whole_projects.push((side.model.document(document).assembly, path.clone()));
                }
            }
        }
    }

    let mut listed: Vec<(How, Node)> = Vec::new();
    for (key, now) in &new {
        match old.get(key) {
            None => listed.push((How::Added, now.node)),
            Some(then) if then.header != now.header => listed.push((How::Signature, now.node)),
            Some(then) if then.whole != now.whole => listed.push((How::Body, now.node)),
            Some(_) => {}
        }
    }
    for &(_, node) in &listed {
        match node {
            Node::Symbol(symbol) => differences.changed.extend(with_members(after.model, &[symbol])),
            Node::TopLevel(..) => differences.changed.push(node),
        }
    }
    for (_, then) in old.iter().filter(|(key, _)| !new.contains_key(*key)) {
        let Node::Symbol(symbol) = then.node else { continue };
        let Some(holder) = symbol.member().and_then(|id| counterpart(before.model, id.owner, after.model)) else {
            // A partial type is still there when it has lost one part.
            let is_gone = |id| counterpart(before.model, id, after.model).is_none();
            if matches!(symbol, Symbol::Type(id) if is_gone(id)) {
                listed.push((How::Removed, then.node));
            }
            continue;
        };
        let name = symbol.member().map_or(Name::EMPTY, |id| before.model.member_name(id));
        let namesakes = namesakes(after.model, holder, name);
        // Its documentation id has its parameters, so one that has other parameters now seems to be new.
        let is_successor = |it: &&mut (How, Node)| it.0 == How::Added && namesakes.contains(&it.1);
        match listed.iter_mut().find(is_successor) {
            Some(successor) => successor.0 = How::Signature,
            None => {
                listed.push((How::Removed, then.node));
                differences.changed.extend(namesakes);
                differences.holders.push(holder);
            }
        }
    }
    differences.changed = IndexSet::<Node>::from_iter(differences.changed).into_iter().collect();
    differences.declarations = describe(before.model, after.model, base, &listed);
    differences
}

/// The same type in another model of the same projects.
pub fn counterpart(model: &Model, id: TypeId, other: &Model) -> Option<TypeId> {
    let (entry, key) = (model.index.ty(id), documentation_id(model, Symbol::Type(id)));
    let is_same = |&it: &TypeId| {
        other.index.ty(it).assembly == entry.assembly && documentation_id(other, Symbol::Type(it)) == key
    };
    likeliest(model, id, other, other.index.types_named(entry.name).iter().copied().filter(is_same))
}

/// The members in source that take the calls of one that is gone: its overloads, and what it overrode or hid.
fn namesakes(model: &Model, holder: TypeId, name: Name) -> Vec<Node> {
    let ancestry = model.ancestry(holder);
    let mut owners = vec![holder];
    if name != ".ctor" {
        owners.extend(ancestry.classes.iter().chain(&ancestry.interfaces).filter_map(Ty::id));
    }
    let members = owners.into_iter().flat_map(|owner| model.members_named(owner, name));
    members.filter(|&id| model.member_place(id).is_some()).map(|id| Node::Symbol(Symbol::Member(id))).collect()
}

fn describe(before: &Model, after: &Model, base: &FilePath, listed: &[(How, Node)]) -> Vec<ChangedDeclaration> {
    let added: HashSet<Node> = listed.iter().filter(|it| it.0 == How::Added).map(|it| it.1).collect();
    let mut declarations = Vec::new();
    for &(how, node) in listed {
        let holder = node.symbol().and_then(Symbol::member).map(|id| Node::Symbol(Symbol::Type(id.owner)));
        if how != How::Added || !holder.is_some_and(|holder| added.contains(&holder)) {
            let model = if how == How::Removed { before } else { after };
            declarations.push(ChangedDeclaration { how, brief: node.brief(Describer { model, base }) });
        }
    }
    let key = |it: &ChangedDeclaration| (it.brief.path.clone(), it.brief.start_line, it.brief.name.clone(), it.how);
    declarations.sort_by_cached_key(key);
    declarations.dedup_by(|a, b| key(a) == key(b));
    declarations
}

/// Those that hold for the whole project, or those that hold for this file.
fn directives(summary: &Summary, is_global: bool) -> Vec<u64> {
    let usings = summary.namespaces.iter().flat_map(|namespace| &namespace.usings);
    let mut spans = Vec::from_iter(usings.filter(|using| using.is_global == is_global).map(|using| using.span));
    if is_global {
        spans.extend(&summary.global_attributes);
    }
    let mut hashes = Vec::from_iter(spans.into_iter().map(|span| hash_of(summary, &[span])));
    hashes.sort_unstable();
    hashes
}

fn hash_of(summary: &Summary, spans: &[Span]) -> u64 {
    let text = summary.text.as_str();
    let mut hasher = Xxh3::new();
    // Git may change the ends of lines as it checks a file out, within a string too.
    let mut add = |piece: &str| piece.lines().for_each(|line| hasher.update(format!("{line}\n").as_bytes()));
    for &span in spans {
        if is_csharp(summary) {
            summary.code().lexer_in(span).for_each(|token| add(token.span.of(text)));
        } else {
            // Layout has a meaning in the other languages.
            span.of(text).lines().filter(|line| !line.trim().is_empty()).for_each(|line| add(line.trim_end()));
        }
    }
    hasher.digest()
}

struct Reader<'a> {
    side: Side<'a>,
    document: DocumentId,
    /// With other `using` directives, the same text may mean something else.
    reads_meanings: bool,
}

impl Reader<'_> {
    fn add_to(&self, declarations: &mut Declarations) {
        let model = self.side.model;
        let document = model.document(self.document);
        let summary = &*document.summary;
        let mut add = |id: String, node: Node, header: u64, whole: u64| {
            let declared =
                declarations.entry((document.assembly, id)).or_insert(Declared { node, header: 0, whole: 0 });
            declared.header = declared.header.wrapping_add(header);
            declared.whole = declared.whole.wrapping_add(whole);
        };
        let header = |extent: &Extent| hash_of(summary, &[Span::new(extent.span.start, extent.header.end)]);
        if let Some(span) = summary.statements {
            let whole = hash_of(summary, &[span]) ^ self.meanings(span.start);
            add(document.path.to_string(), Node::TopLevel(self.document, span), 0, whole);
        }
        let between_members = if is_csharp(summary) { 0 } else { hash_of(summary, &between_members(summary)) };
        for (index, ty) in summary.types.iter().enumerate().filter(|(_, ty)| !ty.is_implied()) {
            let part = Part { document: self.document, index: index as u32 };
            let id = model.index.type_of(part);
            let blocks = ty.extensions.iter().fold(0, |sum, (extent, _)| sum ^ header(extent));
            let whole = between_members ^ blocks ^ self.meanings(ty.name_at);
            add(documentation_id(model, Symbol::Type(id)), Node::Symbol(Symbol::Type(id)), header(&ty.extent), whole);
            let mut previous = 0u64;
            for (index, member) in ty.members.iter().map(|member| &member.outline).enumerate() {
                let symbol = Symbol::Member(model.member_in(id, part, index));
                let mut whole = hash_of(summary, &[member.extent.span]) ^ self.meanings(member.name_at);
                // Without a value of its own, it has the one after that of the member before it.
                let has_value = member.extent.span.of(summary.text.as_str()).contains('=');
                if ty.decl.kind == TypeKind::Enum && member.kind == MemberKind::EnumMember && !has_value {
                    whole = whole.wrapping_add(previous.rotate_left(1));
                }
                previous = whole;
                add(documentation_id(model, symbol), Node::Symbol(symbol), header(&member.extent), whole);
            }
        }
    }

    /// A hash of what the names of the unit at that place bind to.
    fn meanings(&self, at: u32) -> u64 {
        let Side { model, bindings } = self.side;
        let unit = if self.reads_meanings { bindings.unit_at(model, self.document, at) } else { None };
        let Some(unit) = unit else { return 0 };
        let mut hasher = Xxh3::new();
        for found in unit.uses(model).iter().filter(|found| found.at >= unit.span.start) {
            if let Target::Symbol(symbol) = found.target {
                hasher.update(documentation_id(model, symbol).as_bytes());
            }
        }
        hasher.digest()
    }
}

/// The markup of a component, or the directives and the statements of a module.
fn between_members(summary: &Summary) -> Vec<Span> {
    let members = summary.types.iter().flat_map(|ty| &ty.members).map(|member| member.outline.extent);
    let mut members = Vec::from_iter(members.map(|extent| Span::new(extent.lead, extent.span.end)));
    members.sort_by_key(|span| span.start);
    let mut gaps = Vec::new();
    let mut start = 0;
    for member in members {
        gaps.push(Span::new(start, member.start));
        start = start.max(member.end);
    }
    gaps.push(Span::new(start, summary.text.as_str().len() as u32));
    gaps
}
