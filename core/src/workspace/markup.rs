//! Gives the projects their markup, and reads the rest: what no front end binds is searched by its words.

use std::sync::Arc;

use super::Previous;
use crate::base::decode::decode;
use crate::base::{FilePath, HashMap, HashSet, SourceText};
use crate::lang;
use crate::model::Language;
use crate::project::{Files, MarkupFinder, Problem, ProblemKind, ProjectSet};
use crate::vfs::{Found, Pending, Poll};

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
    let mut found = finder.run(files, set.main_projects())?;
    let compiled: HashSet<&FilePath> = set.projects.iter().flat_map(|it| &it.markup).map(|it| &it.path).collect();
    found.retain(|(file, _)| !compiled.contains(&file.path));
    // Razor has items of its own, and without its SDK a file is not compiled as we would read it.
    let is_bound = |(file, project): &mut (Found, usize)| {
        let of_project = lang::language_of(&set.projects[*project].path).unwrap_or(lang::DEFAULT.language());
        let is_its_markup = |it: &Language| it.embeds == Some(of_project) && *it != lang::razor::LANGUAGE;
        lang::language_of(&file.path).is_some_and(is_its_markup)
    };
    let bound: Vec<(Found, usize)> = found.extract_if(.., is_bound).collect();
    let kept = previous.into_iter().flat_map(|previous| {
        previous.snapshot.markup.iter().filter(|markup| !previous.outdated.contains(&markup.real))
    });
    let mut texts: HashMap<_, Result<_, String>> = kept.map(|old| (old.real.clone(), Ok(old.text.clone()))).collect();
    let unread = found.iter().filter(|(file, _)| !texts.contains_key(&file.real) && files.reach.may_load(file).is_ok());
    if !files.vfs.has_all(unread.map(|(file, _)| &file.real)) {
        return Err(Pending);
    }
    for compilation in 0..set.projects.len() {
        let main = set.main_of(compilation);
        let own = bound.iter().filter(|(_, project)| *project == main);
        set.projects[compilation].markup.extend(own.map(|(file, _)| file.clone()));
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
