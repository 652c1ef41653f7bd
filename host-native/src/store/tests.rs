//! Fails, interrupts and races a commit at each of its steps.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use sharpscope_core::store::Store;
use sharpscope_core::{Error, ErrorCode, StagedFile};

use super::DiskStore;
use super::io::Io;
use super::journal::{Journal, Record};
use super::state::StateFolder;

/// Each file's text by its path. A folder has a slash after its name.
type Tree = BTreeMap<String, String>;

const OLD: [(&str, &str); 5] =
    [("a.cs", "old a"), ("gone.cs", "old gone"), ("moved.cs", "moved"), ("sub/", ""), ("sub/b.cs", "old b")];
const NEW: [(&str, &str); 7] = [
    ("a.cs", "new a"),
    ("made/", ""),
    ("made/deep/", ""),
    ("made/deep/c.cs", "new c"),
    ("sub/", ""),
    ("sub/b.cs", "new b"),
    ("sub/moved.cs", "moved"),
];
const FIXTURE: &[u8] = include_bytes!("../../../tests/fixtures/journals/version-1.journal");

fn tree(entries: &[(&str, &str)]) -> Tree {
    entries.iter().map(|(path, text)| (path.to_string(), text.to_string())).collect()
}

fn read_tree(root: &Path) -> Tree {
    let mut found = Tree::new();
    for path in fs::read_dir(root).into_iter().flatten().map(|entry| entry.unwrap().path()) {
        let name = path.file_name().unwrap().to_str().unwrap();
        if path.is_dir() {
            found.insert(format!("{name}/"), String::new());
            found.extend(read_tree(&path).into_iter().map(|(inner, text)| (format!("{name}/{inner}"), text)));
        } else {
            found.insert(name.to_owned(), String::from_utf8_lossy(&fs::read(&path).unwrap()).into_owned());
        }
    }
    found
}

struct Scene {
    folder: tempfile::TempDir,
    root: PathBuf,
}

impl DiskStore {
    fn commit(&self, root: &str, files: &[StagedFile]) -> Result<(), Error> {
        self.begin_commit(root)?.write(files)
    }
}

impl Scene {
    fn new() -> Scene {
        // Thousands of commits are synced, which costs nothing in memory.
        let folder = tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir()).unwrap();
        let root = crate::disk::real_path(folder.path()).unwrap().join("root");
        fs::create_dir_all(root.join("sub")).unwrap();
        OLD.iter().filter(|it| !it.0.ends_with('/')).for_each(|(path, text)| fs::write(root.join(path), text).unwrap());
        Scene { folder, root }
    }

    fn state(&self) -> PathBuf {
        self.folder.path().join("state")
    }

    fn store(&self, io: Io) -> DiskStore {
        DiskStore::new(Some(StateFolder(self.state())), vec![self.root.clone()], io)
    }

    fn root(&self) -> &str {
        self.root.to_str().unwrap()
    }

    fn staged(&self) -> Vec<StagedFile> {
        let (old, new) = (tree(&OLD), tree(&NEW));
        let paths =
            std::collections::BTreeSet::from_iter(old.keys().chain(new.keys()).filter(|path| !path.ends_with('/')));
        let stage = |path: &String| {
            let [before, after] = [&old, &new].map(|tree| tree.get(path).map(|text| text.as_bytes().into()));
            let mut file = StagedFile::new(format!("{}/{path}", self.root()), before, after);
            file.moved_from = (path == "sub/moved.cs").then(|| format!("{}/moved.cs", self.root()));
            file
        };
        paths.into_iter().map(stage).collect()
    }

    fn commit(&self, io: Io) -> Result<(), Error> {
        self.store(io).commit(self.root(), &self.staged())
    }

    /// As a new server would. Returns what its status says.
    fn restart(&self) -> String {
        self.store(Io::default()).recoveries(self.root()).join("\n")
    }

    fn files(&self) -> Tree {
        read_tree(&self.root)
    }

    fn has_journal(&self) -> bool {
        !read_tree(&self.state().join("journals")).is_empty()
    }
}

