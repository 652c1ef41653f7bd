//! Reads the projects' Razor and XAML files.

use std::sync::Arc;

use super::Previous;
use crate::base::decode::decode;
use crate::base::{FilePath, HashMap, SourceText};
use crate::project::{Files, MarkupFinder, Problem, ProblemKind, ProjectSet};
use crate::vfs::{Pending, Poll};

pub struct Markup {
    pub path: FilePath,
    pub project: usize,
    pub text: Arc<SourceText>,
    real: FilePath,
}

pub fn load(
    files: &mut Files,
    finder: &mut MarkupFinder,
    set: &mut ProjectSet,
    previous: Option<&Previous>,
) -> Poll<Vec<Markup>> {
    let found = finder.run(files, set.main_projects())?;
    let kept = previous.into_iter().flat_map(|previous| {
        previous.snapshot.markup.iter().filter(|markup| !previous.outdated.contains(&markup.real))
    });
    let mut texts: HashMap<_, Result<_, String>> = kept.map(|old| (old.real.clone(), Ok(old.text.clone()))).collect();
    let unread = found.iter().filter(|(file, _)| !texts.contains_key(&file.real) && files.reach.may_load(file).is_ok());
    if !files.vfs.has_all(unread.map(|(file, _)| &file.real)) {
        return Err(Pending);
    }
    let mut all = Vec::new();
    for (file, project) in found {
        let text = match (files.reach.may_load(&file), texts.get(&file.real)) {
            (Err(reason), _) => Err(reason.to_owned()),
            (_, Some(known)) => known.clone(),
            (_, None) => {
                let bytes = files.vfs.read(&file.real)?;
                let text = bytes.and_then(|bytes| Ok(SourceText::new(decode(bytes, files.code_page)?.text).into()));
                texts.entry(file.real.clone()).or_insert(text).clone()
            }
        };
        match text {
            Ok(text) => all.push(Markup { path: file.path, project, text, real: file.real }),
            Err(reason) => set.problems.push(Problem::new(ProblemKind::Warning, &file.path, reason)),
        }
    }
    Ok(all)
}
