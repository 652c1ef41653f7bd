//! What Windows may send and Wine does not: other letter case, short names, overflow.

use std::cell::RefCell;

use sharpscope_core::Need;
use sharpscope_core::host_tools::FilePath;

use super::{NOTHING, read};
use crate::watch::{Change, Coverage, Lost, Reason, TreeEvent, TreeQueue, Trees, Watches};

thread_local! {
    static NEXT: RefCell<Option<Result<Vec<TreeEvent>, Lost>>> = const { RefCell::new(None) };
}

struct Scripted;

impl TreeQueue for Scripted {
    fn open(top: &str) -> Result<Option<Scripted>, Reason> {
        if top.starts_with("//") { Err(Reason::Shared(top.to_owned())) } else { Ok(Some(Scripted)) }
    }

    fn drain(&mut self) -> Result<Vec<TreeEvent>, Lost> {
        NEXT.take().unwrap_or(Ok(Vec::new()))
    }
}

fn watching() -> Trees<Scripted> {
    let mut trees = Trees::new(|path| path.ancestors().find(|folder: &FilePath| folder.name() == "Repo"));
    assert!(matches!(trees.watch(&read("C:/Repo/Source Code/Order.cs")), Ok(Coverage::Watched)));
    trees
}

fn reported(path: &str, change: Change) -> Vec<String> {
    NEXT.set(Some(Ok(vec![TreeEvent { path: path.to_owned(), change }])));
    let mut changed = watching().changed().ok().unwrap();
    changed.dedup();
    changed
}

#[test]
fn an_event_in_any_letter_case_is_reported_as_the_load_spelled_it() {
    assert_eq!(reported(r"SOURCE CODE\order.cs", Change::Written), ["C:/Repo/Source Code/Order.cs"]);
    assert_eq!(reported(r"source code\New.cs", Change::Replaced), ["C:/Repo/Source Code/New.cs"]);
    assert_eq!(reported("Source Code", Change::Replaced), ["C:/Repo/Source Code"]);
}

#[test]
fn a_build_and_a_written_folder_have_no_file_read_again() {
    assert_eq!(reported(r"obj\Debug\App.dll", Change::Replaced), NOTHING);
    assert_eq!(reported(r"Source Code\Order.cs~RF1a2b.TMP", Change::Written), NOTHING);
    assert_eq!(reported("Source Code", Change::Written), ["C:/Repo/Source Code/*"]);
}

#[test]
fn a_short_name_stands_for_anything_in_its_folder() {
    assert_eq!(reported(r"Source Code\ORDERL~1.CS", Change::Written), ["C:/Repo/Source Code"]);
    assert_eq!(reported(r"SOURCE~1\Order.cs", Change::Written), ["C:/Repo"]);
}

#[test]
fn what_lies_in_no_tree_is_polled_and_a_share_ends_the_watching() {
    assert!(matches!(watching().watch(&Need::List("C:/".to_owned())), Ok(Coverage::Unwatched)));
    assert!(matches!(watching().watch(&read("//server/share/Repo/a.cs")), Err(Reason::Shared(_))));
}

#[test]
fn a_lost_top_is_reported_once_and_an_overflow_is_passed_on() {
    let mut trees = watching();
    NEXT.set(Some(Err(Lost::Top)));
    assert_eq!(trees.changed().ok().unwrap(), ["C:/Repo"]);
    NEXT.set(Some(Err(Lost::Overflow)));
    assert_eq!(trees.changed().ok().unwrap(), NOTHING);
    assert!(watching().changed().is_err());
}
