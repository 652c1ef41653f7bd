//! Where the lines of `--log-file` go.

use std::fs::{File, OpenOptions};
use std::io::Write;
use std::time::{Duration, Instant};

use sharpscope_core::Error;
use sharpscope_hosting::log::{self, Destination, Sink};

struct LogFile {
    /// `None` for stderr.
    file: Option<File>,
    started: Instant,
}

pub fn start(destination: Destination, host: &str) -> Result<(), Error> {
    let file = match destination {
        Destination::Stderr => None,
        Destination::File(path) => {
            let refuse = |cause: &str| log::cannot_open(&path.to_string_lossy(), cause);
            let file = OpenOptions::new().append(true).create(true).open(&path);
            let file = file.map_err(|error| refuse(&error.to_string()))?;
            if is_stdout(&file) {
                return Err(refuse(log::IS_STDOUT));
            }
            Some(file)
        }
    };
    log::start(host, LogFile { file, started: Instant::now() });
    Ok(())
}

/// A terminal and `/dev/null` are no program's input, so they may be both.
#[cfg(unix)]
fn is_stdout(file: &File) -> bool {
    use rustix::fs::{FileType, fstat};
    let (Ok(file), Ok(stdout)) = (fstat(file), fstat(std::io::stdout())) else { return false };
    let is_device = FileType::from_raw_mode(file.st_mode) == FileType::CharacterDevice;
    file.st_dev == stdout.st_dev && file.st_ino == stdout.st_ino && !is_device
}

/// There, a pipe has no path.
#[cfg(not(unix))]
fn is_stdout(_: &File) -> bool {
    false
}

impl Sink for LogFile {
    fn now(&self) -> Option<Duration> {
        Some(self.started.elapsed())
    }

    /// Several servers may share the file, so each line has the process's id and is one write. A full disk fails no call.
    fn write(&self, line: &str) {
        let line = format!("[{}] {line}\n", std::process::id());
        match self.file.as_ref() {
            Some(mut file) => file.write_all(line.as_bytes()).ok(),
            None => std::io::stderr().write_all(line.as_bytes()).ok(),
        };
    }
}
