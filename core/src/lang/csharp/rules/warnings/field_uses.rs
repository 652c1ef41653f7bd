//! What the fields of one check share while each asks whether it is used.
//!
//! A designer's form has hundreds of fields and one method that mentions them all. That method is bound once for all of
//! them, and the form's text is read once.

use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock};

use memchr::memmem::Finder;

use super::unused::{Usage, note};
use crate::base::words::{is_in_word, whole_words};
use crate::base::{HashMap, Name, Span, lock};
use crate::decl::MemberKind;
use crate::model::index::DocumentId;
use crate::model::tree::{Node, NodeKind};
use crate::model::{MemberId, Model, Unit};

/// In a shorter type, searching for each field is quicker than counting all words.
const LONG_TYPE_BYTES: u32 = 32 << 10;

type Piece = (DocumentId, Span);
type Shared<K, V> = Mutex<HashMap<K, Arc<OnceLock<Arc<V>>>>>;

#[derive(Default)]
pub struct FieldUses {
    words: Shared<Piece, HashMap<Box<str>, Spelled>>,
    units: Shared<Piece, UnitUses>,
}

/// How often a word stands in a text.
#[derive(Clone, Copy, Default)]
pub struct Spelled {
    /// Before a lone `=`.
    pub before_equals: usize,
    pub elsewhere: usize,
}

impl Spelled {
    fn count(&mut self, text_after: &str) {
        let rest = text_after.trim_start();
        if rest.starts_with('=') && !rest.starts_with("==") {
            self.before_equals += 1;
        } else {
            self.elsewhere += 1;
        }
    }
}

#[derive(Default)]
pub struct UnitUses {
    /// With the name that the field is written by.
    fields: HashMap<(MemberId, Name), Usage>,
    /// Where each name stands that is neither a local nor a proved member.
    open_names: HashMap<Name, Vec<u32>>,
    has_errors: bool,
}

impl UnitUses {
    /// `declared` is the name in a field's declaration.
    pub fn may_miss_use_of(&self, declared: Node) -> bool {
        let mut places = self.open_names.get(&declared.name()).into_iter().flatten();
        self.has_errors || places.any(|&at| at != declared.start())
    }

    pub fn usage_of(&self, field: MemberId, name: Name) -> Option<&Usage> {
        self.fields.get(&(field, name))
    }
}

/// No lock is held while the value is worked out.
fn get_or_make<K: Eq + Hash, V>(shared: &Shared<K, V>, key: K, make: impl FnOnce() -> V) -> Arc<V> {
    let cell = lock(shared).entry(key).or_default().clone();
    cell.get_or_init(|| Arc::new(make())).clone()
}

impl FieldUses {
    /// Within the type at `span`.
    pub(super) fn spelled(&self, model: &Model, document: DocumentId, span: Span, name: &str) -> Spelled {
        let text = span.of(model.document(document).summary.text.as_str());
        if span.len() > LONG_TYPE_BYTES && name.chars().all(is_in_word) {
            let words = get_or_make(&self.words, (document, span), || count_words(text));
            return words.get(name).copied().unwrap_or_default();
        }
        let mut spelled = Spelled::default();
        for at in whole_words(text, &Finder::new(name)) {
            spelled.count(&text[at as usize + name.len()..]);
        }
        spelled
    }

    pub(super) fn in_unit(&self, model: &Model, unit: &Unit) -> Arc<UnitUses> {
        get_or_make(&self.units, (unit.scope.document, unit.span), || {
            let body = unit.body(model);
            let mut uses = UnitUses { has_errors: body.tree.has_errors(), ..UnitUses::default() };
            for name in body.tree.root().descendants().filter(|it| it.kind() == NodeKind::Identifier) {
                match body.member(name) {
                    Some(id) if model.member_kind(id) == MemberKind::Field => {
                        note(&body, name, uses.fields.entry((id, name.name())).or_default());
                    }
                    None if body.local(name).is_none() => {
                        uses.open_names.entry(name.name()).or_default().push(name.start());
                    }
                    _ => {}
                }
            }
            uses
        })
    }
}

fn count_words(text: &str) -> HashMap<Box<str>, Spelled> {
    let mut words: HashMap<&str, Spelled> = HashMap::default();
    let mut rest = text;
    while let Some(start) = rest.find(is_in_word) {
        let from_word = &rest[start..];
        let word;
        (word, rest) = from_word.split_at(from_word.find(|c| !is_in_word(c)).unwrap_or(from_word.len()));
        words.entry(word).or_default().count(rest);
    }
    words.into_iter().map(|(word, spelled)| (word.into(), spelled)).collect()
}
