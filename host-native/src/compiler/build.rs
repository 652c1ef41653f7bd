//! Compiles a project after those that it references, and only if something that it reads has changed.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::PathBuf;

use sharpscope_core::compiler::{Compiled, Diagnostic, Failure, Request, Severity, Snippet};

use super::dotnet::{Deadline, Dotnet, broken};
use super::invocation::Invocation;
use super::staged::Copies;
use super::{diagnostics, generated, inputs};

/// An assembly that is absent, and an analyzer or a generator that could not be loaded or that threw.
const INCOMPLETE: [&str; 10] =
    ["CS0006", "CS8032", "CS8034", "CS8784", "CS8785", "CS9057", "AD0001", "FS0078", "FS0084", "FS0229"];

/// By assembly: the fingerprint of what was last compiled, and what the compiler said.
pub type Results = HashMap<PathBuf, (u64, Vec<Diagnostic>)>;

pub struct Build<'a> {
    dotnet: &'a mut Dotnet,
    invocations: &'a [Invocation],
    results: &'a mut Results,
    request: &'a Request,
    deadline: &'a Deadline<'a>,
    /// What this call has settled already.
    settled: HashMap<usize, Compiled>,
}

impl<'a> Build<'a> {
    pub fn new(
        dotnet: &'a mut Dotnet,
        invocations: &'a [Invocation],
        results: &'a mut Results,
        request: &'a Request,
        deadline: &'a Deadline<'a>,
    ) -> Build<'a> {
        Build { dotnet, invocations, results, request, deadline, settled: HashMap::new() }
    }

    pub fn project(&mut self, at: usize) -> Compiled {
        if let Some(settled) = self.settled.get(&at) {
            return settled.clone();
        }
        self.settled.insert(at, Err(Failure::Project("its references form a cycle".to_owned())));
        let compiled = self.compile(&self.invocations[at]);
        self.settled.insert(at, compiled.clone());
        compiled
    }

    /// Brings an assembly that another compilation reads up to date.
    fn require(&mut self, at: usize) -> Result<(), Failure> {
        let project = self.invocations[at].name();
        let error = self.project(at)?.into_iter().find(|found| found.severity == Severity::Error);
        error.map_or(Ok(()), |error| Err(Failure::Reference { project, error }))
    }

    /// Brings those that it reads up to date, without compiling it.
    pub fn require_references(&mut self, at: usize) -> Result<(), Failure> {
        let invocations = self.invocations;
        let mut makers = invocations[at].inputs().filter_map(|file| invocations.iter().position(|it| it.writes(&file)));
        makers.try_for_each(|maker| self.require(maker))
    }

    fn compile(&mut self, invocation: &Invocation) -> Compiled {
        if invocation.arguments.is_empty() {
            return Err(Failure::OtherLanguage(invocation.name()));
        }
        let invocation = &self.copies().substitute(invocation).map_err(broken)?;
        let mut fingerprints = Vec::new();
        for file in invocation.inputs() {
            let maker = self.invocations.iter().position(|other| other.writes(&file));
            maker.map(|maker| self.require(maker)).transpose()?;
            let is_library = maker.is_none() && file.extension().is_some_and(|extension| extension == "dll");
            fingerprints.push(if is_library { inputs::of_stamp(&file) } else { inputs::of_content(&file) });
        }
        let fingerprint = inputs::hash((&invocation.arguments, fingerprints, self.request.wants_info));
        let is_judged = self.request.snippet.is_none() && self.request.projects.iter().any(|it| invocation.is_for(it));
        let may_reuse = !is_judged || invocation.dialect().names_all_inputs();
        let known = self.results.get(&invocation.assembly).filter(|(known, _)| may_reuse && *known == fingerprint);
        if let Some((_, found)) = known {
            return Ok(found.clone());
        }
        // A run that is stopped may leave half an assembly.
        self.results.remove(&invocation.assembly);
        let outputs = [Some(&invocation.assembly), invocation.surface.as_ref()].into_iter().flatten();
        outputs.filter_map(|file| file.parent()).try_for_each(fs::create_dir_all).map_err(broken)?;
        generated::clear(invocation).map_err(broken)?;
        let found =
            self.run(invocation, [invocation.arguments.clone(), invocation.dialect().outputs(invocation)].concat())?;
        if found.iter().all(|found| found.severity != Severity::Error) {
            invocation.dialect().finish(invocation).map_err(broken)?;
        }
        self.results.insert(invocation.assembly.clone(), (fingerprint, found.clone()));
        Ok(found)
    }

    fn copies(&self) -> Copies<'a> {
        Copies { staged: &self.request.staged, scratch: self.dotnet.scratch().to_owned() }
    }

    fn snippet_file(&self, invocation: &Invocation) -> PathBuf {
        self.dotnet.scratch().join(invocation.dialect().snippet_name())
    }

    /// As an assembly of its own, which sees the project and all that the project sees.
    pub fn snippet(&mut self, at: usize, snippet: &Snippet) -> Compiled {
        self.require(at)?;
        let invocation = &self.invocations[at];
        let source = self.snippet_file(invocation);
        fs::write(&source, &snippet.text).map_err(broken)?;
        self.run(invocation, invocation.dialect().for_snippet(invocation, &source, snippet).map_err(broken)?)
    }

    fn run(&mut self, invocation: &Invocation, mut arguments: Vec<String>) -> Compiled {
        let (scratch, dialect) = (self.dotnet.scratch().to_owned(), invocation.dialect());
        arguments.extend(dialect.reporting(&scratch, self.request.wants_info));
        let response = scratch.join("compiler.rsp");
        fs::write(&response, arguments.join("\n")).map_err(broken)?;
        let response = OsString::from_iter(["@".as_ref(), response.as_os_str()]);
        let leading = dialect.leading(&scratch, &invocation.compiler);
        let program = ["exec".as_ref(), invocation.compiler.as_os_str()];
        let words = Vec::from_iter(program.into_iter().chain(leading.iter().map(OsStr::new)).chain([&*response]));
        let finished = self.dotnet.run(invocation.folder(), &words, self.deadline)?;
        let (snippet, copies) = (self.snippet_file(invocation), self.copies());
        let found = Vec::from_iter(
            dialect
                .diagnostic_lines(&finished.output)
                .iter()
                .filter_map(|it| diagnostics::parse(&copies.restore(it), &snippet, &scratch)),
        );
        if let Some(gap) = found.iter().find(|found| INCOMPLETE.contains(&&*found.id)) {
            return Err(Failure::Broken(format!("{}: {}", gap.id, gap.message)));
        }
        if !finished.has_succeeded && found.iter().all(|found| found.severity != Severity::Error) {
            let first_lines = Vec::from_iter(finished.output.lines().take(3)).join(" ");
            return Err(Failure::Broken(format!("it ended without a diagnostic: {first_lines}")));
        }
        Ok(found)
    }
}
