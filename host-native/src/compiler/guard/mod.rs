//! Sees to it that the programs we start, and all that they start, end when this process does, even if it is killed.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub use unix::{Guard, serve_if_asked};
#[cfg(windows)]
pub use windows::Guard;

const SCRATCH_PREFIX: &str = "sharpscope-build-";

impl Guard {
    /// Has the program keep its temporary files in the scratch folder, so that they go with it.
    pub fn lend_scratch(&self, command: &mut std::process::Command) {
        let names: &[&str] = if cfg!(windows) { &["TEMP", "TMP"] } else { &["TMPDIR"] };
        for name in names {
            command.env(name, self.scratch());
        }
    }
}

fn scratch_folder() -> std::io::Result<tempfile::TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix(SCRATCH_PREFIX).tempdir()
}
