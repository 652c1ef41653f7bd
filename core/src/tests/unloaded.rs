//! What the tools say of code that could not be read.

use expect_test::expect;
use serde_json::json;

use super::fixture::Fixture;

const BROKEN: &str = "//- Broken/Broken.csproj\n<Project\n//- Broken/a.cs\nclass A { void M() { } }\n";
const SOUND: &str = "//- Sound/Sound.csproj\n<Project Sdk=\"Microsoft.NET.Sdk\" />\n//- Sound/b.cs\nclass Fine { }\n";

fn solution(projects: &[&str], files: &str) -> Fixture {
    let entries: String = projects.iter().map(|name| format!("<Project Path=\"{name}/{name}.csproj\" />")).collect();
    let text = format!("//- All.slnx\n<Solution>{entries}</Solution>\n//- notes/c.cs\n\n{files}");
    let options = crate::Options { workspace: "/w".to_owned(), toolsets: vec!["all".to_owned()], ..Default::default() };
    Fixture::opened(Fixture::files(&text), options)
}

#[test]
fn a_question_about_a_project_that_failed_names_it_and_the_reason() {
    let fixture = solution(&["Broken", "Sound"], &format!("{BROKEN}{SOUND}"));
    let expected = fixture.call("check", json!({ "path": "Broken" }));
    expect![[r#"
        not_found: that code is not indexed, since this could not be read:
        Broken/Broken.csproj: it is not valid XML: unexpected end of stream
        next: repair the file; it is read again as soon as it changes"#]]
    .assert_eq(&expected);
    fixture.call("transaction_start", json!({}));
    for (tool, arguments) in [
        ("check", json!({ "path": "Broken/a.cs" })),
        ("check", json!({ "project": "broken" })),
        ("check", json!({ "project": "Broken/Broken.csproj", "snippet": "int x;" })),
        ("check", json!({ "path": "Broken", "snippet": "int x;" })),
        ("get_outline", json!({ "path": "Broken/a.cs" })),
        ("get_outline", json!({ "path": "Broken/Broken.csproj" })),
        ("find_references", json!({ "symbol": "Broken/a.cs:1:A" })),
        ("find_dead_code", json!({ "project": "Broken" })),
        ("analyze_flow", json!({ "path": "Broken/a.cs", "startLine": 1 })),
        ("organize_usings", json!({ "path": "Broken" })),
    ] {
        assert_eq!(fixture.call(tool, arguments.clone()), expected, "{tool} {arguments}");
    }
    // The class library has several members of this name, and none is meant.
    assert!(fixture.call("find_references", json!({ "symbol": "A" })).contains("[not indexed: 1 project;"));
}

#[test]
fn a_solution_whose_only_project_failed_is_not_called_empty() {
    let fixture = solution(&["Broken"], BROKEN);
    for arguments in [json!({}), json!({ "snippet": "int x;" })] {
        let answer = fixture.call("check", arguments);
        assert!(answer.contains("could not be read:\nBroken/Broken.csproj: "), "{answer}");
    }
}

#[test]
fn a_project_that_failed_is_not_blamed_for_what_lies_elsewhere() {
    let fixture = solution(&["Broken", "Sound"], &format!("{BROKEN}{SOUND}"));
    assert!(
        fixture
            .call("check", json!({ "path": "notes" }))
            .contains("there is no C#, F# or Visual Basic file to check there")
    );
    assert!(fixture.call("check", json!({ "project": "Other" })).contains("there is no project \"Other\""));
    assert!(fixture.call("check", json!({ "path": "Sound" })).starts_with("verdict : unknown"));
}
