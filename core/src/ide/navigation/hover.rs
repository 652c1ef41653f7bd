//! What a name is, in a few lines.

use crate::ide::documentation::{Documenter, prose};
use crate::ide::selector::container_name;
use crate::ide::{Selection, details};
use crate::model::Symbol;
use crate::vfs::Poll;

/// A call that is not proved may have many candidates.
const SIGNATURES_SHOWN: usize = 5;

pub struct Hover {
    /// Several if the use is not proved.
    pub signatures: Vec<String>,
    /// The language of the signatures, as Markdown names it.
    pub language: &'static str,
    /// Plain text.
    pub paragraphs: Vec<String>,
}

/// `language` is that of the file in which the name stands.
pub fn hover(documenter: &mut Documenter, selected: &Selection, language: &'static str) -> Poll<Option<Hover>> {
    let describer = documenter.describer;
    let model = describer.model;
    let mut hover = Hover { signatures: Vec::new(), language, paragraphs: Vec::new() };
    let mut documentation = String::new();
    if let Some(local) = &selected.local {
        let details = details::of_local(documenter, local)?;
        hover.signatures.push(details.brief.signature);
        hover.paragraphs.push(format!("A {} of {}", details.brief.kind, details.within.unwrap_or_default()));
        documentation = details.documentation.xml;
    } else if let Some(&first) = selected.symbols.first() {
        for &symbol in &selected.symbols {
            let signature = describer.brief(symbol).signature;
            if !hover.signatures.contains(&signature) && hover.signatures.len() < SIGNATURES_SHOWN {
                hover.signatures.push(signature);
            }
        }
        hover.language = model.language_of(first).unwrap_or(crate::lang::DEFAULT.language()).of_code().id;
        let container = container_name(model, first);
        if !container.is_empty() && !matches!(first, Symbol::Namespace(_)) {
            hover.paragraphs.push(format!("In {container}"));
        }
        // Type arguments may make it other than the signature says.
        let is_said = |ty: &&String| hover.signatures[0].contains(ty.as_str()) || *ty == "?";
        hover.paragraphs.extend(selected.ty.iter().filter(|ty| !is_said(ty)).map(|ty| format!("Here of type {ty}")));
        documentation = documenter.of(first)?.xml;
    } else if !selected.is_uncertain {
        let Some(ty) = &selected.ty else { return Ok(None) };
        hover.signatures.push(ty.clone());
    }
    if hover.signatures.is_empty() {
        hover.paragraphs.push("This name does not bind to anything known. A package may be missing.".to_owned());
    } else if selected.is_uncertain {
        hover.paragraphs.push("Possible, but not proved".to_owned());
    }
    hover.paragraphs.extend(prose(&documentation).split_terminator("\n\n").map(str::to_owned));
    Ok(Some(hover))
}
