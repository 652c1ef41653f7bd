//! `get_signature_help`.

use std::fmt::{self, Display, Formatter};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::shared::{CursorArguments, served_file};
use crate::error::Halt;
use crate::ide::completion;
use crate::language_server;
use crate::tools::call::Context;
use crate::tools::paging::{Entry, Page};
use crate::tools::registry::{Tool, Toolset};
use crate::tools::render::cut;

const DOCUMENTATION_CHARS: usize = 600;

pub fn tool() -> Tool {
    Tool::query(Toolset::EDITOR, "get_signature_help", run).paged()
}

/// Shows the overloads of the call around a position, and which parameter is there. Use it while writing arguments. F#
/// needs --trust.
#[derive(Deserialize, JsonSchema)]
struct Arguments {
    #[serde(flatten)]
    position: CursorArguments,
}

fn run(context: &mut Context, Arguments { position }: Arguments) -> Result<Page<Overload>, Halt> {
    let overloads = match position.in_own_file(context)? {
        Some((document, cursor)) => {
            let text = context.model().document(document).summary.text.as_str();
            completion::overloads(&context.view.snapshot, document, text, cursor)
        }
        None => {
            let file = served_file(context, &position.path)?;
            file.overloads(position.cursor_in(file.document())?)?
        }
    };
    let describe = |it: &language_server::Overload| Overload {
        signature: it.signature.clone(),
        fits_best: it.fits_best && overloads.len() > 1,
        parameter: it.parameter.clone(),
        documentation: cut(it.documentation.trim().to_owned(), DOCUMENTATION_CHARS),
    };
    Ok(Page::new(context, "overloads", &overloads, describe)?)
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Overload {
    signature: String,
    fits_best: bool,
    /// The one whose argument holds the position.
    parameter: Option<String>,
    documentation: String,
}

impl Entry for Overload {}

impl Display for Overload {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{}{}", self.signature, if self.fits_best { "  // fits best" } else { "" })?;
        self.parameter.iter().try_for_each(|name| write!(f, "\nparameter : {name}"))?;
        if self.documentation.is_empty() { Ok(()) } else { write!(f, "\ndesc :\n{}", self.documentation) }
    }
}
