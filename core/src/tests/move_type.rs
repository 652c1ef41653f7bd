//! `move_type`.

use expect_test::{Expect, expect};
use serde_json::json;

use super::editing::Editor;

/// The refusal, or else the notes and the changed files.
fn moved(text: &str, symbol: &str, file: &str, namespace: &str) -> String {
    let editor = Editor::new(text);
    let answer = editor.call("move_type", json!({ "symbol": symbol, "toFile": file, "toNamespace": namespace }));
    let said = answer.lines().filter(|line| !answer.starts_with("staged") || line.starts_with("note"));
    said.map(|line| format!("{line}\n")).collect::<String>() + &editor.changed()
}

fn check(text: &str, symbol: &str, file: &str, namespace: &str, expected: Expect) {
    expected.assert_eq(&moved(text, symbol, file, namespace));
}

#[test]
fn a_new_file_gets_the_heading_and_the_directives_that_the_type_needs() {
    check(
        "
// Licence.

using System.Buffers;
using System.Numerics;
using System.Text;

#nullable enable

namespace N;

class Stays { BigInteger a; }

// Why.
/// <summary>Goes.</summary>
[Serializable]
class Goes { StringBuilder b; } // after
",
        "Goes",
        "Goes.cs",
        "",
        expect![[r#"
            //- Goes.cs
            // Licence.

            using System.Text;

            #nullable enable

            namespace N;

            // Why.
            /// <summary>Goes.</summary>
            [Serializable]
            class Goes { StringBuilder b; } // after
            //- a.cs
            // Licence.

            using System.Buffers;
            using System.Numerics;

            #nullable enable

            namespace N;

            class Stays { BigInteger a; }
        "#]],
    );
}

#[test]
fn a_type_alone_takes_its_file_along() {
    check(
        "
// Licence.
namespace Old.Inner
{
    class A { Sibling s; Outer o; Sub.Deep d; }
}
//- b.cs
namespace Old.Inner { class Sibling { A a; } }
namespace Old.Inner.Sub { class Deep { } }
namespace Old { class Outer { } }
",
        "A",
        "New/A.cs",
        "Old.New",
        expect![[r#"
            //- New/A.cs
            // Licence.
            using Old.Inner;

            namespace Old.New
            {
                class A { Sibling s; Outer o; Old.Inner.Sub.Deep d; }
            }
            //- a.cs (deleted)
            //- b.cs
            using Old.New;

            namespace Old.Inner { class Sibling { A a; } }
            namespace Old.Inner.Sub { class Deep { } }
            namespace Old { class Outer { } }
        "#]],
    );
}

#[test]
fn an_existing_file_sets_the_layout() {
    check(
        r#"
using System.Text;

namespace N;

class A
{
    StringBuilder b = new("""
        raw
        """ + @"
  verbatim");
}
//- b.cs
using System;

namespace N
{
  class B { Action a; }
}
"#,
        "A",
        "b.cs",
        "",
        expect![[r#"
            //- a.cs (deleted)
            //- b.cs
            using System;
            using System.Text;

            namespace N
            {
              class B { Action a; }

              class A
              {
                StringBuilder b = new("""
                  raw
                  """ + @"
              verbatim");
              }
            }
        "#]],
    );
    assert_eq!(
        moved(
            "namespace N;\nclass A\n{\n    int a;\n}\n//- b.cs\nnamespace N;\r\nclass B\r\n{\r\n\tint b;\r\n}",
            "A",
            "b.cs",
            ""
        ),
        "//- a.cs (deleted)\n//- b.cs\nnamespace N;\r\nclass B\r\n{\r\n\tint b;\r\n}\r\n\r\nclass A\r\n{\r\n\tint a;\r\n}\r\n"
    );
}

#[test]
fn an_emptied_file_stays_for_whatever_else_it_holds() {
    let rests = [
        "global using System;",
        "// Remember.\n",
        "/* Remember. */\n",
        "#if NEVER\nRun();\n#endif",
        "#define X",
        "[assembly: System.CLSCompliant(true)]",
        "using System; // Remember.",
    ];
    for rest in rests {
        let answer = moved(&format!("{rest}\nclass A {{ }}\n//- b.cs\nclass B {{ }}\n"), "A", "b.cs", "");
        assert!(answer.contains(&format!("//- a.cs\n{}", rest.trim())), "{answer}");
    }
    check(
        "// Licence.

namespace N
{
    class A { }
}
//- b.cs
// Licence.

class B { }
",
        "A",
        "b.cs",
        "",
        expect![[r#"
            //- a.cs (deleted)
            //- b.cs
            // Licence.

            class B { }

            namespace N
            {
                class A { }
            }
        "#]],
    );
    check(
        "// Other licence.

namespace N
{
    class A { }
}
//- b.cs
class B { }
",
        "A",
        "b.cs",
        "",
        expect![[r#"
            note : a.cs has no type now, but is kept for: // Other licence.
            //- a.cs
            // Other licence.
            //- b.cs
            class B { }

            namespace N
            {
                class A { }
            }
        "#]],
    );
}

#[test]
fn a_shared_file_gets_a_second_namespace() {
    check(
        "
namespace Old
{
    class Goes { Stays s; }

    class Stays { Goes g; }
}
",
        "Goes",
        "",
        "New",
        expect![[r#"
            //- a.cs
            using New;
            using Old;

            namespace Old
            {
                class Stays { Goes g; }
            }

            namespace New
            {
                class Goes { Stays s; }
            }
        "#]],
    );
}

#[test]
fn a_type_enters_and_leaves_the_global_namespace() {
    check(
        "using System;

/// <summary>A.</summary>
class A
{
    Action a;
}
//- b.cs
class B { A a; global::A b; }
",
        "A",
        "",
        "New",
        expect![[r#"
            //- a.cs
            using System;

            namespace New
            {
                /// <summary>A.</summary>
                class A
                {
                    Action a;
                }
            }
            //- b.cs
            using New;

            class B { A a; global::New.A b; }
        "#]],
    );
    check(
        "namespace Old;

class A { }
//- b.cs
using Old;

class B { A a; Old.A b; }
",
        "A",
        "",
        "global",
        expect![[r#"
            //- a.cs
            class A { }
            //- b.cs
            class B { A a; global::A b; }
        "#]],
    );
    check(
        "namespace Old
{
    namespace Inner
    {
        class A { }
    }
}
",
        "A",
        "c.cs",
        "New",
        expect![[r#"
            //- a.cs (deleted)
            //- c.cs
            namespace New
            {
                class A { }
            }
        "#]],
    );
}

#[test]
fn every_way_to_name_the_type_is_repaired() {
    check(
        r#"
namespace Old;

public static class Tools { public class Inner { } public static int Twice(this int n) => n; }
//- alias.cs
using System;
using T = Old.Tools; // short
using static Old.Tools;
using Old;

class Alias { T.Inner a; Inner b; Tools.Inner c; }
//- cref.cs
using Old;

/// <see cref='Tools.Twice'/> <see cref='Old.Tools'/>
class Cref { }
//- extension.cs
using Old;

class Extension { int a = 1.Twice(); Stays s; }
//- global.cs
global using Inside = Old.Tools.Inner;
//- qualified.cs
class Qualified { Old.Tools.Inner a; string b = $"{nameof(global::Old.Tools)}"; }
//- stays.cs
namespace Old;

class Stays { }
"#,
        "Tools",
        "",
        "New",
        expect![[r#"
            //- a.cs
            namespace New;

            public static class Tools { public class Inner { } public static int Twice(this int n) => n; }
            //- alias.cs
            using System;
            using New;
            using T = New.Tools; // short
            using static New.Tools;

            class Alias { T.Inner a; Inner b; Tools.Inner c; }
            //- cref.cs
            using New;

            /// <see cref='Tools.Twice'/> <see cref='New.Tools'/>
            class Cref { }
            //- extension.cs
            using New;
            using Old;

            class Extension { int a = 1.Twice(); Stays s; }
            //- global.cs
            global using Inside = New.Tools.Inner;
            //- qualified.cs
            class Qualified { New.Tools.Inner a; string b = $"{nameof(global::New.Tools)}"; }
        "#]],
    );
}

#[test]
fn an_attribute_is_found_by_its_short_name() {
    check(
        "
namespace Old;
class MarkAttribute : System.Attribute { }
//- b.cs
using Old;
[Mark] class B { }
[Old.Mark] class C { }
//- c.cs
global using Old;
",
        "MarkAttribute",
        "",
        "New",
        expect![[r#"
            //- a.cs
            namespace New;
            class MarkAttribute : System.Attribute { }
            //- b.cs
            using New;
            [Mark] class B { }
            [New.Mark] class C { }
            //- c.cs
        "#]],
    );
}

#[test]
fn all_parts_change_their_namespace_and_one_its_file() {
    check(
        "namespace Old;
partial class A { }
//- b.cs
namespace Old;
partial class A { int b; }
",
        "b.cs:2:A",
        "c.cs",
        "New",
        expect![[r#"
            //- a.cs
            namespace New;
            partial class A { }
            //- b.cs (deleted)
            //- c.cs
            namespace New;
            partial class A { int b; }
        "#]],
    );
    check(
        "namespace N;
partial class A { int a; }
partial class A { int b; }
//- b.cs
namespace M;
",
        "a.cs:2:A",
        "b.cs",
        "M",
        expect![[r#"
            //- a.cs
            namespace M;
            partial class A { int b; }
            //- b.cs
            namespace M;

            partial class A { int a; }
        "#]],
    );
}

#[test]
fn directives_that_the_rest_comes_to_need_stay() {
    check(
        "using New;

namespace Old;

class Stays { Goes g; }

class Goes { There t; }
//- b.cs
namespace New;
class There { }
",
        "Goes",
        "c.cs",
        "New",
        expect![[r#"
            //- a.cs
            using New;

            namespace Old;

            class Stays { Goes g; }
            //- c.cs
            namespace New;

            class Goes { There t; }
        "#]],
    );
}

#[test]
fn code_of_another_framework_follows() {
    check(
        "
#if NET10_0
using System.Text;
#else
using System.IO;
#endif

namespace Old;

class Stays { }

class A
{
#if NET10_0
    StringBuilder b;
#else
    Stream s;
#endif
}
//- b.cs
class B
{
#if !NET10_0
    Old.A a;
#elif NEVER
    Old.A never;
#endif
}
//- P.csproj
<Project Sdk='Microsoft.NET.Sdk'><PropertyGroup>
<TargetFrameworks>net10.0;net8.0</TargetFrameworks></PropertyGroup></Project>
",
        "A",
        "A2.cs",
        "New",
        expect![[r#"
            note : b.cs L6:9 may use it, but no framework or configuration compiles that
            //- A2.cs
            #if NET10_0
            using System.Text;
            #endif
            #if NET10_0
            #else
            using System.IO;
            #endif

            namespace New;

            class A
            {
            #if NET10_0
                StringBuilder b;
            #else
                Stream s;
            #endif
            }
            //- a.cs
            #if NET10_0
            #else
            #endif

            namespace Old;

            class Stays { }
            //- b.cs
            class B
            {
            #if !NET10_0
                New.A a;
            #elif NEVER
                Old.A never;
            #endif
            }
        "#]],
    );
}

#[test]
fn a_conditional_type_is_imported_only_where_it_exists() {
    check(
        "#if NET10_0
namespace Old;
class A { }
#endif
//- b.cs
#if NET10_0
namespace Old;
class B { A a; }
#endif
//- P.csproj
<Project Sdk='Microsoft.NET.Sdk'><PropertyGroup>
<TargetFrameworks>net10.0;net8.0</TargetFrameworks></PropertyGroup></Project>
",
        "A",
        "",
        "New",
        expect![[r#"
            //- a.cs
            #if NET10_0
            namespace New;
            class A { }
            #endif
            //- b.cs
            #if NET10_0
            using New;

            namespace Old;
            class B { A a; }
            #endif
        "#]],
    );
    check(
        "#if NET10_0
namespace Old;
class A { }
#endif
//- b.cs
namespace Old;
#if NET10_0
class B { A a; }
#endif
//- P.csproj
<Project Sdk='Microsoft.NET.Sdk'><PropertyGroup>
<TargetFrameworks>net10.0;net8.0</TargetFrameworks></PropertyGroup></Project>
",
        "A",
        "",
        "New",
        expect![[r#"
            conflict: a using directive would name New, which does not exist (under net8.0)
            next: choose another place, or use edit_file
        "#]],
    );
}

#[test]
fn items_and_meta_files_are_said_to_follow() {
    check(
        "class A { }
//- a.cs.meta
//- P.csproj
<Project Sdk='Microsoft.NET.Sdk'><PropertyGroup>
<TargetFramework>net10.0</TargetFramework><EnableDefaultCompileItems>false</EnableDefaultCompileItems>
</PropertyGroup><ItemGroup><Compile Include='a.cs'/></ItemGroup></Project>
",
        "A",
        "c.cs",
        "",
        expect![[r#"
            note : P.csproj names a.cs in an explicit item, which has to follow
            note : no project compiles c.cs; a Compile item has to follow
            note : Unity's a.cs.meta has to follow: rename it to c.cs.meta with edit_file
            //- a.cs (deleted)
            //- c.cs
            class A { }
        "#]],
    );
}

#[test]
fn what_would_break_is_refused() {
    let text = "namespace N;
class A { class Inner { } void M() { } Local l; }
file class Local { }
#if !NEVER
class Conditional { }
#endif
//- b.cs
namespace M;
class A { }
//- c.cs
using System;
using Free;
namespace Free { class Lone { } }
namespace Outer { class Action { } }
namespace Outer.Inner { class User { Console c; } }
//- d.cs
using System;
namespace Third { class User { Action a; Free.Lone l; } }
";
    let moves = [
        ("N.A.Inner", "x.cs", ""),
        ("N.A.M", "x.cs", ""),
        ("N.A", "a.cs", "N"),
        ("N.A", "x.txt", ""),
        ("N.A", "", "1.class"),
        ("N.A", "", "M"),
        ("N.A", "", "M.A"),
        ("N.A", "", "Other"),
        ("N.A", "b.cs", ""),
        ("Local", "x.cs", ""),
        ("Conditional", "x.cs", ""),
        ("Outer.Action", "", "Third"),
        ("Lone", "", "Third.Action"),
    ];
    expect![[r#"
        invalid_args: Inner is nested in another type
        next: move that type, or use edit_member
        invalid_args: symbol is not a type
        next: name a type
        invalid_args: A is there already
        next: pass another toFile or toNamespace
        invalid_args: toFile is not a C# file
        next: pass a path that ends in .cs
        invalid_args: toNamespace "1.class" is not a dotted name
        next: pass one such as Shop.Orders, or global
        conflict: M.A exists already
        next: rename one of them first
        conflict: M.A is a type
        next: choose another namespace
        invalid_args: a.cs has the file-scoped namespace N
        next: pass a toFile that is new or has the type's namespace
        invalid_args: b.cs has the file-scoped namespace M
        next: pass a toFile that is new or has the type's namespace
        conflict: a name would no longer mean N.Local, as it does at a.cs L2:40
        next: qualify that name with edit_file, or choose another place
        invalid_args: Conditional cannot be cut out of its file: it stands under an #if
        next: move it with edit_file
        conflict: a name would no longer mean System.Action, as it does at d.cs L2:32
        next: qualify that name with edit_file, or choose another place
        conflict: a name would no longer mean System.Action, as it does at d.cs L2:32
        next: qualify that name with edit_file, or choose another place
    "#]]
    .assert_eq(&moves.map(|(symbol, file, namespace)| moved(text, symbol, file, namespace)).concat());
}

#[test]
fn a_mention_in_a_comment_is_no_use() {
    let editor = Editor::new("namespace Old;\nclass A { }\n//- b.cs\nclass B { B Next() => /* A */ Next(); }\n");
    editor.call("find_references", json!({ "symbol": "B.Next" }));
    let answer = editor.call("move_type", json!({ "symbol": "A", "toNamespace": "New" }));
    assert!(answer.starts_with("staged : move A"), "{answer}");
}
