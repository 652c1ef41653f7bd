//! This machine, as the command line sees it.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::Path;

use sharpscope_hosting::cli::Machine;

use crate::disk;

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

    fn split_paths(&self, list: &OsStr) -> Vec<OsString> {
        env::split_paths(list).map(OsString::from).collect()
    }
}
