//! A host written against the first release of `sharpscope-core`. It names every documented item, field and trait
//! implementation, so it stops compiling when one of them changes. Add to it, and never adapt it.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};
use sharpscope_core::{
    Answer, CodeIndex, Entry, EntryKind, Error, ErrorCode, HostFacts, INSTRUCTIONS, IndexedFile, IndexedKind,
    IndexedSymbol, Job, MAX_FILE_BYTES, Need, Occurrence, OccurrenceRole, Options, Phase, Progress, SavedState,
    Session, StagedFile, Step, Supply, ToolInfo,
};

const PROJECT: &str = r#"<Project Sdk="Microsoft.NET.Sdk">
    <PropertyGroup><TargetFramework>net10.0</TargetFramework></PropertyGroup></Project>"#;
const SOURCE: &str = "class A { }";

fn supply(need: &Need, source: &str) -> Supply {
    let entry = |name: &str, kind| Entry { name: name.to_owned(), kind, link: None::<String> };
    match need {
        Need::List(folder) if folder == "/" => Supply::Entries(vec![entry("app", EntryKind::Folder)]),
        Need::List(folder) if folder == "/app" => {
            let files = ["App.csproj", "A.cs", "Large.cs", "Locked.cs"].map(|name| entry(name, EntryKind::File));
            Supply::Entries([&files[..], &[entry("pipe", EntryKind::Other)]].concat())
        }
        Need::List(_) => Supply::Absent,
        Need::Read(path) => match path.as_str() {
            "/app/App.csproj" => Supply::Bytes(PROJECT.into()),
            "/app/A.cs" => Supply::Bytes(source.into()),
            "/app/Large.cs" => Supply::TooLarge(MAX_FILE_BYTES + 1),
            _ => Supply::Failed("it is locked".to_owned()),
        },
    }
}

fn finish_with(mut job: Job, source: &str) -> Result<Answer, Error> {
    job.cancel_on(Arc::new(AtomicBool::new(false)));
    loop {
        match job.step(0_u64) {
            Step::Done(result) => return result,
            Step::Needs(needs) => needs.iter().for_each(|need| job.supply(need, supply(need, source))),
        }
    }
}

fn finish(job: Job) -> Result<Answer, Error> {
    finish_with(job, SOURCE)
}

fn options() -> Options {
    let mut options = Options::default();
    options.workspace = "/app/App.csproj".to_owned();
    options.search_folders = vec!["/app".to_owned()];
    options.home_folder = Some("/home".to_owned());
    options.toolsets = vec!["all".to_owned()];
    options.framework = Some("net10.0".to_owned());
    options.configuration = Some("Release".to_owned());
    options.properties = vec!["A=b".to_owned()];
    options.allow_paths = vec!["/app".to_owned()];
    options.encoding = Some("gbk".to_owned());
    options.max_chars = Some(0_usize);
    options.confined = true;
    options.os = Some("linux".to_owned());
    options.dotnet_root = None::<String>;
    options.package_cache = None::<String>;
    options.base_directory = None::<String>;
    options.cache_mb = Some(1_usize);
    options.resume = None::<SavedState>;
    options
}

fn loaded() -> Session {
    let session = Session::new(&options()).unwrap();
    finish(session.load()).unwrap();
    session
}

#[test]
fn a_session_loads_answers_and_follows_changes() {
    let session = Session::new(&options()).unwrap();
    let load = session.load();
    let progress: Progress = load.progress().unwrap();
    assert_eq!((progress.phase, progress.done, progress.total, progress.percent()), (Phase::Solution, 0, 1, 0_u32));
    assert!(Phase::Solution < Phase::Projects && Phase::Projects < Phase::Sources);
    let log: Vec<String> = finish(load).unwrap().blocks();
    assert!(log.concat().contains("64 MiB") && log.concat().contains("it is locked"), "{log:?}");
    assert_eq!(session.base_directory(), Some("/app".to_owned()));

    let list = || session.call("list_classes_in_namespace", &json!({}));
    assert_eq!(finish(list()).unwrap().blocks()[0], "A.cs L1-1: class A");
    session.invalidate(&["/app/A.cs".to_owned()]);
    let typed: Value = finish_with(list(), "class B { }").unwrap().to_json();
    assert_eq!(typed["entries"][0]["signature"], "class B");
    assert_eq!(finish(session.doctor()).unwrap().to_json()["projects"][0]["name"], "App");
}

