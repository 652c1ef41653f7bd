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
    expect![[r#"
        a.cs L3-3: class User : Entity
        bases :
        	-a.cs L2-2: abstract class Entity : Lost<int>, INamed
        		-a.cs L1-1: interface INamed : System.IDisposable
        			-System.Runtime.dll System: public interface IDisposable
        		-Lost<int> [missing]
        derived :
        	-a.cs L4-4: class Admin : User"#]]
    .assert_eq(&hierarchy("a.cs:3:User"));
}

#[test]
fn properties_and_events_have_hierarchies() {
    expect![[r#"
        a.cs L3-3: public override string Name { get; }
        overrides or implements :
        	-a.cs L2-2: public abstract string Name { get; }
        		-a.cs L1-1: string Name { get; }
        overridden or implemented by :
        	-a.cs L4-4: public override string Name { get; }
        ... [a base of its type is missing, so it may override or implement more]

        a.cs L1-1: event System.Action Renamed
        overridden or implemented by :
        	-a.cs L5-5: event System.Action INamed.Renamed"#]]
    .assert_eq(&[hierarchy("a.cs:3:Name"), hierarchy("a.cs:1:Renamed")].join("\n\n"));
}

#[test]
fn lone_and_cyclic_types_end() {
    expect![[r#"
        a.cs L6-6: class Alone
        (nothing above or below it)

        a.cs L7-7: class Loop : Knot
        bases :
        	-a.cs L7-7: class Knot : Loop
        derived :
        	-a.cs L7-7: class Knot : Loop"#]]
    .assert_eq(&[hierarchy("a.cs:6:Alone"), hierarchy("a.cs:7:Loop")].join("\n\n"));
}
