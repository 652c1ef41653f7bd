//! Visual Basic word by word, for renames.

use super::items::item_at;
use super::syntax::{Kind, documented_names, is_reserved, tokens_in};
use super::{VisualBasic, clashes};
use crate::base::words::{same_but_for_case, words_ignoring_case};
use crate::base::{Code, Name, Span};
use crate::decl::Modifiers;
use crate::model::frontend::{Companion, Derivation, DerivedName, ParameterMention, Words};
use crate::model::index::DocumentId;
use crate::model::summary::Summary;
use crate::model::{MemberId, Model, Symbol};

impl Words for VisualBasic {
    fn named(&self, code: Code, names: &[Name]) -> Vec<Span> {
        if names.iter().all(|name| words_ignoring_case(code.text, name).is_empty()) {
            return Vec::new();
        }
        let whole = Span::new(0, code.text.len() as u32);
        let mut tokens = tokens_in(code, whole);
        let mut further = code.inactive.to_vec();
        // Documentation lies between two tokens.
        let mut end = 0;
        for span in tokens.iter().map(|token| token.span).chain([Span::new(whole.end, whole.end)]) {
            if end < span.start {
                further.extend(documented_names(code, Span::new(end, span.start)).iter().map(|name| name.span));
            }
            end = span.end;
        }
        tokens.extend(further.into_iter().flat_map(|span| tokens_in(Code::plain(code.text), span)));
        tokens.retain(|token| {
            let word = self.unquoted(token.span.of(code.text));
            token.kind == Kind::Name && names.iter().any(|name| same_but_for_case(name, word))
        });
        let mut words: Vec<Span> = tokens.iter().map(|token| token.span).collect();
        words.sort_by_key(|word| word.start);
        words
    }

    fn opening_quote(&self, text: &str) -> u32 {
        u32::from(text.starts_with('['))
    }

    fn unquoted<'a>(&self, word: &'a str) -> &'a str {
        word.trim_matches(['[', ']'])
    }

    fn spelled(&self, name: &str) -> String {
        if is_reserved(name) { format!("[{name}]") } else { name.to_owned() }
    }

    fn is_declaration(&self, summary: &Summary, at: u32) -> bool {
        item_at(summary, at).is_some()
    }

    /// The name in a `Namespace` statement.
    fn is_part_of_declaration(&self, model: &Model, symbol: Symbol, document: DocumentId, word: Span) -> bool {
        let Symbol::Namespace(name) = symbol else { return false };
        let mut namespaces = model.document(document).summary.namespaces.iter();
        namespaces.any(|it| it.name_at == word.start && same_but_for_case(&it.full_name, &name))
    }

    fn parameter_mention(&self, text: &str, word: Span) -> Option<ParameterMention> {
        text[word.end as usize..].trim_start().starts_with(":=").then_some(ParameterMention::Label)
    }

    /// `_Total` for the property `Total`; `PaidEvent` and `PaidEventHandler` for the event `Paid`.
    fn companions(&self, model: &Model, symbol: Symbol, old: Name, new: Name) -> Vec<Companion> {
        let companion = |symbol| {
            let name = match symbol {
                Symbol::Member(id) => model.member_name(id),
                Symbol::Type(id) => model.index.ty(id).name,
                Symbol::Namespace(name) => name,
            };
            let ends = [("_", ""), ("get_", ""), ("set_", ""), ("", "Event"), ("", "EventHandler")];
            let (before, after) =
                ends.into_iter().find(|it| same_but_for_case(&name, &format!("{}{old}{}", it.0, it.1)))?;
            Some(Companion { symbol, old: name, new: Name::new(&format!("{before}{new}{after}")) })
        };
        model.compiled_forms(symbol).into_iter().filter_map(companion).collect()
    }

    fn derived_names(&self, model: &Model, symbol: Symbol, old: Name, new: Name) -> Vec<DerivedName> {
        let is_public =
            |it: &Companion| it.symbol.member().is_none_or(|id| !model.modifiers(id).contains(Modifiers::PRIVATE));
        let derived = |it: Companion| DerivedName {
            word: it.old.to_string(),
            derivation: Derivation::Becomes(it.new.to_string()),
        };
        self.companions(model, symbol, old, new).into_iter().filter(is_public).map(derived).collect()
    }

    fn fixed_name(&self, model: &Model, member: MemberId) -> Option<&'static str> {
        let place = model.member_place(member)?;
        let head = Span::new(place.extent.span.start, place.extent.header.end);
        let head = head.of(model.document(place.part.document).summary.text.as_str());
        let names_function = ["Alias", "EntryPoint"].iter().any(|word| !words_ignoring_case(head, word).is_empty());
        (model.modifiers(member).contains(Modifiers::EXTERN) && !names_function)
            .then_some("names a native function, since it has no Alias or EntryPoint")
    }

    fn rivals(&self, model: &Model, symbol: Symbol) -> Vec<Symbol> {
        clashes::rivals(model, symbol)
    }
}
