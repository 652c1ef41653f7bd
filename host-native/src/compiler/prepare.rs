//! Readies projects for a program that runs MSBuild itself: they are restored, and what it cannot compile is built.

use std::path::{Path, PathBuf};

use sharpscope_core::compiler::{Failure, Project, Request, Severity};

use super::build::Build;
use super::dotnet::Deadline;
use super::{Compiler, State, inputs, msbuild};
use crate::engine::Limit;

pub struct Prepared {
    /// For each of the request's projects, why it cannot be loaded.
    pub failures: Vec<Option<Failure>>,
    /// The MSBuild properties under which the restore's results are found, and nothing is written to the repository.
    pub properties: Vec<(String, String)>,
    /// A hash of the assemblies that were built.
    pub assemblies: u64,
}

impl Compiler {
    /// `references` has, for each of the request's projects, the paths of those to build for it.
    pub fn prepare(&self, request: &Request, references: &[Vec<String>], limit: &Limit) -> Result<Prepared, Failure> {
        let (root, deadline) = (self.root.as_deref().ok_or(Failure::NoSdk)?, Deadline::within(limit));
        let mut slot = self.turn(&deadline)?;
        let state = State::usable(&mut slot, root)?;
        let (folder, report) = state.describe(request, &deadline);
        let State { dotnet, solutions } = state;
        let solution = solutions.entry(folder.clone()).or_default();
        let invocations = &solution.invocations;
        // No project is being judged, so any assembly that is up to date will do.
        let unjudged = Request { projects: Vec::new(), ..request.clone() };
        let mut build = Build::new(dotnet, invocations, &mut solution.results, &unjudged, &deadline);
        let mut assemblies = Vec::new();
        let mut prepare = |(project, references): (&Project, &Vec<String>)| {
            invocations.iter().find(|it| it.is_for(project)).ok_or_else(|| report.failure_of(project))?;
            let is_referenced = |path: &PathBuf| references.iter().any(|reference| Path::new(reference) == path);
            for (at, invocation) in invocations.iter().enumerate().filter(|(_, it)| is_referenced(&it.project)) {
                if let Some(error) = build.project(at)?.into_iter().find(|found| found.severity == Severity::Error) {
                    return Err(Failure::Reference { project: invocation.name(), error });
                }
                assemblies.push(inputs::of_content(invocation.surface.as_ref().unwrap_or(&invocation.assembly)));
            }
            Ok(())
        };
        let failures = request.projects.iter().zip(references).map(|it| prepare(it).err()).collect();
        Ok(Prepared {
            failures,
            properties: msbuild::properties(&folder, request),
            assemblies: inputs::hash(assemblies),
        })
    }
}