#[test]
fn a_session_describes_its_tools_and_its_host() {
    let session = loaded();
    let tool: ToolInfo = session.tools().remove(0);
    assert!(tool.to_string().starts_with(&format!("{}\n  {}", tool.name, tool.description)));
    let maps: [Map<String, Value>; 2] = [tool.input_schema, tool.annotations];
    assert!(maps[0].contains_key("properties") && maps[1].contains_key("readOnlyHint"));
    assert!(INSTRUCTIONS.contains("find_references"));

    let mut facts = HostFacts::default();
    facts.name = Some("embedded".to_owned());
    facts.freshness = Some("told by hand".to_owned());
    facts.memory_bytes = Some(1_u64 << 20);
    facts.programs = Some(vec!["a compiler".to_owned()]);
    session.describe_host(facts);
    let status = finish(session.call("server_status", &json!({}))).unwrap().blocks().concat();
    for fact in ["embedded", "told by hand", "a compiler"] {
        assert!(status.contains(fact), "{status}");
    }
}

#[test]
fn staged_files_are_handed_to_the_host() {
    let session = loaded();
    assert_eq!(session.staged_files(), None);
    finish(session.call("transaction_start", &json!({}))).unwrap();
    finish(session.call("edit_file", &json!({ "path": "A.cs", "action": "delete" }))).unwrap();
    let staged: Vec<StagedFile> = session.staged_files().unwrap();
    assert_eq!(staged, [StagedFile::new("/app/A.cs".to_owned(), Some(SOURCE.as_bytes().into()), None)]);
    let StagedFile { path, before, after, moved_from, .. } = staged[0].clone();
    let _: (String, Option<String>) = (path, moved_from);
    let _: [Option<Arc<[u8]>>; 2] = [before, after];
}

#[test]
fn a_saved_state_opens_an_equal_session() {
    let session = loaded();
    finish(session.call("set_resolve_base_path", &json!({ "basePath": "/app" }))).unwrap();
    let mut options = options();
    options.resume = Some(session.saved_state());
    let resumed = Session::new(&options).unwrap();
    finish(resumed.load()).unwrap();
    assert_eq!(resumed.base_directory(), session.base_directory());
}

#[test]
fn the_code_index_keeps_its_shape() {
    let index = loaded().code_index().unwrap();
    assert_eq!(index.to_string(), "1 file, 1 occurrence, 0 possible uses left out");
    let CodeIndex { root, files, symbols, possible_uses, files_outside_root } = index;
    assert_eq!((root.as_str(), possible_uses, files_outside_root), ("/app", 0_usize, 0_usize));
    let IndexedFile { path, occurrences } = &files[0];
    assert_eq!(path, "A.cs");
    let Occurrence { line, columns, symbol, role, declaration } = &occurrences[0];
    let _: (&u32, &Range<u32>) = (line, columns);
    let _: &Option<[(u32, u32); 2]> = declaration;
    let IndexedSymbol { id, name, kind, signature, documentation, bases, is_external } = &symbols[*symbol];
    let _: ([&String; 2], &Vec<usize>) = ([id, documentation], bases);
    assert_eq!((name.as_str(), signature.as_str(), *is_external), ("A", "class A", false));

    // These enums are exhaustive, so a new variant would break a host's `match`.
    match role {
        OccurrenceRole::Definition => {}
        OccurrenceRole::Write | OccurrenceRole::Read | OccurrenceRole::Mention => panic!("{role:?}"),
    }
    use IndexedKind::*;
    match kind {
        Class => {}
        Namespace | Struct | Interface | Enum | Delegate | EnumMember | Constant | Field | Property | Event
        | Constructor | Method | Operator | Parameter | Local => panic!("{kind:?}"),
    }
}

