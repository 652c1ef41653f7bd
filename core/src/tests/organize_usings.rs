//! `organize_usings`.

use expect_test::{Expect, expect};
use serde_json::json;

use super::editing::Editor;

const NET: &str = "<PropertyGroup><TargetFramework>net10.0</TargetFramework></PropertyGroup>";

/// Any notes, and then the text, which a second run leaves alone.
fn organized(project: &str, text: &str) -> String {
    let editor = Editor::new(&format!("{text}//- P.csproj\n<Project Sdk='Microsoft.NET.Sdk'>{project}</Project>"));
    let [first, second] = [(); 2].map(|()| editor.call("organize_usings", json!({ "path": "a.cs" })));
    assert!(first.starts_with("staged") && second.starts_with("staged : nothing"), "{first}\n{second}");
    let notes = first.lines().filter(|line| line.starts_with("note"));
    notes.map(|note| format!("{note}\n")).collect::<String>() + &editor.text("a.cs")
}

fn check(project: &str, text: &str, expected: Expect) {
    expected.assert_eq(&organized(project, text));
}

#[test]
fn the_unused_and_repeated_go_and_the_rest_is_sorted() {
    check(
        NET,
        "
using Text = System.String;
using Spare = System.Int32;
using static System.Math;
using static System.Console;
using Lib;
using System.Text;
using System.IO;
using System.Text;
using System;

[Obsolete] class A { StringBuilder b; Text t; Thing x; double d = PI; }
namespace Lib { class Thing { } }
",
        expect![[r#"
            using System;
            using System.Text;
            using Lib;
            using static System.Math;
            using Text = System.String;

            [Obsolete] class A { StringBuilder b; Text t; Thing x; double d = PI; }
            namespace Lib { class Thing { } }
        "#]],
    );
}

#[test]
fn what_is_imported_globally_goes() {
    check(
        "<PropertyGroup><TargetFramework>net10.0</TargetFramework><ImplicitUsings>enable</ImplicitUsings></PropertyGroup>",
        "global using System.Buffers;
using System;
using System.Text;
using System.Numerics;

class A { Action a; StringBuilder b; BigInteger c; }
//- b.cs
global using System.Text;
",
        expect![[r#"
            global using System.Buffers;
            using System.Numerics;

            class A { Action a; StringBuilder b; BigInteger c; }
        "#]],
    );
}

#[test]
fn uses_without_a_type_name_count() {
    check(NET, "
using Adds;
using Awaits;
using Calls;
using Crefs;
using Deconstructs;
using Enumerates;
using Groups;
using Operators;
using Properties;
using Queries;
using Spare;
using static Statics.E;

class A
{
    /// <see cref='Documented'/>
    async void M(Thing t)
    {
        _ = new Bag { 1 };
        await t;
        t.Call();
        var (a, b) = t;
        foreach (var item in t) { }
        System.Action group = t.Group;
        _ = t + t;
        _ = t.Size;
        _ = from x in t select x;
        t.Static();
    }
}
//- b.cs
using System.Collections;
class Thing { }
class Bag : IEnumerable { public IEnumerator GetEnumerator() => null; }
namespace Adds { static class E { public static void Add(this Bag b, int n) { } } }
namespace Awaits { static class E { public static System.Runtime.CompilerServices.TaskAwaiter GetAwaiter(this Thing t) => default; } }
namespace Calls { static class E { public static void Call(this Thing t) { } } }
namespace Crefs { class Documented { } }
namespace Deconstructs { static class E { public static void Deconstruct(this Thing t, out int a, out int b) => a = b = 0; } }
namespace Enumerates { static class E { public static IEnumerator GetEnumerator(this Thing t) => null; } }
namespace Groups { static class E { public static void Group(this Thing t) { } } }
namespace Operators { static class E { extension(Thing) { public static Thing operator +(Thing a, Thing b) => a; } } }
namespace Properties { static class E { extension(Thing t) { public int Size => 0; } } }
namespace Queries { static class E { public static int Select(this Thing t, System.Func<int, int> f) => 0; } }
namespace Spare { static class E { public static void Unused(this Thing t) { } } }
namespace Statics { static class E { public static void Static(this Thing t) { } } }
", expect![[r#"
    using Adds;
    using Awaits;
    using Calls;
    using Crefs;
    using Deconstructs;
    using Enumerates;
    using Groups;
    using Operators;
    using Properties;
    using Queries;
    using static Statics.E;

    class A
    {
        /// <see cref='Documented'/>
        async void M(Thing t)
        {
            _ = new Bag { 1 };
            await t;
            t.Call();
            var (a, b) = t;
            foreach (var item in t) { }
            System.Action group = t.Group;
            _ = t + t;
            _ = t.Size;
            _ = from x in t select x;
            t.Static();
        }
    }
"#]]);
}

#[test]
fn other_frameworks_and_switched_off_code_count() {
    check(
        "<PropertyGroup><TargetFrameworks>net10.0;net8.0</TargetFrameworks></PropertyGroup>",
        "
using System.Text;
using System.IO;
using System.Numerics;
#if NET8_0
using System.Buffers;
#endif
#if NEVER
using Unknown;
#endif
using System;

class A
{
    Action a;
#if NET8_0
    StringBuilder b;
#elif NEVER
    Stream s;
#endif
}
",
        expect![[r#"
            using System.IO;
            using System.Text;
            #if NEVER
            using Unknown;
            #endif
            using System;

            class A
            {
                Action a;
            #if NET8_0
                StringBuilder b;
            #elif NEVER
                Stream s;
            #endif
            }
        "#]],
    );
}

#[test]
fn a_missing_package_holds_back_what_it_may_need() {
    check(
        &format!("{NET}<ItemGroup><PackageReference Include='Absent' Version='1.0.0'/></ItemGroup>"),
        "using System.Text;
using Absent;

class A { Widget w; }
",
        expect![[r#"
            note : a.cs: some directives stay, since a missing package may need them
            using System.Text;
            using Absent;

            class A { Widget w; }
        "#]],
    );
}

#[test]
fn comments_and_groups_are_kept() {
    check(
        NET,
        "
// Licence.
using System.Numerics;
using Lib; /* ours */
// using Commented.Out;
using System.IO; // goes with it

// For text.
using System.Text; // builder
using System;
// Last words.
using System.Buffers;

class A { StringBuilder b; Action a; Thing t; }
namespace Lib { class Thing { } }
",
        expect![[r#"
            // Licence.
            using System;
            // using Commented.Out;
            // For text.
            using System.Text; // builder

            using Lib; /* ours */

            // Last words.

            class A { StringBuilder b; Action a; Thing t; }
            namespace Lib { class Thing { } }
        "#]],
    );
}

#[test]
fn directives_within_a_namespace_stay_there() {
    assert_eq!(
        organized(
            NET,
            "namespace N\r\n{\r\n\tusing System.Text;\r\n\tusing Spare = System.Int32;\r\n\r\n\tclass A { StringBuilder b; Action a; }\r\n}\r\n"
        ),
        "namespace N\r\n{\r\n\tusing System;\r\n\tusing System.Text;\r\n\r\n\tclass A { StringBuilder b; Action a; }\r\n}\r\n"
    );
}

#[test]
fn the_missing_are_added_where_one_namespace_fits() {
    check(
        NET,
        "
// Licence.
#define X

/// <summary>A.</summary>
class A { StringBuilder b; int n = new int[0].Count(); Twin t; }
//- b.cs
namespace One { class Twin { } }
namespace Two { class Twin { } }
",
        expect![[r#"
            note : a.cs L5:56: nothing is added, since it may or may not mean One or Two
            // Licence.
            #define X

            using System.Linq;
            using System.Text;

            /// <summary>A.</summary>
            class A { StringBuilder b; int n = new int[0].Count(); Twin t; }
        "#]],
    );
}

#[test]
fn the_last_directive_takes_its_blank_line_along() {
    check(
        NET,
        "// Licence.

using System;

class A { }
",
        expect![[r#"
            // Licence.

            class A { }
        "#]],
    );
}

#[test]
fn a_file_with_unpaired_braces_loses_none() {
    check(
        NET,
        "using System.Text;
class A { void M() { 
",
        expect![[r#"
            using System.Text;
            class A { void M() { 
        "#]],
    );
}
