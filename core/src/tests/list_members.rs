//! What can follow a dot, and with which `using`.

use expect_test::expect;
use serde_json::{Value, json};

use super::fixture::Fixture;
use crate::Options;

const YARD: &str = r#"
//- App.csproj
<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFramework>net10.0</TargetFramework></PropertyGroup></Project>
//- Types.cs
namespace Yard;
public interface IHeavy { }
public class Holder<T> { public T Peek() => default; public void Hidden() { } protected void Guarded() { } }
public class Crate : Holder<string>, IHeavy {
    public static Crate Empty;
    public new int Hidden() => 0;
    public int this[int row] => 0;
    void Own() { var pair = (count: 1, name: ""); this.Own(); }
}
public class Mystery : Absent { public void Known() { } public int Guid; }
//- Extensions.cs
namespace Yard.Near { public static class Lifting {
    public static void Lift<T>(this T load) where T : IHeavy { }
    public static void Float<T>(this T load) where T : struct { }
    public static TOut Map<TIn, TOut>(this Holder<TIn> holder, System.Func<TIn, TOut> map) => default;
    public static void Count(this Holder<int> holder) { }
    public static void Pin<T>(this T load) where T : unmanaged { }
    private static void Secret(this Crate crate) { }
} }
namespace Yard.Far { public static class Stacking {
    extension(Crate crate) { public int Height => 0; public static Crate Make() => null; }
} }
//- User.cs
using Yard.Near;
class User { void Use(Yard.Crate crate, dynamic anything) { } }
"#;

fn ask(arguments: Value) -> String {
    let options = Options { workspace: "/w".to_owned(), toolsets: vec!["analyze".to_owned()], ..Options::default() };
    Fixture::opened(Fixture::files(YARD), options).call("list_members", arguments)
}

#[test]
fn a_value_has_what_is_accessible_and_the_extensions_that_take_it() {
    expect![[r#"
        Crate, as User.cs sees it
        from Crate :
          new int Hidden()
          int this[int row] { get; }
        from Holder<string> :
          string Peek()
        extensions of Lifting, in scope from Yard.Near :
          void Lift()
          TOut Map<TOut>(System.Func<string, TOut> map)
        extensions of Stacking, after using Yard.Far; :
          int Height { get; }
        from object :
          virtual bool Equals(object? obj)
          virtual int GetHashCode()
          Type GetType()
          virtual string? ToString()"#]]
    .assert_eq(&ask(json!({ "symbol": "User.cs:2:crate" })));
}

#[test]
fn a_type_also_has_its_static_members_and_constructors() {
    let answer = ask(json!({ "symbol": "Crate", "path": "User.cs" }));
    for line in ["static Crate Empty", "Crate()", "static Crate Make()", "string Peek()"] {
        assert!(answer.contains(&format!("\n  {line}\n")), "{line} is not in {answer}");
    }
}

#[test]
fn the_place_decides_what_is_accessible() {
    assert!(ask(json!({ "symbol": "Types.cs:5:Empty", "name": "Guarded" })).contains("protected void Guarded()"));
    assert!(ask(json!({ "symbol": "User.cs:2:crate", "name": "Guarded" })).ends_with("(no match)"));
}

#[test]
fn a_tuple_has_the_names_of_its_elements() {
    assert!(ask(json!({ "symbol": "Types.cs:8:pair" })).contains("\n  int count\n  string name\n"));
}

#[test]
fn a_type_argument_is_a_type_even_where_a_member_has_its_name() {
    assert!(ask(json!({ "symbol": "Holder<Guid>" })).contains("\n  Guid Peek()\n"));
}

#[test]
fn what_cannot_be_known_is_said() {
    assert!(ask(json!({ "symbol": "Mystery" })).contains("[not all of Mystery is known, so more may apply"));
    assert!(ask(json!({ "symbol": "User.cs:2:anything" })).contains("is dynamic"));
    assert!(ask(json!({ "symbol": "User.Use" })).contains("is void"));
    assert!(ask(json!({ "symbol": "Holder<Nothing>" })).contains("no symbol matches Nothing"));
    let deep = format!("{}int{}", "Holder<".repeat(5000), ">".repeat(5000));
    assert!(ask(json!({ "symbol": deep })).contains("\nnext: "));
}

#[test]
fn an_unmanaged_receiver_holds_no_reference() {
    assert!(ask(json!({ "symbol": "(int, int)", "name": "Pin" })).contains("Pin"));
    assert!(ask(json!({ "symbol": "(int, string)", "name": "Pin" })).contains("(no match)"));
}