#[test]
fn errors_keep_their_codes_and_their_text() {
    use ErrorCode::*;
    let codes = [
        InvalidArgs,
        NotFound,
        Ambiguous,
        NotReady,
        StaleSnapshot,
        Conflict,
        Untrusted,
        Unavailable,
        OutsideWorkspace,
        TooLarge,
        Timeout,
    ];
    assert_eq!(
        codes.map(|code| code.to_string()).join(" "),
        "invalid_args not_found ambiguous not_ready stale_snapshot conflict untrusted unavailable outside_workspace \
         too_large timeout"
    );
    let error = Error::new(Timeout, "slow", "wait".to_owned());
    assert_eq!(error.to_string(), "timeout: slow\nnext: wait");
    assert_eq!((error.code, error.cause, error.next), (Timeout, "slow".to_owned(), "wait".to_owned()));
}

#[test]
fn what_crosses_a_boundary_keeps_its_json() {
    assert_eq!(json!(Need::Read("/a".to_owned())), json!({ "kind": "read", "path": "/a" }));
    assert_eq!(json!(Need::List("/a".to_owned())), json!({ "kind": "list", "path": "/a" }));
    let entries = Supply::Entries(vec![Entry { name: "a".to_owned(), kind: EntryKind::Folder, link: None }]);
    assert_eq!(json!(entries), json!({ "entries": [{ "name": "a", "kind": "folder" }] }));
    assert_eq!(json!([Supply::Absent, Supply::TooLarge(1)]), json!(["absent", { "tooLarge": 1 }]));
    assert_eq!(json!(Progress::default()), json!({ "phase": "solution", "done": 0, "total": 1 }));
    let written = json!({
        "workspace": "/app/App.csproj", "searchFolders": ["/app"], "homeFolder": "/home", "toolsets": ["all"],
        "framework": "net10.0", "configuration": "Release", "properties": ["A=b"], "allowPaths": ["/app"],
        "encoding": "gbk", "maxChars": 0, "confined": true, "os": "linux", "dotnetRoot": null, "packageCache": null,
        "baseDirectory": null, "cacheMb": 1, "resume": null,
    });
    assert_eq!(json!(serde_json::from_value::<Options>(written).unwrap()), json!(options()));
}

/// Each line compiles only while the type implements those traits.
const _: () = {
    const fn data<T: Clone + Debug + Send + Sync + Serialize + DeserializeOwned>() {}
    const fn comparable<T: Clone + Debug + Eq>() {}
    const fn ordered<T: Copy + Debug + Ord>() {}
    const fn copied<T: Copy + Debug + Eq>() {}
    const fn key<T: Hash + Eq>() {}
    const fn shown<T: Display>() {}
    const fn error<T: std::error::Error + Eq>() {}
    const fn shared<T: Send + Sync>() {}
    const fn handle<T: Clone + Send + Sync>() {}
    const fn sent<T: Send>() {}

    data::<(Options, SavedState, HostFacts, ToolInfo, Progress, Phase)>();
    data::<(Need, Supply, Entry, EntryKind, Error, ErrorCode)>();
    comparable::<(Entry, StagedFile)>();
    ordered::<(Phase, OccurrenceRole)>();
    copied::<(Progress, EntryKind, ErrorCode, IndexedKind)>();
    key::<Need>();
    shown::<ErrorCode>();
    error::<Error>();
    shared::<(Answer, CodeIndex)>();
    handle::<Session>();
    sent::<(Job, Step)>();
};
