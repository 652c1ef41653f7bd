//! In these fixtures `$Name` marks a word that has to be renamed. The first one in code is the selector.

use expect_test::{Expect, expect};
use serde_json::json;

use super::editing::Editor;
use super::fixture::Fixture;

pub const TWO_FRAMEWORKS: &str = "//- a.csproj
<Project Sdk=\"Microsoft.NET.Sdk\"><PropertyGroup><TargetFrameworks>net10.0;netstandard2.0</TargetFrameworks>
<LangVersion>latest</LangVersion></PropertyGroup></Project>
//- a.cs
";

fn unmarked(text: &str) -> String {
    text.replace("$\"", "\u{1}").replace('$', "").replace('\u{1}', "$\"")
}

/// Of the first mark, with the word there.
fn selector(text: &str) -> (String, String) {
    let is_in_code = |text: &str, at: usize| {
        !text[at + 1..].starts_with('"') && !text[..at].rsplit('\n').next().unwrap().contains("///")
    };
    let marked = |text: &str| text.match_indices('$').map(|it| it.0).find(|&at| is_in_code(text, at));
    let files = Fixture::files(text).into_iter().map(|(path, bytes)| (path, String::from_utf8(bytes).unwrap()));
    let (path, text, at) = files.into_iter().find_map(|(path, text)| marked(&text).map(|at| (path, text, at))).unwrap();
    let (line, column) = (text[..at].matches('\n').count() + 1, text[..at].rsplit('\n').next().unwrap().len() + 1);
    let word = text[at + 1..].split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
    (format!("{path}:{line}:{column}"), word.to_owned())
}

/// Also renames back, which must leave nothing staged.
#[track_caller]
pub fn renames(text: &str) {
    let (editor, (position, old)) = (Editor::new(&unmarked(text)), selector(text));
    let answer = editor.call("rename_symbol", json!({ "symbol": position, "newName": "Fresh" }));
    assert!(answer.starts_with("staged : rename"), "{answer}");
    for (path, expected) in Fixture::files(&text.replace(&format!("${old}"), "Fresh")) {
        assert_eq!(editor.text(&path[3..]), String::from_utf8(expected).unwrap());
    }
    assert!(editor.call("transaction_preview", json!({})).contains("added diagnostics : 0"));
    let answer = editor.call("rename_symbol", json!({ "symbol": position, "newName": old }));
    assert_eq!(editor.changed(), "", "{answer}");
}

#[track_caller]
pub fn refuses(text: &str, new_name: &str, reason: &str) {
    let editor = Editor::new(&unmarked(text));
    let answer = editor.call("rename_symbol", json!({ "symbol": selector(text).0, "newName": new_name }));
    assert!(answer.contains(reason) && answer.contains("\nnext: "), "{answer}");
    assert_eq!(editor.changed(), "");
}

#[track_caller]
fn gives(text: &str, arguments: serde_json::Value, expected: Expect) {
    let editor = Editor::new(text);
    expected.assert_eq(&format!("{}\n{}", editor.call("rename_symbol", arguments), editor.changed()));
}

#[test]
fn a_type_takes_its_parts_constructors_crefs_and_alias_along() {
    renames(
        r#"
namespace N;
/// <see cref="$Order"/> <see cref="$Order(int)"/> <see cref="$Order.$Order()"/> An Order.
partial class $Order { public $Order() { } public $Order(int id) : this() { } static $Order() { } ~$Order() { } }
class Order<T> { $Order plain; Order<int> other; }
//- b.cs
using $Order = N.$Order;
using Short = N.$Order;
namespace N { partial class $Order { string name = nameof($Order) + $"{typeof($Order)}"; } }
class User { $Order Make() => new $Order(1); Short s = new(); global::N.$Order[] all; }
"#,
    );
}

