//! Each file beside this one has the cases of one refactoring: a title after `===`, a call after `>`, a fixture, and after
//! `---` what comes of it. `UPDATE_EXPECT=1` writes that last part.

use expect_test::{ExpectFile, expect_file};
use serde_json::Value;

use super::editing::Editor;

/// The refusal, or else the notes and the changed files.
fn outcome(call: &str, fixture: &str) -> String {
    let (tool, arguments) = call.split_once(' ').unwrap();
    let mut arguments: Value = serde_json::from_str(arguments).unwrap();
    let editor = Editor::new(fixture);
    arguments["expectedSnapshot"] = editor.snapshot().into();
    let answer = editor.call(tool, arguments);
    let is_said = |line: &&str| !answer.starts_with("staged") || !line.starts_with("staged");
    answer.lines().filter(is_said).map(|line| format!("{line}\n")).collect::<String>() + &editor.changed()
}

fn check(file: ExpectFile) {
    let mut results = String::new();
    for case in file.data().split("=== ").skip(1) {
        let given = case.split("\n---\n").next().unwrap();
        let (call, fixture) = given.split_once("\n> ").unwrap().1.split_once('\n').unwrap();
        results += &format!("=== {given}\n---\n{}\n\n", outcome(call, &format!("{fixture}\n")).trim_end());
    }
    file.assert_eq(&results);
}

macro_rules! cases {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            check(expect_file![concat!(stringify!($name), ".txt")]);
        }
    )*};
}

cases! {
    change_signature extract_interface extract_method inline_method inline_variable introduce_variable make_async
    move_member move_to_project safe_delete sync_namespace
}
