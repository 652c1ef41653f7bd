//! What a tool needs of its host. Each tool declares it, so that no host has to know a tool by name.

use super::registry::{Effect, TOOLS, Tool, Toolset};

#[derive(Clone, Copy, Default)]
pub struct Hosting {
    /// The host calls `Session::describe_host` first.
    pub wants_host_facts: bool,
    /// It steps the transaction, so it must not run beside another that does.
    pub takes_turns: bool,
    /// After it, a language server has nothing left to serve, or is meant to start over.
    pub reopens: bool,
    /// It writes files and cannot stop half way, so no time-out applies.
    pub commits: bool,
    /// Under `--trust` it runs the repository's build logic, which may do anything.
    pub builds: bool,
}

/// A command for CI, which prints one tool's findings.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ReportKind {
    Check,
    Lint,
    Review,
}

pub struct Reporter {
    pub tool: &'static str,
    pub toolset: &'static str,
}

impl Tool {
    pub fn wanting_host_facts(mut self) -> Tool {
        self.hosting.wants_host_facts = true;
        self
    }

    pub fn reopening(mut self) -> Tool {
        self.hosting.reopens = true;
        self
    }

    pub fn building(mut self) -> Tool {
        self.hosting.builds = true;
        self
    }

    pub fn committing(mut self) -> Tool {
        self.hosting.commits = true;
        self
    }

    /// It answers that command, and so takes the undeclared argument `format`.
    pub fn reporting(mut self, kind: ReportKind) -> Tool {
        self.reports = Some(kind);
        self
    }
}

/// A tool that does not exist needs nothing: its call fails by itself.
pub fn hosting_of(name: &str) -> Hosting {
    match TOOLS.iter().find(|tool| tool.name == name) {
        Some(tool) => {
            Hosting { takes_turns: matches!(tool.effect, Effect::Step | Effect::Destructive), ..tool.hosting }
        }
        None => Hosting::default(),
    }
}

pub fn any_commits(toolsets: &[Toolset]) -> bool {
    TOOLS.iter().any(|tool| tool.hosting.commits && toolsets.contains(&tool.toolset))
}

pub fn reporter(kind: ReportKind) -> Reporter {
    let tool = TOOLS.iter().find(|tool| tool.reports == Some(kind)).expect("a tool declares each kind of report");
    Reporter { tool: tool.name, toolset: tool.toolset.name() }
}