#[test]
fn a_member_takes_overrides_implementations_and_what_those_implement_along() {
    renames(
        "
interface I { void $Run(); void Run(int n); }
interface J { void $Run(); }
class Base { public virtual void $Run() { } }
class A : Base, I { public override void $Run() => base.$Run(); public void Run(int n) { } }
class B : I, J { public void $Run() { } void I.Run(int n) { } }
class C : J { void J.$Run() { } }
class D : Base { public new void Run() { } }
class User { void Use(I i, A a, D d) { i.$Run(); a?.$Run(); a.Run(1); d.Run(); System.Action act = a.$Run; } }
",
    );
    renames("partial class A { partial void $On(int x); partial void $On(int x) { } void M() => $On(1); }");
    renames("enum E { $One, Two = $One + 1 } class A { E E = E.$One; bool M() => E is E.$One; }");
    renames("class A { public int $Size { get; set; } A M(A a) => a is { $Size: 1 } ? new A { $Size = 2 } : a; }");
    renames("static class X { public static int $Twice(this int n) => n; static int M() => 1.$Twice() + $Twice(2); }");
}

#[test]
fn a_record_s_parameter_is_its_property_too() {
    renames(
        r#"
/// <param name="$Id">The id.</param>
record A(int $Id);
record B(int $Id, int More) : A($Id);
class User { int M(A a) { var b = new B($Id: 1, More: 2) with { $Id = 3 }; a.Deconstruct($Id: out var x); return a.$Id + b.$Id; } }
"#,
    );
    renames("record A(int $Id) { public int $Id { get; } = $Id; } class U { int M() => new A($Id: 1).$Id; }");
}

#[test]
fn a_parameter_takes_named_arguments_documentation_and_overrides_along() {
    renames(
        r#"
class A {
    /// <param name="$count">Of <paramref name='$count'/>.</param> <typeparam name="count"/>
    public virtual void M(int $count, int other) { _ = nameof($count); }
    /// <param name="count"/>
    void N(int count) => M($count: count, other: 1);
}
//- b.cs
class B : A { public override void M(int $count, int other) => base.M(other: other, $count: $count); }
class C : A { public override void M(int amount, int other) => M(amount: 1, other: 2); }
"#,
    );
    renames("delegate void D(int $n); class A { void M(D d) { d($n: 1); d.Invoke($n: 2); D e = n => { }; } }");
    renames("class A { void M() {\n/// <param name=\"x\"/>\nvoid G(int x) { }\nint F(int $n) => $n; F($n: 1); } }");
    renames(
        "partial class A(int $size) { int twice = $size * 2; }\n//- b.cs\npartial class A { int M() => $size + new A($size: 1).twice; }",
    );
    renames("class A { int this[int $i] { get => $i; set => _ = $i; } int M() => this[$i: 1]; }");
    renames("static class X { extension(string $text) { public int Size => $text.Length; } }");
}

#[test]
fn a_local_is_told_from_its_namesakes() {
    renames(
        "class A { int x; void M() { { var $x = this.x; $x++; } { var x = 2; } System.Func<int, int> f = x => x; } }",
    );
    renames(
        "using System.Linq; class A { object M(int[] all) => from $n in all let m = $n where $n > m select $n + m; }",
    );
    renames("class A { int M(object o) { if (!(o is int $n)) return 0; return $n; } }");
    renames("class A { int M() { return $Inner(); int $Inner() => 1; } }");
    renames("class A { void M(int x) { System.Func<int, int> f = $x => $x; } }");
    renames("class T { } class A { void M() { T first = null; T $T = first; } }");
}

#[test]
fn a_namespace_is_renamed_wherever_it_is_declared_or_named() {
    renames(
        r#"
namespace Shop.$Pay { class Card { } namespace Inner { class Deep { } } }
namespace Shop { namespace $Pay.More { class Extra : $Pay.Card { } } }
namespace Other.Pay { class Same { } }
//- b.cs
using Shop.$Pay;
using static Shop.$Pay.Inner.Deep;
/// <see cref="Shop.$Pay.Card"/>
class User : Card { Other.Pay.Same same; }
"#,
    );
}

