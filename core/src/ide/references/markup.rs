//! Uses in markup that no front end binds, such as the views of ASP.NET MVC 5. Any word there is a possible use.

use memchr::memmem::Finder;

use super::{Holder, Usage, names_of};
use crate::base::words::whole_words;
use crate::ide::selector::type_of;
use crate::model::index::AssemblyId;
use crate::model::{Symbol, UseKind};
use crate::workspace::Snapshot;

pub fn uses<'a>(snapshot: &'a Snapshot, symbols: &[Symbol]) -> Vec<Usage<'a>> {
    let mut uses = Vec::new();
    if snapshot.markup.is_empty() {
        return uses;
    }
    let model = &snapshot.model;
    for &symbol in symbols {
        let sees_it = |project| type_of(symbol).is_none_or(|id| model.index.sees_type(AssemblyId::new(project), id));
        for word in words_for(snapshot, symbol) {
            let finder = Finder::new(word);
            for file in snapshot.markup.iter().filter(|file| sees_it(file.project)) {
                uses.extend(whole_words(file.text.as_str(), &finder).map(|at| Usage {
                    path: &file.path,
                    text: &file.text,
                    at,
                    kind: UseKind::Other,
                    is_proved: false,
                    holder: Holder::Markup,
                    via: None,
                    frameworks: Vec::new(),
                    convention: None,
                }));
            }
        }
    }
    uses
}

fn words_for(snapshot: &Snapshot, symbol: Symbol) -> Vec<&'static str> {
    let mut words = Vec::new();
    for name in names_of(&snapshot.model, symbol) {
        words.push(name.as_str());
        // XAML writes `BindingExtension` as `{Binding}`, much as C# drops `Attribute`.
        words.extend(name.as_str().strip_suffix("Extension"));
    }
    words.retain(|word| !word.is_empty());
    words
}
