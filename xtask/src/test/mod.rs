//! `cargo xtask test`: every check, each run even when an earlier one fails.
//!
//! The steps run one after another, so that their output stays readable. What the later ones need is downloaded and
//! built meanwhile: see [`background`].

mod background;
mod emulated;
mod lint;
mod suites;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use clap::ValueEnum;

use self::background::{Background, Job};
pub use self::suites::portable;
use crate::platform::Platform;
use crate::process::{Missing, Run, cargo};
use crate::{agreement, binary, dist, dotnet, fcs, instructions, restored, visual_basic, wasm};

#[derive(clap::Args)]
pub struct Args {
    /// Run only these steps
    steps: Vec<Step>,
    /// Drive this binary, such as dist/sharpscope, in the steps that would build a debug one
    #[arg(long, value_name = "PATH")]
    server: Option<PathBuf>,
}

/// Those that need no optimised build come first, and run while the background makes one.
#[derive(Clone, Copy, ValueEnum)]
enum Step {
    /// rustfmt
    Format,
    /// cargo test
    Unit,
    /// The unit tests that need a .NET SDK
    Sdk,
    /// Biome, and the types of the tests
    Javascript,
    /// ruff and mypy
    Python,
    /// luacheck
    Lua,
    /// actionlint
    Workflows,
    /// Drive the Windows binary under Wine
    Windows,
    /// Replay the transcripts on the Linux arm64 binary, under qemu-user
    Arm,
    /// Drive the built binary
    E2e,
    /// Have Roslyn confirm the binder's fixtures, and score references and renames against it
    Roslyn,
    /// Pack, restore and build a solution, and have Roslyn judge the answers on it
    Restored,
    /// Score F# declarations and references against the F# compiler service
    Fcs,
    /// Score references and renames in Visual Basic against Roslyn
    Vb,
    /// Count the instructions of a fixed workload, against the recorded counts
    Instructions,
    /// Build the WebAssembly module
    Wasm,
    /// Build dist, and drive it natively, in Node and in the sandbox
    Hosts,
    /// Build the page, and drive it in Chromium
    Browser,
    /// clippy, with warnings as errors
    Clippy,
    /// The same for Windows and macOS
    CrossClippy,
}

pub fn run(args: &Args) -> Result<()> {
    let started = Instant::now();
    // A single step has nothing to overlap with, and shows its own set-up.
    let (steps, background) = match args.steps.is_empty() {
        true => (Step::value_variants(), Background::start()?),
        false => (args.steps.as_slice(), Background::none()),
    };
    let may_skip = !std::env::var("CI").is_ok_and(|value| value == "true");
    let mut summary = Vec::new();
    let mut failures = 0;
    for step in steps {
        let name = step.name();
        eprintln!("\n== {name}");
        let step_started = Instant::now();
        if let Some(job) = step.waits_for() {
            background.wait_for(job);
        }
        let waited = step_started.elapsed();
        let outcome = step.run(args, &background);
        let mut timed = format!("{:>7}  {name}", minutes(step_started.elapsed()));
        if waited.as_secs() > 0 {
            timed += &format!(" ({} of it waiting for the background)", minutes(waited));
        }
        summary.push(match outcome {
            Ok(()) => format!("ok      {timed}"),
            Err(error) if may_skip && error.is::<Missing>() => format!("SKIPPED {timed}: {error}"),
            Err(error) => {
                failures += 1;
                format!("FAILED  {timed}: {error:#}")
            }
        });
    }
    summary.push(format!("        {:>7}  in all", minutes(started.elapsed())));
    eprintln!("\n{}", summary.join("\n"));
    if failures > 0 {
        bail!("{failures} of {} steps failed", steps.len());
    }
    Ok(())
}

/// The binary of `dist` answers ten times sooner, but is not worth building for a step that runs alone.
fn server(args: &Args, background: &Background) -> Result<PathBuf> {
    if let Some(given) = &args.server {
        return Ok(std::path::absolute(given)?);
    }
    if background.has_succeeded(Job::Packages) {
        return Ok(dist::folder().join(Platform::this()?.program()));
    }
    binary::debug()
}

fn minutes(duration: Duration) -> String {
    format!("{}:{:02}", duration.as_secs() / 60, duration.as_secs() % 60)
}

impl Step {
    fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }

    /// The last job of the background that writes what this step reads or writes.
    fn waits_for(self) -> Option<Job> {
        match self {
            Step::Format | Step::Unit => None,
            Step::Sdk | Step::Javascript | Step::Python | Step::Lua | Step::Workflows | Step::Windows | Step::Arm => {
                Some(Job::SetUp)
            }
            Step::E2e
            | Step::Roslyn
            | Step::Restored
            | Step::Fcs
            | Step::Vb
            | Step::Instructions
            | Step::Wasm
            | Step::Hosts
            | Step::Browser => Some(Job::Packages),
            Step::Clippy | Step::CrossClippy => Some(Job::Clippy),
        }
    }

    fn run(self, args: &Args, background: &Background) -> Result<()> {
        match self {
            Step::Format => lint::format(),
            Step::Unit => cargo().args(["test", "--workspace", "--no-fail-fast"]).run(),
            // The same selection as above, so that nothing is compiled again.
            Step::Sdk => cargo()
                .args(["test", "--workspace", "--", "--ignored", "tests::assemblies::"])
                .env("DOTNET_ROOT", dotnet::root()?)
                .run(),
            Step::Javascript => lint::javascript(),
            Step::Python => lint::python(),
            Step::Lua => lint::lua(),
            Step::Workflows => lint::workflows(),
            Step::Windows => emulated::windows(),
            Step::Arm => emulated::arm(),
            Step::E2e => suites::end_to_end(&server(args, background)?),
            Step::Roslyn => agreement::run(&server(args, background)?),
            Step::Restored => restored::run(&server(args, background)?),
            Step::Fcs => fcs::run(&server(args, background)?),
            Step::Vb => visual_basic::run(&server(args, background)?),
            Step::Instructions if background.has_succeeded(Job::Packages) => {
                instructions::judge(&server(args, background)?)
            }
            Step::Instructions => instructions::judge(&instructions::build()?),
            Step::Wasm if background.has_succeeded(Job::Packages) => Ok(()),
            // As `dist` builds it, so that one compilation serves.
            Step::Wasm => wasm::module_command()?.run(),
            Step::Hosts => {
                if !background.has_succeeded(Job::Packages) {
                    suites::build_packages()?;
                }
                suites::hosts()
            }
            Step::Browser => {
                if !background.has_succeeded(Job::Packages) {
                    crate::npm::build()?;
                }
                suites::browser()
            }
            Step::Clippy => lint::clippy(),
            Step::CrossClippy => lint::cross_clippy(),
        }
    }
}
