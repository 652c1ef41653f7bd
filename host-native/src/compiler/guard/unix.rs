//! The guard is a second copy of this binary that reads a pipe from us. When the pipe closes, it kills a process group
//! and removes the scratch folder. A third copy, the anchor, leads that group, so that its id is never another's.

use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process_group};

const GUARD: &str = "--internal-guard";
const ANCHOR: &str = "--internal-anchor";
/// Where the compiler server makes its socket, whatever the temporary folder is.
const SOCKETS: &str = "/tmp";

/// In a group of its own, which a signal to ours does not reach.
fn start_copy(role: &str) -> io::Result<Child> {
    // This name still holds after an update has replaced the file.
    let running = Some(PathBuf::from("/proc/self/exe")).filter(|path| path.exists());
    let mut command = Command::new(running.map_or_else(std::env::current_exe, Ok)?);
    command.arg0("sharpscope").arg(role).process_group(0);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()
}

pub struct Guard {
    process: Child,
    replies: BufReader<ChildStdout>,
    scratch: PathBuf,
    group: i32,
}

impl Guard {
    pub fn start() -> io::Result<Guard> {
        let mut process = start_copy(GUARD)?;
        let replies = BufReader::new(process.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?);
        let mut guard = Guard { process, replies, scratch: PathBuf::new(), group: 0 };
        guard.scratch = guard.reply()?.into();
        guard.group = guard.reply()?.parse().map_err(io::Error::other)?;
        Ok(guard)
    }

    fn reply(&mut self) -> io::Result<String> {
        let line = (&mut self.replies).lines().next();
        line.unwrap_or_else(|| Err(io::Error::other("cannot set up a temporary folder and a process group")))
    }

    pub fn scratch(&self) -> &Path {
        &self.scratch
    }

    pub fn is_alive(&mut self) -> bool {
        matches!(self.process.try_wait(), Ok(None))
    }

    pub fn spawn(&self, command: &mut Command) -> io::Result<Child> {
        command.process_group(self.group).spawn()
    }

    /// Kills all that it has started. The scratch folder stays.
    pub fn end_programs(&mut self) -> io::Result<()> {
        writeln!(self.process.stdin.as_ref().ok_or(io::ErrorKind::BrokenPipe)?)?;
        self.group = self.reply()?.parse().map_err(io::Error::other)?;
        Ok(())
    }
}

impl Drop for Guard {
    /// Waiting closes the pipe first.
    fn drop(&mut self) {
        self.process.wait().ok();
    }
}

/// Plays the guard or the anchor, if this process was started as one.
pub fn serve_if_asked() -> bool {
    match std::env::args_os().nth(1) {
        Some(role) if role == GUARD => _ = guard(),
        Some(role) if role == ANCHOR => {
            // The pipe closes first only if someone killed the guard, whose work is then left to us.
            io::copy(&mut io::stdin(), &mut io::sink()).ok();
            kill_process_group(rustix::process::getpid(), Signal::KILL).ok();
        }
        _ => return false,
    }
    true
}

fn guard() -> io::Result<()> {
    let scratch = super::scratch_folder()?;
    writeln!(io::stdout(), "{}", crate::disk::real_path(scratch.path())?.display())?;
    loop {
        let mut anchor = start_copy(ANCHOR)?;
        let asked = writeln!(io::stdout(), "{}", anchor.id()).and_then(|()| io::stdin().read_line(&mut String::new()));
        kill_process_group(Pid::from_child(&anchor), Signal::KILL).ok();
        anchor.wait().ok();
        remove_sockets(scratch.path());
        if !asked.is_ok_and(|length| length > 0) {
            break;
        }
    }
    // A killed program may be in the middle of one last write.
    if std::fs::remove_dir_all(scratch.path()).is_err() {
        std::thread::sleep(Duration::from_millis(500));
    }
    Ok(())
}

/// Their names are the scratch folder's, a dot and more.
fn remove_sockets(scratch: &Path) {
    let prefix = format!("{}.", scratch.file_name().unwrap_or_default().display());
    let entries = std::fs::read_dir(SOCKETS).into_iter().flatten().flatten();
    for socket in entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(&prefix)) {
        std::fs::remove_file(socket.path()).ok();
    }
}
