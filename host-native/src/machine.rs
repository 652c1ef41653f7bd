//! This machine, as the command line sees it.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::{env, fs};

use sharpscope_hosting::cli::Machine;

use crate::disk;

const LARGEST_SETTINGS: u64 = 1 << 20;

pub struct ThisMachine;

impl Machine for ThisMachine {
    fn os(&self) -> String {
        env::consts::OS.to_owned()
    }

    fn variable(&self, name: &str) -> Option<OsString> {
        env::var_os(name)
    }

    fn home_folder(&self) -> Option<OsString> {
        env::home_dir().map(OsString::from)
    }

    fn absolute(&self, path: &OsStr) -> String {
        disk::absolute(Path::new(path))
    }

    fn exists(&self, path: &OsStr) -> bool {
        Path::new(path).exists()
    }

    fn is_folder(&self, path: &OsStr) -> bool {
        Path::new(path).is_dir()
    }

    fn read(&self, path: &OsStr) -> Option<Vec<u8>> {
        // Opening a pipe would block for good.
        let metadata = fs::metadata(path).ok()?;
        if metadata.is_file() && metadata.len() <= LARGEST_SETTINGS { fs::read(path).ok() } else { None }
    }

    fn split_paths(&self, list: &OsStr) -> Vec<OsString> {
        env::split_paths(list).map(OsString::from).collect()
    }
}
