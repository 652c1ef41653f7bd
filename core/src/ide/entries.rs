//! The lines at which members begin to run, for a debugger.

use serde::Serialize;

use super::call_graph::{Direction, Node, Stop, call_tree};
use super::lambdas::LambdaBody;
use super::{frameworks, parts, short_name};
use crate::base::{HashSet, Span, parallel};
use crate::decl::MemberKind;
use crate::lang::csharp::has_csharp;
use crate::lang::csharp::syntax::{Body, Kind};
use crate::model::index::Document;
use crate::model::summary::Summary;
use crate::model::{MemberId, Model, Place, Symbol};
use crate::workspace::Snapshot;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Entry {
    /// `Type.Member`
    pub name: String,
    /// Absolute.
    pub path: String,
    pub line: u32,
    pub end_line: u32,
    pub parameters: Vec<String>,
    /// Such as `Type.set_Name`: accessors that begin on the same line, since a line's breakpoint binds only once.
    pub twins: Vec<String>,
    /// Its file has an `#if`, so the program may lack it.
    pub is_conditional: bool,
    /// For the handler of a route, which is no member.
    pub lambda: Option<LambdaBody>,
}

/// Its file, and the line and column of its start and of its end.
pub type CatchBlock = (String, (u32, u32), (u32, u32));

pub struct Reached {
    pub entries: Vec<Entry>,
    /// The call graph was too large to follow to its end.
    pub is_cut: bool,
}

/// The entries of the roots, of what overrides or implements them, and of what those call up to `depth` calls away.
pub fn reached(snapshot: &Snapshot, roots: &[MemberId], depth: usize) -> Reached {
    let model = &snapshot.model;
    let named = call_tree(snapshot, roots, Direction::Callees, 0);
    let all = call_tree(snapshot, roots, Direction::Callees, depth);
    let member = |node: Node| node.symbol().and_then(Symbol::member);
    // Properties would bury the calls.
    let is_call = |&id: &MemberId| matches!(model.member_kind(id), MemberKind::Method | MemberKind::Constructor);
    let callees = all.iter().filter_map(|line| member(line.edge.node)).filter(is_call);
    let members = named.iter().filter_map(|line| member(line.edge.node)).chain(callees);
    // Each framework may have a declaration of its own.
    let members = frameworks::under_all_frameworks(model, &Vec::from_iter(members.map(Symbol::Member)));
    let members = members.into_iter().filter_map(Symbol::member);
    let mut seen = HashSet::default();
    let entries = members.flat_map(|id| entries_of(model, id)).filter(|it| seen.insert((it.path.clone(), it.line)));
    Reached { entries: entries.collect(), is_cut: all.iter().any(|line| line.stop == Some(Stop::TooLarge)) }
}

fn entries_of(model: &Model, id: MemberId) -> Vec<Entry> {
    let places = parts::places(model, Symbol::Member(id)).into_iter().filter(|_| model.role(id).is_none());
    places.flat_map(|place| entries_at(model, id, place)).collect()
}

fn entries_at(model: &Model, id: MemberId, place: Place) -> Vec<Entry> {
    let (document, kind) = (model.document(place.part.document), model.member_kind(id));
    let (text, name) = (&document.summary.text, short_name(model, Symbol::Member(id)));
    // It calls its base's constructor before its body begins.
    let begins_at_name = kind == MemberKind::Constructor && !model.is_static(id) && has_csharp(&document.summary);
    let mut entries = Vec::<Entry>::new();
    for (accessor, body) in bodies(&document.summary, kind, place.body) {
        let start = body.end - body.of(text.as_str()).trim_start().len() as u32;
        let mut entry = Entry {
            name: name.clone(),
            path: document.path.to_string(),
            line: text.line_of(if begins_at_name { place.name_at } else { start }),
            end_line: text.line_of(body.end),
            parameters: model.member_decl(id).parameters.iter().map(|it| it.name.to_string()).collect(),
            is_conditional: text.as_str().contains("#if"),
            ..Entry::default()
        };
        if let Some((first, accessor)) = entries.pop_if(|first| first.line == entry.line).zip(accessor) {
            let (owner, member) = name.rsplit_once('.').unwrap_or_default();
            let member = if kind == MemberKind::Indexer { "Item" } else { member };
            entry = Entry { end_line: entry.end_line, twins: vec![format!("{owner}.{accessor}_{member}")], ..first };
        }
        entry.parameters.extend(accessor.filter(|&it| it != "get").map(|_| "value".to_owned()));
        entries.push(entry);
    }
    entries
}

/// A member's body, or those of its accessors, each with the prefix of its method's name.
fn bodies(summary: &Summary, kind: MemberKind, body: Body) -> Vec<(Option<&'static str>, Span)> {
    let has_accessors = matches!(kind, MemberKind::Property | MemberKind::Indexer | MemberKind::Event);
    let list = match body {
        Body::Block(span) if has_accessors && has_csharp(summary) => span,
        Body::Block(span) | Body::Expression(span) if !matches!(kind, MemberKind::Field | MemberKind::EnumMember) => {
            return vec![(None, span)];
        }
        _ => return Vec::new(),
    };
    let mut lexer = summary.code().lexer_in(Span::new(list.start + 1, list.end));
    let (mut found, mut expression, mut accessor) = (Vec::new(), None, None);
    while let Some(token) = lexer.next() {
        match token.kind {
            Kind::Word if expression.is_none() => {
                let word = token.span.of(summary.text.as_str());
                let word = if word == "init" { "set" } else { word };
                accessor = ["get", "set", "add", "remove"].into_iter().find(|it| *it == word).or(accessor);
            }
            Kind::Arrow => expression = expression.or(Some(token.span.end)),
            Kind::Mark(b'{') if lexer.skip_braces() && expression.is_none() => {
                found.push((accessor, Span::new(token.span.start, lexer.offset())))
            }
            Kind::Mark(b';') => {
                found.extend(expression.take().map(|start| (accessor, Span::new(start, token.span.end))))
            }
            _ => {}
        }
    }
    found
}

pub fn catch_blocks(model: &Model) -> Vec<CatchBlock> {
    let of_document = |document: &Document| {
        let (text, code) = (&document.summary.text, document.summary.code());
        let block_after = |word: u32| {
            let mut lexer = code.lexer_in(Span::new(word, code.text.len() as u32));
            lexer.find(|token| token.is(b'{'))?;
            lexer.skip_braces().then(|| (document.path.to_string(), text.position(word), text.position(lexer.offset())))
        };
        let words = code.lexer().filter(|token| token.kind == Kind::Word && token.span.of(code.text) == "catch");
        Vec::from_iter(words.filter_map(|word| block_after(word.span.start)))
    };
    let may_catch = |it: &&Document| {
        model.index.is_main(it.assembly) && has_csharp(&it.summary) && it.summary.text.as_str().contains("catch")
    };
    parallel::map(model.documents.iter().filter(may_catch).collect(), of_document).concat()
}
