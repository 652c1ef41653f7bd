//! A fixture with an open transaction.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::fixture::Fixture;
use crate::Options;

pub struct Editor {
    pub fixture: Fixture,
}

impl Editor {
    pub fn new(text: &str) -> Editor {
        Editor::of(Fixture::files(text), Options::default())
    }

    pub fn of(files: BTreeMap<String, Vec<u8>>, options: Options) -> Editor {
        let options = Options { workspace: "/w".to_owned(), toolsets: vec!["all".to_owned()], ..options };
        let editor = Editor { fixture: Fixture::opened(files, options) };
        assert_eq!(editor.call("transaction_start", json!({})), "transaction : open");
        editor
    }

    pub fn snapshot(&self) -> String {
        let status = self.fixture.call("server_status", json!({}));
        status.lines().find_map(|line| line.strip_prefix("snapshot : ")).unwrap().to_owned()
    }

    /// The answer or the error, without its snapshot line. An edit of a symbol is given the current snapshot.
    pub fn call(&self, tool: &str, mut arguments: Value) -> String {
        if matches!(tool, "apply_code_action" | "rename_symbol" | "edit_member" | "move_type") {
            arguments["expectedSnapshot"] = self.snapshot().into();
        }
        let answer = self.fixture.call(tool, arguments);
        answer.rsplit_once("\nsnapshot : ").map_or(answer.clone(), |(text, _)| text.to_owned())
    }

    /// As staged. `None` for a file that does not exist.
    pub fn bytes(&self, path: &str) -> Option<Vec<u8>> {
        let path = format!("/w/{path}");
        match self.fixture.session.staged_files().into_iter().flatten().find(|file| file.path == path) {
            Some(file) => file.after.map(|bytes| bytes.to_vec()),
            None => self.fixture.files.get(&path).cloned(),
        }
    }

    pub fn text(&self, path: &str) -> String {
        String::from_utf8(self.bytes(path).unwrap()).unwrap()
    }

    /// Every staged file, in the form of a fixture.
    pub fn changed(&self) -> String {
        let section = |file: crate::StagedFile| match &file.after {
            Some(bytes) => format!("//- {}\n{}", &file.path[3..], String::from_utf8_lossy(bytes)),
            None => format!("//- {} (deleted)\n", &file.path[3..]),
        };
        self.fixture.session.staged_files().into_iter().flatten().map(section).collect()
    }
}
