//! `resolve_stack_trace` on what other printers and logs make of a trace. `tests/e2e` has the traces of a real run.

use expect_test::expect;
use serde_json::json;

use super::editing::Editor;

const SHOP: &str = "//- src/Orders.cs
namespace Shop;
class Orders
{
    public Orders(int size) { }
    public int Find(int id)
    {
        return Load(id);
    }
    int Load(int id) => throw new System.IO.IOException();
    int Load(string name) => 0;
    async System.Threading.Tasks.Task SaveAsync(int id)
    {
        System.Func<int, int> twice = number => Find(number);
        await Check();
        async System.Threading.Tasks.Task Check() => twice(id);
    }
    void Alike(System.Collections.Generic.List<int> all) { }
    void Alike(System.Collections.Generic.List<string> all) { }
}
";

fn resolve(text: &str) -> String {
    Editor::new(SHOP).call("resolve_stack_trace", json!({ "text": text }))
}

#[test]
fn every_printer_and_every_log_gives_the_same_answer() {
    let plain = "System.IO.IOException: Gone\n   at Shop.Orders.Load(Int32 id) in /ci/src/Orders.cs:line 9\n   at Shop.Orders.Find(Int32 id) in /ci/src/Orders.cs:line 7";
    let expected = resolve(plain);
    expect![[r#"
        System.IO.IOException: Gone
          src/Orders.cs L9-9 Shop: int Load(int id)
            L9: int Load(int id) => throw new System.IO.IOException();
          src/Orders.cs L5-8 Shop: public int Find(int id)
            L7: return Load(id);"#]]
    .assert_eq(&expected);
    let windows = plain.replace("/ci/src/", r"C:\new folder (2)\src\").replace('\n', "\r\n");
    let others = [
        format!("\u{feff}{windows}"),
        json!(windows).to_string(),
        json!(json!(windows).to_string()).to_string(),
        plain.replace("   at ", "   bei ").replace(":line", ":Zeile"),
        plain.replace("   at ", "   à ").replace(" in ", " dans ").replace(":line", ":ligne"),
        plain.replace("   at ", "   в ").replace(" in ", " в ").replace(":line", ":строка"),
        plain.replace("   at ", "   在 ").replace(" in ", " 位置 ").replace(":line", ":行号"),
        plain.replace('\n', ""),
        plain.replace('\n', "#012"),
        plain.lines().map(|line| format!("2026-01-02T03:04:05Z web-1 | \u{1b}[31m{line}\u{1b}[0m\n")).collect(),
        // Mono, Unity, Ben.Demystifier and xUnit.
        plain.replace("(Int32 id) in", " (System.Int32 id) [0x00001] in").replace(":line ", ":"),
        "System.IO.IOException: Gone\nShop.Orders:Load (int) (at src/Orders.cs:9)\nShop.Orders.Find (System.Int32 id) (at src/Orders.cs:7)".to_owned(),
        plain.replace("at Shop", "at int Shop").replace("Int32", "int"),
        "System.IO.IOException : Gone\n/src/Orders.cs(9,0): at Shop.Orders.Load(Int32 id)\n/src/Orders.cs(7,0): at Shop.Orders.Find(Int32 id)".to_owned(),
    ];
    for text in others {
        assert_eq!(resolve(&text), expected, "{text}");
    }
}

#[test]
fn the_names_that_compilers_and_printers_make_up() {
    let trace = "System.AggregateException: One ---> System.IO.IOException: Gone
   at Shop.Orders.<SaveAsync>b__4_0(Int32 number)
   at Shop.Orders.<>c__DisplayClass4_0.<<SaveAsync>g__Check|1>d.MoveNext()
--- End of stack trace from previous location where exception was thrown ---
   at System.Runtime.CompilerServices.TaskAwaiter.ThrowForNonSuccess(Task task)
   at Shop.Orders.<SaveAsync>d__4.MoveNext()
   --- End of inner exception stack trace ---
   at async Task Shop.Orders.SaveAsync(int id)+(int number) => { }
   at async Task Shop.Orders.SaveAsync(int id)+Check(?)
  at Shop.Orders+<SaveAsync>d__4.MoveNext () [0x00001] in <0a1b>:0
   at new Shop.Orders(int size)";
    expect![[r#"
        System.AggregateException: One
          src/Orders.cs L11-16 Shop: async System.Threading.Tasks.Task SaveAsync(int id) [lambda L13]
          src/Orders.cs L11-16 Shop: async System.Threading.Tasks.Task SaveAsync(int id) [local function Check L15]
          src/Orders.cs L11-16 Shop: async System.Threading.Tasks.Task SaveAsync(int id)
            L14: await Check();
          src/Orders.cs L4-4 Shop: public Orders(int size)
        --> System.IO.IOException: Gone
          src/Orders.cs L11-16 Shop: async System.Threading.Tasks.Task SaveAsync(int id) [lambda L13]
          src/Orders.cs L11-16 Shop: async System.Threading.Tasks.Task SaveAsync(int id) [local function Check L15]
          outside: System.Runtime.CompilerServices.TaskAwaiter.ThrowForNonSuccess(Task task)
          src/Orders.cs L11-16 Shop: async System.Threading.Tasks.Task SaveAsync(int id)
            L14: await Check();"#]]
    .assert_eq(&resolve(trace));
}

#[test]
fn what_is_stale_gone_or_ambiguous_is_marked() {
    let trace = "   at Shop.Orders.Load(Int32 id) in /src/Orders.cs:line 40
   at Shop.Orders.Find(Int32 id) in /src/Orders.cs:line 2
   at Shop.Orders.Alike(List`1 all)
   at Shop.Orders.Find(Guid id)
   at Shop.Orders.Removed()
   at Old.Orders.Load(String name) in /src/Orders.cs:line 10
   at Other.Orders.Load(String name)";
    expect![[r#"
          src/Orders.cs L9-9 Shop: int Load(int id) [line 40 is stale]
          src/Orders.cs L5-8 Shop: public int Find(int id) [line 2 is stale]
            L7: return Load(id);
          ? src/Orders.cs L17-17 Shop: void Alike(System.Collections.Generic.List<int> all)
            Shop.Orders.Alike(List`1 all) fits several members
            or src/Orders.cs L18-18 Shop: void Alike(System.Collections.Generic.List<string> all)
          ? src/Orders.cs L5-8 Shop: public int Find(int id)
            Shop.Orders.Find(Guid id) fits no declaration of today exactly
          ? src/Orders.cs L2-19 Shop: class Orders
            Shop.Orders.Removed() names no member that the type declares today
          ? src/Orders.cs L10-10 Shop: int Load(string name) [line 10 may be off]
            Old.Orders.Load(String name) names another namespace
          outside: Other.Orders.Load(String name)
        ... [stale: the source has changed under 2 frames; members were found by name, and the lines shown are today's]"#]].assert_eq(&resolve(trace));
}

#[test]
fn overloads_differ_in_arity_and_in_their_place_among_the_files_of_a_type() {
    let editor = Editor::new(
        "using System; partial class A : I, I<int> {
void M(Func<int> f) { }
void M(Func<int, int> f) { }
void I.N() { }
void I<int>.N() { }
void L<T>(T a) { Action f = () => { }; }
void L(int a) { Action f = () => { }; } }
interface I { void N(); } interface I<T> { void N(); }
//- a.Z.cs
partial class A { async void S(int a) { }
async void S(long a) { } }",
    );
    for (frame, expected) in [
        ("A.M(Func`2 f)", "  a.cs L3-3"),
        ("A.I.N()", "  a.cs L4-4"),
        ("A.I<System.Int32>.N()", "  a.cs L5-5"),
        ("A.<>c__0`1.<L>b__0_0()", "  a.cs L6-6"),
        ("A.<>c.<L>b__0_0()", "  a.cs L7-7"),
        ("A.<S>d__7.MoveNext()", "  ? a.Z.cs L2-2"),
    ] {
        let answer = editor.call("resolve_stack_trace", json!({ "text": format!("   at {frame}") }));
        assert!(answer.starts_with(expected), "{frame}\n{answer}");
    }
}

#[test]
fn text_that_is_no_trace_is_refused() {
    assert!(resolve("It failed in Orders.Find() again").starts_with("invalid_args: text has no stack frame"));
    assert!(resolve(&"a.b(".repeat(70_000)).starts_with("too_large: text has 274 KB"));
    for piece in ["a.b(", "<", "[a.b()", "a.b() ", "---> A.BException: c", "\\n ", " at Shop.Orders.Find(Int32 id)"] {
        assert!(!resolve(&piece.repeat(200_000 / piece.len())).is_empty());
    }
}

#[test]
fn frames_stay_with_their_exception() {
    let plain = "System.Exception: Outer\n ---> Shop.NotFound: Inner\n   at Shop.Orders.Load(Int32 id)\n   --- End of inner exception stack trace ---\n   at Shop.Orders.Find(Int32 id)";
    let expected = resolve(plain);
    expect![[r#"
        System.Exception: Outer
          src/Orders.cs L5-8 Shop: public int Find(int id)
        --> Shop.NotFound: Inner
          src/Orders.cs L9-9 Shop: int Load(int id)"#]]
    .assert_eq(&expected);
    let others = [
        plain.replace("Inner\n", "Inner\nThe last error was TimeoutException\n"),
        format!("##[error]{plain}"),
        // Docker's log.
        plain
            .lines()
            .map(|line| format!("{}\n", json!({ "log": format!("{line}\n") })).replace('>', r"\u003e"))
            .collect(),
    ];
    for text in others {
        assert_eq!(resolve(&text), expected, "{text}");
    }
}