#[test]
fn code_that_only_another_framework_or_configuration_compiles_follows() {
    let fixture = |code: &str| format!("{TWO_FRAMEWORKS}{code}");
    renames(&fixture(
        "class A { public void $M() { }\n#if NETSTANDARD\nvoid Old(B b) { $M(); b.M(); }\n#endif\n#if !DEBUG\nvoid Fast() => $M();\n#endif\n}\nclass B { public void M() { } }",
    ));
    renames(&fixture(
        "class A {\n#if NET\nvoid $M(long n) { }\n#else\nvoid $M(int n) { }\n#endif\nvoid Use() => $M(1); }",
    ));
    renames(&fixture("#if NET\nclass $A { }\n#else\nclass $A { $A() { } }\n#endif\n"));
    renames(&fixture("class A { int M() {\n#if NET\nvar $n = 1;\n#else\nvar $n = 2;\n#endif\nreturn $n; } }"));
    renames(&fixture(
        "class A { public virtual void $M() { } }\n#if NETSTANDARD\nclass B : A { public override void $M() { } }\n#endif\n",
    ));
    let only_old =
        "<ItemGroup Condition=\"'%TargetFramework' == 'net10.0'\"><Compile Remove=\"old.cs\" /></ItemGroup></Project>";
    let editor = Editor::new(&format!(
        "{}class A {{ }}\n//- old.cs\nclass Old : A {{ }}",
        TWO_FRAMEWORKS.replace("</Project>", &only_old.replace("%TargetFramework", "$(TargetFramework)"))
    ));
    editor.call("rename_symbol", json!({ "symbol": "A", "newName": "B" }));
    assert_eq!(editor.text("old.cs"), "class Old : B { }");

    refuses(
        &fixture("class A { void $M() { }\n#if NETSTANDARD\nvoid N() { }\n#endif\n}"),
        "N",
        "(under netstandard2.0): it would collide with A.N",
    );
    refuses(
        &fixture("class A\n#if NETSTANDARD\n: System.IDisposable\n#endif\n{ public void $Dispose() { } }"),
        "N",
        "outside the solution (under",
    );
}

