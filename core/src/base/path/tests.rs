use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn join(base: &str, path: &str) -> String {
    FilePath::new(base).join(path).to_string()
}

#[test]
fn joins_either_separator_and_never_climbs_past_the_root() {
    assert_eq!(join("/a/b", r"..\c/./d\"), "/a/c/d");
    assert_eq!(join("/a", "../../.."), "/");
    assert_eq!(join("/a", "//b/c"), "/b/c");
    assert_eq!(join(r"c:\a", r"..\..\b"), "C:/b");
    assert_eq!(join(r"\\server\share\a", "../../../b"), "//server/share/b");
}

#[test]
fn every_spelling_of_a_windows_path_is_one_path() {
    for spelling in [r"c:\a\b", "C:/a/b/", r"\\?\c:\a\b", r"\\.\C:\a\b", r"\a\b", "/a/b", r"..\a\b"] {
        assert_eq!(join(r"C:\x", spelling), "C:/a/b", "{spelling}");
    }
    for spelling in [r"\\Server\Share\a", r"\\SERVER\share\a", r"\\?\UNC\server\share\a", r"\a"] {
        assert_eq!(join(r"\\Server\Share\x", spelling), "//Server/Share/a", "{spelling}");
    }
    assert_eq!(join(r"C:\x", r"\\?\UNC\server\share"), "//server/share/");
    assert_eq!(join(r"C:\x", r"/<msbuild>\a.targets"), "/<msbuild>/a.targets");
    assert_eq!(FilePath::new(r"\\?\UNC\server\share\a").to_native(), r"\\server\share\a");
}

#[test]
fn nothing_lies_above_a_share() {
    let ancestors: Vec<String> = FilePath::new(r"\\server\share\a").ancestors().map(|it| it.to_string()).collect();
    assert_eq!(ancestors, ["//server/share/a", "//server/share/"]);
}

#[test]
fn a_sibling_with_the_same_prefix_is_outside() {
    assert!(!FilePath::new("/a/bc").is_within(&FilePath::new("/a/b")));
    assert_eq!(FilePath::new("/a/bc/x.cs").relative_to(&FilePath::new("/a/b")), "../bc/x.cs");
    assert_eq!(FilePath::new("D:/x").relative_to(&FilePath::new("C:/a")), "D:/x");
}

#[test]
fn uris_are_read_as_editors_write_them() {
    for (uri, path) in [
        ("file:///c%3A/My%20Code/C%23", Some("C:/My Code/C#")),
        ("file:///C:/a", Some("C:/a")),
        ("file:///c:", Some("C:/")),
        (r"file://C:\a\b", Some("C:/a/b")),
        ("FILE:/C:/a", Some("C:/a")),
        ("file://localhost/C:/a", Some("C:/a")),
        ("file://localhost/home/a", Some("/home/a")),
        ("file://localhost2/share/a", Some("//localhost2/share/a")),
        ("file://wsl.localhost/Ubuntu/home", Some("//wsl.localhost/Ubuntu/home")),
        ("file:////server/share/a", Some("//server/share/a")),
        ("file:///home/%C3%A9", Some("/home/é")),
        ("file:relative", None),
        ("https://example.org/a", None),
    ] {
        assert_eq!(FilePath::from_uri(uri).as_ref().map(FilePath::as_str), path, "{uri}");
    }
    assert_eq!(FilePath::new(r"\\server\share\a b").to_uri(), "file://server/share/a%20b");
    assert_eq!(FilePath::new(r"c:\é").to_uri(), "file:///C:/%C3%A9");
}

#[test]
fn folding_ignores_letter_case_and_how_accents_are_composed() {
    assert_eq!(folded("CAFE\u{301}.cs"), folded("caf\u{e9}.CS"));
    assert_ne!(folded("cafe.cs"), folded("caf\u{e9}.cs"));
}

#[test]
fn windows_objects_to_devices_and_to_some_characters() {
    for name in ["nul", "Con.cs", "aux.g.cs", "COM1.cs", "a?.cs", "a.cs.", "a "] {
        assert!(windows_objection(name).is_some(), "{name}");
    }
    for name in ["Console.cs", "com.cs", "Com10.cs", ".editorconfig", "a b.cs"] {
        assert_eq!(windows_objection(name), None, "{name}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_path_survives_its_uri_and_its_native_spelling(
        root in r"/|[a-z]:\\|\\\\srv\\share\\|\\\\\?\\C:\\|\\\\\?\\UNC\\srv\\share\\",
        names in prop::collection::vec(r"\.\.|[a-cé中 #%.]{1,4}", 0..5),
    ) {
        let path = FilePath::new(&(root + &names.join("/")));
        prop_assert_eq!(FilePath::from_uri(&path.to_uri()), Some(path.clone()));
        prop_assert_eq!(FilePath::new(&path.to_native()), path);
    }

    #[test]
    fn any_text_gives_a_path_whose_ancestors_end(base in r"[/\\?.:cUNé]{0,9}", text in r"[/\\?.:%3AcUNé]{0,12}") {
        let paths = [Some(FilePath::new(&base).join(&text)), FilePath::from_uri(&format!("file:{text}"))];
        for path in paths.into_iter().flatten() {
            prop_assert!(path.ancestors().take(40).count() < 40);
        }
    }
}
