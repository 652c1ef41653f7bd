use expect_test::expect;
use serde_json::json;

use super::fixture::Fixture;

const SHAPES: &str = "
interface IShape { int Area(); }
class Square : IShape { public virtual int Area() => Side(); protected int Side() => 2; }
class Cube : Square { public override int Area() => 6 * base.Area(); }
class Report {
    int Sum(IShape a, IShape b) => a.Area() + b.Area();
    int Twice(Cube cube) => cube.Area() + Sum(cube, cube);
    void Loose(dynamic any, Lost lost) { any.Area(); lost.Save(); System.Console.WriteLine(1); }
    int Even(int n) => Odd(n - 1);
    int Odd(int n) => Even(n - 1);
}
//- Program.cs
new Square().Area();
";

fn graph(symbol: &str, direction: &str, depth: usize) -> String {
    Fixture::new(SHAPES).call("get_call_graph", json!({ "symbol": symbol, "direction": direction, "depth": depth }))
}

#[test]
fn callers_come_through_dispatch_but_not_through_base() {
    expect![[r#"
        a.cs L3-3: public override int Area()
        	-Program.cs L1-1: (top level) [L1, via Square.Area]
        	-a.cs L5-5: int Sum(IShape a, IShape b) [L5, via IShape.Area]
        		-a.cs L6-6: int Twice(Cube cube) [L6]
        	-a.cs L6-6: int Twice(Cube cube) [L6]
        	-? a.cs L7-7: void Loose(dynamic any, Lost lost) [L7]"#]]
    .assert_eq(&graph("a.cs:3:Area", "callers", 2));
}

#[test]
fn callees_lead_to_implementations() {
    expect![[r#"
        a.cs L6-6: int Twice(Cube cube)
        	-a.cs L3-3: public override int Area() [L6]
        		-a.cs L2-2: public virtual int Area() [L3]
        			-a.cs L2-2: protected int Side() [L2]
        	-a.cs L5-5: int Sum(IShape a, IShape b) [L6]
        		-a.cs L1-1: int Area() [L5]
        			-a.cs L2-2: public virtual int Area() [dispatch, repeat]
        			-a.cs L3-3: public override int Area() [dispatch, repeat]"#]]
    .assert_eq(&graph("a.cs:6:Twice", "callees", 4));
}

#[test]
fn cycles_are_marked() {
    expect![[r#"
        a.cs L8-8: int Even(int n)
        	-a.cs L9-9: int Odd(int n) [L8]
        		-a.cs L8-8: int Even(int n) [L9, cycle]"#]]
    .assert_eq(&graph("a.cs:8:Even", "callees", 10));
}

#[test]
fn unbound_calls_are_counted() {
    expect![[r#"
        a.cs L7-7: void Loose(dynamic any, Lost lost) [2 unbound calls]
        	-System.Console.dll System.Console: public static void WriteLine(int value) [L7]
        ... [not bound: Area, Save]"#]]
    .assert_eq(&graph("a.cs:7:Loose", "callees", 1));
}

#[test]
fn wrong_arguments_say_what_to_pass() {
    let answers = [graph("a.cs:8:Even", "up", 1), graph("a.cs:8:Even", "callers", 0), graph("a.cs:8:n", "callers", 1)];
    expect![[r#"
        invalid_args: direction has the unknown value "up"
        next: use callers or callees
        invalid_args: depth is 0
        next: use a depth from 1 to 10
        invalid_args: a.cs:8:n is not a member, nor a type with members to call
        next: pass a method, constructor or property; find_references takes any symbol"#]]
    .assert_eq(&answers.join("\n"));
}

#[test]
fn a_large_graph_is_bounded_and_paged() {
    let calls: String = (0..400).map(|n| format!("M{n}(); ")).collect();
    let methods: String = (0..400).map(|n| format!("void M{n}() => Leaf();\n")).collect();
    let fixture = Fixture::new(&format!("class C {{ void Root() {{ {calls} }}\n{methods} void Leaf() {{ }} }}"));
    let answer = fixture.call("get_call_graph", json!({ "symbol": "a.cs:1:Root", "direction": "callees", "limit": 2 }));
    assert!(answer.contains("101 members not followed"), "{answer}");
    assert!(answer.contains("showing 2 of 700 members"), "{answer}");
}
