//! Where Visual Basic may use a name or a member.

use super::members::indexer_name;
use super::syntax::{Kind, tokens_in};
use super::{LANGUAGE, VisualBasic};
use crate::base::words::same_but_for_case;
use crate::base::{Code, Name, Span, word_start};
use crate::decl::MemberKind;
use crate::model::frontend::Searching;
use crate::model::summary::Summary;
use crate::model::{MemberId, Model};

impl Searching for VisualBasic {
    /// That of an escaped name is its bracket.
    fn name_start(&self, summary: &Summary, offset: u32) -> u32 {
        let start = word_start(summary.text.as_str(), offset);
        start - u32::from(summary.text.as_str()[..start as usize].ends_with('['))
    }

    fn occurrences(&self, code: Code, span: Span, name: &str) -> Vec<u32> {
        let names = tokens_in(code, span).into_iter().filter(|token| token.kind == Kind::Name);
        let name = name.trim_matches(['[', ']']);
        names.filter(|it| same_but_for_case(&it.identifier(code.text).name, name)).map(|it| it.span.start).collect()
    }

    fn is_name_on_line(&self, summary: &Summary, at: u32) -> bool {
        let line = summary.text.line_span(summary.text.line_of(at)).unwrap_or_default();
        let tokens = tokens_in(Code::plain(summary.text.as_str()), line);
        tokens.iter().any(|token| token.kind == Kind::Name && token.span.holds(at))
    }

    /// They are in [`Searching::own_signs`], so that they cost no other language anything.
    fn signs(&self, _model: &Model, _member: MemberId) -> &'static [&'static str] {
        &[]
    }

    fn own_signs(&self, name: Name) -> &'static [&'static str] {
        match name.as_str() {
            "GetEnumerator" | "MoveNext" | "Current" => &["Each"],
            "Dispose" => &["Using", "Each"],
            "GetAwaiter" | "GetResult" | "IsCompleted" => &["Await"],
            "Add" | "Select" | "SelectMany" | "Where" | "Join" | "GroupJoin" | "GroupBy" | "Distinct" | "OrderBy"
            | "OrderByDescending" | "Skip" | "SkipWhile" | "Take" | "TakeWhile" => &["From", "Aggregate"],
            "implicit" | "explicit" | "true" | "false" | "this[]" => &[""],
            // An operator.
            name if name.starts_with("op_") || name.starts_with(|c: char| c != '_' && c.is_ascii_punctuation()) => {
                &[""]
            }
            _ => &[],
        }
    }

    fn other_name(&self, model: &Model, member: MemberId) -> Option<Name> {
        let is_present = model.frontends().any(|frontend| *frontend.language() == LANGUAGE);
        (is_present && model.member_kind(member) == MemberKind::Indexer).then(|| Name::new(indexer_name(model, member)))
    }
}
