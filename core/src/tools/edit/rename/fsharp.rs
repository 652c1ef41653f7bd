//! What a rename changes in F# files.

use super::{derived, proof};
use crate::base::{Name, TextEdit};
use crate::decl::fsharp::Form;
use crate::error::{Error, ErrorCode};
use crate::ide::edit::FileChange;
use crate::ide::edit::rename::{Foreign, Renamed, Sites};
use crate::ide::name_of;
use crate::ide::position::Local;
use crate::ide::references::{Reference, Search};
use crate::lang::fsharp::syntax::spelled;
use crate::model::Symbol;
use crate::model::index::{Document, DocumentId};
use crate::tools::call::Context;
use crate::tools::consult::{self, Consultant, Standing, Subject, Verdict, Word, is_served};
use crate::workspace::View;

pub struct FSharpSide<'a> {
    view: &'a View,
    consultant: Option<Consultant<'a>>,
    /// Once the language server has had its say.
    planned: Option<proof::Planned>,
}

impl<'a> FSharpSide<'a> {
    /// `None` if the solution has no F#.
    pub fn of(context: &Context<'a>) -> Option<FSharpSide<'a>> {
        let has_fsharp = context.model().documents.iter().any(is_served);
        has_fsharp.then(|| FSharpSide { view: context.view, consultant: Consultant::of(context), planned: None })
    }

    fn document(&self, id: DocumentId) -> &'a Document {
        self.view.snapshot.model.document(id)
    }

    fn built_in_references(&self, renamed: &Renamed) -> Vec<Reference> {
        let search = Search { model: &self.view.snapshot.model, bindings: &self.view.snapshot.bindings };
        let own = renamed.locals.iter().filter(|local| is_served(self.document(local.0)));
        let of_local = |&(document, at): &(_, _)| Local { document, name: renamed.spellings[0].0, at };
        let mut found = search.references(&renamed.symbols, |_| true);
        found.extend(own.flat_map(|local| search.local_references(&of_local(local))));
        found
    }

    /// From outside its own file, a parameter is reached only as the label of an argument or in a signature file.
    fn words(&self, renamed: &Renamed, found: &[Reference]) -> Vec<Word> {
        let is_home = |document: &Document| renamed.locals.iter().any(|it| self.document(it.0).path == document.path);
        let is_wanted = |document: &Document| {
            let calls = renamed.callees.iter().any(|callee| document.summary.text.as_str().contains(callee.as_str()));
            renamed.projects[document.assembly.index()] && (!renamed.symbols.is_empty() || is_home(document) || calls)
        };
        let names = Vec::from_iter(renamed.spellings.iter().map(|spelling| spelling.0));
        let mut words = consult::words_in(&self.view.snapshot, &is_wanted, &names, found);
        words.retain_mut(|word| {
            let (document, span) = (self.document(word.document), word.span);
            if !renamed.symbols.is_empty() || is_home(document) {
                return true;
            }
            let (before, after) = document.summary.text.as_str().split_at(span.start as usize);
            let after = after[span.len() as usize..].trim_start();
            let is_argument = before.trim_end().ends_with(['(', ',', '?']) && after.starts_with('=');
            word.standing = if is_argument { Standing::Possible } else { Standing::Excluded };
            is_argument || after.starts_with(':')
        });
        words
    }

    /// `None` if the rename can do without the language server, and has to.
    fn verdicts(&self, renamed: &Renamed, words: &[Word], sites: &mut Sites) -> Result<Option<Vec<Verdict>>, Error> {
        let is_needed = renamed.declarations.iter().any(|it| is_served(self.document(it.0)));
        let is_open = |word: &Word| matches!(word.standing, Standing::Proved | Standing::Possible | Standing::Unbound);
        if !is_needed && (renamed.symbols.is_empty() || !words.iter().any(is_open)) {
            return Ok(None);
        }
        let ask = |consultant: &Consultant| {
            let mut conversation = consultant.converse(true)?;
            let files = words.iter().filter(|word| is_open(word)).map(|word| &self.document(word.document).path);
            let gaps = Vec::from_iter(files.filter_map(|path| conversation.gap(consultant.file(path)?)));
            let subject = Subject { symbols: &renamed.symbols, locals: &renamed.locals, is_closed: true };
            match renamed.symbols.iter().any(|symbol| matches!(symbol, Symbol::Namespace(_))) {
                true => Ok((vec![Verdict::Unknown; words.len()], gaps)),
                false => Ok((consult::judge(consultant, &mut *conversation, &subject, words)?, gaps)),
            }
        };
        match self.consultant.as_ref().ok_or_else(consult::no_server).and_then(ask) {
            Ok((verdicts, gaps)) => {
                for doubt in gaps.iter().map(|gap| format!("not checked: {}", gap.cause)) {
                    sites.doubts.extend((!sites.doubts.contains(&doubt)).then_some(doubt));
                }
                Ok(Some(verdicts))
            }
            Err(error) if is_needed || error.code == ErrorCode::Timeout => Err(error),
            Err(_) => {
                sites.notes.push("the F# compiler has not checked this; fsautocomplete does, under --trust".to_owned());
                Ok(None)
            }
        }
    }

