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
    let (model, bindings) = (consultant.model(), &consultant.snapshot.bindings);
    let (mut listed, mut identities) = (HashMap::default(), Vec::new());
    for &symbol in subject.symbols {
        let (mut confirmed_id, is_constructor) = (None, is_constructor(model, symbol));
        let is_distinct = subject.is_closed || !fills_a_slot(model, symbol);
        if let Some(anchor) = anchor(consultant, symbol).filter(|_| is_distinct) {
            confirmed_id = conversation.identify(anchor)?;
            for end in if is_constructor { Vec::new() } else { conversation.references(anchor)? } {
                listed.entry(end).or_insert(Some(symbol));
            }
        }
        let mut rivals = Vec::new();
        for rival in overloads(model, symbol).into_iter().filter(|other| !subject.symbols.contains(other)) {
            let anchor = anchor(consultant, rival).filter(|_| !is_constructor);
            rivals.extend(anchor.map(|anchor| conversation.identify(anchor)).transpose()?.flatten());
            rivals.push(documentation_id(model, rival));
        }
        identities.push(Identity { symbol, id: documentation_id(model, symbol), confirmed_id, is_constructor, rivals });
    }
    for place in subject.locals.iter().filter_map(|&(document, at)| consultant.place(document, at)) {
        listed.extend(conversation.references(place)?.into_iter().map(|end| (end, None)));
    }
    let can_overrule = subject.locals.is_empty() && identities.iter().all(|it| it.confirmed_id.is_some());
    let mut verdict = |word: &Word, place: Place| {
        let listed = listed.get(&Place { at: word.span.end, ..place }).map(|&symbol| Verdict::Means(symbol));
        let is_doubted = matches!(word.standing, Standing::Possible | Standing::Unbound);
        let is_open = is_doubted || word.standing == Standing::Proved && listed.is_none();
        if !is_open || conversation.gap(place.file).is_some() {
            return Ok(listed.unwrap_or(Verdict::Unknown));
        }
        // After an error the compiler guesses, for one by the last record that has such a field.
        let unit = bindings.unit_at(model, word.document, word.span.start);
        if conversation.errors(place.file)?.iter().any(|it| unit.is_none_or(|unit| unit.holds(it.at))) {
            return Ok(Verdict::Unknown);
        } else if let Some(verdict) = listed {
            return Ok(verdict);
        }
        let Some(id) = conversation.identify(place)? else {
            return Ok(Verdict::Silent);
        };
        Ok::<_, Error>(match identities.iter().find(|it| it.matches(&id) == Some(true)) {
            Some(identity) => Verdict::Means(Some(identity.symbol)),
            None if identities.iter().any(|it| it.matches(&id).is_none()) => Verdict::Unknown,
            // A local has no id, so only its absence from the references speaks against this word.
            None if !subject.locals.is_empty() && id.is_empty() => Verdict::Silent,
            None if word.standing == Standing::Proved && !can_overrule => Verdict::Silent,
            None => Verdict::MeansOther,
        })
    };
    // In the order of compilation, so that the server checks each file once.
    let place_of = |(index, word): (usize, &Word)| Some((index, consultant.place(word.document, word.span.start)?));
    let mut places = Vec::from_iter(words.iter().enumerate().filter_map(place_of));
    places.sort_by_cached_key(|(_, place)| place.file);
    let mut verdicts = vec![Verdict::Unknown; words.len()];
    for (index, place) in places {
        verdicts[index] = verdict(&words[index], place)?;
    }
    Ok(verdicts)
}
