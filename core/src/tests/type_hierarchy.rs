use expect_test::expect;
use serde_json::json;

use super::fixture::Fixture;

fn hierarchy(symbol: &str) -> String {
    let code = "
interface INamed : System.IDisposable { string Name { get; } event System.Action Renamed; }
abstract class Entity : Lost<int>, INamed { public abstract string Name { get; } }
class User : Entity { public override string Name => \"\"; }
class Admin : User { public override string Name => \"\"; }
class Tag : INamed { event System.Action INamed.Renamed { add { } remove { } } }
class Alone { }
class Loop : Knot { } class Knot : Loop { }
";
    Fixture::new(code).call("get_type_hierarchy", json!({ "symbol": symbol }))
}

#[test]
fn a_type_has_library_and_missing_bases_and_descendants() {
    expect![[""]].assert_eq(&hierarchy("a.cs:3:User"));
}

#[test]
fn properties_and_events_have_hierarchies() {
    expect![[""]].assert_eq(&[hierarchy("a.cs:3:Name"), hierarchy("a.cs:1:Renamed")].join("\n\n"));
}

#[test]
fn lone_and_cyclic_types_end() {
    expect![[""]].assert_eq(&[hierarchy("a.cs:6:Alone"), hierarchy("a.cs:7:Loop")].join("\n\n"));
}