    /// Puts the family as F# sees it.
    fn adapt(&self, mut renamed: Renamed) -> Renamed {
        let (model, (old, new)) = (&self.view.snapshot.model, renamed.spellings[0]);
        // A record's field is a parameter of its constructor too, but only to C#.
        let has_symbols = !renamed.symbols.is_empty();
        renamed.locals.retain(|local| !has_symbols || !is_served(self.document(local.0)));
        let cases = renamed.symbols.iter().filter(|&&symbol| model.form(symbol) == Some(Form::Case));
        let test = Name::new(&format!("Is{old}"));
        let tests =
            Vec::from_iter(cases.flat_map(|&it| model.compiled_forms(it)).filter(|&it| name_of(model, it) == test));
        renamed.spellings.extend(tests.first().map(|_| (test, Name::new(&format!("Is{new}")))));
        renamed.symbols.extend(tests);
        renamed
    }

    /// A word that the compiler does not count among the uses: the name in a `namespace` or `module` line, or the
    /// result of an active pattern.
    fn is_part_of_declaration(&self, renamed: &Renamed, word: &Word) -> bool {
        let (model, summary) = (&self.view.snapshot.model, &self.document(word.document).summary);
        renamed.symbols.iter().any(|&symbol| match symbol {
            Symbol::Namespace(name) => {
                summary.namespaces.iter().any(|it| it.full_name == name && it.name_at == word.span.start)
            }
            _ if model.form(symbol) == Some(Form::ActivePattern) => model.place(symbol).is_some_and(|place| {
                self.document(place.part.document).path == self.document(word.document).path
                    && place.extent.span.holds(word.span.start)
                    && !summary.text.as_str()[..word.span.start as usize].ends_with('.')
            }),
            _ => false,
        })
    }
}

impl Foreign for FSharpSide<'_> {
    fn sites(&mut self, renamed: Renamed) -> Result<Sites, Error> {
        let renamed = self.adapt(renamed);
        let (found, mut sites) = (self.built_in_references(&renamed), Sites::default());
        let words = self.words(&renamed, &found);
        let is_at = |word: &Word, (id, at): (DocumentId, u32)| {
            word.span.holds(at) && self.document(id).path == self.document(word.document).path
        };
        let mut declarations = renamed.declarations.iter().filter(|it| is_served(self.document(it.0)));
        if declarations.any(|&it| !words.iter().any(|word| is_at(word, it))) {
            let cause = format!("no word declares {}: it takes its name from its file", renamed.spellings[0].0);
            return Err(Error::invalid(cause, "declare it by that name first"));
        }
        let verdicts = self.verdicts(&renamed, &words, &mut sites)?;
        let (mut changed, mut anchors) = (Vec::new(), Vec::new());
        for (index, word) in words.iter().enumerate() {
            let is_declaration = renamed.declarations.iter().any(|&it| is_at(word, it));
            let verdict = verdicts.as_ref().map_or(Verdict::Unknown, |verdicts| verdicts[index]);
            let doubt = match (verdict, word.standing) {
                (_, Standing::SwitchedOff) => "#if switches it off",
                _ if is_declaration || self.is_part_of_declaration(&renamed, word) => "",
                (Verdict::Means(_), _) | (Verdict::Silent | Verdict::Unknown, Standing::Proved) => "",
                (Verdict::Unknown, Standing::Possible | Standing::Unbound) | (Verdict::Silent, Standing::Possible) => {
                    if verdicts.is_some() {
                        "the F# compiler does not say what it means"
                    } else {
                        "it is not bound with certainty"
                    }
                }
                _ => continue,
            };
            if !doubt.is_empty() {
                sites.possible.push((word.document, word.span.start, doubt));
                continue;
            }
            let old = word.span.of(self.document(word.document).summary.text.as_str()).trim_matches('`');
            let new = renamed.spellings.iter().find(|spelling| spelling.0 == old).unwrap_or(&renamed.spellings[0]).1;
            sites.edits.push((word.document, TextEdit::new(word.span, spelled(&new))));
            if is_declaration { &mut anchors } else { &mut changed }.push(*word);
        }
        derived::add_sites(&self.view.snapshot, &renamed, &found, &mut sites);
        let left = sites.possible.iter().map(|&(document, at, _)| (document, at)).collect();
        self.planned = verdicts.map(|_| proof::Planned { renamed, anchors, changed, left });
        Ok(sites)
    }

    fn verify(&mut self, changes: &[FileChange]) -> Result<bool, Error> {
        let Some((consultant, planned)) = self.consultant.as_ref().zip(self.planned.as_ref()) else { return Ok(false) };
        proof::run(consultant, &self.view.base, planned, changes).map(|()| true)
    }
}
