//! The source of what a library declares.
//!
//! A portable PDB, inside the assembly or beside it, says which file and lines each method came from. The file's text
//! is embedded there, or lies within reach with the checksum that the PDB records. Failing that, a decompiler makes
//! some, if the host lends one. A SourceLink address is only ever shown.

mod declarations;
mod files;

use serde::Serialize;

use self::declarations::Wanted;
use self::files::Binary;
pub use self::files::SourceFiles;
use super::selector::type_of;
use crate::base::{FilePath, SourceText, dedent};
use crate::compiler::{CompiledType, Decompile};
use crate::decl::MemberDecl;
use crate::lang;
use crate::metadata::Library;
use crate::metadata::pdb::{Lines, Pdb};
use crate::model::index::{AssemblyId, Edition};
use crate::model::{Model, Symbol};
use crate::vfs::{Poll, Vfs, all_ready};
use crate::workspace::View;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "LibraryCodeOrigin"))]
pub enum Origin {
    Embedded,
    /// A file within reach that has the checksum in the PDB.
    Local,
    Decompiled,
}

/// One part of a type, or a member.
#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "LibraryCode"))]
pub struct Code {
    pub origin: Origin,
    #[serde(flatten)]
    pub place: Place,
    pub text: String,
}

#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "LibraryPlace"))]
pub struct Place {
    /// As the PDB has it, unless the file is here. For decompiled code, the assembly's.
    pub path: String,
    /// Both are 0 where they are not known.
    pub start_line: u32,
    pub end_line: u32,
    /// Where SourceLink says that the file is published.
    pub address: Option<String>,
}

#[derive(Default)]
pub struct LibrarySource {
    pub code: Vec<Code>,
    /// The files that the PDB names and whose text is not here.
    pub elsewhere: Vec<Place>,
    /// Why the author's code is not shown, and why none was decompiled. Each is a clause.
    pub reasons: Vec<String>,
}

pub struct Finder<'a> {
    pub view: &'a View,
    pub vfs: &'a mut Vfs,
    pub files: &'a mut SourceFiles,
    /// Only under `--trust`.
    pub decompiler: Option<&'a Decompile>,
}

/// A symbol, as one library declares it.
#[derive(Clone, Copy)]
struct Declared<'a> {
    library: &'a Library,
    ty: u32,
    member: Option<&'a MemberDecl>,
}

/// The version that `user` references, and without one the newest that has the symbol. `None` for what is in source.
pub fn edition_of(model: &Model, symbol: Symbol, user: Option<AssemblyId>) -> Option<Edition> {
    let id = type_of(symbol)?;
    if let Some(user) = user {
        return model.index.editions(id).nth(model.index.edition_for(user, id));
    }
    let has_it = |edition: &Edition| {
        let declared = model.index.library_with(*edition).members(edition.in_library);
        symbol.member().is_none_or(|member| declared.iter().any(|it| it.is_same_member(model.member_decl(member))))
    };
    model.index.editions(id).find(has_it).or_else(|| model.index.editions(id).next())
}

