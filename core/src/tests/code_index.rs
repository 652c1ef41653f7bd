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
    expect![[""]].assert_eq(&occurrences(code));
}

#[test]
fn an_id_survives_a_new_overload() {
    let ids = |code| Vec::from_iter(Fixture::new(code).session.code_index().unwrap().symbols.into_iter().map(|s| s.id));
    let (before, after) = (ids("class C { void M(int a) { } }"), ids("class C { void M() { } void M(int a) { } }"));
    assert_eq!((before.len(), after.len()), (3, 4));
    assert!(before.iter().all(|id| after.contains(id)), "{before:?} {after:?}");
}
