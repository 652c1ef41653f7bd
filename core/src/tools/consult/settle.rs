//! The compiler's say on the references that the binder found.

use super::verdicts::{Subject, Verdict, judge};
use super::words::{Standing, words_in};
use super::{Consultant, is_served, note};
use crate::base::HashMap;
use crate::ide::position::Local;
use crate::ide::references::{Reference, names_of};
use crate::model::Symbol;
use crate::model::index::{Document, DocumentId};
use crate::tools::call::Context;

/// Proves or drops the built-in references in the server's files, and adds those that they lack. Returns notes.
pub fn settle(
    context: &Context,
    symbols: &[Symbol],
    local: Option<&Local>,
    is_wanted: &dyn Fn(&Document) -> bool,
    found: &mut Vec<Reference>,
) -> Vec<String> {
    let (snapshot, model) = (&*context.view.snapshot, context.model());
    let locals = Vec::from_iter(local.map(|local| (local.document, local.at)));
    let subject = &Subject { symbols, locals: &locals, is_closed: false };
    let declaring = subject.symbols.iter().filter_map(|&symbol| Some(model.place(symbol)?.part.document));
    let declaring = Vec::from_iter(declaring.chain(subject.locals.iter().map(|local| local.0)));
    let mut concerned = declaring.iter().copied().chain(found.iter().map(|it| it.document));
    let is_namespace = subject.symbols.iter().any(|symbol| matches!(symbol, Symbol::Namespace(_)));
    let is_concerned = !is_namespace && concerned.any(|id| is_served(model.document(id)));
    let Some(consultant) = &is_concerned.then(|| Consultant::of(context)).flatten() else { return Vec::new() };
    let sees = |user: &Document| {
        let sees = |&id: &DocumentId| model.index.assembly(user.assembly).sees[model.document(id).assembly.index()];
        let is_in_scope = local.is_none_or(|local| model.document(local.document).path == user.path);
        is_wanted(user) && is_in_scope && (declaring.is_empty() || declaring.iter().any(sees))
    };
    let names = Vec::from_iter(
        subject.symbols.iter().flat_map(|&symbol| names_of(model, symbol)).chain(local.map(|local| local.name)),
    );
    let words = words_in(snapshot, &sees, &names, found);
    let judged = consultant.converse(false).and_then(|mut conversation| {
        let files = words.iter().filter_map(|word| consultant.file(&model.document(word.document).path));
        let gaps = Vec::from_iter(files.filter_map(|file| conversation.gap(file)));
        Ok((judge(consultant, &mut *conversation, subject, &words)?, gaps))
    });
    let (verdicts, gaps) = judged.unwrap_or_else(|error| (Vec::new(), vec![error]));
    let key = |document: DocumentId, at: u32| (&model.document(document).path, at);
    let mut settled = HashMap::default();
    for (word, verdict) in words.iter().zip(verdicts) {
        let (document, at) = (word.document, word.span.start);
        settled.insert(key(document, at), verdict);
        if let (Verdict::Means(symbol), Standing::Excluded | Standing::Unbound) = (verdict, word.standing) {
            let owner = snapshot.bindings.unit_at(model, document, at).map(|unit| unit.owner);
            found.push(Reference { document, at, kind: word.kind, is_proved: true, owner, symbol });
        }
    }
    found.retain_mut(|reference| {
        let verdict = settled.get(&key(reference.document, reference.at));
        if let Some(&Verdict::Means(symbol)) = verdict.filter(|_| !reference.is_proved) {
            (reference.is_proved, reference.symbol) = (true, symbol);
        }
        verdict != Some(&Verdict::MeansOther)
    });
    let mut notes = Vec::from_iter(gaps.iter().filter_map(note));
    notes.sort();
    notes.dedup();
    notes
}
