//! Type parameters, labels, aliases and tuple elements, marked as in [`super::rename`].

use serde_json::json;

use super::editing::Editor;
use super::rename::{TWO_FRAMEWORKS, refuses, renames};

#[test]
fn a_type_s_parameter_goes_through_its_parts_constraints_and_documentation() {
    renames(
        r#"
using System.Collections.Generic;
/// <summary>Holds a <typeparamref name="$T"/>, as <see cref="List{T}"/> does. <see cref="Put($T)"/></summary>
/// <typeparam name="$T">Any T.</typeparam>
partial class Box<$T> : List<$T> where $T : class, new() {
    $T item = new $T();
    /// <summary>A <typeparamref name="$T"/>.</summary>
    void Put($T value) { if (value is $T other) item = ($T)other; _ = nameof($T) + typeof($T[]) + $"{default($T)}"; }
    class Inner { $T outer; int M(Other o) => o.T; }
}
class Other { public int T; void M<T>(T t) { } }
//- b.cs
partial class Box<$T> { $T more; }
"#,
    );
    renames("delegate $T Make<out $T>(); interface I<in T> { void M(T t); }");
    renames("record R<$T>($T Value);");
}

#[test]
fn a_method_s_type_parameter_is_its_own() {
    renames(
        r#"class A {
/// <typeparam name="$T">It.</typeparam>
public virtual $T M<$T>($T t) where $T : struct { $T? copy = t; U Local<U>(U x) => x; return Local<$T>(t); } }
class B : A { public override T M<T>(T t) => t; }"#,
    );
    renames("partial class A { partial void M<$T>($T t); partial void M<$T>($T t) { } }");
    renames(
        "class A { void M() {\n/// <typeparam name=\"$T\">It.</typeparam>\n$T Same<$T>($T x) where $T : class => x; Same(\"\"); } }",
    );
    renames("static class E { extension<$T>($T[] items) where $T : class { public $T Head() => items[0]; } }");
    renames(&format!(
        "{TWO_FRAMEWORKS}#if NET\nclass A<$T> : System.Exception\n#else\nclass A<$T>\n#endif\n{{ $T t;\n#if NEVER\n$T u;\n#endif\n}}"
    ));
}

#[test]
fn a_type_parameter_takes_no_name_that_is_in_use() {
    for (code, new_name, reason) in [
        ("class A<$T, U> { }", "U", "collide with U"),
        ("class A<$T> { }", "A", "collide with A"),
        ("class A<$T> { int Size; }", "Size", "collide with Size"),
        ("class A<U> { void M<$T>() { } }", "U", "collide with U at a.cs L1:9"),
        ("class A { void M<$T>() { int count = 0; } }", "count", "collide with count"),
        ("class Item { } class A<$T> { Item item; }", "Item", "L1:29 would change its meaning"),
        ("class B { public class N { } } class A<$T> { class C : B { T t; } }", "N", "would change its meaning"),
        ("class A<$T> { }", "var", "read as a keyword"),
        ("class A<$T> {\n#if false\nT t;\n#endif\n}", "U", "L3:1? no framework"),
    ] {
        refuses(code, new_name, reason);
    }
}

#[test]
fn a_label_takes_its_gotos_along() {
    renames(
        "class A { void M(int done) { { $done: if (done > 0) goto $done; } { done: goto done; } switch (done) { case 1: goto default; default: break; } } }",
    );
    renames("class A { void M(int n) { switch (n) { case 1: goto $Two; case 2: $Two: break; } } }");
    refuses("class A { void M() { $a: { b: goto a; } } }", "b", "collide with b");
}

#[test]
fn an_alias_is_renamed_where_lookup_finds_it() {
    renames(
        r#"
using $Text = System.Text.StringBuilder;
/// <see cref="$Text"/>
class A { $Text text = new $Text(); System.Text.Encoding e; int M(B b) => b.Text; }
class B { public int Text; int N() => Text; }
namespace Inner { class Text { } class C { Text own; } }
//- b.cs
using Text = System.String;
class D { Text s; }
"#,
    );
    renames("using $Io = System.IO; class A { $Io.Stream t; $Io::Stream s; }");
    renames("global using $Pair = (int, int);\n//- b.cs\nclass A { $Pair p; }");
    renames("using $Uri = System.Uri; class A { $Uri a; System.Uri b; }");
    refuses("using $X = System.Uri; using Y = System.Version; class A { X x; }", "Y", "collide with Y");
    refuses("using System; using $X = System.Uri; class A { X x; Version v; }", "Version", "would change its meaning");
    refuses("using $X = System.Uri; namespace N { class B { } class A { X x; } }", "B", "would change its meaning");

    let editor = Editor::new("using OldAttribute = System.ObsoleteAttribute;\n[Old] class A { }\n");
    editor.call("rename_symbol", json!({ "symbol": "a.cs:1:OldAttribute", "newName": "GoneAttribute" }));
    assert_eq!(editor.text("a.cs"), "using GoneAttribute = System.ObsoleteAttribute;\n[Gone] class A { }\n");
}

#[test]
fn a_tuple_s_element_is_followed_through_inference() {
    renames(
        "
using System.Collections.Generic; using System.Linq;
interface I { (int $Count, string Name) Get(); }
class A : I { public (int $Count, string Name) Get() => ($Count: 1, Name: \"\"); }
//- b.cs
using System.Collections.Generic; using System.Linq;
class User { int M(A a, List<int> list, (int Count, int) other) {
    var one = a.Get();
    var again = (one.$Count, 2);
    var all = new[] { one }.Select(it => it.$Count);
    if (one is ($Count: 1, _) or { $Count: 2 }) return list.Count + other.Count;
    return again.$Count + one.Item1;
} }
",
    );
    renames("class A { int M() { var t = ($x: 1, y: 2); var u = (x: 3, y: 4); return t.$x + u.x; } }");
    renames("class A { object M() { var t = ($x: 1, y: 2); return t with { $x = 3 }; } }");
    for (code, new_name, reason) in [
        ("class A { (int $a, int b) t; }", "b", "CS8127"),
        ("class A { (int $a, int b) t; }", "Item2", "every tuple has"),
        (
            "class A { (int $a, int) t; int M(int c) { var u = (t.a, c); return u.c; } }",
            "c",
            "would change its meaning",
        ),
        ("class A { (int $a, int) t; object M(dynamic d) => d.a; }", "c", "cannot be proved"),
    ] {
        refuses(code, new_name, reason);
    }
}

#[test]
fn a_use_of_an_element_leads_to_its_declaration_and_anonymous_members_keep_their_names() {
    let editor = Editor::new(
        "class A { (int Size, int) t; (int Size, int) u;\nobject M() => new { u.Size, Other = t.Size }; }\n",
    );
    editor.call("rename_symbol", json!({ "symbol": "a.cs:2:Size", "newName": "Length" }));
    assert_eq!(
        editor.text("a.cs"),
        "class A { (int Size, int) t; (int Length, int) u;\nobject M() => new { Size = u.Length, Other = t.Size }; }\n"
    );
}