/// With the number of steps that it has been asked for.
fn hooked(
    lacks_exchange: bool,
    hook: impl Fn(usize) -> io::Result<()> + Send + Sync + 'static,
) -> (Io, Arc<AtomicUsize>) {
    let steps = Arc::new(AtomicUsize::new(0));
    let counter = steps.clone();
    (Io { before_step: Some(Box::new(move || hook(counter.fetch_add(1, Ordering::Relaxed)))), lacks_exchange }, steps)
}

/// Nothing more reaches the disk, as if the process had died.
fn dying_at(step: usize, lacks_exchange: bool) -> (Io, Arc<AtomicUsize>) {
    hooked(lacks_exchange, move |at| if at >= step { Err(io::Error::other("dead")) } else { Ok(()) })
}

fn each_step() -> impl Iterator<Item = (usize, bool)> {
    [false, true].into_iter().flat_map(|lacks_exchange| {
        let (io, steps) = hooked(lacks_exchange, |_| Ok(()));
        Scene::new().commit(io).unwrap();
        let count = steps.load(Ordering::Relaxed);
        assert!(count > 40, "{count} steps");
        (0..count).map(move |step| (step, lacks_exchange))
    })
}

/// One that died with `a.cs` replaced and `sub/b.cs` not.
fn half_committed() -> Scene {
    let scenes =
        (0..).map(|step| (Scene::new(), step)).inspect(|(scene, step)| drop(scene.commit(dying_at(*step, false).0)));
    scenes.map(|it| it.0).find(|scene| scene.files()["a.cs"] == "new a").unwrap()
}

#[test]
fn a_commit_leaves_only_the_new_files() {
    let scene = Scene::new();
    scene.commit(Io::default()).unwrap();
    assert_eq!((scene.files(), scene.has_journal(), scene.restart()), (tree(&NEW), false, String::new()));
}

#[test]
fn after_a_failure_at_any_step_the_answer_matches_the_disk() {
    let mut failures = 0;
    for (step, lacks_exchange) in each_step() {
        let scene = Scene::new();
        let (io, _) =
            hooked(lacks_exchange, move |at| if at == step { Err(ErrorKind::StorageFull.into()) } else { Ok(()) });
        if let Err(error) = scene.commit(io) {
            failures += 1;
            assert!(error.cause.contains("no file was changed"), "step {step}: {error}");
            assert_eq!((scene.files(), scene.has_journal()), (tree(&OLD), false), "step {step}");
            scene.commit(Io::default()).unwrap();
        }
        scene.restart();
        assert_eq!((scene.files(), scene.has_journal()), (tree(&NEW), false), "step {step}");
    }
    assert!(failures > 60, "{failures} failures");
}

#[test]
fn a_death_at_any_step_of_a_commit_and_then_of_its_recovery_ends_all_old_or_all_new() {
    let mut outcomes = [0, 0];
    for (step, lacks_exchange) in each_step() {
        for second in 0.. {
            let scene = Scene::new();
            let answer = scene.commit(dying_at(step, lacks_exchange).0);
            let (io, steps) = dying_at(second, lacks_exchange);
            scene.store(io).recover(&scene.root).unwrap();
            assert!(!scene.restart().contains("edits wait"), "steps {step} and {second}");
            let is_new = scene.files() == tree(&NEW);
            assert!(
                is_new || answer.is_err() && scene.files() == tree(&OLD),
                "steps {step} and {second}: {:?}",
                scene.files()
            );
            assert!(!scene.has_journal());
            outcomes[usize::from(is_new)] += 1;
            if steps.load(Ordering::Relaxed) <= second {
                break;
            }
        }
    }
    assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
}

