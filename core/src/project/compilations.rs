//! Evaluates a project file once for each of its frameworks.

use super::csproj::Evaluation;
use super::msbuild::Stop;
use super::{Files, Problem, ProblemKind, Project, Settings};
use crate::base::FilePath;
use crate::vfs::Found;

/// One project on its way to being loaded. What is finished is kept while the rest waits for the host.
pub struct Compilations {
    evaluation: Evaluation,
    main: Option<Project>,
    further: Vec<Further>,
}

struct Further {
    moniker: String,
    evaluation: Evaluation,
    result: Option<Result<Project, String>>,
}

impl Compilations {
    pub fn new(file: Found) -> Compilations {
        Compilations { evaluation: Evaluation::new(file), main: None, further: Vec::new() }
    }

    pub fn file(&self) -> &Found {
        &self.evaluation.file
    }

    pub fn is_in_property_pass(&self) -> bool {
        self.evaluation.is_in_property_pass()
    }

    /// The main one comes first.
    pub fn run(
        &mut self,
        files: &mut Files,
        settings: &Settings,
        solution: Option<&FilePath>,
    ) -> Result<Vec<Project>, Stop> {
        let main = match &mut self.main {
            Some(main) => main,
            slot => {
                let main = self.evaluation.run(files, settings, solution)?;
                self.further = further_frameworks(&self.evaluation.file, &main, settings);
                slot.insert(main)
            }
        };
        for further in self.further.iter_mut().filter(|further| further.result.is_none()) {
            let settings = Settings { framework: Some(further.moniker.clone()), ..settings.clone() };
            further.result = match further.evaluation.run(files, &settings, solution) {
                Ok(project) => Some(Ok(project)),
                Err(Stop::Failed(reason)) => Some(Err(reason)),
                // The others go on, so that all their needs are met in one round.
                Err(Stop::Pending) => None,
            };
        }
        if self.further.iter().any(|further| further.result.is_none()) {
            return Err(Stop::Pending);
        }
        let mut all = vec![main.clone()];
        for Further { moniker, result, .. } in self.further.drain(..) {
            match result {
                Some(Ok(project)) => all.push(Project { is_main: false, ..project }),
                Some(Err(reason)) => {
                    let reason = format!("under {moniker}, {reason}");
                    all[0].problems.push(Problem::new(ProblemKind::ProjectFailed, &main.path, reason));
                }
                None => {}
            }
        }
        Ok(all)
    }
}

fn further_frameworks(file: &Found, main: &Project, settings: &Settings) -> Vec<Further> {
    let is_main = |moniker: &String| main.framework.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(moniker));
    // Whoever names a framework wants that one alone.
    if !main.is_multi_targeted || settings.framework.as_ref().is_some_and(is_main) {
        return Vec::new();
    }
    let further = |moniker: &String| Further {
        moniker: moniker.clone(),
        evaluation: Evaluation::further(file.clone(), main),
        result: None,
    };
    main.frameworks.iter().filter(|moniker| !is_main(moniker)).map(further).collect()
}
