//! The sources of a snapshot, as they were read.

use std::sync::Arc;

use super::generated::SavedForm;
use crate::base::decode::{CodePage, decode};
use crate::base::{FilePath, HashMap, SourceText};
use crate::lang;
use crate::model::summary::Summary;

#[derive(Clone, Default)]
pub struct SourceFiles {
    /// By real path.
    pub loaded: Arc<HashMap<FilePath, SourceFile>>,
    /// Those that were [edited](super::edits) since, which spares a copy of the others.
    pub edited: HashMap<FilePath, SourceFile>,
    /// The paths of those that are behind a link, could not be read, or are build output.
    pub irregular: Arc<[FilePath]>,
}

impl SourceFiles {
    pub fn get(&self, real: &FilePath) -> Option<&SourceFile> {
        self.edited.get(real).or_else(|| self.loaded.get(real))
    }
}

#[derive(Clone)]
pub struct SourceFile {
    pub text: Arc<SourceText>,
    pub guessed_encoding: Option<CodePage>,
    /// What a PDB's checksum of it is compared with.
    pub(super) saved: Arc<SavedForm>,
    /// One for each set of preprocessor symbols that makes a difference.
    summaries: Vec<(Arc<[String]>, Arc<Summary>)>,
}

impl SourceFile {
    /// `old` is what it was before, which a save that changes nothing keeps.
    pub fn read(bytes: Vec<u8>, code_page: Option<CodePage>, old: Option<&SourceFile>) -> Result<SourceFile, String> {
        let decoded = decode(bytes, code_page)?;
        let saved = Arc::new(SavedForm::of(&decoded));
        if let Some(old) = old
            && old.text.as_str() == decoded.text
            && old.guessed_encoding == decoded.guessed
        {
            return Ok(SourceFile { saved, ..old.clone() });
        }
        let text = SourceText::new(decoded.text).into();
        Ok(SourceFile { text, guessed_encoding: decoded.guessed, saved, summaries: Vec::new() })
    }

    /// One summary for each set of symbols. Those that no set asks for any more are dropped.
    pub fn summaries_for<'a>(
        &mut self,
        path: &FilePath,
        symbols: impl Iterator<Item = &'a Arc<[String]>>,
    ) -> Vec<Arc<Summary>> {
        let earlier = std::mem::take(&mut self.summaries);
        for defines in symbols {
            let known =
                self.summaries.iter().chain(&earlier).find(|(other, it)| !it.has_conditionals || other == defines);
            let summary =
                known.map_or_else(|| lang::summarize(path, self.text.clone(), defines).into(), |it| it.1.clone());
            self.summaries.push((defines.clone(), summary));
        }
        self.summaries.iter().map(|(_, summary)| summary.clone()).collect()
    }
}
