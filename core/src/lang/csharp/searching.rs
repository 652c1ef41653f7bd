//! Where C# may use a name or a member, told from tokens alone.

use super::{CSharp, possible, syntax};
use crate::base::{Code, Name, Span, word_start};
use crate::decl::MemberKind;
use crate::model::frontend::Searching;
use crate::model::index::{DocumentId, TypeId};
use crate::model::summary::Summary;
use crate::model::{MemberId, Model, Symbol, Unit, Use};

const EVERY_UNIT: &[&str] = &[""];

/// Text that every use of such a member without its name has in its unit. An empty one matches every unit.
pub fn signs_of(kind: MemberKind, name: &str) -> &'static [&'static str] {
    match (kind, name) {
        // A search finds `base(...)` and `this(...)` through the hierarchy.
        (MemberKind::Constructor, _) => &["new(", "new (", "new  ", "new\t", "new\n", "new\r", "new/", "new /"],
        (MemberKind::Operator | MemberKind::Conversion, _) | (_, "Deconstruct") => EVERY_UNIT,
        (MemberKind::Indexer, _) | (_, "Length" | "Count" | "Slice") => &["["],
        (_, "GetEnumerator" | "GetAsyncEnumerator" | "MoveNext" | "MoveNextAsync" | "Current") => &["foreach", ".."],
        (_, "Dispose" | "DisposeAsync") => &["using", "foreach", ".."],
        (_, "GetAwaiter" | "GetResult" | "IsCompleted") => &["await"],
        (_, "Add") => &["new", "["],
        (_, "AppendLiteral" | "AppendFormatted") => &["$"],
        (_, "GetPinnableReference") => &["fixed"],
        (_, "Select" | "SelectMany" | "Where" | "Join" | "GroupJoin" | "GroupBy" | "Cast") => &["from"],
        (_, "OrderBy" | "OrderByDescending" | "ThenBy" | "ThenByDescending") => &["orderby"],
        _ => &[],
    }
}

impl Searching for CSharp {
    fn name_start(&self, summary: &Summary, offset: u32) -> u32 {
        word_start(summary.text.as_str(), offset)
    }

    fn occurrences(&self, code: Code, span: Span, name: &str) -> Vec<u32> {
        let words = syntax::words_in(code, span).into_iter();
        words.filter(|&word| code.name(word) == name.trim_start_matches('@')).map(|word| word.start).collect()
    }

    fn is_name_on_line(&self, summary: &Summary, at: u32) -> bool {
        let line = summary.text.line_span(summary.text.line_of(at)).unwrap_or_default();
        syntax::words_in(Code::plain(summary.text.as_str()), line).iter().any(|word| word.holds(at))
    }

    /// Lexing costs far less than parsing, and most words in comments and strings are no uses.
    fn may_use_name(&self, code: Code, unit: &Unit, name: Name) -> bool {
        let is_name = |word: &Span| word.of(code.text).trim_start_matches('@') == name.as_str();
        // A token is one word at most, unless it is an interpolated string.
        let mut candidates = code.lexer_in(unit.span).filter(|token| token.span.len() as usize >= name.len());
        let has_name =
            |span: Span| span.of(code.text).contains(name.as_str()) && syntax::words_in(code, span).iter().any(is_name);
        candidates.any(|token| has_name(token.span))
            || syntax::crefs(code, unit.trivia).iter().any(|cref| cref.of(code.text).contains(name.as_str()))
    }

    fn signs(&self, model: &Model, member: MemberId) -> &'static [&'static str] {
        let decl = model.member_decl(member);
        let is_constructor = decl.kind == MemberKind::Constructor;
        if builds_collection(model, member)
            || is_constructor && model.has_attribute(member.owner, "InterpolatedStringHandler")
        {
            // The arguments of any call may become a `params` collection or a handler.
            return EVERY_UNIT;
        }
        if matches!(decl.name.as_str(), "Length" | "Count") && !may_be_indexed(model, member.owner) {
            // Most such properties are not a list's, and most units have a bracket.
            return &["^", ".."];
        }
        signs_of(decl.kind, &decl.name)
    }

    fn may_mean(&self, model: &Model, document: DocumentId, unbound: &Use, symbol: Symbol) -> bool {
        possible::may_mean(model, document, unbound, symbol)
    }
}

/// Whether a collection expression may call the member to make its value.
fn builds_collection(model: &Model, member: MemberId) -> bool {
    let decl = model.member_decl(member);
    let needs_arguments = decl.parameters.iter().any(|parameter| parameter.default.is_none() && !parameter.is_params);
    if decl.kind == MemberKind::Constructor && !needs_arguments || decl.name == "Add" {
        return declares_or_inherits(model, member.owner, "GetEnumerator");
    }
    let is_static_method = decl.kind == MemberKind::Method && model.is_static(member);
    is_static_method && model.signature(member).ty.id().is_some_and(|id| has_builder(model, id))
}

fn has_builder(model: &Model, id: TypeId) -> bool {
    model.index.ty(id).in_library.is_none() && model.has_attribute(id, "CollectionBuilder")
}

fn may_be_indexed(model: &Model, owner: TypeId) -> bool {
    let mut types = model.descendants(owner).into_iter().chain([owner]);
    types.any(|id| declares_or_inherits(model, id, "this[]") || declares_or_inherits(model, id, "Slice"))
}

/// An interface's member counts too, since the type may implement it explicitly.
fn declares_or_inherits(model: &Model, id: TypeId, name: &str) -> bool {
    let ty = model.self_type(id);
    let ancestors = model.base_classes(&ty).into_iter().chain(model.listed_interfaces(&ty));
    let mut owners = ancestors.filter_map(|ancestor| ancestor.id()).chain([id]);
    owners.any(|owner| model.members_named(owner, Name::new(name)).next().is_some())
}