#[test]
#[cfg(any(target_os = "linux", target_os = "macos"))]
fn an_outside_edit_at_any_step_is_never_lost() {
    let mut conflicts = 0;
    for ((step, _), path) in each_step()
        .filter(|it| !it.1)
        .flat_map(|it| ["a.cs", "sub/b.cs", "gone.cs", "sub/moved.cs"].map(|path| (it, path)))
    {
        let scene = Scene::new();
        let file = scene.root.join(path);
        let (io, _) = hooked(false, move |at| if at == step { fs::write(&file, "theirs") } else { Ok(()) });
        let answer = scene.commit(io).map_err(|error| error.code);
        let mut expected = tree(if answer.is_ok() { &NEW } else { &OLD });
        expected.insert(path.to_owned(), "theirs".to_owned());
        assert_eq!(scene.files(), expected, "{path} at step {step}");
        assert!(matches!(answer, Ok(()) | Err(ErrorCode::Conflict)));
        conflicts += usize::from(answer.is_err());
    }
    assert!(conflicts > 80, "{conflicts} conflicts");
}

#[test]
fn a_file_that_is_edited_between_its_swap_and_a_failure_has_its_old_text_kept() {
    for lacks_exchange in [false, true] {
        let scene = Scene::new();
        let file = scene.root.join("a.cs");
        let (io, _) = hooked(lacks_exchange, move |_| {
            if fs::read(&file)? != b"new a" {
                return Ok(());
            }
            fs::write(&file, "new a, and theirs")?;
            Err(ErrorKind::StorageFull.into())
        });
        let error = scene.commit(io).unwrap_err();
        assert!(error.cause.contains("server_status says what is kept"), "{error}");
        let kept = read_tree(Path::new(&scene.store(Io::default()).settle(scene.root()).unwrap()[0]));
        assert_eq!((&*scene.files()["a.cs"], &*kept["old/a.cs"]), ("new a, and theirs", "old a"));
    }
}

#[test]
fn recovery_keeps_a_file_that_changed_since_and_edits_wait_until_that_is_settled() {
    let scene = half_committed();
    fs::write(scene.root.join("a.cs"), "theirs").unwrap();
    assert!(scene.restart().contains("a.cs changed after a commit was interrupted"));
    let mut expected = tree(&OLD);
    expected.insert("a.cs".to_owned(), "theirs".to_owned());
    assert_eq!(scene.files(), expected);

    let store = scene.store(Io::default());
    assert_eq!(store.check_settled(scene.root()).unwrap_err().code, ErrorCode::Conflict);
    assert!(store.commit(scene.root(), &[]).unwrap_err().next.contains("settle"));
    store.check_settled(&format!("{}-other", scene.root())).unwrap();
    let kept = read_tree(Path::new(&store.settle(scene.root()).unwrap()[0]));
    assert_eq!((&*kept["old/a.cs"], &*kept["new/a.cs"]), ("old a", "new a"));
    store.check_settled(scene.root()).unwrap();
}

#[test]
#[cfg(unix)]
fn permissions_stay_and_follow_a_move_and_a_read_only_file_stops_the_commit() {
    use std::os::unix::fs::PermissionsExt;
    let scene = Scene::new();
    let set = |path: &str, mode| fs::set_permissions(scene.root.join(path), fs::Permissions::from_mode(mode)).unwrap();
    let mode = |path: &str| fs::metadata(scene.root.join(path)).unwrap().permissions().mode() & 0o777;
    set("a.cs", 0o750);
    set("moved.cs", 0o604);
    set("sub/b.cs", 0o444);
    assert!(scene.commit(Io::default()).unwrap_err().cause.starts_with("sub/b.cs is read-only; no file was changed"));
    assert_eq!(scene.files(), tree(&OLD));
    set("sub/b.cs", 0o666);
    scene.commit(Io::default()).unwrap();
    assert_eq!(["a.cs", "sub/moved.cs", "sub/b.cs"].map(mode), [0o750, 0o604, 0o666]);
}

