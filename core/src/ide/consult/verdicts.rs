//! Whether a word means a symbol, by the compiler. Only a declaration without errors counts, and a word is ruled out
//! only if the compiler names something else for it: silence proves nothing.

use super::identity::Identity;
use super::words::{Standing, Word, declaration_word};
use super::{Consultant, is_served};
use crate::base::HashMap;
use crate::decl::{MemberKind, Modifiers};
use crate::error::Error;
use crate::ide::{documentation_id, name_of};
use crate::language_server::{Conversation, Place};
use crate::model::index::DocumentId;
use crate::model::{Model, Symbol};

pub struct Subject<'a> {
    pub symbols: &'a [Symbol],
    /// Locals and parameters, by their declarations.
    pub locals: &'a [(DocumentId, u32)],
    /// Whether all that the symbols override or implement is among them. The server's references do not tell those apart.
    pub is_closed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    /// Without a symbol for a local.
    Means(Option<Symbol>),
    MeansOther,
    /// The compiler accepts the declaration around it, yet names nothing for it.
    Silent,
    Unknown,
}

fn is_constructor(model: &Model, symbol: Symbol) -> bool {
    matches!(symbol, Symbol::Member(id) if model.member_kind(id) == MemberKind::Constructor)
}

fn overloads(model: &Model, symbol: Symbol) -> Vec<Symbol> {
    let Symbol::Member(id) = symbol else { return Vec::new() };
    model.members_named(id.owner, model.member_name(id)).map(|other| Symbol::Member(model.canonical(other))).collect()
}

fn fills_a_slot(model: &Model, symbol: Symbol) -> bool {
    let Symbol::Member(id) = symbol else { return false };
    let decl = model.member_decl(id);
    decl.is(Modifiers::OVERRIDE) || decl.explicit_interface.is_some() || !model.implemented(id).is_empty()
}

/// Where the server can be asked about it. A constructor goes by its type's name.
pub fn anchor(consultant: &Consultant, symbol: Symbol) -> Option<Place> {
    let model = consultant.model();
    let named = match symbol {
        Symbol::Member(id) if is_constructor(model, symbol) => Symbol::Type(id.owner),
        _ => symbol,
    };
    let place = model.place(named).filter(|place| is_served(model.document(place.part.document)))?;
    let word = declaration_word(model, place.part.document, place.name_at, name_of(model, named))?;
    consultant.place(place.part.document, word.start)
}

/// One verdict for each word. It fails if the server has not loaded a declaration's project.
pub fn judge(
    consultant: &Consultant,
    conversation: &mut dyn Conversation,
    subject: &Subject,
    words: &[Word],
) -> Result<Vec<Verdict>, Error> {
    let mut judge = Judge { consultant, conversation, subject, listed: HashMap::default(), identities: Vec::new() };
    for &symbol in subject.symbols {
        judge.learn(symbol)?;
    }
    for place in subject.locals.iter().filter_map(|&(document, at)| consultant.place(document, at)) {
        judge.listed.extend(judge.conversation.references(place)?.into_iter().map(|end| (end, None)));
    }
    // In the order of compilation, so that the server checks each file once.
    let place_of = |(index, word): (usize, &Word)| Some((index, consultant.place(word.document, word.span.start)?));
    let mut places: Vec<_> = words.iter().enumerate().filter_map(place_of).collect();
    places.sort_by_key(|(_, place)| place.file);
    let mut verdicts = vec![Verdict::Unknown; words.len()];
    for (index, place) in places {
        verdicts[index] = judge.verdict(&words[index], place)?;
    }
    Ok(verdicts)
}

struct Judge<'a> {
    consultant: &'a Consultant<'a>,
    conversation: &'a mut dyn Conversation,
    subject: &'a Subject<'a>,
    /// The server's references to the subject, by where each name ends. A local's have no symbol.
    listed: HashMap<Place, Option<Symbol>>,
    identities: Vec<Identity>,
}

impl Judge<'_> {
    /// Asks at a symbol's declaration what the compiler calls it, and where it is used.
    fn learn(&mut self, symbol: Symbol) -> Result<(), Error> {
        let model = self.consultant.model();
        let is_constructor = is_constructor(model, symbol);
        let is_distinct = self.subject.is_closed || !fills_a_slot(model, symbol);
        let mut confirmed_id = None;
        if is_distinct && let Some(anchor) = anchor(self.consultant, symbol) {
            confirmed_id = self.conversation.identify(anchor)?;
            // A constructor's anchor is its type, whose references are not its own.
            if !is_constructor {
                for end in self.conversation.references(anchor)? {
                    self.listed.entry(end).or_insert(Some(symbol));
                }
            }
        }
        let mut rivals = Vec::new();
        for rival in overloads(model, symbol).into_iter().filter(|other| !self.subject.symbols.contains(other)) {
            if !is_constructor && let Some(anchor) = anchor(self.consultant, rival) {
                rivals.extend(self.conversation.identify(anchor)?);
            }
            rivals.push(documentation_id(model, rival));
        }
        let id = documentation_id(model, symbol);
        self.identities.push(Identity { symbol, id, confirmed_id, is_constructor, rivals });
        Ok(())
    }

    fn verdict(&mut self, word: &Word, place: Place) -> Result<Verdict, Error> {
        let listed = self.listed.get(&Place { at: word.span.end, ..place }).map(|&symbol| Verdict::Means(symbol));
        let is_open = match word.standing {
            Standing::Possible | Standing::Unbound => true,
            Standing::Proved => listed.is_none(),
            _ => false,
        };
        if !is_open || self.conversation.gap(place.file).is_some() {
            return Ok(listed.unwrap_or(Verdict::Unknown));
        }
        // After an error the compiler guesses, for one by the last record that has such a field.
        let snapshot = self.consultant.snapshot;
        let unit = snapshot.bindings.unit_at(&snapshot.model, word.document, word.span.start);
        if self.conversation.errors(place.file)?.iter().any(|it| unit.is_none_or(|unit| unit.holds(it.at))) {
            return Ok(Verdict::Unknown);
        }
        if let Some(verdict) = listed {
            return Ok(verdict);
        }
        Ok(match self.conversation.identify(place)? {
            Some(id) => self.verdict_by_id(word, &id),
            None => Verdict::Silent,
        })
    }

    fn verdict_by_id(&self, word: &Word, id: &str) -> Verdict {
        if let Some(identity) = self.identities.iter().find(|it| it.matches(id) == Some(true)) {
            return Verdict::Means(Some(identity.symbol));
        }
        if self.identities.iter().any(|it| it.matches(id).is_none()) {
            return Verdict::Unknown;
        }
        let has_locals = !self.subject.locals.is_empty();
        // A local has no id, so only its absence from the references speaks against this word.
        if has_locals && id.is_empty() {
            return Verdict::Silent;
        }
        // What the binder proved gives way only to ids that the compiler itself gave.
        let can_overrule = !has_locals && self.identities.iter().all(|it| it.confirmed_id.is_some());
        if word.standing == Standing::Proved && !can_overrule { Verdict::Silent } else { Verdict::MeansOther }
    }
}
