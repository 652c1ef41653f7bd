//! Where a XAML file may use a name, and how it spells one.

use super::Xaml;
use super::xml::Xml;
use crate::base::{Code, Name, Span, TextEdit};
use crate::decl::MemberKind;
use crate::lang::markup;
use crate::model::frontend::Searching;
use crate::model::index::DocumentId;
use crate::model::summary::Summary;
use crate::model::{MemberId, Model};

/// `{Translate}` is a `TranslateExtension`.
pub const EXTENSION: &str = "Extension";
/// `TitleProperty` holds the value of `Title`.
pub const PROPERTY: &str = "Property";

impl Searching for Xaml {
    fn name_start(&self, summary: &Summary, offset: u32) -> u32 {
        let text = summary.text.as_str();
        let at = markup::word_start(text, offset);
        // An end tag stands for its start tag.
        let Ok(xml) = Xml::parse(text) else { return at };
        let in_start_tag = xml.elements().find_map(|element| {
            let (name, end) = (xml.name(element), xml.name_in_end_tag(element)?);
            Span::new(end, end + name.len()).holds(at).then(|| name.start + at - end)
        });
        in_start_tag.unwrap_or(at)
    }

    fn occurrences(&self, code: Code, span: Span, name: &str) -> Vec<u32> {
        markup::occurrences(code.text, span, name)
    }

    fn is_name_on_line(&self, _: &Summary, _: u32) -> bool {
        true
    }

    fn signs(&self, _: &Model, _: MemberId) -> &'static [&'static str] {
        &[]
    }

    fn may_use_unspelled(&self, model: &Model, document: DocumentId, name: Name) -> bool {
        let text = model.document(document).summary.text.as_str();
        let stems = [
            name.strip_suffix(EXTENSION),
            name.strip_suffix(PROPERTY),
            name.strip_prefix("Get"),
            name.strip_prefix("Set"),
        ];
        stems.into_iter().flatten().any(|stem| !stem.is_empty() && text.contains(stem))
    }

    fn respell(&self, summary: &Summary, at: u32, old: Name, new: Name) -> Option<Vec<TextEdit>> {
        let text = summary.text.as_str();
        let word = markup::word_at(text, at);
        let spelled = if word.of(text) == old.as_str() {
            new.as_str()
        } else if old.strip_suffix(EXTENSION) == Some(word.of(text)) {
            new.strip_suffix(EXTENSION).filter(|short| !short.is_empty()).unwrap_or(&new)
        } else {
            return Some(Vec::new());
        };
        let mut edits = vec![TextEdit::new(word, spelled)];
        let is_in_tag_name =
            text[..at as usize].trim_end_matches(|c| markup::is_in_name(c) || c == ':' || c == '.').ends_with('<');
        if is_in_tag_name
            && let Ok(xml) = Xml::parse(text)
            && let Some(element) = xml.elements().find(|&element| xml.name(element).holds(at))
            && let Some(end) = xml.name_in_end_tag(element)
        {
            let start = end + at - xml.name(element).start;
            edits.push(TextEdit::new(Span::new(start, start + word.len()), spelled));
        }
        Some(edits)
    }

    fn named_after(&self, model: &Model, member: MemberId, new: Name) -> Vec<(MemberId, Name)> {
        if model.member_kind(member) != MemberKind::Property {
            return Vec::new();
        }
        let with_suffix = |name: Name| Name::new(&format!("{name}{PROPERTY}"));
        let is_registration = |&id: &MemberId| {
            model.is_static(id) && model.member_decl(id).ty.last_name().is_some_and(|ty| ty.ends_with(PROPERTY))
        };
        let fields = model.members_named(member.owner, with_suffix(model.member_name(member)));
        fields.filter(is_registration).map(|field| (field, with_suffix(new))).collect()
    }
}
