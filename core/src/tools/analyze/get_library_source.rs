//! `get_library_source`.

use std::fmt::{self, Display, Formatter};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Halt};
use crate::ide::api::{self, ApiLine};
use crate::ide::details::LibraryFiles;
use crate::ide::documentation::Documenter;
use crate::ide::library_source::{self, Code, Finder, Origin, Place, SourceFiles};
use crate::ide::{self, Brief};
use crate::model::Symbol;
use crate::model::index::Edition;
use crate::tools::call::Context;
use crate::tools::paging::{Entry, Page};
use crate::tools::registry::{Tool, Toolset};
use crate::tools::render::line_range;
use crate::tools::selector::Selector;

pub fn tool() -> Tool {
    Tool::query(Toolset::ANALYZE, "get_library_source", run).paged()
}

/// Shows the code of a library's type or member, from its PDB or decompiled; else its declaration, docs and SourceLink address.
#[derive(Deserialize, JsonSchema)]
struct Arguments {
    symbol: Selector,
}

/// What the call keeps while the host reads.
#[derive(Default)]
struct Progress {
    sources: SourceFiles,
    documentation: LibraryFiles,
}

fn run(context: &mut Context, arguments: Arguments) -> Result<Page<LibrarySection>, Halt> {
    let selection = arguments.symbol.select(context)?;
    let model = context.model();
    let user = selection.site.as_ref().map(|site| model.document(site.document).assembly);
    let edition = |&symbol: &Symbol| Some((symbol, library_source::edition_of(model, symbol, user)?));
    let compiled = Vec::from_iter(selection.symbols.iter().filter_map(edition));
    if compiled.is_empty() {
        let cause = format!("{} is no type or member of a library", arguments.symbol.text()?);
        return Err(Error::invalid(cause, "call get_symbol, with view source for the solution's own code").into());
    }
    context.resume(
        |_| Ok(Progress::default()),
        |context, progress| {
            let mut sections = Vec::new();
            for &(symbol, edition) in &compiled {
                sections.push(section(context, progress, symbol, edition)?);
            }
            let mut page = Page::new(context, "sections", &sections, LibrarySection::clone)?;
            if selection.is_uncertain {
                page.notes.push("... [possible: the use is not proved to mean this]".to_owned());
            }
            Ok(page)
        },
    )
}

fn section(
    context: &mut Context,
    progress: &mut Progress,
    symbol: Symbol,
    edition: Edition,
) -> Result<LibrarySection, Halt> {
    let (snapshot, describer, decompiler) = (context.snapshot(), context.describer(), context.decompiler());
    let model = describer.model;
    let mut finder = Finder { view: context.view, vfs: context.vfs, files: &mut progress.sources, decompiler };
    let source = finder.find(symbol, edition)?;

    let mut documentation = String::new();
    let mut members = Vec::new();
    if source.code.iter().all(|code| code.origin == Origin::Decompiled) {
        let from_library =
            &mut |assembly, id: &str| progress.documentation.documentation(snapshot, context.vfs, assembly, id);
        documentation = Documenter { describer, bindings: &snapshot.bindings, from_library }.of(symbol)?.xml;
    }
    if let (Symbol::Type(id), true) = (symbol, source.code.is_empty()) {
        members = api::declared_lines(model, id);
    }
    let library = model.index.library_with(edition);
    let mut brief = Brief { path: format!("{}.dll", library.name), ..describer.brief(symbol) };
    if let Symbol::Member(id) = symbol {
        brief.signature = ide::listed_signature(model, id);
    }
    Ok(LibrarySection {
        brief,
        version: library.version().map(|part| part.to_string()).join("."),
        code: source.code,
        elsewhere: source.elsewhere,
        reasons: source.reasons,
        members,
        documentation,
    })
}

#[derive(Clone, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct LibrarySection {
    #[serde(flatten)]
    brief: Brief,
    /// Of the assembly.
    version: String,
    code: Vec<Code>,
    /// The files that its PDB names, and whose text is not here.
    elsewhere: Vec<Place>,
    /// Why the author's code is not shown, and why none was decompiled.
    reasons: Vec<String>,
    /// Of a type that has no code to show.
    members: Vec<ApiLine>,
    /// As XML, unless the author's code is shown.
    documentation: String,
}

impl Entry for LibrarySection {}

fn write_place(f: &mut Formatter, label: &str, place: &Place) -> fmt::Result {
    write!(f, "\n{label} : {}", place.path)?;
    if place.start_line > 0 {
        write!(f, " {}", line_range(place.start_line, place.end_line))?;
    }
    match &place.address {
        Some(address) => write!(f, "\nSourceLink : {address}"),
        None => Ok(()),
    }
}

impl Display for LibrarySection {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{}\nversion : {}", self.brief, self.version)?;
        if !self.reasons.is_empty() {
            write!(f, "\nno source : {}", self.reasons.join("; "))?;
        }
        for place in &self.elsewhere {
            write_place(f, "not here", place)?;
        }
        if !self.documentation.is_empty() {
            write!(f, "\ndesc :\n{}", self.documentation)?;
        }
        if !self.members.is_empty() {
            f.write_str("\nmembers :")?;
        }
        for line in &self.members {
            write!(f, "\n{}{}", "  ".repeat(line.depth), line.text)?;
        }
        for code in &self.code {
            let label = match code.origin {
                Origin::Embedded => "embedded",
                Origin::Local => "on disk",
                Origin::Decompiled => "decompiled",
            };
            write_place(f, label, &code.place)?;
            write!(f, "\n{}", code.text)?;
        }
        Ok(())
    }
}
