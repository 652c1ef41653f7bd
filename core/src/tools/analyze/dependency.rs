//! How the tools that report dependencies show them.

use std::fmt;

use serde::Serialize;

use crate::ide::Describer;
use crate::ide::structure::dependencies::Link;
use crate::tools::render::cut;

const CODE_CHARS: usize = 160;

pub fn namespace_name(name: &str) -> String {
    if name.is_empty() { "(global)" } else { name }.to_owned()
}

#[derive(Clone, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct CodeSpot {
    path: String,
    line: u32,
    column: u32,
    code: String,
}

impl CodeSpot {
    /// One of the link's uses.
    pub fn of(describer: Describer, link: &Link) -> CodeSpot {
        let document = describer.model.document(link.document);
        let text = &document.summary.text;
        let (line, column) = text.position(link.at);
        let code = text.line_span(line).map_or("", |span| span.of(text.as_str())).trim();
        CodeSpot {
            path: document.path.relative_to(describer.base),
            line,
            column,
            code: cut(code.to_owned(), CODE_CHARS),
        }
    }
}

impl fmt::Display for CodeSpot {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} L{}:{}: {}", self.path, self.line, self.column, self.code)
    }
}
