//! What a project's last build wrote down in its PDB, and which of the documents there a source generator made.

use std::sync::{Arc, OnceLock};

use crate::base::decode::decode;
use crate::base::{FilePath, SourceText, limits, parallel};
use crate::lang::csharp::{self, generators};
use crate::metadata::pdb::{Pdb, PdbDocument, PdbReference};
use crate::metadata::shape::TypeShapes;
use crate::model::summary::Summary;
use crate::project::is_boilerplate;

/// Where the compiler also writes generated files under `EmitCompilerGeneratedFiles`, within the intermediate folder.
const EMITTED_FOLDER: &str = "generated";

pub struct Record {
    pub documents: Vec<PdbDocument>,
    pub defines: Option<Vec<String>>,
    pub references: Vec<PdbReference>,
    /// Kept only if it embeds more than what every build writes.
    pdb: Option<Pdb>,
    /// By document.
    summaries: Vec<OnceLock<Arc<Summary>>>,
}

/// A file that a source generator made.
#[derive(Clone)]
pub struct OutputFile {
    /// The name of the generator's assembly.
    pub generator: String,
    /// Where it would be under `EmitCompilerGeneratedFiles`.
    pub path: FilePath,
}

impl OutputFile {
    /// The compiler names such a file `{folder}/{assembly}/{generator's type}/{name}`. `recorded` may be mapped or of
    /// another machine, so only its end is compared.
    pub fn at(recorded: &str, intermediate: &FilePath, is_generator: &dyn Fn(&str) -> bool) -> Option<OutputFile> {
        let levels: Vec<&str> = recorded.split('/').collect();
        let deepest = levels.len().checked_sub(3)?;
        let is_intermediate = |at: usize| levels[at].eq_ignore_ascii_case(intermediate.name());
        // Before .NET 8, the path starts with the assembly.
        let is_relative = !FilePath::is_absolute(recorded) && levels[0] != "." && levels[0] != "..";
        let start = (0..=deepest)
            .rfind(|&at| at >= 2 && levels[at - 1] == EMITTED_FOLDER && is_intermediate(at - 2))
            .or_else(|| (0..=deepest).rfind(|&at| at >= 1 && is_intermediate(at - 1)))
            .or_else(|| (0..=deepest).find(|&at| is_generator(levels[at])))
            .or(is_relative.then_some(0))?;
        OutputFile::named(&levels[start..].join("/"), intermediate)
    }

    /// From `{assembly}/{generator's type}/{name}`.
    pub fn named(name: &str, intermediate: &FilePath) -> Option<OutputFile> {
        let levels = name.split('/').filter(|level| !matches!(*level, "" | "." | ".."));
        let path = levels.fold(intermediate.child(EMITTED_FOLDER), |path, level| path.child(level));
        OutputFile::emitted(&path, intermediate)
    }

    /// For a file on disk.
    pub fn emitted(path: &FilePath, intermediate: &FilePath) -> Option<OutputFile> {
        let (generator, rest) = path.under(&intermediate.child(EMITTED_FOLDER))?.split_once('/')?;
        rest.contains('/').then(|| OutputFile { generator: generator.to_owned(), path: path.clone() })
    }

    /// Whether code could name something in it.
    pub fn is_wanted(&self) -> bool {
        !self.is_razor() && generators::of_assembly(&self.generator).is_none_or(|known| !known.only_implements())
    }

    /// Razor's files are read themselves, so their output is not.
    pub fn is_razor(&self) -> bool {
        self.path.as_str().contains(".RazorSourceGenerator/")
    }
}

impl Record {
    pub fn new(mut pdb: Pdb) -> Record {
        let documents = pdb.documents.clone();
        let embeds_more = documents.iter().any(|it| it.is_embedded() && !is_boilerplate(&it.path));
        Record {
            summaries: documents.iter().map(|_| OnceLock::new()).collect(),
            defines: pdb.defines.take(),
            references: std::mem::take(&mut pdb.references),
            pdb: embeds_more.then_some(pdb),
            documents,
        }
    }

    /// Of the embedded documents at these positions. The error says what is wrong with the PDB.
    pub fn summaries(&self, positions: &[usize], defines: &[String]) -> Result<Vec<Arc<Summary>>, String> {
        let mut budget = limits::PDB_BYTES;
        let mut unread = Vec::new();
        for &at in positions.iter().filter(|&&at| self.summaries[at].get().is_none()) {
            let bytes = self.pdb.as_ref().ok_or("it embeds no source")?.source(&self.documents[at], &mut budget)?;
            unread.push((at, decode(bytes, None)?.text));
        }
        let defines = self.defines.as_deref().unwrap_or(defines);
        parallel::map(unread, |(at, text)| {
            self.summaries[at].get_or_init(|| csharp::summarize(SourceText::new(text).into(), defines).into());
        });
        Ok(positions.iter().filter_map(|&at| self.summaries[at].get().cloned()).collect())
    }

    /// See [`Pdb::types_declared_in`].
    pub fn types_declared_in(&self, assembly: &[u8], is_wanted: impl Fn(usize) -> bool) -> Option<TypeShapes> {
        self.pdb.as_ref()?.types_declared_in(assembly, is_wanted)
    }
}
