//! This process joins a job that kills its members when its last handle closes. What it starts is a member too.

use std::io;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;
use win32job::{ExtendedLimitInfo, Job};

pub struct Guard {
    scratch: TempDir,
}

impl Guard {
    pub fn start() -> io::Result<Guard> {
        let mut limits = ExtendedLimitInfo::new();
        limits.limit_kill_on_job_close();
        let job = Job::create_with_limit_info(&limits).map_err(io::Error::other)?;
        job.assign_current_process().map_err(io::Error::other)?;
        // Closing it would end this process as well.
        std::mem::forget(job);
        Ok(Guard { scratch: super::scratch_folder()? })
    }

    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    pub fn is_alive(&mut self) -> bool {
        true
    }

    pub fn adopt(&self, _: &mut Command) {}

    /// The compiler server drops the work of a client that has gone, and ends with the job.
    pub fn end_programs(&mut self) -> io::Result<()> {
        Ok(())
    }
}
