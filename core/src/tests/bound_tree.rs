//! What the bound tree knows of each expression. Which symbol a name means is tested in `binder.rs`.

use super::fixture::Fixture;
use crate::base::FilePath;
use crate::ide::position;
use crate::model::flow::{Access, ENTRY, FlowGraph, Reachability};
use crate::model::tree::{Node, NodeKind};
use crate::model::{BoundBody, Constant, ConversionKind};

/// Gives `read` the innermost node that is between `«` and `»` in the members of a class.
fn with_marked<T>(members: &str, read: impl FnOnce(&BoundBody, Node) -> T) -> T {
    let marked = format!("using System; using System.Linq; class C {{ {members} }}");
    let start = marked.find('«').unwrap();
    let end = marked.find('»').unwrap() - '«'.len_utf8();
    let snapshot = Fixture::new(&marked.replace(['«', '»'], "")).session.snapshot().unwrap();
    let model = &snapshot.model;
    let document = position::documents_at(model, &FilePath::new("/w/a.cs"))[0];
    let body = snapshot.bindings.unit_at(model, document, start as u32).unwrap().body(model);
    let is_it = |node: &Node| node.span().range() == (start..end) && node.kind() != NodeKind::Token;
    let node = body.tree.root().descendants().rfind(is_it).unwrap();
    read(&body, node)
}

/// Its type, `= value`, `: symbol` and `-> type (conversion)`, as far as it has them.
#[track_caller]
fn check(members: &str, expected: &str) {
    let described = with_marked(members, |body, node| {
        let model = body.model;
        let mut text = model.show(&body.type_of(node));
        match body.constant(node) {
            None => {}
            Some(Constant::Null) => text += " = null",
            Some(Constant::Unknown) => text += " = ?",
            Some(Constant::Boolean(value)) => text += &format!(" = {value}"),
            Some(Constant::Integer(value)) => text += &format!(" = {value}"),
            Some(Constant::Real(value)) => text += &format!(" = {value:?}"),
            Some(Constant::Text(value)) => text += &format!(" = {value:?}"),
        }
        if let Some(member) = body.member(node) {
            text += &format!(" : {}", model.member_name(member));
        }
        if let Some(conversion) = body.conversion(node).filter(|it| it.kind != ConversionKind::Identity) {
            let kind = match conversion.kind {
                ConversionKind::UserDefined(operator) => model.member_name(operator).to_string(),
                kind => format!("{kind:?}"),
            };
            text += &format!(" -> {} ({kind})", model.show(&conversion.to));
        }
        text
    });
    assert_eq!(described, expected, "{members}");
}

#[track_caller]
fn check_value(expression: &str, expected: &str) {
    check(&format!("void M(int n) {{ var x = «{expression}»; }}"), expected);
}

#[test]
fn every_expression_has_its_type_and_symbol() {
    check_value("n + 1L", "long");
    check_value("n > 0 ? null : \"a\"", "string");
    check_value("new[] { n }[0]", "int");
    check_value("\"a\"[n]", "char : this[]");
    check_value("DateTime.Now - DateTime.Now", "TimeSpan : -");
    check_value("(n, text: \"a\")", "(int n, string text)");
    check_value("\"a\"?.Length", "int? : Length");
    check_value("from c in \"a\" where c > 0 select c + 1", "IEnumerable<int>");
    check("void M() { C c = «new()»; }", "C : .ctor -> C (TargetTyped)");
    check("void M(string[] all) { all.Select(s => «s.Length»); }", "int : Length");
    check("async void M(Func<System.Threading.Tasks.Task<C>> f) { _ = «await f()»; }", "C");
    check("void M() { «int[]» a; }", "int[]");
}

#[test]
fn an_expression_knows_how_it_converts() {
    check("long M(int n) => «n»;", "int -> long (Numeric)");
    check("byte M() => «200»;", "int = 200 -> byte (Numeric)");
    check("byte M() => «300»;", "int = 300 -> byte (None)");
    check("int? M(int n) => («n»);", "int -> int? (Nullable)");
    check("object M(int n) => «n»;", "int -> object (Boxing)");
    check("void M(object o) => M(«\"a\"»);", "string = \"a\" -> object (Reference)");
    check("int M(object o) => (int)«o»;", "object -> int (Explicit)");
    check("Action M() => «() => { }»;", "Action -> Action (Function)");
    check("int[] M() => «[1]»;", "int[] -> int[] (TargetTyped)");
    check("System.Collections.Immutable.ImmutableArray<long> M() => [«1»];", "int = 1 -> long (Numeric)");
    check("double M(int n) => «n» / 2.0;", "int -> double (Numeric)");
    check("public static implicit operator C(int n) => «n»;", "int -> C (implicit)");
    check("Lost M(int n) => «n»;", "int -> Lost (Unknown)");
}

