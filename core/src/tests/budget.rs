use serde_json::{Value, json};

use super::fixture::Fixture;

fn large() -> Fixture {
    let members: String = (0..4000).map(|n| format!("    public int Member{n}() => {n}; // é\n")).collect();
    Fixture::new(&format!("class Large {{\n{members}}}\n"))
}

fn cursor_of(answer: &str) -> Option<&str> {
    Some(answer.lines().last()?.split_once("cursor : ")?.1)
}

#[test]
fn a_long_answer_comes_in_pieces_that_lose_no_line() {
    let fixture = large();
    let calls: [(&str, Value); 2] = [
        ("get_symbol", json!({ "symbol": "Large", "view": "source" })),
        ("search_regex", json!({ "path": ".", "pattern": "Member", "limit": 4000 })),
    ];
    for (tool, mut arguments) in calls {
        let mut members = 0;
        loop {
            let piece = fixture.call(tool, arguments.clone());
            assert!(piece.chars().count() <= 50_000, "{tool}");
            members += piece.matches("public int Member").count();
            let Some(cursor) = cursor_of(&piece) else { break };
            arguments["cursor"] = cursor.into();
        }
        assert_eq!(members, 4000, "{tool}");
    }
}

#[test]
fn a_caller_can_turn_paging_off() {
    let answer = large().call("search_regex", json!({ "path": ".", "pattern": "Member", "limit": 0 }));
    assert_eq!(answer.matches("public int Member").count(), 4000);
}

#[test]
fn a_piece_of_an_answer_that_has_changed_is_refused() {
    let mut fixture = large();
    let mut arguments = json!({ "path": ".", "pattern": "Member", "limit": 4000 });
    arguments["cursor"] = cursor_of(&fixture.call("search_regex", arguments.clone())).unwrap().into();
    fixture.set("a.cs", Some("class Member { }"));
    assert!(fixture.call("search_regex", arguments).starts_with("stale_snapshot"));
}
