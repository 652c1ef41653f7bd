//! `list_code_actions`, `apply_code_action` and `fix_all`.

use expect_test::{Expect, expect};
use serde_json::{Value, json};

use super::editing::Editor;

const PROJECT: &str = "//- P.csproj
<Project Sdk='Microsoft.NET.Sdk'><PropertyGroup><TargetFramework>net10.0</TargetFramework><Nullable>enable</Nullable></PropertyGroup></Project>";

fn open(text: &str) -> Editor {
    Editor::new(&format!("{text}{PROJECT}"))
}

/// The answer and the staged files, which must have no error.
#[track_caller]
fn mends(text: &str, tool: &str, arguments: Value, expected: Expect) {
    let editor = open(text);
    expected.assert_eq(&format!("{}\n{}", editor.call(tool, arguments), editor.changed()));
    let check = editor.call("check", json!({}));
    assert!(!check.starts_with("verdict : errors"), "{check}");
}

#[test]
fn a_file_s_actions_are_listed_by_place_with_the_best_first() {
    let editor = open(
        "using System.Threading.Tasks;
class A {
    StringBuilder? text;
    string count = \"\"; int counts;
    int M() => countz;
    async Task<int> N() { int n = N(); return n
    }
}
",
    );
    let list = |arguments| editor.call("list_code_actions", arguments);
    expect![[r#"
        L3:5 CS0246: add using System.Text;
        L5:16 CS0103: change countz to counts
        L5:16 CS0103: change countz to count
          then: CS0029: string does not convert to int
        L6:48 CS1002: insert ;
          then: CS0029: Task<int> does not convert to int"#]]
    .assert_eq(&list(json!({ "path": "a.cs" })));
    editor.call("apply_code_action", json!({ "path": "a.cs", "line": 6 }));
    expect![[r#"
        L3:5 CS0246: add using System.Text;
        L5:16 CS0103: change countz to counts
        L5:16 CS0103: change countz to count
          then: CS0029: string does not convert to int
        L6:35 CS0029: await it"#]]
    .assert_eq(&list(json!({ "path": "a.cs" })));
    assert!(list(json!({ "path": "a.cs", "line": 5, "column": 22 })).contains("change countz to counts"));
    assert!(list(json!({ "path": "a.cs", "line": 5, "column": 5 })).starts_with("(no match)"));
}

#[test]
fn a_bad_place_or_title_says_what_is_wrong() {
    let editor = open("class A { Uri? u; }\n");
    for (arguments, cause) in [
        (json!({ "path": "a.cs", "line": 9 }), "a.cs has no line 9"),
        (json!({ "path": "a.cs", "line": 0 }), "a.cs has no line 0"),
        (json!({ "path": "a.cs", "line": 1, "column": 99 }), "has no column 99 on line 1"),
        (json!({ "path": "a.cs", "column": 1 }), "without line"),
        (json!({ "path": "a.cs", "line": 1, "column": 9, "endColumn": 2 }), "ends before it starts"),
        (json!({ "path": "." }), "is not a C# file"),
        (json!({ "path": "a.cs", "line": 1, "column": 1 }), "no code action is on offer there"),
        (json!({ "path": "a.cs", "title": "x" }), "L1:11 CS0246: add using System;"),
    ] {
        let answer = editor.call("apply_code_action", arguments);
        assert!(answer.contains(cause), "{answer}");
    }
    assert!(editor.fixture.call("apply_code_action", json!({ "path": "a.cs" })).contains("needs expectedSnapshot"));
    assert!(editor.call("fix_all", json!({ "ids": ["nope"] })).contains("is no id of the compiler"));
    assert!(editor.call("format_code", json!({})).contains("needs --trust"));
    assert!(editor.call("format_code", json!({ "ids": ["--report"] })).contains("is not the id"));
    assert_eq!(editor.changed(), "");
}

#[test]
fn missing_members_are_written_as_their_place_needs() {
    mends(
        "abstract class Base<T> { protected abstract T? Make(ref int n, string s = \"\"); public abstract int Size { get; protected set; } }
interface I { event System.EventHandler? Changed; int this[int i] { get; } U Map<U>(U[] all) where U : class; }
class A : Base<string>, I, System.Collections.Generic.IEnumerable<int>
{
\t// Last words.
\tint n;
}
",
        "apply_code_action",
        json!({ "path": "a.cs", "line": 3 }),
        expect![[r#"
            staged : implement the missing members of A
              modified a.cs
            //- a.cs
            using System;
            using System.Collections;
            using System.Collections.Generic;

            abstract class Base<T> { protected abstract T? Make(ref int n, string s = ""); public abstract int Size { get; protected set; } }
            interface I { event System.EventHandler? Changed; int this[int i] { get; } U Map<U>(U[] all) where U : class; }
            class A : Base<string>, I, System.Collections.Generic.IEnumerable<int>
            {
            	// Last words.
            	int n;

            	protected override string? Make(ref int n, string s = "")
            	{
            		throw new NotImplementedException();
            	}

            	public override int Size
            	{
            		get => throw new NotImplementedException();
            		protected set => throw new NotImplementedException();
            	}

            	public event EventHandler? Changed;

            	public int this[int i] => throw new NotImplementedException();

            	public U Map<U>(U[] all) where U : class
            	{
            		throw new NotImplementedException();
            	}

            	public IEnumerator<int> GetEnumerator()
            	{
            		throw new NotImplementedException();
            	}

            	IEnumerator IEnumerable.GetEnumerator()
            	{
            		throw new NotImplementedException();
            	}
            }
        "#]],
    );
}

#[test]
fn new_members_follow_editorconfig() {
    let settings = "//- .editorconfig\n[*.cs]\ncsharp_style_expression_bodied_methods = true:suggestion\n";
    let editor = open(&format!("using System;\nclass A : IDisposable\n{{\n}}\n{settings}"));
    editor.call("fix_all", json!({}));
    assert!(editor.text("a.cs").contains("    public void Dispose() => throw new NotImplementedException();\n}"));
}

#[test]
fn a_slip_is_mended_as_it_was_meant() {
    for (before, after) in [
        ("class B { } class A { B M() => B(); }", "class B { } class A { B M() => new B(); }"),
        ("class A { int F<T>() => 1; int M() => F<A>; }", "class A { int F<T>() => 1; int M() => F<A>(); }"),
        (
            "using System; class A { int consola; void M() => console.Beep(); }",
            "using System; class A { int consola; void M() => Console.Beep(); }",
        ),
        ("class A { Stopwatchh? w; }", "using System.Diagnostics;\n\nclass A { Stopwatch? w; }"),
        (
            "class A : B { public void M() { } } abstract class B { public abstract void M(); }",
            "class A : B { public override void M() { } } abstract class B { public abstract void M(); }",
        ),
    ] {
        let editor = open(&format!("{before}\n"));
        editor.call("apply_code_action", json!({ "path": "a.cs" }));
        assert_eq!(editor.text("a.cs"), format!("{after}\n"));
    }
    // No type stands where a local is missing.
    let editor = open("using System.Collections; class A { object M() => stack; }\n");
    assert!(editor.call("list_code_actions", json!({ "path": "a.cs" })).starts_with("(no match)"));
}

#[test]
fn switches_gain_their_cases() {
    let code = "enum E { A, B, C }
class S
{
    int M(E e) => e switch
    {
        E.A => 1 // first
    };

    void N(E e)
    {
        switch (e)
        {
            case E.B:
                break;
        }
    }
}
";
    mends(
        code,
        "apply_code_action",
        json!({ "path": "a.cs", "line": 4 }),
        expect![[r#"
        staged : add the missing cases
          modified a.cs
        //- a.cs
        using System;

        enum E { A, B, C }
        class S
        {
            int M(E e) => e switch
            {
                E.A => 1, // first
                E.B => throw new NotImplementedException(),
                E.C => throw new NotImplementedException(),
                _ => throw new NotImplementedException()
            };

            void N(E e)
            {
                switch (e)
                {
                    case E.B:
                        break;
                }
            }
        }
    "#]],
    );
    mends(
        code,
        "apply_code_action",
        json!({ "path": "a.cs", "line": 11 }),
        expect![[r#"
        staged : add the missing cases
          modified a.cs
        //- a.cs
        enum E { A, B, C }
        class S
        {
            int M(E e) => e switch
            {
                E.A => 1 // first
            };

            void N(E e)
            {
                switch (e)
                {
                    case E.B:
                        break;
                    case E.A:
                        break;
                    case E.C:
                        break;
                }
            }
        }
    "#]],
    );
}

#[test]
fn all_that_needs_no_choice_is_fixed_at_once() {
    mends(
        "using System.IO;
using System.Threading;
using System.Threading.Tasks;
class A
{
    Task<string> Read(CancellationToken token = default) => Task.FromResult(\"\");
    async Task<int> M(CancellationToken token)
    {
        string text = Read(token);
        var length = Read(token).Length + Read(token).Result.Length;
        Thread.Sleep(10);
        await Read();
        var file = new FileStream(text, FileMode.Open);
        try { file.ReadByte(); } catch (Exception ex) { throw ex; }
        return length;
    }
}
//- b.cs
class B : System.IDisposable { List<int>? all; }
",
        "fix_all",
        json!({}),
        expect![[r#"
            staged : fix 10 findings
              modified a.cs
              modified b.cs
            note : no code action mends 1 other finding
            //- a.cs
            using System;
            using System.IO;
            using System.Threading;
            using System.Threading.Tasks;
            class A
            {
                Task<string> Read(CancellationToken token = default) => Task.FromResult("");
                async Task<int> M(CancellationToken token)
                {
                    string text = await Read(token);
                    var length = (await Read(token)).Length + (await Read(token)).Length;
                    await Task.Delay(10);
                    await Read(token);
                    using var file = new FileStream(text, FileMode.Open);
                    try { file.ReadByte(); } catch (Exception) { throw; }
                    return length;
                }
            }
            //- b.cs
            using System;
            using System.Collections.Generic;

            class B : System.IDisposable
            {
                List<int>? all;

                public void Dispose()
                {
                    throw new NotImplementedException();
                }
            }
        "#]],
    );
}

#[test]
fn fix_all_leaves_guesses_and_takes_only_the_named_ids() {
    let editor = open("class A { int count; int M() => cuont; Uri? u; }\n");
    expect![[r#"
        staged : nothing, since no byte would change
        note : a.cs L1:33 CS0103 is left: its fix is a guess, which list_code_actions offers"#]]
    .assert_eq(&editor.call("fix_all", json!({ "ids": ["CS0103"] })));
    assert_eq!(editor.changed(), "");
}

#[test]
fn a_using_is_added_although_it_brings_an_error_to_light() {
    let editor = open("class B : IDisposable { }\n");
    editor.call("fix_all", json!({}));
    assert_eq!(editor.text("a.cs"), "using System;\n\nclass B : IDisposable { }\n");
    assert!(editor.call("fix_all", json!({})).starts_with("staged : fix 1 finding"));
}

#[test]
fn line_ends_and_a_byte_order_mark_stay() {
    let mut files = super::fixture::Fixture::files(PROJECT);
    files.insert("/w/a.cs".to_owned(), "\u{FEFF}class A : System.IDisposable\r\n{\r\n\tint n;\r\n}\r\n".into());
    let editor = Editor::of(files, crate::Options::default());
    editor.call("fix_all", json!({}));
    assert_eq!(
        editor.text("a.cs"),
        "\u{FEFF}using System;\r\n\r\nclass A : System.IDisposable\r\n{\r\n\tint n;\r\n\r\n\tpublic void Dispose()\r\n\t{\r\n\t\tthrow new NotImplementedException();\r\n\t}\r\n}\r\n"
    );
}

#[test]
fn no_repair_changes_what_the_code_does() {
    let editor = open(
        "using System; using System.Threading; using System.Threading.Tasks;
class A {
    async Task Wraps(Task task) { try { task.Wait(); } catch (AggregateException) { } }
    async Task Holds(Task task, Mutex gate) { gate.WaitOne(); task.Wait(); gate.ReleaseMutex(); }
    void Ticks() { var timer = new Timer(state => { }, null, 0, 1); }
    Task Expires() { var source = new CancellationTokenSource(1); return Task.Delay(2, source.Token); }
    System.IO.Stream Lends() { var zip = new System.IO.Compression.ZipArchive(null!); return zip.Entries[0].Open(); }
    async Task Starts() { Task.Run(() => { }); await Task.Yield(); }
}
",
    );
    let answer = editor.call("fix_all", json!({ "ids": ["blocking-in-async", "undisposed-local", "not-awaited"] }));
    assert!(answer.contains("no code action mends 6 other findings"), "{answer}");
}
