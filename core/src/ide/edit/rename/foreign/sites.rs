//! The words that a rename changes outside C#, and those that it must leave in doubt.

use super::{Foreign, Renamed, Sites, derived, goes_by_words, proof, unserved};
use crate::base::{Name, TextEdit};
use crate::error::{Error, ErrorCode};
use crate::ide::consult::{self, Standing, Subject, Verdict, Word, is_served};
use crate::ide::position::Local;
use crate::ide::references::{Reference, Search};
use crate::model::Symbol;
use crate::model::frontend::{ParameterMention, Words};
use crate::model::index::{Document, DocumentId};

/// What becomes of one word that has the old name.
enum Fate {
    Renamed,
    /// With the reason.
    Doubted(String),
    /// It means something else.
    Kept,
}

impl<'a> Foreign<'a> {
    pub(in crate::ide::edit::rename) fn sites(&mut self, renamed: Renamed) -> Result<Sites, Error> {
        let renamed = self.adapt(renamed);
        let found = self.built_in_references(&renamed);
        let words = self.words(&renamed, &found);
        let mut declarations = renamed.declarations.iter().filter(|it| goes_by_words(self.document(it.0)));
        if declarations.any(|&it| !words.iter().any(|word| self.is_at(word, it))) {
            let cause = format!("no word declares {}: it takes its name from its file", renamed.spellings[0].0);
            return Err(Error::invalid(cause, "declare it by that name first"));
        }
        let mut sites = Sites::default();
        let verdicts = self.verdicts(&renamed, &words, &mut sites)?;
        let mut changed = Vec::new();
        let mut anchors = Vec::new();
        for (index, word) in words.iter().enumerate() {
            let summary = &self.document(word.document).summary;
            let Some(language) = summary.frontend.words() else { continue };
            let is_served = is_served(self.document(word.document));
            let verdict = verdicts.as_ref().filter(|_| is_served).map(|verdicts| verdicts[index]);
            match self.fate(&renamed, language, word, verdict) {
                Fate::Kept => {}
                Fate::Doubted(reason) => sites.possible.push((word.document, word.span.start, reason)),
                Fate::Renamed => {
                    let old = language.unquoted(word.span.of(summary.text.as_str()));
                    let spelling = renamed.spellings.iter().find(|it| summary.language().is_same_name(&it.0, old));
                    let (_, new) = spelling.unwrap_or(&renamed.spellings[0]);
                    sites.edits.push((word.document, TextEdit::new(word.span, language.spelled(new))));
                    if !is_served {
                        continue;
                    }
                    if self.is_declaration(&renamed, word) {
                        anchors.push(*word);
                    } else {
                        changed.push(*word);
                    }
                }
            }
        }
        derived::add_sites(self.snapshot, &renamed, &found, &mut sites);
        sites.doubts.extend(unserved::project_imports(self.snapshot, self.base, &renamed));
        if verdicts.is_some() {
            let left = sites.possible.iter().map(|&(document, at, _)| (document, at)).collect();
            self.planned = Some(proof::Planned { renamed, anchors, changed, left });
        }
        Ok(sites)
    }