#[test]
fn attributes_keep_their_short_names_and_keywords_get_their_mark() {
    gives(
        "class TagAttribute : System.Attribute { }\n[Tag] class A { [TagAttribute] object o = new TagAttribute(); }\n",
        json!({ "symbol": "TagAttribute", "newName": "MarkAttribute" }),
        expect![[r#"
            staged : rename TagAttribute to MarkAttribute (4 places)
              modified a.cs
            //- a.cs
            class MarkAttribute : System.Attribute { }
            [Mark] class A { [MarkAttribute] object o = new MarkAttribute(); }
        "#]],
    );
    gives(
        "class A {\n/// <param name=\"x\"/>\nint M(int x) => @x; }\n",
        json!({ "symbol": "a.cs:3:x", "newName": "class" }),
        expect![[r#"
        staged : rename x to class (3 places)
          modified a.cs
        //- a.cs
        class A {
        /// <param name="class"/>
        int M(int @class) => @class; }
    "#]],
    );
    let editor =
        Editor::new("class TagAttribute : System.Attribute { }\n[Tag] class A { object o = new TagAttribute(); }\n");
    editor.call("rename_symbol", json!({ "symbol": "TagAttribute", "newName": "Mark" }));
    assert!(editor.text("a.cs").ends_with("[Mark] class A { object o = new Mark(); }\n"));
    editor.call("rename_symbol", json!({ "symbol": "Mark", "newName": "TagAttribute" }));
    assert_eq!(editor.changed(), "");
}

#[test]
fn a_bare_name_means_all_overloads() {
    gives(
        "class A { void M() { } void M(int n) { } string s = nameof(M); }\n",
        json!({ "symbol": "A.M", "newName": "N" }),
        expect![[r#"
            staged : rename M to N (3 places)
              modified a.cs
            //- a.cs
            class A { void N() { } void N(int n) { } string s = nameof(N); }
        "#]],
    );
    refuses(
        "class A { void $M() { } void M(int n) { } string s = nameof(M); }",
        "N",
        "a.cs L1:60? it is not bound with certainty",
    );
}

#[test]
fn declarations_that_would_collide_are_refused() {
    for (code, new_name, reason) in [
        ("class $A { } class B { }", "B", "collide with B at a.cs L1:19"),
        ("partial class $A { } partial class B { }", "B", "collide with B"),
        ("namespace System { class $A { } }", "Uri", "collide with System.Uri"),
        ("class $A { } namespace B { }", "B", "the namespace B"),
        ("class $A { int B; }", "B", "collide with A.B"),
        ("class $A<T> { }", "T", "a type parameter"),
        ("class A { int $x; }", "A", "the name of its own type"),
        ("class A { int $x; void y() { } }", "y", "collide with A.y"),
        ("class A { void $M(ref int n) { } void N(out int n) => n = 0; }", "N", "collide with A.N"),
        ("class A { void $M(Gone n) { } void N(Gone n) { } }", "N", "collide with A.N"),
        ("class A { int $x; class B { } }", "B", "collide with A.B"),
        ("class A { void $M() { } class B<T> { } }", "B", "collide with A.B"),
        ("class A { void M<T>() { } class $B<T> { } }", "M", "collide with A.M"),
        ("class A { int P { get; } int $M() => 1; }", "get_P", "collide with A.P"),
        ("class A { public int y; } class B : A { int $x; }", "y", "it would hide A.y"),
        ("class A { public int $x; } class B : A { int y; }", "y", "B.y at a.cs L1:45 would hide it"),
        ("class A { public string $M() => \"\"; }", "ToString", "it would hide System.Object.ToString"),
        (
            "interface I { void N() { } } class A : I { public void $M() { } }",
            "N",
            "would override or implement other members",
        ),
        ("class A { void M(int $a, int b) { } }", "b", "another parameter"),
        ("namespace $A { } namespace B { }", "B", "the namespace B"),
        ("record A(int $X) { public int Y => 1; }", "Y", "collide with A.Y"),
    ] {
        refuses(code, new_name, reason);
    }
}

#[test]
fn a_needless_new_is_refused_where_it_breaks_the_build() {
    let strict = |code: &str, more: &str| {
        let properties = format!("<TreatWarningsAsErrors>true</TreatWarningsAsErrors>{more}<LangVersion>");
        TWO_FRAMEWORKS.replacen("<LangVersion>", &properties, 1) + code
    };
    for code in [
        "class A { public void M() { } } class B : A { public new void $M() { } }",
        "class A { public int $Size; } class B : A { public new void Size() { } }",
    ] {
        refuses(&strict(code, ""), "Fresh", "would hide nothing");
        renames(&strict(code, "<NoWarn>109</NoWarn>"));
        renames(code);
    }
}

#[test]
fn locals_that_would_collide_are_refused() {
    for (body, reason) in [
        ("int $a = 1; int b = 2;", "collide with b"),
        ("{ int $a = 1; } int b = 2;", "collide with b"),
        ("int $a = 1; foreach (var b in \"\") { }", "collide with b"),
        ("switch (1) { case 1: int $a; break; default: int b; break; }", "collide with b"),
        ("if (\"\" is { } $a) { } if (\"\" is { } b) { }", "collide with b"),
        ("b = 1; int $a = 2;", "it would hide what b means"),
        ("int $a = 2; b = 1;", "would mean the local of line 1 instead of A.b"),
        ("int $a = 2; System.Func<int, int> f = b => a;", "would mean the local"),
    ] {
        refuses(&format!("class A {{ int b; void M() {{ {body} }} }}"), "b", reason);
    }
    refuses("class A { int P { set { int $a = 1; } } }", "value", "the language declares value");
    refuses("class A { void M(int $a) { int b; } }", "b", "collide with b");
    refuses("class A { void M() { int $a = 1; _ = 2; } }", "_", "cannot be renamed");
}

#[test]
fn names_that_would_change_their_meaning_are_refused() {
    for (code, new_name, reason) in [
        (
            "class A { void $M(int n) { } void N(long n) { } void U() => N(1); }",
            "N",
            "N at a.cs L1:60 would mean A.N(int) instead of A.N(long)",
        ),
        ("class A { int $x; int M(int y) => x; }", "y", "would mean the local of line 1 instead of A.x"),
        (
            "using System; namespace N { class $A { } class B { Uri u; } }",
            "Uri",
            "would mean N.Uri instead of System.Uri",
        ),
        (
            "using System.Linq; class A : System.Collections.Generic.List<int> { public int $M() => First2(); int First2() => this.First(); }",
            "First",
            "instead of System.Linq.Enumerable.First",
        ),
        (
            "class A { public E $GetEnumerator() => new(); void M() { foreach (var x in this) { } } } class E { public int Current => 1; public bool MoveNext() => true; }",
            "All",
            "uses A.GetEnumerator() without naming it",
        ),
        ("class A { int M(int $a) { var t = (a, 2); return t.a; } }", "b", "would mean nothing that is known"),
        ("namespace N { class $A { } class B { Gone g; } }", "Gone", "would come to mean N.Gone"),
    ] {
        refuses(code, new_name, reason);
    }
}

#[test]
fn names_that_something_else_depends_on_are_refused() {
    for (code, reason) in [
        (
            "class A { public override string $ToString() => \"\"; }",
            "overrides or implements System.Object.ToString, which is outside",
        ),
        ("class A { public void $Dispose() { } } class B : A, System.IDisposable { }", "System.IDisposable.Dispose"),
        ("class A : Gone { public override void $M() { } }", "a base that is outside the solution"),
        ("class A { System.$Uri u; }", "System.Uri is declared outside the solution"),
        ("namespace System.$Text { }", "is declared by the library"),
        ("class A { static void $Main() { } }", "entry point"),
        (
            "class A { [System.Runtime.InteropServices.DllImport(\"c\")] static extern int $puts(); }",
            "a native function",
        ),
        (
            "namespace System.Runtime.CompilerServices { class $IsExternalInit { } }",
            "stands in for a type of the class library",
        ),
    ] {
        refuses(code, "Other", reason);
    }
    for (new_name, reason) in
        [("1x", "not an identifier"), ("a b", "not an identifier"), ("A", "already has"), ("var", "a keyword")]
    {
        refuses("class $A { }", new_name, reason);
    }
}

#[test]
fn a_parameter_hides_nothing_in_the_attributes_of_its_method_but_for_nameof() {
    renames(
        "static class Fresh { public const string Why = \"\"; } class A { [System.Obsolete(Fresh.Why)] int M(int $n) => $n; }",
    );
    refuses("class B { } class A { [System.Obsolete(nameof(B))] int M(int $n) => n; }", "B", "would hide what B means");
}

#[test]
fn code_that_no_build_compiles_is_bound_with_the_symbols_that_wake_it() {
    renames(
        "class A { public int $Size; }
class B { public int Size; }
class User { int M(A a, B b) {
#if NEVER
return a.$Size + b.Size;
#elif !DEBUG && !TRACE && (OLD || OLDER) // Size
return new A { $Size = 1 }.$Size;
#else
return 0;
#endif
} }",
    );
    renames(
        "class A { public virtual void $M() { } }\n#if NEVER\nclass B : A { public override void $M() { } }\n#endif\n",
    );
    renames("class A { int M() {\n#if !NEVER\nvar $n = 1;\n#else\nvar $n = 2;\n#endif\nreturn $n; } }");
    refuses(
        "class A { public int $Size;\n#if NEVER\nint M(dynamic g) => g.Size;\n#endif\n}",
        "Length",
        "L3:23? it is not bound",
    );
    refuses(
        "class A { int $Size;\n#if NEVER\nint Length => Size;\n#endif\n}",
        "Length",
        "(under #if NEVER): it would collide",
    );
    let disposable = "class A\n#if NEVER\n: System.IDisposable\n#endif\n{ public void $Dispose() {\n#if NEVER\nDispose();\n#endif\n} }";
    refuses(disposable, "Close", "L7:1? no framework or configuration compiles it");
}

#[test]
fn a_word_that_no_build_compiles_is_no_doubt_where_it_cannot_be_the_member() {
    let code = "public class A { public int Size; public A Uri; private class Hidden { public int Count; } }
public class Derived : A {}
//- b.cs
using System; using Version = A;
#if false
class Size {}
void M(Size size, A a) {
_ = a as Size;
_ = a.Size();
_ = Console.Size;
_ = a.Count;
_ = a.Size is 1;
_ = Derived.Size;
_ = Uri.Size;
_ = Version.Size;
}
#endif
";
    gives(
        code,
        json!({ "symbol": "A.Size", "newName": "Length" }),
        expect![[r#"
            ambiguous: Size may have uses that cannot be proved:
            b.cs L9:7? no framework or configuration compiles it: _ = a.Size is 1;
            b.cs L10:13? no framework or configuration compiles it: _ = Derived.Size;
            b.cs L11:9? no framework or configuration compiles it: _ = Uri.Size;
            b.cs L12:13? no framework or configuration compiles it: _ = Version.Size;
            next: pass force: true to rename only what is proved, then mend these with edit_file
        "#]],
    );
    let answer = Editor::new(code).call("rename_symbol", json!({ "symbol": "Hidden.Count", "newName": "Total" }));
    assert!(answer.starts_with("staged : rename Count to Total (1 place)"), "{answer}");
}

#[test]
fn a_bare_word_that_no_build_compiles_is_a_static_member_only_where_its_type_is_named() {
    let answer = |other: &str| {
        let code = format!(
            "class Sizes {{ public const int Big = 1; }}\n//- b.cs\n#if false\nenum E {{ Big }}\n#endif\n{other}"
        );
        Editor::new(&code).call("rename_symbol", json!({ "symbol": "Sizes.Big", "newName": "Large" }))
    };
    assert!(answer("").starts_with("staged"));
    assert!(answer("class More : Sizes {}").starts_with("ambiguous"));
    assert!(answer("//- c.cs\nglobal using static Sizes;").starts_with("ambiguous"));
}

#[test]
fn possible_uses_are_listed_and_force_leaves_them_alone() {
    let code = "public class A : IGone { public int Size => 1; int M(dynamic d) => Size + d.Size; string s = \"Size\";
#if false
int N() => Size;
#endif
}
//- Page.razor
<p>@Model.Size</p>
";
    gives(
        code,
        json!({ "symbol": "A.Size", "newName": "Length" }),
        expect![[r#"
        ambiguous: Size may have uses that cannot be proved:
        a.cs L1:77? it is not bound with certainty: public class A : IGone { public int Size => 1; int M(dynamic d) => Size + d.Size; string s = "Size";
        a.cs L3:12? no framework or configuration compiles it: int N() => Size;
        Page.razor L1:11? in markup: <p>@Model.Size</p>
        a.cs L1:37? A.Size may implement a member of IGone, which is missing
        next: pass force: true to rename only what is proved, then mend these with edit_file
    "#]],
    );
    gives(
        code,
        json!({ "symbol": "A.Size", "newName": "Length", "force": true }),
        expect![[r#"
        staged : rename Size to Length (2 places)
          modified a.cs
        note : left as they are:
        a.cs L1:77? it is not bound with certainty: public class A : IGone { public int Size => 1; int M(dynamic d) => Size + d.Size; string s = "Size";
        a.cs L3:12? no framework or configuration compiles it: int N() => Size;
        Page.razor L1:11? in markup: <p>@Model.Size</p>
        a.cs L1:37? A.Size may implement a member of IGone, which is missing
        note : Size stays in 1 string, as at a.cs L1:95
        //- a.cs
        public class A : IGone { public int Length => 1; int M(dynamic d) => Length + d.Size; string s = "Size";
        #if false
        int N() => Size;
        #endif
        }
    "#]],
    );
    refuses("class A { public void M(int $n) { } void U(dynamic d) => d.M(n: 1); }", "m", "L1:61?");
}

#[test]
fn files_follow_a_type_when_asked() {
    let code = "//- Order.cs\npartial class Order { }\n//- Order.Parts.cs\npartial class Order { }\n//- Order.cs.meta\nguid: 1\n";
    gives(
        code,
        json!({ "symbol": "Order", "newName": "Sale", "renameFile": true }),
        expect![[r#"
        staged : rename Order to Sale (2 places)
          renamed Order.Parts.cs to Sale.Parts.cs
          renamed Order.cs to Sale.cs
        note : Unity's Order.cs.meta has to follow: rename it to Sale.cs.meta with edit_file
        //- Order.Parts.cs (deleted)
        //- Order.cs (deleted)
        //- Sale.Parts.cs
        partial class Sale { }
        //- Sale.cs
        partial class Sale { }
    "#]],
    );
}
