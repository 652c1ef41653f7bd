//! Where C# may use a name or a member, told from tokens alone.

use super::{CSharp, syntax};
use crate::base::{Code, Name, Span, word_start};
use crate::decl::MemberKind;
use crate::model::frontend::Searching;
use crate::model::summary::Summary;
use crate::model::{MemberId, Model, Unit};

/// Text that every use of such a member without its name has in its unit. An empty one matches every unit.
pub fn signs_of(kind: MemberKind, name: &str) -> &'static [&'static str] {
    match (kind, name) {
        (MemberKind::Constructor, _) => &["new(", "new (", "base(", "base (", "this(", "this ("],
        (MemberKind::Operator | MemberKind::Conversion, _) | (_, "Deconstruct") => &[""],
        (MemberKind::Indexer, _) => &["["],
        (_, "GetEnumerator" | "GetAsyncEnumerator" | "MoveNext" | "MoveNextAsync" | "Current") => &["foreach", ".."],
        (_, "Dispose" | "DisposeAsync") => &["using", "foreach"],
        (_, "GetAwaiter" | "GetResult" | "IsCompleted") => &["await"],
        (_, "Add") => &["new", "["],
        (_, "Length" | "Count" | "Slice") => &["^", "..", "is [", "case [", "or [", "not [", "] =>"],
        (_, "Select" | "SelectMany" | "Where" | "Join" | "GroupJoin" | "GroupBy" | "Cast") => &["from "],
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
        syntax::words_in(code, unit.span).iter().any(is_name)
            || syntax::crefs(code, unit.trivia).iter().any(|cref| cref.of(code.text).contains(name.as_str()))
    }

    fn signs(&self, model: &Model, member: MemberId) -> &'static [&'static str] {
        let decl = model.member_decl(member);
        signs_of(decl.kind, &decl.name)
    }
}
