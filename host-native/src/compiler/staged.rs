//! Gives the compiler a transaction's text, through copies that stand in for the files on disk.

use std::path::{Path, PathBuf};
use std::{fs, io};

use sharpscope_core::compiler::StagedSource;

use super::invocation::Invocation;

pub struct Copies<'a> {
    pub staged: &'a [StagedSource],
    pub scratch: PathBuf,
}

impl Copies<'_> {
    /// It keeps the whole path, so that `.editorconfig` sections and generators still know it by its name.
    pub fn copy_of(&self, path: &str) -> PathBuf {
        let mut copy = self.scratch.join("staged");
        // Name by name, so that it has the separators with which the compiler will print it.
        copy.extend(Path::new(&path.replace(':', "").trim_start_matches(std::path::is_separator)).components());
        copy
    }

    pub fn write(&self, path: &str, bytes: &[u8]) -> io::Result<PathBuf> {
        let copy = self.copy_of(path);
        copy.parent().map(fs::create_dir_all).transpose()?;
        fs::write(&copy, bytes).map(|()| copy)
    }

    /// The invocation as it would be after a commit. MSBuild has seen only the disk.
    pub fn substitute(&self, invocation: &Invocation) -> io::Result<Invocation> {
        let dialect = invocation.dialect();
        let path_in = |argument: &str| {
            let (_, file) = dialect.source(argument).filter(|_| !self.staged.is_empty())?;
            Some(PathBuf::from(crate::disk::absolute(&invocation.folder().join(file))))
        };
        let mut listed = Vec::from_iter(invocation.arguments.iter().map(|it| (it.clone(), path_in(it))));
        for source in self.staged {
            let place_of = |path: &str| listed.iter().position(|it| it.1.as_deref() == Some(Path::new(path)));
            let join = source.joins.iter().find(|join| Path::new(&join.project) == invocation.project);
            // An item without a wildcard names it even while it is not on disk.
            if let Some(join) = join.filter(|_| place_of(&source.path).is_none()) {
                let at = join.later.iter().find_map(|path| place_of(path)).unwrap_or(listed.len());
                listed.insert(at, (dialect.spell(Path::new(&source.path)), Some(source.path.clone().into())));
            }
        }
        let mut arguments = Vec::new();
        for (argument, path) in listed {
            match self.staged.iter().find(|source| Some(Path::new(&source.path)) == path.as_deref()) {
                Some(StagedSource { path, bytes: Some(bytes), .. }) => {
                    let prefix = dialect.source(&argument).map_or("", |it| it.0);
                    arguments.push(format!("{prefix}{}", dialect.spell(&self.write(path, bytes)?)));
                }
                Some(_) => {}
                None => arguments.push(argument),
            }
        }
        if arguments != invocation.arguments {
            arguments.extend(dialect.for_copies(invocation, self)?);
        }
        let mut substituted = invocation.clone();
        substituted.arguments = arguments;
        Ok(substituted)
    }

    /// Turns the path of a copy in a line of the compiler's output into that of its file.
    pub fn restore(&self, line: &str) -> String {
        let restored = self.staged.iter().find_map(|source| {
            Some(format!("{}{}", source.path, line.strip_prefix(self.copy_of(&source.path).to_str()?)?))
        });
        restored.unwrap_or_else(|| line.to_owned())
    }
}
