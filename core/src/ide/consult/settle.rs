//! The compiler's say on the references that the binder found.

use super::verdicts::{Subject, Verdict, judge};
use super::words::{Standing, Word, words_in};
use super::{Consultant, Server, is_served, note};
use crate::base::{HashMap, Name};
use crate::error::Error;
use crate::ide::position::Local;
use crate::ide::references::{Reference, names_of};
use crate::model::index::{Document, DocumentId};
use crate::model::{Model, Symbol};
use crate::workspace::Snapshot;

/// Proves or drops the built-in references in the server's files, and adds those that they lack. Returns notes on what
/// kept the server from it.
pub fn settle<'a>(
    snapshot: &'a Snapshot,
    server: &Server<'a>,
    symbols: &[Symbol],
    local: Option<&Local>,
    is_wanted: &dyn Fn(&Document) -> bool,
    found: &mut Vec<Reference>,
) -> Vec<String> {
    let model = &snapshot.model;
    let declaring = declaring(model, symbols, local);
    let may_use = |user: &Document| {
        let sees = |&id: &DocumentId| model.index.assembly(user.assembly).sees[model.document(id).assembly.index()];
        let is_in_scope = local.is_none_or(|local| model.document(local.document).path == user.path);
        is_served(user) && is_wanted(user) && is_in_scope && (declaring.is_empty() || declaring.iter().any(sees))
    };
    let mut names: Vec<Name> = symbols.iter().flat_map(|&symbol| names_of(model, symbol)).collect();
    names.extend(local.map(|local| local.name));
    let words = words_in(snapshot, &may_use, &names, found);
    let locals = Vec::from_iter(local.map(|local| (local.document, local.at)));
    let subject = Subject { symbols, locals: &locals, is_closed: false };
    let gaps = match ask(&Consultant::new(snapshot, server), &subject, &words) {
        Ok(Answers { verdicts, gaps }) => {
            apply(snapshot, &words, verdicts, found);
            gaps
        }
        Err(error) => vec![error],
    };
    let mut notes: Vec<String> = gaps.iter().filter_map(note).collect();
    notes.sort();
    notes.dedup();
    notes
}

struct Answers {
    /// One for each word.
    verdicts: Vec<Verdict>,
    /// Why the server knows nothing of some of their files.
    gaps: Vec<Error>,
}

fn ask(consultant: &Consultant, subject: &Subject, words: &[Word]) -> Result<Answers, Error> {
    let mut conversation = consultant.converse(false)?;
    let files = words.iter().filter_map(|word| consultant.file(&consultant.model().document(word.document).path));
    let gaps = files.filter_map(|file| conversation.gap(file)).collect();
    Ok(Answers { verdicts: judge(consultant, &mut *conversation, subject, words)?, gaps })
}

fn apply(snapshot: &Snapshot, words: &[Word], verdicts: Vec<Verdict>, found: &mut Vec<Reference>) {
    let model = &snapshot.model;
    // By path, since a word and a reference may be in different projects' copies of one file.
    let key = |document: DocumentId, at: u32| (&model.document(document).path, at);
    let mut settled = HashMap::default();
    for (word, verdict) in words.iter().zip(verdicts) {
        let document = word.document;
        let at = word.span.start;
        settled.insert(key(document, at), verdict);
        if let Verdict::Means(symbol) = verdict
            && matches!(word.standing, Standing::Excluded | Standing::Unbound)
        {
            let owner = snapshot.bindings.unit_at(model, document, at).map(|unit| unit.owner);
            found.push(Reference {
                frameworks: Name::EMPTY,
                document,
                at,
                kind: word.kind,
                is_proved: true,
                owner,
                symbol,
            });
        }
    }
    found.retain_mut(|reference| match settled.get(&key(reference.document, reference.at)) {
        Some(Verdict::MeansOther) => false,
        Some(&Verdict::Means(symbol)) if !reference.is_proved => {
            reference.is_proved = true;
            reference.symbol = symbol;
            true
        }
        _ => true,
    });
}

/// Whether the server has a say: one of its files declares what is searched for, or may use it.
pub fn concerns_server(model: &Model, symbols: &[Symbol], local: Option<&Local>, found: &[Reference]) -> bool {
    let has_served_files = model.frontends().any(|frontend| frontend.language().server.is_some());
    let is_namespace = symbols.iter().any(|symbol| matches!(symbol, Symbol::Namespace(_)));
    let mut concerned = declaring(model, symbols, local).into_iter().chain(found.iter().map(|it| it.document));
    has_served_files && !is_namespace && concerned.any(|id| is_served(model.document(id)))
}

fn declaring(model: &Model, symbols: &[Symbol], local: Option<&Local>) -> Vec<DocumentId> {
    let places = symbols.iter().filter_map(|&symbol| model.place(symbol));
    places.map(|place| place.part.document).chain(local.map(|local| local.document)).collect()
}
