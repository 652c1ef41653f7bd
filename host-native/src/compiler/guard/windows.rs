//! Each guard has a job, which kills its members when its one handle closes. What a member starts is a member too.
//!
//! Nobody is left to remove the scratch folder of a server that was killed, so the next guard does.
#![expect(unsafe_code, reason = "the standard library has no jobs, and cannot resume a process")]

use std::fs::{self, File};
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::Duration;
use std::{env, io, ptr};

use tempfile::TempDir;
use windows_sys::Win32::System::Diagnostics::ToolHelp::{
    CreateToolhelp32Snapshot, TH32CS_SNAPTHREAD, THREADENTRY32, Thread32First, Thread32Next,
};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation, SetInformationJobObject,
};
use windows_sys::Win32::System::Threading::{
    CREATE_NO_WINDOW, CREATE_SUSPENDED, OpenThread, ResumeThread, THREAD_SUSPEND_RESUME,
};

use super::SCRATCH_PREFIX;
use crate::win32::{check, own};

/// A file in the scratch folder that cannot be deleted while its guard lives.
const CLAIM: &str = "in-use";
/// A younger folder may be about to get its claim.
const ABANDONED_AFTER: Duration = Duration::from_secs(60);

/// The fields are dropped in this order: the programs end before their folder goes.
pub struct Guard {
    job: OwnedHandle,
    _claim: File,
    _folder: TempDir,
    /// Without the short names that `%TEMP%` often has, since compilers print the long ones.
    scratch: PathBuf,
}

impl Guard {
    pub fn start() -> io::Result<Guard> {
        remove_abandoned_folders();
        let folder = super::scratch_folder()?;
        let claim = File::options().write(true).create_new(true).share_mode(0).open(folder.path().join(CLAIM))?;
        let scratch = crate::disk::real_path(folder.path())?;
        Ok(Guard { job: new_job()?, _claim: claim, _folder: folder, scratch })
    }

    pub fn scratch(&self) -> &Path {
        &self.scratch
    }

    pub fn is_alive(&mut self) -> bool {
        true
    }

    /// It starts suspended, so that it is a member before it can start anything.
    pub fn spawn(&self, command: &mut Command) -> io::Result<Child> {
        let mut child = command.creation_flags(CREATE_SUSPENDED | CREATE_NO_WINDOW).spawn()?;
        // SAFETY: both handles are open.
        let joined = check(unsafe { AssignProcessToJobObject(self.job.as_raw_handle(), child.as_raw_handle()) });
        if let Err(error) = joined.and_then(|()| resume(child.id())) {
            child.kill().ok();
            return Err(error);
        }
        Ok(child)
    }

    /// Kills all that it has started. The scratch folder stays.
    pub fn end_programs(&mut self) -> io::Result<()> {
        self.job = new_job()?;
        Ok(())
    }
}

fn new_job() -> io::Result<OwnedHandle> {
    // SAFETY: both arguments are optional, and the handle is new.
    let job = unsafe { own(CreateJobObjectW(ptr::null(), ptr::null())) }?;
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    let size = size_of_val(&limits) as u32;
    // SAFETY: the pointer and the size are those of the structure that the class names.
    check(unsafe {
        SetInformationJobObject(
            job.as_raw_handle(),
            JobObjectExtendedLimitInformation,
            (&raw const limits).cast(),
            size,
        )
    })?;
    Ok(job)
}

/// The standard library keeps no handle of a child's first thread, so it has to be looked for.
fn resume(process: u32) -> io::Result<()> {
    // SAFETY: the handle is new.
    let threads = unsafe { own(CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0)) }?;
    let mut entry = THREADENTRY32 { dwSize: size_of::<THREADENTRY32>() as u32, ..Default::default() };
    // SAFETY: the snapshot is open, and the entry states its size.
    check(unsafe { Thread32First(threads.as_raw_handle(), &mut entry) })?;
    while entry.th32OwnerProcessID != process {
        // SAFETY: as above.
        check(unsafe { Thread32Next(threads.as_raw_handle(), &mut entry) })?;
    }
    // SAFETY: the handle is new.
    let thread = unsafe { own(OpenThread(THREAD_SUSPEND_RESUME, 0, entry.th32ThreadID)) }?;
    // SAFETY: the handle is open.
    if unsafe { ResumeThread(thread.as_raw_handle()) } == u32::MAX {
        return Err(io::Error::last_os_error());
    }
    Ok(())
}

fn remove_abandoned_folders() {
    for entry in fs::read_dir(env::temp_dir()).into_iter().flatten().flatten() {
        if !entry.file_name().to_string_lossy().starts_with(SCRATCH_PREFIX) {
            continue;
        }
        let folder = entry.path();
        let is_abandoned = match fs::remove_file(folder.join(CLAIM)) {
            Ok(()) => true,
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                let modified = entry.metadata().and_then(|metadata| metadata.modified());
                modified.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > ABANDONED_AFTER))
            }
            Err(_) => false,
        };
        if is_abandoned {
            fs::remove_dir_all(folder).ok();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;

    use super::*;

    const ARGUMENTS: [&str; 4] = ["two words", r"C:\R&D\a b\", "x^y|z", "a=b;c,(d)"];

    /// Plays a program that a batch file has started.
    #[test]
    #[ignore = "another test starts it"]
    fn grandchild() {
        println!("\ngot {:?}", Vec::from_iter(env::args().skip(4)));
        std::thread::sleep(Duration::from_secs(120));
        println!("outlived the guard");
    }

    #[test]
    fn a_batch_file_is_found_and_gets_its_arguments_and_what_it_starts_ends_with_the_guard() {
        let folder = tempfile::tempdir().unwrap();
        let own = crate::disk::plain(&env::current_exe().unwrap());
        let script = format!("@\"{}\" --ignored --nocapture tests::grandchild %*\r\n", own.display());
        fs::write(folder.path().join("tool.cmd"), script).unwrap();
        fs::write(folder.path().join("tool"), "#!/bin/sh").unwrap();
        let mut command = Command::new(crate::programs::at(&folder.path().join("tool")).unwrap());
        let guard = Guard::start().unwrap();
        let mut child = guard.spawn(command.args(ARGUMENTS).stdout(Stdio::piped())).unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        assert_eq!(lines.find(|line| line.starts_with("got ")).unwrap(), format!("got {ARGUMENTS:?}"));

        let other = Guard::start().unwrap();
        assert!(guard.scratch().is_dir());
        drop(guard);
        assert_eq!(lines.next(), None);
        child.wait().unwrap();
        assert!(other.scratch().is_dir());
    }

    #[test]
    fn the_scratch_folder_of_a_killed_server_is_removed() {
        let left = super::super::scratch_folder().unwrap();
        fs::write(left.path().join(CLAIM), "").unwrap();
        remove_abandoned_folders();
        assert!(!left.path().exists());
    }
}
