mod reproof;

use std::collections::BTreeMap;

use expect_test::expect;
use serde_json::{Value, json};

use super::editing::Editor;
use super::fixture::Fixture;
use crate::{Entry, EntryKind, Need, Options, Step, Supply};

const TWO_FILES: &str =
    "//- a.cs\nclass A\n{\n    public int Size() => 1;\n}\n//- b.cs\nclass B { int M(A a) => a.Size(); }\n";

fn replace(path: &str, old: &str, new: &str) -> Value {
    json!({ "path": path, "action": "replace_text", "oldText": old, "content": new })
}

#[test]
fn every_query_sees_the_staged_text_through_undo_redo_and_rollback() {
    let editor = Editor::new(TWO_FILES);
    let (types, first) = (|| editor.fixture.types().replace('\n', "; "), editor.snapshot());
    editor.call("edit_file", json!({ "path": "new/deep/c.cs", "action": "create", "content": "class C { }" }));
    editor.call("edit_file", json!({ "path": "b.cs", "action": "delete" }));
    editor.call("edit_file", json!({ "path": "a.cs", "action": "rename", "newPath": "z.cs" }));
    assert_eq!(types(), "new/deep/c.cs L1-1: class C; z.cs L1-4: class A");
    assert_eq!(
        editor.call("search_regex", json!({ "path": ".", "pattern": "class" })),
        "new/deep/c.cs L1: class C { }\nz.cs L1: class A"
    );
    editor.call("transaction_history", json!({ "action": "undo" }));
    expect![[r#"
        transaction : 1 step
          1. create new/deep/c.cs, in 1 file
          2. delete b.cs, in 1 file (undone)
          3. rename a.cs to z.cs, in 1 file (undone)"#]]
    .assert_eq(&editor.call("transaction_history", json!({ "action": "undo" })));
    assert_eq!(types(), "a.cs L1-4: class A; b.cs L1-1: class B; new/deep/c.cs L1-1: class C");
    editor.call("transaction_history", json!({ "action": "redo" }));
    editor.call("edit_file", replace("a.cs", "class A", "class D"));
    assert!(editor.call("transaction_history", json!({ "action": "redo" })).contains("there is no step to redo"));
    assert_eq!(types(), "a.cs L1-4: class D; new/deep/c.cs L1-1: class C");
    assert_eq!(editor.call("transaction_rollback", json!({})), "rolled back : 3 steps");
    assert_eq!((types(), editor.snapshot()), ("a.cs L1-4: class A; b.cs L1-1: class B".to_owned(), first));
}

#[test]
fn a_mutation_needs_a_transaction_and_the_current_snapshot() {
    let mut editor = Editor::new(TWO_FILES);
    let rename = |editor: &Editor, symbol: &str, snapshot: Option<&str>| {
        editor.fixture.call("rename_symbol", json!({ "symbol": symbol, "newName": "Z", "expectedSnapshot": snapshot }))
    };
    assert!(editor.call("transaction_start", json!({})).starts_with("conflict: a transaction is open already"));
    assert!(rename(&editor, "a.cs:1:7", None).starts_with("invalid_args: a position needs expectedSnapshot"));
    let answer = editor.fixture.call("find_references", json!({ "symbol": "A" }));
    let seen = answer.rsplit_once("\nsnapshot : ").unwrap().1;
    editor.fixture.set("b.cs", Some("class B { }"));
    assert!(rename(&editor, "a.cs:1:7", Some(seen)).starts_with("stale_snapshot: "));
    assert!(rename(&editor, "A", None).ends_with(&format!("\nsnapshot : {}", editor.snapshot())));
    assert!(editor.call("transaction_commit", json!({})).starts_with("unavailable: this host cannot write files"));
    editor.call("transaction_rollback", json!({}));
    assert_eq!(rename(&editor, "A", None), "invalid_args: no transaction is open\nnext: call transaction_start");
    assert!(!Fixture::new(TWO_FILES).call("find_references", json!({ "symbol": "A" })).contains("snapshot"));
}

#[test]
fn of_two_mutations_at_once_the_later_is_refused() {
    let editor = Editor::new(TWO_FILES);
    let mut slow = editor.fixture.session.call("edit_file", &replace("a.cs", "1", "2"));
    assert!(matches!(slow.step(0), Step::Needs(_)));
    editor.call("edit_file", replace("a.cs", "Size", "Count"));
    let error = editor.fixture.finish(slow).err().unwrap();
    assert!(error.cause.contains("another call has changed the transaction"), "{error}");
}

#[test]
fn a_restarted_analyzer_says_that_the_transaction_is_lost() {
    let resume = Some(Editor::new(TWO_FILES).fixture.session.saved_state());
    let options =
        Options { workspace: "/w".to_owned(), toolsets: vec!["edit".to_owned()], resume, ..Options::default() };
    let fixture = Fixture::opened(Fixture::files(TWO_FILES), options);
    assert!(fixture.call("transaction_preview", json!({})).contains("the transaction was lost"));
    assert!(fixture.call("transaction_start", json!({})).starts_with("transaction : open"));
}

#[test]
fn the_preview_has_the_diff_and_only_the_errors_that_the_change_adds() {
    let editor =
        Editor::new(&format!("{TWO_FILES}//- c.cs\nclass C {{ int M() => old + new A().Size(1); }}\n//- d.txt\nnote"));
    editor.call("rename_symbol", json!({ "symbol": "C", "newName": "Broken" }));
    editor.call("edit_file", replace("a.cs", "Size() => 1", "Count() => nothing"));
    editor.call("edit_file", json!({ "path": "d.txt", "action": "rename", "newPath": "e.txt" }));
    editor.call("edit_file", json!({ "path": "f.cs", "action": "create", "content": "class F { }" }));
    expect![[r#"
        staged : 4 steps, 4 files, +3 -2
        added diagnostics : 3 that the built-in binder finds
        --- a/a.cs
        +++ b/a.cs
        @@ -1,4 +1,4 @@
         class A
         {
        -    public int Size() => 1;
        +    public int Count() => nothing;
         }
        --- a/c.cs
        +++ b/c.cs
        @@ -1,1 +1,1 @@
        -class C { int M() => old + new A().Size(1); }
        +class Broken { int M() => old + new A().Size(1); }
        --- a/d.txt
        +++ b/e.txt
        --- /dev/null
        +++ b/f.cs
        @@ -0,0 +1,1 @@
        +class F { }
        \ No newline at end of file
        a.cs L3:27 error CS0103: the name nothing does not exist here
        b.cs L1:27 error CS1061: A has no member Size, and no extension in scope gives it one
        c.cs L1:41 error CS1061: A has no member Size, and no extension in scope gives it one"#]]
    .assert_eq(&editor.call("transaction_preview", json!({})));
    assert!(!editor.call("transaction_preview", json!({ "path": "f.cs" })).contains("--- a/a.cs"));
}

#[test]
fn the_preview_finds_errors_in_files_that_do_not_name_what_changed() {
    for (code, old, new, id) in [
        (
            "interface I { }\n//- b.cs\ninterface J : I { }\n//- c.cs\nclass C : J { }",
            "{ }",
            "{ void M(); }",
            "c.cs L1:11 error CS0535",
        ),
        (
            "class A : B { }\n//- b.cs\nclass B { public int n; }\nclass F { public A a; }\n//- c.cs\nclass C { int M(F f) => f.a.n; }",
            " : B",
            "",
            "c.cs L1:29 error CS1061",
        ),
        (
            "global using N;\n//- b.cs\nnamespace N { class B { } }\n//- c.cs\nclass C : B { }",
            "global using N;",
            "",
            "c.cs L1:11 error CS0246",
        ),
    ] {
        let editor = Editor::new(code);
        editor.call("edit_file", replace("a.cs", old, new));
        let preview = editor.call("transaction_preview", json!({}));
        assert!(preview.contains(id), "{preview}");
    }
}

#[test]
fn every_encoding_keeps_the_bytes_around_an_edit() {
    let utf16 = |text: &str, spell: fn(u16) -> [u8; 2]| Vec::from_iter(text.encode_utf16().flat_map(spell));
    let utf32 = |text: &str| Vec::from_iter(text.chars().flat_map(|letter| u32::from(letter).to_le_bytes()));
    type Encode<'a> = &'a dyn Fn(&str) -> Vec<u8>;
    let cases: [(Option<&str>, Encode); 9] = [
        (None, &|text| text.into()),
        (None, &|text| format!("\u{FEFF}{text}").into()),
        (None, &|text| [b"\xEF\xBB\xBF// \xFF\xE2\x82\n".as_slice(), text.as_bytes()].concat()),
        (None, &|text| {
            [
                b"\xEF\xBB\xBF".as_slice(),
                &text
                    .replace("class ", "class /*\u{1}*/")
                    .bytes()
                    .map(|b| if b == 1 { 0xE2 } else { b })
                    .collect::<Vec<_>>(),
            ]
            .concat()
        }),
        (None, &|text| utf16(&format!("\u{FEFF}{text}"), u16::to_le_bytes)),
        (None, &|text| utf16(text, u16::to_be_bytes)),
        (None, &|text| utf32(&format!("\u{FEFF}{text}"))),
        (Some("shift_jis"), &|text| encoding_rs::SHIFT_JIS.encode(&text.replace('😀', "")).0.into()),
        (Some("gb18030"), &|text| encoding_rs::GB18030.encode(text).0.into()),
    ];
    for (index, (encoding, encode)) in cases.into_iter().enumerate() {
        let text = |name: &str| format!("// 注文 😀\r\nclass {name}\n{{\r\t/* 表 */ {name} next;  \r\n}}");
        let files = BTreeMap::from([("/w/a.cs".to_owned(), encode(&text("Order")))]);
        let editor = Editor::of(files, Options { encoding: encoding.map(str::to_owned), ..Options::default() });
        let answer = editor.call("rename_symbol", json!({ "symbol": "Order", "newName": "Sale文" }));
        assert_eq!(editor.bytes("a.cs").unwrap(), encode(&text("Sale文")), "case {index}: {answer}");
    }
}

#[test]
fn text_that_the_code_page_cannot_hold_is_refused() {
    let files = BTreeMap::from([("/w/a.cs".to_owned(), b"class Caf\xE9 { }".to_vec())]);
    let editor = Editor::of(files, Options { encoding: Some("1252".to_owned()), ..Options::default() });
    let answer = editor.call("rename_symbol", json!({ "symbol": "Café", "newName": "Кафе" }));
    assert!(
        answer.starts_with("invalid_args: a.cs cannot be changed: its code page, windows-1252, cannot hold \"К\""),
        "{answer}"
    );
    editor.call("rename_symbol", json!({ "symbol": "Café", "newName": "Thé" }));
    assert_eq!(editor.bytes("a.cs").unwrap(), b"class Th\xE9 { }");
}

#[test]
fn replaced_text_takes_the_file_s_line_ends_and_has_to_be_unique() {
    let editor = Editor::new("//- a.cs\nclass A\r\n{\r\n    int aaa;\n}\r\n");
    assert!(
        editor
            .call("edit_file", replace("a.cs", "aa", "b"))
            .starts_with("ambiguous: oldText is in a.cs more than once")
    );
    assert!(editor.call("edit_file", replace("a.cs", "zz", "b")).starts_with("not_found: "));
    editor.call("edit_file", replace("a.cs", "{\n    int aaa;\n}", "{\n    int b;\n    int aaa;\n}"));
    editor.call("edit_file", json!({ "path": "b.cs", "action": "create", "content": "class B\n{\n}\n" }));
    assert_eq!(
        editor.changed(),
        "//- a.cs\nclass A\r\n{\r\n    int b;\r\n    int aaa;\n}\r\n//- b.cs\nclass B\r\n{\r\n}\r\n"
    );
}

#[test]
fn a_rename_may_change_letter_case_alone_and_frees_the_old_name_first() {
    let editor = Editor::new(TWO_FILES);
    editor.call("edit_file", json!({ "path": "b.cs", "action": "rename", "newPath": "B.cs" }));
    editor.call("rename_symbol", json!({ "symbol": "A", "newName": "Z" }));
    assert_eq!(editor.fixture.types(), "B.cs L1-1: class B\na.cs L1-4: class Z");
    let staged = editor.fixture.session.staged_files().unwrap();
    let names: Vec<&str> = staged.iter().map(|file| file.path.rsplit('/').next().unwrap()).collect();
    assert_eq!(names, ["b.cs", "B.cs", "a.cs"]);
    let again = editor.call("edit_file", json!({ "path": "b.cs", "action": "rename", "newPath": "B.cs" }));
    assert!(again.starts_with("conflict: newPath is B.cs itself"), "{again}");
}

#[test]
fn only_plain_files_inside_the_root_are_staged() {
    let editor = Editor::new(&format!("{TWO_FILES}//- .git/config\n//- sub/c.cs\n"));
    for (path, start) in [
        ("../x.cs", "outside_workspace: "),
        ("/etc/x.cs", "outside_workspace: "),
        (".git/hooks/x", "invalid_args: .git/hooks/x belongs to git"),
        (".GIT./x", "invalid_args: "),
        ("New.csproj", "invalid_args: New.csproj is a project file"),
        ("Directory.Build.props", "invalid_args: Directory.Build.props is a project file"),
        ("sub", "invalid_args: sub is a folder"),
        ("a.cs/x.cs", "invalid_args: a.cs is a file"),
        ("A.CS", "conflict: a.cs exists already"),
    ] {
        let answer = editor.call("edit_file", json!({ "path": path, "action": "create", "content": "" }));
        assert!(answer.starts_with(start), "{path}: {answer}");
    }
    assert!(
        editor
            .call("edit_file", json!({ "path": "a.cs", "action": "rename", "newPath": "b.cs" }))
            .starts_with("conflict: ")
    );
    assert!(editor.call("edit_file", json!({ "path": "none.cs", "action": "delete" })).starts_with("not_found: "));
    assert!(
        editor
            .call("edit_file", json!({ "path": "a.cs", "action": "delete", "oldText": "x" }))
            .contains("would be ignored")
    );
    assert_eq!(editor.changed(), "");
    editor.call("edit_file", json!({ "path": "SUB/empty.cs", "action": "create", "content": "" }));
    assert_eq!(editor.changed(), "//- sub/empty.cs\n");
}

#[test]
fn nothing_is_staged_through_a_link() {
    let editor = Editor::new("//- real/a.cs\nclass A { }");
    let mut job = editor.fixture.session.call("edit_file", &replace("link/a.cs", "A", "B"));
    let error = loop {
        let needs = match job.step(0) {
            Step::Done(result) => break result.err().unwrap(),
            Step::Needs(needs) => needs,
        };
        for need in needs {
            let mut supply = editor.fixture.supply(&need);
            if let (Supply::Entries(entries), true) = (&mut supply, need == Need::List("/w".to_owned())) {
                entries.push(Entry {
                    name: "link".to_owned(),
                    kind: EntryKind::Folder,
                    link: Some("/w/real".to_owned()),
                });
            }
            job.supply(&need, supply);
        }
    };
    assert!(error.cause.starts_with("link is a link"), "{error}");
}

#[test]
fn an_explicit_item_is_said_to_have_to_follow() {
    let project =
        "//- a.csproj\n<Project><ItemGroup><Compile Include=\"a.cs\" /></ItemGroup></Project>\n//- a.cs\nclass A { }";
    let answer =
        Editor::new(project).call("edit_file", json!({ "path": "a.cs", "action": "rename", "newPath": "b.cs" }));
    expect![[r#"
        staged : rename a.cs to b.cs
          renamed a.cs to b.cs
        note : a.csproj names a.cs in an explicit item, which has to follow
        note : no project compiles b.cs; a Compile item has to follow"#]]
    .assert_eq(&answer);
}
