//! Gives the compiler a transaction's text, through copies that stand in for the files on disk.

use std::path::{Path, PathBuf};
use std::{fs, io};

use sharpscope_core::compiler::StagedSource;

use super::invocation::{Invocation, option, quoted};

pub struct Copies<'a> {
    pub staged: &'a [StagedSource],
    pub scratch: PathBuf,
}

impl Copies<'_> {
    /// It keeps the whole path, so that `.editorconfig` sections and generators still know it by its name.
    fn copy_of(&self, source: &StagedSource) -> PathBuf {
        self.scratch.join("staged").join(source.path.replace(':', "").trim_start_matches('/'))
    }

    fn write(&self, source: &StagedSource) -> io::Result<Option<String>> {
        let (Some(bytes), copy) = (&source.bytes, self.copy_of(source)) else { return Ok(None) };
        copy.parent().map(fs::create_dir_all).transpose()?;
        fs::write(&copy, bytes).map(|()| Some(quoted(&copy)))
    }

    /// The invocation as it would be after a commit. MSBuild has seen only the disk.
    pub fn substitute(&self, invocation: &Invocation) -> io::Result<Invocation> {
        let staged = |file: &str| {
            let path = crate::disk::absolute(&invocation.folder().join(file.trim_matches('"')));
            self.staged.iter().find(|source| Path::new(&source.path) == Path::new(&path))
        };
        let mut arguments = Vec::new();
        for argument in &invocation.arguments {
            let (prefix, file) = match option(argument).filter(|_| !self.staged.is_empty()) {
                Some(("additionalfile", file)) => ("/additionalfile:", Some(file)),
                other => ("", (other.is_none() && !self.staged.is_empty()).then_some(argument.as_str())),
            };
            match file.and_then(staged) {
                Some(source) => arguments.extend(self.write(source)?.map(|copy| format!("{prefix}{copy}"))),
                None => arguments.push(argument.clone()),
            }
        }
        for source in
            self.staged.iter().filter(|it| it.joins.iter().any(|project| Path::new(project) == invocation.project))
        {
            arguments.extend(self.write(source)?);
        }
        // The settings of a folder apply by path, so the copies need theirs.
        let settings = invocation.arguments.iter().filter_map(|it| option(it)).filter(|it| it.0 == "analyzerconfig");
        for file in settings
            .map(|it| invocation.folder().join(it.1.trim_matches('"')))
            .filter(|_| arguments != invocation.arguments)
            .collect::<Vec<_>>()
        {
            let bytes = file.ends_with(".editorconfig").then(|| fs::read(&file)).transpose()?.map(Into::into);
            let copy =
                self.write(&StagedSource { path: file.to_string_lossy().into_owned(), bytes, joins: Vec::new() })?;
            arguments.extend(copy.map(|copy| format!("/analyzerconfig:{copy}")));
        }
        let mut substituted = invocation.clone();
        substituted.arguments = arguments;
        Ok(substituted)
    }

    /// Turns the path of a copy in a line of the compiler's output into that of its file.
    pub fn restore(&self, line: &str) -> String {
        let restored = self
            .staged
            .iter()
            .find_map(|source| Some(format!("{}{}", source.path, line.strip_prefix(self.copy_of(source).to_str()?)?)));
        restored.unwrap_or_else(|| line.to_owned())
    }
}
