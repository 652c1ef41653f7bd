//! Compiles a project after those that it references, and only if something that it reads has changed.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use sharpscope_core::compiler::{Compiled, Diagnostic, Failure, Request, Severity, Snippet};

use super::dotnet::{Deadline, Dotnet, broken};
use super::invocation::{Invocation, option, quoted};
use super::staged::Copies;
use super::{diagnostics, inputs};

/// Options that make sense only for the project's own sources.
const NOT_FOR_SNIPPETS: [&str; 14] = [
    "target",
    "main",
    "doc",
    "embed",
    "resource",
    "linkresource",
    "additionalfile",
    "keyfile",
    "keycontainer",
    "publicsign",
    "delaysign",
    "win32icon",
    "win32manifest",
    "refonly",
];
/// An assembly that is absent, and an analyzer or a generator that could not be loaded or that threw.
const INCOMPLETE: [&str; 7] = ["CS0006", "CS8032", "CS8034", "CS8784", "CS8785", "CS9057", "AD0001"];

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

    fn compile(&mut self, invocation: &Invocation) -> Compiled {
        if invocation.arguments.is_empty() {
            return Err(Failure::NotCSharp(invocation.name()));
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
        if let Some((_, found)) = self.results.get(&invocation.assembly).filter(|(known, _)| *known == fingerprint) {
            return Ok(found.clone());
        }
        // A run that is stopped may leave half an assembly.
        self.results.remove(&invocation.assembly);
        let mut arguments = invocation.arguments.clone();
        for (name, file) in [("out", Some(&invocation.assembly)), ("refout", invocation.surface.as_ref())] {
            file.and_then(|file| file.parent()).map(fs::create_dir_all).transpose().map_err(broken)?;
            arguments.extend(file.map(|file| format!("/{name}:{}", quoted(file))));
        }
        let found = self.run(invocation, arguments)?;
        self.results.insert(invocation.assembly.clone(), (fingerprint, found.clone()));
        Ok(found)
    }

    fn copies(&self) -> Copies<'a> {
        Copies { staged: &self.request.staged, scratch: self.dotnet.scratch().to_owned() }
    }

    fn snippet_file(&self) -> PathBuf {
        self.dotnet.scratch().join("snippet.cs")
    }

    /// As an assembly of its own, which sees the project and all that the project sees.
    pub fn snippet(&mut self, at: usize, snippet: &Snippet) -> Compiled {
        self.require(at)?;
        let (invocation, source) = (&self.invocations[at], self.snippet_file());
        let usings = source.with_file_name("usings.g.cs");
        fs::write(&source, &snippet.text).and_then(|()| fs::write(&usings, &snippet.usings)).map_err(broken)?;
        let is_kept = |argument: &&String| option(argument).is_some_and(|(name, _)| !NOT_FOR_SNIPPETS.contains(&name));
        let own = [
            format!("/target:{}", if snippet.has_statements { "exe" } else { "library" }),
            format!("/reference:{}", quoted(&invocation.assembly)),
            format!("/out:{}", quoted(&source.with_extension("dll"))),
            // It may well restate a type of the project.
            "/nowarn:CS0436".to_owned(),
            quoted(&source),
            quoted(&usings),
        ];
        self.run(invocation, invocation.arguments.iter().filter(is_kept).cloned().chain(own).collect())
    }

    fn run(&mut self, invocation: &Invocation, mut arguments: Vec<String>) -> Compiled {
        let scratch = self.dotnet.scratch().to_owned();
        arguments.extend(["/nologo", "/fullpaths", "/utf8output"].map(str::to_owned));
        // Analyzers that only inform run only when there is a log.
        arguments.extend(self.request.wants_info.then(|| format!("/errorlog:{}", quoted(&scratch.join("log.sarif")))));
        let response = scratch.join("csc.rsp");
        fs::write(&response, arguments.join("\n")).map_err(broken)?;
        let response = OsString::from_iter(["@".as_ref(), response.as_os_str()]);
        let server = server_option(&scratch, &invocation.compiler);
        let words =
            ["exec".as_ref(), invocation.compiler.as_os_str(), "/noconfig".as_ref(), server.as_ref(), &*response];
        let finished = self.dotnet.run(invocation.folder(), &words, self.deadline)?;
        let (snippet, copies) = (self.snippet_file(), self.copies());
        let found = Vec::from_iter(
            finished.output.lines().filter_map(|it| diagnostics::parse(&copies.restore(it), &snippet, &scratch)),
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

/// The client starts a server of this name if there is none. No other build knows the name.
fn server_option(scratch: &Path, compiler: &Path) -> String {
    format!("/shared:{}.{:x}", scratch.file_name().unwrap_or_default().display(), inputs::hash(compiler))
}
