//! On a system whose change events we do not read, every path is polled.

use std::path::PathBuf;

use sharpscope_core::Need;
use sharpscope_hosting::watch::{self, Coverage, Overflow, Reason};

pub enum Watches {}

pub fn open(_tops: &[PathBuf]) -> Result<Watches, Reason> {
    Err(Reason::EventsComeLate)
}

impl watch::Watches for Watches {
    fn watch(&mut self, _: &Need) -> Result<Coverage, Reason> {
        match *self {}
    }

    fn changed(&mut self) -> Result<Vec<String>, Overflow> {
        match *self {}
    }
}
