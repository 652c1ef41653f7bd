use expect_test::expect;

use super::fixture::Fixture;

fn occurrences(code: &str) -> String {
    let index = Fixture::new(code).session.code_index().unwrap();
    let lines = index.files.iter().flat_map(|file| &file.occurrences).map(|one| {
        let id = index.symbols[one.symbol].id.trim_start_matches("sharpscope ");
        format!("{}:{:?} {:?} {id}\n", one.line, one.columns, one.role)
    });
    lines.collect::<String>() + &index.to_string()
}

#[test]
fn definitions_and_proved_references_are_listed() {
    let code = "
namespace N;
record Box<T>(int Size) {
    int Put(int count) { var sum = count; sum = Put(text: \"\"); return Size; }
    int Put(string text) { dynamic any = text; return any.Put(); }
    public static Box<T> operator +(Box<T> a, int b) => new Box<T>(b);
}";
    expect![[r#"
        1:7..10 Definition nuget w . N/Box+1#
        1:7..10 Definition nuget w . N/Box+1#`.ctor`(12537207).
        1:18..22 Definition nuget w . N/Box+1#`.ctor`(12537207).(Size)
        1:18..22 Definition nuget w . N/Box+1#Size.
        2:8..11 Definition nuget w . N/Box+1#Put(b32d46d7).
        2:16..21 Definition nuget w . N/Box+1#Put(b32d46d7).(count)
        2:29..32 Definition local 68
        2:35..40 Read nuget w . N/Box+1#Put(b32d46d7).(count)
        2:42..45 Write local 68
        2:48..51 Mention nuget w . N/Box+1#Put(977a356c).
        2:52..56 Mention nuget w . N/Box+1#Put(977a356c).(text)
        2:70..74 Read nuget w . N/Box+1#Size.
        3:8..11 Definition nuget w . N/Box+1#Put(977a356c).
        3:19..23 Definition nuget w . N/Box+1#Put(977a356c).(text)
        3:35..38 Definition local 152
        3:41..45 Read nuget w . N/Box+1#Put(977a356c).(text)
        3:54..57 Read local 152
        4:18..21 Mention nuget w . N/Box+1#
        4:34..35 Definition nuget w . N/Box+1#+(712a6aaa).
        4:36..39 Mention nuget w . N/Box+1#
        4:43..44 Definition nuget w . N/Box+1#+(712a6aaa).(a)
        4:50..51 Definition nuget w . N/Box+1#+(712a6aaa).(b)
        4:60..63 Mention nuget w . N/Box+1#
        4:60..63 Mention nuget w . N/Box+1#`.ctor`(12537207).
        4:67..68 Read nuget w . N/Box+1#+(712a6aaa).(b)
        1 file, 25 occurrences, 1 possible use left out"#]]
    .assert_eq(&occurrences(code));
}

#[test]
fn an_id_survives_a_new_overload() {
    let ids = |code| Vec::from_iter(Fixture::new(code).session.code_index().unwrap().symbols.into_iter().map(|s| s.id));
    let (before, after) = (ids("class C { void M(int a) { } }"), ids("class C { void M() { } void M(int a) { } }"));
    assert_eq!((before.len(), after.len()), (3, 4));
    assert!(before.iter().all(|id| after.contains(id)), "{before:?} {after:?}");
}
