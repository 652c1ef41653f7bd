//! `//- path` starts a file. Text before the first such line is `a.cs`.

use std::cell::RefCell;
use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::{Answer, Entry, EntryKind, Error, Job, Need, Options, Session, Step, Supply};

pub struct Fixture {
    pub files: BTreeMap<String, Vec<u8>>,
    pub session: Session,
    pub asked: RefCell<Vec<Need>>,
}

impl Fixture {
    pub fn new(text: &str) -> Fixture {
        let fixture =
            Fixture::unloaded(Fixture::files(text), Options { workspace: "/w".to_owned(), ..Options::default() });
        fixture.finish(fixture.session.load()).unwrap();
        fixture
    }

    pub fn unloaded(files: BTreeMap<String, Vec<u8>>, options: Options) -> Fixture {
        Fixture { files, session: Session::new(&options).unwrap(), asked: RefCell::default() }
    }

    /// Whether or not its load succeeds.
    pub fn opened(files: BTreeMap<String, Vec<u8>>, options: Options) -> Fixture {
        let fixture = Fixture::unloaded(files, options);
        fixture.finish(fixture.session.load()).ok();
        fixture
    }

    /// Writes or deletes a file, and tells the session.
    pub fn set(&mut self, path: &str, text: Option<&str>) {
        let path = format!("/w/{path}");
        let top = path.match_indices('/').map(|(at, _)| &path[..at]).chain([&*path]);
        let is_there =
            |files: &BTreeMap<String, _>, folder: &str| files.keys().any(|it| it.starts_with(&format!("{folder}/")));
        let before = self.files.clone();
        match text {
            Some(text) => self.files.insert(path.clone(), text.into()),
            None => self.files.remove(&path),
        };
        // As a watcher would: the topmost name that came or went.
        let changed = top.into_iter().find(|it| is_there(&before, it) != is_there(&self.files, it)).unwrap_or(&path);
        self.session.invalidate(&[changed.to_owned()]);
    }

    pub fn files(text: &str) -> BTreeMap<String, Vec<u8>> {
        let mut sections = text.split("//- ");
        let first = sections
            .next()
            .filter(|text| !text.trim().is_empty())
            .map(|text| ("a.cs", text.strip_prefix('\n').unwrap_or(text)));
        let files = first.into_iter().chain(sections.map(|section| section.split_once('\n').unwrap_or((section, ""))));
        files.map(|(path, text)| (format!("/w/{path}"), text.into())).collect()
    }

    pub fn supply(&self, need: &Need) -> Supply {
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
        let mut has_paused = false;
        loop {
            match job.step(0) {
                Step::Done(result) => return result,
                Step::Needs(needs) => {
                    assert!(
                        !needs.is_empty() || !std::mem::replace(&mut has_paused, true),
                        "a job must say what it waits for"
                    );
                    needs.iter().for_each(|need| job.supply(need, self.supply(need)));
                    self.asked.borrow_mut().extend(needs);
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
        self.finish(self.session.doctor()).unwrap().to_json()
    }
}
