//! Sees to it that the programs we start, and all that they start, end when this process does, even if it is killed.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub use unix::{Guard, serve_if_asked};
#[cfg(windows)]
pub use windows::Guard;

fn scratch_folder() -> std::io::Result<tempfile::TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix("sharpscope-build-").tempdir()
}
