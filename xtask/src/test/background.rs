//! Downloads and builds what later steps need, while the earlier ones run.
//!
//! A suite leaves a core idle whenever it waits for a process, and so does the last crate of each build. The jobs here
//! take up that time at the lowest priority, and write to a log. They decide nothing: the step that needs a job which
//! has failed does the same work again, and reports what goes wrong.

use std::fs::{self, File};
use std::sync::{Arc, OnceLock};

use anyhow::Result;

use super::{emulated, lint, suites};
use crate::node::Node;
use crate::process::{self, Run, command, rustup_add};
use crate::python::{self, Venv};
use crate::{cross, dotnet, instructions, paths, wasm};

/// In the order in which they run.
#[derive(Clone, Copy)]
pub enum Job {
    SetUp,
    Packages,
    Clippy,
}

const JOBS: [Job; 3] = [Job::SetUp, Job::Packages, Job::Clippy];

pub struct Background {
    /// By job, whether it has succeeded. Each is set when its job ends.
    outcomes: Arc<[OnceLock<bool>; JOBS.len()]>,
}

impl Background {
    pub fn none() -> Background {
        Background { outcomes: Arc::new(JOBS.map(|_| OnceLock::from(false))) }
    }

    pub fn start() -> Result<Background> {
        // rustup must not change the toolchain from two processes at once, or under a running compiler.
        for (kind, name) in [("component", "rustfmt"), ("component", "clippy"), ("target", wasm::TARGET)] {
            // The step that needs it reports a failure.
            rustup_add(kind, name).ok();
        }
        for platform in lint::CROSS_LINTED.into_iter().chain([emulated::ARM]) {
            rustup_add("target", &platform.triple()).ok();
        }
        fs::create_dir_all(paths::target())?;
        let log = File::create(log_path())?;
        let outcomes = Arc::new(JOBS.map(|_| OnceLock::new()));
        let background = Background { outcomes: outcomes.clone() };
        std::thread::spawn(move || {
            process::log_this_thread_to(log);
            for job in JOBS {
                // Not before the downloads are done: the steps wait for those soonest.
                if matches!(job, Job::Packages) {
                    lower_priority();
                }
                let outcome = std::panic::catch_unwind(|| job.run());
                outcomes[job as usize].get_or_init(|| matches!(outcome, Ok(Ok(()))));
            }
        });
        Ok(background)
    }

    pub fn wait_for(&self, job: Job) {
        let outcome = &self.outcomes[job as usize];
        if outcome.get().is_none() {
            eprintln!("waiting for the work in the background; {} has its output", log_path().display());
            outcome.wait();
        }
    }

    pub fn has_succeeded(&self, job: Job) -> bool {
        *self.outcomes[job as usize].wait()
    }
}

fn log_path() -> std::path::PathBuf {
    paths::target().join("background.log")
}

/// On Linux each thread has a priority of its own, and hands it to the programs that it starts.
fn lower_priority() {
    if let Ok(thread) = fs::read_link("/proc/thread-self")
        && let Some(id) = thread.file_name()
    {
        // Without `renice` the work still gets done, only at the steps' expense.
        command("renice").args(["-n", "19", "-p"]).arg(id).probe();
    }
}

impl Job {
    fn run(self) -> Result<()> {
        match self {
            Job::SetUp => set_up(),
            Job::Packages => suites::build_packages(),
            // The step replays from cargo's cache what this has found.
            Job::Clippy => lint::clippy().and(lint::cross_clippy()),
        }
    }
}

/// Tries everything, whatever fails.
fn set_up() -> Result<()> {
    let outcomes = [
        dotnet::root().map(drop),
        Node::set_up().map(drop),
        Venv::set_up().map(drop),
        python::pythonnet().map(drop),
        dotnet::fsharp_tools().map(drop),
        wasm::module_command().map(drop),
        suites::set_up_chromium(),
        suites::set_up_neovim().map(drop),
        lint::set_up_luacheck().map(drop),
        instructions::set_up_valgrind().map(drop),
        cross::set_up().map(drop),
        emulated::set_up_wine().map(drop),
        emulated::set_up_qemu().map(drop),
    ];
    outcomes.into_iter().collect()
}
