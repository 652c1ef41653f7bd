//! `//- path` starts a file. Text before the first such line is `a.cs`.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::{Answer, Entry, EntryKind, Error, Job, Need, Options, Session, Step, Supply};

pub struct Fixture {
    pub files: BTreeMap<String, Vec<u8>>,
    pub session: Session,
}

impl Fixture {
    pub fn new(text: &str) -> Fixture {
        let mut sections = text.split("//- ");
        let first = sections
            .next()
            .filter(|text| !text.trim().is_empty())
            .map(|text| ("a.cs", text.strip_prefix('\n').unwrap_or(text)));
        let files = first.into_iter().chain(sections.map(|section| section.split_once('\n').unwrap_or((section, ""))));
        let files = files.map(|(path, text)| (format!("/w/{path}"), text.into())).collect();
        let options = Options { workspace: "/w".to_owned(), ..Options::default() };
        let fixture = Fixture { files, session: Session::new(&options).unwrap() };
        fixture.finish(fixture.session.load()).unwrap();
        fixture
    }

    fn supply(&self, need: &Need) -> Supply {
        match need {
            Need::Read(path) => self.files.get(path).cloned().map_or(Supply::Absent, Supply::Bytes),
            Need::List(folder) => {
                let prefix = format!("{}/", folder.trim_end_matches('/'));
                let mut entries: Vec<Entry> = (self.files.keys().filter_map(|path| path.strip_prefix(&prefix)))
                    .map(|rest| match rest.split_once('/') {
                        Some((name, _)) => Entry { name: name.to_owned(), kind: EntryKind::Folder, link: None },
                        None => Entry { name: rest.to_owned(), kind: EntryKind::File, link: None },
                    })
                    .collect();
                entries.dedup();
                if entries.is_empty() { Supply::Absent } else { Supply::Entries(entries) }
            }
        }
    }

    pub fn finish(&self, mut job: Job) -> Result<Answer, Error> {
        loop {
            match job.step(0) {
                Step::Done(result) => return result,
                Step::Needs(needs) => {
                    assert!(!needs.is_empty(), "a job that waits must say what for");
                    needs.iter().for_each(|need| job.supply(need, self.supply(need)));
                }
            }
        }
    }

    pub fn call(&self, tool: &str, arguments: Value) -> String {
        self.finish(self.session.call(tool, &arguments))
            .map_or_else(|error| error.to_string(), |answer| answer.blocks().join("\n"))
    }

    pub fn types(&self) -> String {
        self.call("list_classes_in_namespace", json!({ "kinds": "all", "limit": 0 }))
    }

    /// Every type, each followed by its members.
    pub fn outline(&self) -> String {
        let describe = |brief: &str| {
            let section = self.call("get_class_documentation", json!({ "typeDeclaration": brief }));
            let members = section.split_once("\nbody :\n").map_or("", |(_, members)| members).lines();
            members.fold(format!("{brief}\n"), |text, member| format!("{text}  {member}\n"))
        };
        self.types().lines().map(describe).collect()
    }

    pub fn doctor(&self) -> Value {
        self.session.doctor().unwrap().to_json()
    }
}
