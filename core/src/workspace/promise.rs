//! What a planner has proved of its edits. A commit proves it again if the code has changed since.

use std::sync::LazyLock;

use regex::Regex;

#[derive(Clone, Default, PartialEq, Eq)]
pub enum Promise {
    /// The edits are the caller's own, and may break the build.
    #[default]
    Nothing,
    /// Every name in the solution keeps its meaning, except perhaps at the places that these lines report.
    KeepsMeaning { doubts: Vec<String> },
    /// Likewise, and the edits of one file do not need those of another.
    EachFileKeepsMeaning,
}

impl Promise {
    fn doubts(&self) -> &[String] {
        match self {
            Promise::KeepsMeaning { doubts } => doubts,
            Promise::Nothing | Promise::EachFileKeepsMeaning => &[],
        }
    }

    /// Its doubts that `earlier` did not have. One that has only moved within its file is the same.
    pub fn doubts_beyond(&self, earlier: &Promise) -> Vec<&str> {
        static POSITION: LazyLock<Regex> = LazyLock::new(|| Regex::new(" L[0-9]+:[0-9]+").expect("it is valid"));
        let mut known = Vec::from_iter(earlier.doubts().iter().map(|doubt| POSITION.replace_all(doubt, "")));
        let mut new = Vec::new();
        for doubt in self.doubts() {
            let without_position = POSITION.replace_all(doubt, "");
            match known.iter().position(|known| *known == without_position) {
                Some(at) => drop(known.swap_remove(at)),
                None => new.push(doubt.as_str()),
            }
        }
        new
    }
}
