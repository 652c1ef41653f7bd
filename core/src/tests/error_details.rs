//! `get_error_details`, and internal errors in `server_status`.

use expect_test::expect;
use serde_json::json;

use super::editing::Editor;
use crate::HostFacts;
use crate::error::Incident;

fn after_two_errors() -> Editor {
    let incident = |reference: &str, tool: &str, message: &str, place: &str| Incident {
        reference: reference.to_owned(),
        tool: tool.to_owned(),
        arguments: vec!["symbol".to_owned(), "Secret".to_owned()],
        message: message.to_owned(),
        place: Some(place.to_owned()),
    };
    let incidents = vec![
        incident(
            "E1",
            "find_references",
            "byte 1 is not a char boundary of `Secret`",
            r"C:\Secret\.cargo\regex-1.0\src\a\b.rs:1:2",
        ),
        incident("E2", "Secret", "Secret", "/Secret/b.rs:3:4"),
    ];
    let editor = Editor::new("class Secret { }");
    editor.fixture.session.describe_host(HostFacts {
        name: Some("node".to_owned()),
        incidents,
        ..HostFacts::default()
    });
    editor
}

#[test]
fn a_report_has_none_of_the_users_words() {
    let editor = after_two_errors();
    let details = |arguments| editor.call("get_error_details", arguments).replace(env!("CARGO_PKG_VERSION"), "V");
    expect![[r#"
        reference : E1
        all references : E1, E2
        message, which may quote the user's code : byte 1 is not a char boundary of `Secret`
        report, which the user may read and send; it has not been sent :
        sharpscope V failed internally
        host : node
        call : find_references(symbol)
        kind : is not a char boundary
        place : regex-1.0/src/a/b.rs:1:2"#]]
    .assert_eq(&details(json!({ "reference": "e1" })));
    expect![[r#"
        reference : E2
        all references : E1, E2
        message, which may quote the user's code : Secret
        report, which the user may read and send; it has not been sent :
        sharpscope V failed internally
        host : node
        call : no tool()
        kind : other
        place : b.rs:3:4"#]]
    .assert_eq(&details(json!({})));
    expect![[r#"
        not_found: no internal error has the reference "E3"
        next: pass one of E1, E2"#]]
    .assert_eq(&details(json!({ "reference": "E3" })));
}

#[test]
fn the_default_toolsets_have_the_reports_too() {
    let editor = after_two_errors();
    assert!(editor.fixture.call("server_status", json!({})).contains("internal error : E1; detail has a report\n"));
    let status = editor.fixture.call("server_status", json!({ "detail": true }));
    assert!(status.contains("\n  call : find_references(symbol)\n") && !status.contains("Secret"), "{status}");
}