    fn document(&self, id: DocumentId) -> &'a Document {
        self.snapshot.model.document(id)
    }

    /// In any project's copy of the file.
    fn is_at(&self, word: &Word, (id, at): (DocumentId, u32)) -> bool {
        word.span.holds(at) && self.document(id).path == self.document(word.document).path
    }

    fn is_declaration(&self, renamed: &Renamed, word: &Word) -> bool {
        renamed.declarations.iter().any(|&it| self.is_at(word, it))
    }

    /// Puts the family as the other languages see it.
    fn adapt(&self, mut renamed: Renamed) -> Renamed {
        let model = &self.snapshot.model;
        // A record's field is a parameter of its constructor too, but only to C#.
        if !renamed.symbols.is_empty() {
            renamed.locals.retain(|local| !goes_by_words(self.document(local.0)));
        }
        let (old, new) = renamed.spellings[0];
        for symbol in renamed.symbols.clone() {
            let Some(words) = model.place(symbol).and_then(|it| model.frontend(it.part.document).words()) else {
                continue;
            };
            for companion in words.companions(model, symbol, old, new) {
                renamed.symbols.push(companion.symbol);
                if !renamed.spellings.contains(&(companion.old, companion.new)) {
                    renamed.spellings.push((companion.old, companion.new));
                }
            }
        }
        renamed
    }

    fn built_in_references(&self, renamed: &Renamed) -> Vec<Reference> {
        let search = Search { model: &self.snapshot.model, bindings: &self.snapshot.bindings };
        let mut found = search.references(&renamed.symbols, |_| true);
        for &(document, at) in renamed.locals.iter().filter(|local| goes_by_words(self.document(local.0))) {
            found.extend(search.local_references(&Local { document, name: renamed.spellings[0].0, at }));
        }
        found
    }

    fn words(&self, renamed: &Renamed, found: &[Reference]) -> Vec<Word> {
        // From outside its own file, a parameter is reached only as the label of an argument or in a signature.
        let is_reached_by_name = |document: &Document| {
            !renamed.symbols.is_empty() || renamed.locals.iter().any(|it| self.document(it.0).path == document.path)
        };
        let is_wanted = |document: &Document| {
            let calls = renamed.callees.iter().any(|callee| document.summary.text.as_str().contains(callee.as_str()));
            renamed.projects[document.assembly.index()]
                && (is_reached_by_name(document) || calls || !is_served(document) && !renamed.callees.is_empty())
        };
        let names: Vec<Name> = renamed.spellings.iter().map(|spelling| spelling.0).collect();
        let mut words = consult::words_in(self.snapshot, &is_wanted, &names, found);
        words.retain_mut(|word| {
            let document = self.document(word.document);
            if !is_served(document) {
                word.standing = unserved::standing(self.snapshot, renamed, word, is_reached_by_name(document));
                return true;
            }
            if is_reached_by_name(document) {
                return true;
            }
            let summary = &document.summary;
            let mention =
                summary.frontend.words().and_then(|it| it.parameter_mention(summary.text.as_str(), word.span));
            word.standing = match mention {
                Some(ParameterMention::Label) => Standing::Possible,
                // It is renamed only if the compiler lists it among the references.
                Some(ParameterMention::Signature) => Standing::Excluded,
                None => return false,
            };
            true
        });
        words
    }

    /// One for each word. `None` if the rename can do without the language server, and has to.
    fn verdicts(&self, renamed: &Renamed, words: &[Word], sites: &mut Sites) -> Result<Option<Vec<Verdict>>, Error> {
        let is_needed = renamed.declarations.iter().any(|it| is_served(self.document(it.0)));
        let would_help = !renamed.symbols.is_empty() && words.iter().any(|word| self.is_open(word));
        if !is_needed && !would_help {
            return Ok(None);
        }
        match self.ask(renamed, words, &mut sites.doubts) {
            Ok(verdicts) => Ok(Some(verdicts)),
            Err(error) if is_needed || error.code == ErrorCode::Timeout => Err(error),
            Err(_) => {
                let consult::Served { language, server } = consult::served();
                let note =
                    format!("the {} compiler has not checked this; {} does, under --trust", language.name, server.name);
                sites.notes.push(note);
                Ok(None)
            }
        }
    }

    /// Whether the language server could change what becomes of it.
    fn is_open(&self, word: &Word) -> bool {
        matches!(word.standing, Standing::Proved | Standing::Possible | Standing::Unbound)
            && is_served(self.document(word.document))
    }

    /// Adds a doubt for each reason why the server knows nothing of a file that matters.
    fn ask(&self, renamed: &Renamed, words: &[Word], doubts: &mut Vec<String>) -> Result<Vec<Verdict>, Error> {
        let consultant = self.consultant.as_ref().ok_or_else(consult::no_server)?;
        let mut conversation = consultant.converse(true)?;
        let paths = words.iter().filter(|word| self.is_open(word)).map(|word| &self.document(word.document).path);
        let gaps: Vec<Error> = paths.filter_map(|path| conversation.gap(consultant.file(path)?)).collect();
        let verdicts = if renamed.symbols.iter().any(|symbol| matches!(symbol, Symbol::Namespace(_))) {
            vec![Verdict::Unknown; words.len()]
        } else {
            let subject = Subject { symbols: &renamed.symbols, locals: &renamed.locals, is_closed: true };
            consult::judge(consultant, &mut *conversation, &subject, words)?
        };
        for gap in gaps {
            let doubt = format!("not checked: {}", gap.cause);
            if !doubts.contains(&doubt) {
                doubts.push(doubt);
            }
        }
        Ok(verdicts)
    }

    /// `verdict` is `None` if no compiler was asked.
    fn fate(&self, renamed: &Renamed, language: &dyn Words, word: &Word, verdict: Option<Verdict>) -> Fate {
        if word.standing == Standing::SwitchedOff {
            return Fate::Doubted("#if switches it off".to_owned());
        }
        let model = &self.snapshot.model;
        let declares = |&symbol: &Symbol| language.is_part_of_declaration(model, symbol, word.document, word.span);
        if self.is_declaration(renamed, word) || renamed.symbols.iter().any(declares) {
            return Fate::Renamed;
        }
        if word.standing == Standing::Proved && unserved::names_anonymous_member(self.snapshot, word) {
            return Fate::Doubted("a member of an anonymous type takes its name from it".to_owned());
        }
        match (verdict.unwrap_or(Verdict::Unknown), word.standing) {
            (Verdict::Means(_), _) | (Verdict::Silent | Verdict::Unknown, Standing::Proved) => Fate::Renamed,
            (Verdict::Unknown, Standing::Possible | Standing::Unbound) | (Verdict::Silent, Standing::Possible) => {
                let name = self.document(word.document).summary.language().name;
                match verdict {
                    Some(_) => Fate::Doubted(format!("the {name} compiler does not say what it means")),
                    None => Fate::Doubted("it is not bound with certainty".to_owned()),
                }
            }
            _ => Fate::Kept,
        }
    }
}