#[test]
#[cfg(unix)]
fn neither_a_commit_nor_a_recovery_writes_through_a_link() {
    for (scene, recovers) in [(Scene::new(), false), (half_committed(), true)] {
        let outside = scene.folder.path().join("outside");
        fs::rename(scene.root.join("sub"), &outside).unwrap();
        std::os::unix::fs::symlink(&outside, scene.root.join("sub")).unwrap();
        let before = read_tree(&outside);
        match recovers {
            true => assert!(scene.restart().contains("edits wait")),
            false => assert_eq!(scene.commit(Io::default()).unwrap_err().code, ErrorCode::OutsideWorkspace),
        }
        assert_eq!((read_tree(&outside), &*scene.files()["a.cs"]), (before, "old a"));
    }
}

#[test]
fn a_file_that_is_held_for_a_moment_is_waited_for_and_one_that_stays_held_is_named() {
    let (io, steps) = hooked(true, |_| Ok(()));
    Scene::new().commit(io).unwrap();
    let is_replacing = |step: &usize| {
        let scene = Scene::new();
        scene.commit(dying_at(step + 1, true).0).ok();
        scene.files()["sub/b.cs"] == "new b"
    };
    let step = (0..steps.load(Ordering::Relaxed)).find(is_replacing).unwrap();
    let held_for = |attempts: usize| {
        let is_held = move |at| (step..step + attempts).contains(&at);
        hooked(true, move |at| if is_held(at) { Err(ErrorKind::ResourceBusy.into()) } else { Ok(()) }).0
    };

    let scene = Scene::new();
    let error = scene.commit(held_for(12)).unwrap_err();
    assert!(error.cause.starts_with("sub/b.cs is held open by another program"), "{error}");
    assert_eq!((scene.files(), scene.has_journal()), (tree(&OLD), false));
    scene.commit(held_for(3)).unwrap();
    assert_eq!(scene.files(), tree(&NEW));
}

#[test]
fn a_change_of_letter_case_alone_survives_a_death_at_any_step() {
    let mut renamed = tree(&OLD);
    let text = renamed.remove("a.cs").unwrap();
    renamed.insert("A.cs".to_owned(), text);
    for step in 0.. {
        let scene = Scene::new();
        let bytes = || Some(b"old a"[..].into());
        let files = [
            StagedFile::new(format!("{}/A.cs", scene.root()), None, bytes()),
            StagedFile::new(format!("{}/a.cs", scene.root()), bytes(), None),
        ];
        let is_committed = scene.store(dying_at(step, false).0).commit(scene.root(), &files).is_ok();
        scene.restart();
        assert!(
            scene.files() == renamed || !is_committed && scene.files() == tree(&OLD),
            "{step}: {:?}",
            scene.files()
        );
        if is_committed {
            break;
        }
    }
}

#[test]
#[cfg(windows)]
fn a_file_that_is_really_open_stops_the_commit_cleanly_until_it_is_closed() {
    use std::os::windows::fs::OpenOptionsExt;

    use windows_sys::Win32::Storage::FileSystem::FILE_SHARE_READ;

    for shared in [FILE_SHARE_READ, 0] {
        let scene = Scene::new();
        let held = fs::File::options().read(true).share_mode(shared).open(scene.root.join("sub/b.cs")).unwrap();
        let error = scene.commit(Io::default()).unwrap_err();
        assert!(error.cause.starts_with("sub/b.cs is held open by another program"), "{error}");
        assert!(error.cause.contains("no file was changed"), "{error}");
        drop(held);
        assert_eq!((scene.files(), scene.has_journal()), (tree(&OLD), false));
        scene.commit(Io::default()).unwrap();
        assert_eq!(scene.files(), tree(&NEW));
    }
}