impl Finder<'_> {
    pub fn find(&mut self, symbol: Symbol, edition: Edition) -> Poll<LibrarySource> {
        let snapshot = &*self.view.snapshot;
        let model = &snapshot.model;
        let loaded = &snapshot.libraries.all[edition.assembly.index() - snapshot.set.projects.len()];
        // What the compiler supplies, such as a delegate's `Invoke`, has its type's code.
        let member = symbol.member().filter(|&id| model.role(id).is_none()).map(|id| model.member_decl(id));
        let declared = Declared { library: &loaded.library, ty: edition.in_library, member };

        let mut source = LibrarySource::default();
        let mut binary = None;
        match &loaded.real {
            Some(real) if !loaded.is_class_library => match self.files.implementation(self.vfs, snapshot, real)? {
                Ok(found) => {
                    self.read_from_pdb(&found, declared, &mut source)?;
                    binary = Some(found);
                }
                Err(reason) => source.reasons.push(reason),
            },
            _ => source.reasons.push("the class library's reference assemblies have no code".to_owned()),
        }
        if !source.code.is_empty() {
            return Ok(source);
        }
        let Some(decompile) = self.decompiler else {
            source.reasons.push("decompiling needs --trust and ilspycmd".to_owned());
            return Ok(source);
        };
        let user = snapshot.project_ids().find(|&it| model.index.assembly(it).references(edition.assembly));
        let framework = user.map_or("", |it| model.index.assembly(it).framework.as_str());
        if loaded.is_class_library {
            binary = self.files.in_runtime(self.vfs, snapshot, framework, declared.library, declared.ty)?;
            if binary.is_none() {
                source.reasons.push("no installed runtime has its code".to_owned());
            }
        }
        if let Some(binary) = binary {
            match self.decompiled(decompile, &binary, declared, user) {
                Ok(code) => source.code = code,
                Err(reason) => source.reasons.push(reason),
            }
        }
        Ok(source)
    }

    fn read_from_pdb(&mut self, binary: &Binary, declared: Declared, source: &mut LibrarySource) -> Poll<()> {
        let name = binary.file.name();
        let (pdb, ty) = match (&binary.pdb, binary.library.namesake_of(declared.library, declared.ty)) {
            (Ok(pdb), Some(ty)) => (pdb, ty),
            (pdb, _) => {
                source
                    .reasons
                    .push(pdb.as_ref().err().cloned().unwrap_or_else(|| format!("{name} does not declare it")));
                return Ok(());
            }
        };
        let lines = declared.member.map_or_else(Vec::new, |member| pdb.lines_of_member(&binary.library, ty, member));
        // A constructor begins with the initializers of fields, which other files may hold.
        let documents = match lines.last() {
            Some(last) => vec![last.document],
            None => pdb.documents_of_type(&binary.library, ty),
        };
        let snapshot = &*self.view.snapshot;
        let texts = all_ready(documents.iter().map(|&at| self.files.text(self.vfs, snapshot, pdb, at)))?;
        let links = pdb.source_links();
        for (&document, text) in documents.iter().zip(texts) {
            let recorded = &pdb.documents[document].path;
            let lines = Vec::from_iter(lines.iter().copied().filter(|it| it.document == document));
            let mut place = Place {
                path: recorded.replace(char::is_control, "?"),
                start_line: lines.iter().map(|it| it.first).min().unwrap_or(0),
                end_line: lines.iter().map(|it| it.last).max().unwrap_or(0),
                address: links.address_of(recorded),
            };
            match text {
                Ok(found) => {
                    if let Some(path) = &found.local {
                        place.path = path.relative_to(&self.view.base);
                    }
                    let origin = if found.local.is_some() { Origin::Local } else { Origin::Embedded };
                    source.code.extend(code_in(pdb, found.text, declared, &lines, origin, &place));
                }
                Err(reason) => {
                    if !source.reasons.contains(&reason) {
                        source.reasons.push(reason);
                    }
                    source.elsewhere.push(place);
                }
            }
        }
        if source.code.is_empty() && source.reasons.is_empty() {
            source.reasons.push(format!("the PDB of {name} leads to no declaration of it"));
        }
        // A member is in one place, so the other parts of its type are of no interest.
        if declared.member.is_some() && !source.code.is_empty() {
            source.elsewhere.clear();
            source.reasons.clear();
        }
        Ok(())
    }

    fn decompiled(
        &mut self,
        decompile: &Decompile,
        binary: &Binary,
        declared: Declared,
        user: Option<AssemblyId>,
    ) -> Result<Vec<Code>, String> {
        let libraries = &self.view.snapshot.libraries;
        let mut reference_folders = Vec::new();
        for &at in user.map_or(&[][..], |user| &libraries.references[user.index()].visible) {
            let folder = libraries.all[at].real.as_ref().map(|file| file.folder().to_native());
            reference_folders.extend(folder.filter(|folder| !reference_folders.contains(folder)));
        }
        let outermost = &declared.library.types[declared.library.enclosing(declared.ty).last().unwrap_or(0) as usize];
        let mut name = outermost.namespace.dotted(outermost.name).to_string();
        if outermost.arity > 0 {
            name += &format!("`{}", outermost.arity);
        }
        let text = self
            .files
            .decompiled(decompile, CompiledType { assembly: binary.file.to_native(), name, reference_folders })?;
        let summary = lang::csharp::summarize(SourceText::new(text).into(), &[]);
        let spans = Wanted { declared, lines: &[] }.find_in(&summary);
        if spans.is_empty() {
            return Err("the decompiler's output has no declaration of it".to_owned());
        }
        let place = Place { path: binary.file.relative_to(&self.view.base), ..Place::default() };
        let code =
            |span| Code { origin: Origin::Decompiled, place: place.clone(), text: summary.text.unindented(span) };
        Ok(spans.into_iter().map(code).collect())
    }
}

/// `place` is that of the member's statements.
fn code_in(pdb: &Pdb, text: String, declared: Declared, lines: &[Lines], origin: Origin, place: &Place) -> Vec<Code> {
    let defines = pdb.defines.as_deref().unwrap_or_default();
    let summary = lang::summarize(&FilePath::verbatim(&place.path), SourceText::new(text).into(), defines);
    let text = &summary.text;
    let mut code = Vec::new();
    for span in (Wanted { declared, lines }).find_in(&summary) {
        let place = Place { start_line: text.line_of(span.start), end_line: text.line_of(span.end), ..place.clone() };
        code.push(Code { origin, place, text: text.unindented(span) });
    }
    // It has no declaration of its own, as a record's property has none, or is compiled under another name.
    if code.is_empty() && !lines.is_empty() {
        let statements = (place.start_line..=place.end_line).map_while(|line| text.line_span(line));
        let statements = Vec::from_iter(statements.map(|span| span.of(text.as_str())));
        if !statements.is_empty() {
            code.push(Code { origin, place: place.clone(), text: dedent(&statements.join("\n")) });
        }
    }
    code
}