#[test]
fn literals_have_their_values() {
    check_value("0x_FFFF_FFFF", "uint = 4294967295");
    check_value("-2147483648", "int = -2147483648");
    check_value("1.5e1f", "float = 15.0");
    check_value("'\\x41'", "char = 65");
    check_value(r#""a\tb\u0041\U0001F600""#, "string = \"a\\tbA😀\"");
    check_value(r#"@"a\""b""#, r#"string = "a\\\"b""#);
    check_value("\"\"\"\n   a \"b\"\n     c\n   \"\"\"", r#"string = "a \"b\"\n  c""#);
    check_value(r#"$"{{a}}{nameof(M)}-{"b"}""#, r#"string = "{a}M-b""#);
    check_value(r#"$"{"b",3}""#, "string");
    check_value(r#"$"{"b":x}""#, "string");
    check_value(r#""a"u8"#, "ReadOnlySpan<byte>");
}

#[test]
fn only_what_the_language_calls_constant_is_folded() {
    check_value("\"a\" + null + \"b\"", "string = \"ab\"");
    check_value("7 / 2 * 2.0", "double = 6.0");
    check_value("0.1f + 0.2f == 0.3f", "bool = true");
    check_value("DayOfWeek.Friday - DayOfWeek.Monday", "int = 4");
    check_value("(string)null", "string = null");
    check_value("\"a\" + 1", "string");
    check_value("(object)1", "object");
    check_value("(int?)1", "int?");
    check_value("true ? 1 : n", "int");
    check_value("n * 0", "int");
}

#[test]
fn a_value_that_cannot_be_known_is_said_to_be_unknown() {
    check("const int A = Lost.B + 1; int M() => «A»;", "int = ? : A");
    check("const int A = B, B = A; int M() => «A»;", "int = ? : A");
    check_value("1 / 0", "int = ?");
    check_value("1.5m * 2", "decimal = ?");
}

#[test]
fn constants_may_rest_on_one_another_thousands_deep() {
    let chain: String = (0..3000).map(|n| format!("const int A{n} = A{} + 1;\n", n + 1)).collect();
    check(&format!("{chain} const int A3000 = 0; int M() => «A0»;"), "int = 3000 : A0");
    let members: String = (0..3000).map(|n| format!("M{n}, ")).collect();
    check(&format!("enum E {{ {members} }} E M() => «E.M2999»;"), "C.E = 2999 : M2999");
}

#[test]
fn an_end_is_unknown_where_the_compiler_may_know_more() {
    let end_of = |block: &str| {
        let members = format!("const bool Lost = Other.Flag; void M(bool flag, object any) «{{ {block} }}»");
        with_marked(&members, |body, node| FlowGraph::of(body, body.tree.root()).unwrap().end_of(node))
    };
    assert_eq!(end_of("while (flag) { }"), Reachability::Reachable);
    assert_eq!(end_of("while (true) { }"), Reachability::Unreachable);
    assert_eq!(end_of("while (true || flag) { }"), Reachability::Reachable);
    assert_eq!(end_of("_ = any switch { _ => throw null };"), Reachability::Reachable);
    assert_eq!(end_of("while (Lost) { }"), Reachability::Unknown);
    assert_eq!(end_of("while (Package.Forever) { }"), Reachability::Unknown);
    assert_eq!(end_of("switch (flag) { case true: throw null; case false: throw null; }"), Reachability::Unknown);
    assert_eq!(end_of("switch (any) { case string: break; }"), Reachability::Reachable);
}

#[test]
fn the_graph_tells_what_is_definitely_assigned() {
    let is_assigned = |statements: &str| {
        let members =
            format!("bool Get(out int v) => (v = 0) > 0; int M(bool a) {{ int x; {statements} return «x»; }}");
        with_marked(&members, |body, read| {
            let graph = FlowGraph::of(body, body.tree.root()).unwrap();
            let index = graph.variables.iter().position(|variable| variable.name == "x").unwrap();
            let unassigned = graph.unassigned_since(index, [ENTRY]);
            let mut touches = graph.variables[index].touches.iter();
            let touch = touches.find(|touch| touch.at == read.start() && touch.access == Access::Read).unwrap();
            !unassigned.contains(touch.step)
        })
    };
    assert!(is_assigned("if (a) x = 1; else x = 2;"));
    assert!(is_assigned("if (1 < 2) x = 1;"));
    assert!(is_assigned("if (true || a) x = 1;"));
    assert!(is_assigned("_ = a ? x = 1 : throw null;"));
    assert!(is_assigned("if (!a || !Get(out x)) throw null;"));
    assert!(is_assigned("Set(); void Set() => x = 1;"));
    assert!(is_assigned("try { } finally { x = 1; }"));
    assert!(!is_assigned("if (a) x = 1;"));
    assert!(!is_assigned("if (a && Get(out x)) throw null;"));
    assert!(!is_assigned("Action set = () => x = 1; set();"));
    assert!(!is_assigned("try { x = 1; } catch { }"));
}

#[test]
fn the_tree_has_the_sources_spans_and_nothing_of_the_repairs() {
    let members = "bool M(object a, params int[] rest) => «a is not null && M($\"x{new C()}\", 1)»;";
    with_marked(members, |body, _| {
        let texts =
            |kind| Vec::from_iter(body.tree.root().descendants().filter(|it| it.kind() == kind).map(Node::text));
        assert_eq!(texts(NodeKind::Identifier), ["M", "a", "rest", "a", "M", "C"]);
        assert_eq!(texts(NodeKind::Parameter), ["object a", "params int[] rest"]);
        assert_eq!(texts(NodeKind::Is), ["a is not null"]);
        assert_eq!(texts(NodeKind::NotPattern), ["not null"]);
        assert_eq!(texts(NodeKind::Interpolated), ["$\"x{new C()}\""]);
    });
}

#[test]
fn a_diagnostic_of_a_lambdas_losing_trial_is_dropped() {
    let ids = |members: &str| with_marked(members, |body, _| Vec::from_iter(body.diagnostics.iter().map(|it| it.id)));
    let overloads = "void F(Func<int, int> f) { } void F(Func<string, int> f) { }";
    assert_eq!(ids(&format!("{overloads} void M() => F(x => «x.Length»);")), [""; 0]);
    assert_eq!(ids("void F(Func<int, int> f) { } void M() => F(x => «x.Length»);"), ["CS1061"]);
}