#[test]
#[cfg(windows)]
fn a_hidden_file_stays_hidden() {
    use std::os::windows::fs::{MetadataExt, OpenOptionsExt};

    use windows_sys::Win32::Storage::FileSystem::FILE_ATTRIBUTE_HIDDEN;

    let scene = Scene::new();
    let path = scene.root.join("a.cs");
    fs::remove_file(&path).unwrap();
    let file = fs::File::options().write(true).create_new(true).attributes(FILE_ATTRIBUTE_HIDDEN).open(&path);
    io::Write::write_all(&mut file.unwrap(), b"old a").unwrap();
    scene.commit(Io::default()).unwrap();
    assert_ne!(path.metadata().unwrap().file_attributes() & FILE_ATTRIBUTE_HIDDEN, 0);
}

#[test]
fn paths_outside_the_root_or_in_git_are_refused() {
    let scene = Scene::new();
    for path in ["../x.cs", "sub/../../x.cs", ".git/config", "sub/.GIT/x", ""] {
        let file = StagedFile::new(format!("{}/{path}", scene.root()), None, Some([].into()));
        assert_eq!(
            scene.store(Io::default()).commit(scene.root(), &[file]).unwrap_err().code,
            ErrorCode::OutsideWorkspace,
            "{path}"
        );
    }
}

#[test]
fn a_journal_inside_the_workspace_is_ignored() {
    let scene = half_committed();
    fs::rename(scene.state(), scene.root.join("state")).unwrap();
    let store = DiskStore::new(Some(StateFolder(scene.root.join("state"))), Vec::new(), Io::default());
    assert_eq!((store.recoveries(scene.root()).len(), &*scene.files()["a.cs"]), (0, "new a"));
    assert!(store.commit(scene.root(), &scene.staged()).unwrap_err().cause.contains("inside the workspace"));
}

#[test]
fn a_journal_that_is_damaged_or_newer_is_kept_and_holds_edits_up() {
    for (from, to, reason) in [("old b", "odd b", "it is damaged"), ("journal 1", "journal 2", "format version 2")] {
        let scene = half_committed();
        let (journal, before) = (StateFolder(scene.state()).journals().remove(0), scene.files());
        fs::write(&journal, fs::read_to_string(&journal).unwrap().replace(from, to)).unwrap();
        assert!(scene.restart().contains(reason));
        assert!(scene.commit(Io::default()).unwrap_err().cause.contains(reason));
        assert_eq!((scene.files(), journal.exists()), (before, true));
    }
}

#[test]
fn a_journal_of_version_1_is_read_whole_and_recovered() {
    let journal = Journal::decode(FIXTURE).ok().unwrap();
    let text =
        |content: &super::journal::Content| content.as_ref().map(|bytes| String::from_utf8(bytes.to_vec()).unwrap());
    let side = |pick: fn(&Record) -> &super::journal::Content| {
        Tree::from_iter(journal.files.iter().filter_map(|it| Some((it.path.clone(), text(pick(it))?))))
    };
    let files = |entries| Tree::from_iter(tree(entries).into_iter().filter(|it| !it.0.ends_with('/')));
    assert_eq!((side(|it| &it.old), side(|it| &it.new)), (files(&OLD), files(&NEW)));
    assert_eq!(
        (journal.root.to_str(), &journal.folders[..]),
        (Some("/workspace"), &["made".to_owned(), "made/deep".to_owned()][..])
    );
    assert_eq!(journal.files[3].moved_from.as_deref(), Some("moved.cs"));

    let scene = Scene::new();
    fs::write(scene.root.join("a.cs"), "new a").unwrap();
    fs::write(scene.root.join(format!("sub/.sharpscope-{}-2.tmp", journal.id)), "new").unwrap();
    fs::remove_file(scene.root.join("gone.cs")).unwrap();
    let folder = StateFolder(scene.state()).make("journals").unwrap();
    fs::write(folder.join("1.journal"), Journal { root: scene.root.clone(), ..journal }.encode().unwrap()).unwrap();
    assert_eq!(
        (scene.restart(), scene.files()),
        ("an interrupted commit of 6 files was undone".to_owned(), tree(&OLD))
    );
}
