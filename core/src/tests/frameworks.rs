//! Each project against its own class library, under each of its frameworks.

use std::collections::BTreeMap;

use expect_test::expect;
use serde_json::json;

use super::editing::Editor;
use super::fixture::Fixture;
use crate::Options;

fn project(name: &str, frameworks: &str, items: &str) -> String {
    let property = if frameworks.contains(';') { "TargetFrameworks" } else { "TargetFramework" };
    let properties = format!("<{property}>{frameworks}</{property}><LangVersion>latest</LangVersion>");
    format!(
        "//- {name}/{name}.csproj
<Project Sdk='Microsoft.NET.Sdk'><PropertyGroup>{properties}</PropertyGroup><ItemGroup>{items}</ItemGroup></Project>\n"
    )
}

const REFERENCE: &str = "<ProjectReference Include='../Lib/Lib.csproj' />";

fn library_files(frameworks: &str, code: &str) -> BTreeMap<String, Vec<u8>> {
    Fixture::files(&format!("{}//- Lib/a.cs\n{code}", project("Lib", frameworks, "")))
}

fn library(frameworks: &str, code: &str) -> Fixture {
    let toolsets = vec!["browse".into(), "navigate".into(), "analyze".into()];
    let options = Options { workspace: "/w".into(), toolsets, ..Options::default() };
    Fixture::opened(library_files(frameworks, code), options)
}

/// Without the verdict and who gave it.
fn errors(fixture: &Fixture) -> String {
    let answer = fixture.call("check", json!({ "severity": "error" }));
    answer.lines().skip(2).filter(|line| !line.contains("what we cannot see")).map(|line| format!("{line}\n")).collect()
}

fn references(fixture: &Fixture, symbol: &str) -> String {
    fixture.call("find_references", json!({ "symbol": symbol })) + "\n"
}

#[test]
fn an_api_exists_from_the_framework_that_brought_it() {
    let code = r#"using System;
class A {
    object Version7() => Guid.CreateVersion7();
    object Date() => new DateOnly();
    bool Contains() => "".Contains('c', StringComparison.Ordinal);
    object Empty() => Array.Empty<int>();
    void Remote(System.Runtime.Remoting.ObjRef remote) { }
}"#;
    expect![[r#"
        Lib/a.cs L3:31 error CS0117: Guid has no member CreateVersion7 (net45, net48, net8.0, netstandard2.0, netstandard2.1 only)
        Lib/a.cs L4:26 error CS0246: the type or namespace DateOnly is not found (net45, net48, netstandard2.0, netstandard2.1 only)
        Lib/a.cs L5:27 error CS1501: no overload of Contains takes 2 arguments (net45, net48, netstandard2.0 only)
        Lib/a.cs L6:29 error CS0117: Array has no member Empty (net45 only)
        Lib/a.cs L7:32 error CS0234: the namespace System.Runtime has no type or namespace Remoting (netstandard2.0, netstandard2.1 only)
        Lib/a.cs L7:41 error CS0234: the namespace System.Runtime.Remoting has no type or namespace ObjRef (net10.0, net8.0 only)
    "#]].assert_eq(&errors(&library("net10.0;net8.0;netstandard2.1;netstandard2.0;net48;net45", code)));
}

#[test]
fn a_feature_needs_the_support_of_the_framework() {
    let code = r#"class Init { public int X { get; init; } }
record Positional(int X);
record struct Mutable(int X);
readonly record struct Frozen(int X);
record Explicit(int X) { public int X { get; } = X; }
class Required { public required int X { get; set; } }
interface IDefault { void M() { } }
interface IAgain : IDefault { abstract void IDefault.M(); }
interface IStatic { static abstract void M(); }
interface IGuarded { int P { get; protected set; } }
interface IPlain { internal void M(); public int P { get; } class Nested { } }
ref struct Holder { public ref int X; }
class Base { public virtual object M() => 1; public virtual object P => 1; }
class Narrow : Base { public override string M() => ""; public override string P => ""; }
class Allows<T> where T : allows ref struct { }"#;
    expect![[r#"
        Lib/a.cs L1:34 error CS0518: an init accessor needs the type System.Runtime.CompilerServices.IsExternalInit, which is not declared (netstandard2.0, netstandard2.1 only)
        Lib/a.cs L2:23 error CS0518: an init accessor needs the type System.Runtime.CompilerServices.IsExternalInit, which is not declared (netstandard2.0, netstandard2.1 only)
        Lib/a.cs L4:35 error CS0518: an init accessor needs the type System.Runtime.CompilerServices.IsExternalInit, which is not declared (netstandard2.0, netstandard2.1 only)
        Lib/a.cs L6:38 error CS0656: a required member needs the type System.Runtime.CompilerServices.CompilerFeatureRequiredAttribute, which is not declared (netstandard2.0, netstandard2.1 only)
        Lib/a.cs L6:38 error CS0656: a required member needs the type System.Runtime.CompilerServices.RequiredMemberAttribute, which is not declared (netstandard2.0, netstandard2.1 only)
        Lib/a.cs L7:27 error CS8701: the target framework does not support an implementation in an interface (netstandard2.0 only)
        Lib/a.cs L8:54 error CS8701: the target framework does not support an implementation in an interface (netstandard2.0 only)
        Lib/a.cs L9:42 error CS8919: the target framework does not support a static abstract member (netstandard2.0, netstandard2.1 only)
        Lib/a.cs L10:45 error CS8707: the target framework does not support a protected member of an interface (netstandard2.0 only)
        Lib/a.cs L12:36 error CS9064: the target framework does not support a ref field (netstandard2.0, netstandard2.1 only)
        Lib/a.cs L14:46 error CS8830: the target framework does not support an override with a narrower type (netstandard2.0, netstandard2.1 only)
        Lib/a.cs L14:80 error CS8831: the target framework does not support an override with a narrower type (netstandard2.0, netstandard2.1 only)
        Lib/a.cs L15:27 error CS9240: the target framework does not support allows ref struct (net8.0, netstandard2.0, netstandard2.1 only)
    "#]].assert_eq(&errors(&library("net10.0;net8.0;netstandard2.1;netstandard2.0", code)));
}

#[test]
fn a_project_may_declare_the_types_that_the_compiler_needs() {
    let code = "record Positional(int X);
namespace System.Runtime.CompilerServices { static class IsExternalInit { } }";
    assert!(library("netstandard2.0", code).call("check", json!({})).starts_with("verdict : clean"));
}

#[test]
fn a_tuple_is_not_clean_where_the_class_library_has_none() {
    let verdict = |frameworks, code| library(frameworks, code).call("check", json!({}));
    let tuple = "class A { object M() => (1, 2); }";
    assert!(verdict("net45", tuple).contains("not judged: a tuple, which the class library lacks"));
    assert!(verdict("net48", tuple).starts_with("verdict : clean"));
}

#[test]
fn bases_and_virtual_members_follow_the_framework() {
    let code = r#"using System; using System.Collections.Generic; using System.IO;
static class A {
    static void Take(object any) { }
    static void Take(IReadOnlyCollection<int> counted) { }
    static void Call() => Take(new Queue<int>());
}
abstract class Memory : Stream { public override void CopyTo(Stream destination, int bufferSize) { } }"#;
    let fixture = library("net10.0;net45", code);
    expect![[r#"
        Lib/a.cs L3-3: static void Take(object any)
        1 proved, 0 possible, 1 file
        Lib/a.cs
          L5:27 call A.Call (net45 only): static void Call() => Take(new Queue<int>());
        Lib/a.cs L7:55 error CS0506: what CopyTo would override is not virtual (net45 only)
    "#]]
    .assert_eq(&(references(&fixture, "A.Take(object)") + &errors(&fixture)));
}

#[test]
fn a_polyfill_takes_the_calls_only_where_the_framework_lacks_the_method() {
    let code = "static class Shim { public static bool StartsWith(this string text, char first) => true; }
class Paths { bool IsRooted(string path) => path.StartsWith('/'); }";
    let fixture = library("net8.0;netstandard2.0;net48", code);
    expect![[r#"
        Lib/a.cs L1-1: public static bool StartsWith(this string text, char first)
        1 proved, 0 possible, 1 file
        Lib/a.cs
          L2:50 call Paths.IsRooted (net48, netstandard2.0 only): class Paths { bool IsRooted(string path) => path.StartsWith('/'); }
    "#]].assert_eq(&references(&fixture, "Shim.StartsWith"));
    let editor = Editor::of(fixture.files, Options::default());
    let renamed = editor.call("rename_symbol", json!({ "symbol": "Shim.StartsWith", "newName": "Begins" }));
    assert!(renamed.contains("also means System.String.StartsWith (under net8.0)"), "{renamed}");
    assert!(references(&library("net8.0", code), "Shim.StartsWith").contains("0 proved, 0 possible"));
}

#[test]
fn a_project_may_declare_index_itself() {
    let code = "#if !NET
namespace System { internal struct Index { public Index(int value, bool fromEnd) { } } }
#endif
class Row { int this[System.Index index] => 0; int Last() => this[^1]; }";
    let fixture = library("net8.0;netstandard2.0", code);
    expect![[r#"
        Lib/a.cs L4-4: int this[System.Index index] { get; }
        1 proved, 0 possible, 1 file
        Lib/a.cs
          L4:66 implicit Row.Last: class Row { int this[System.Index index] => 0; int Last() => this[^1]; }
    "#]]
    .assert_eq(&(references(&fixture, "Row.this[]") + &errors(&fixture)));
}

#[test]
fn a_reference_takes_the_nearest_framework() {
    let code = "//- Lib/a.cs
public static class Clock {
#if NETSTANDARD
    public static void Standard(string zone) { }
#elif NET6_0
    public static void Six(string zone) { }
#else
    public static void Ten(string zone) { }
#endif
}\n";
    let user = |name: &str, framework, items, method| {
        let code = format!("class {name} {{ void Go() => Clock.{method}(\"\".Trim()); }}");
        format!("{}//- {name}/a.cs\n{code}\n", project(name, framework, items))
    };
    let chosen = "<ProjectReference Include='../Lib/Lib.csproj' SetTargetFramework='TargetFramework=netstandard2.0' />";
    let text = project("Lib", "net10.0;net6.0;netstandard2.0", "")
        + code
        + &user("Eight", "net8.0", REFERENCE, "Six")
        + &user("Old", "net48", REFERENCE, "Standard")
        + &user("Chosen", "net10.0", chosen, "Standard")
        + &user("Above", "net10.0", "<ProjectReference Include='../Eight/Eight.csproj' />", "Ten")
        + &user("Wrong", "net9.0", REFERENCE, "Ten");
    let fixture = Fixture::new(&text);
    expect![[r#"
        Wrong/a.cs L1:34 error CS0117: Clock has no member Ten
        Lib/a.cs L3-3: public static void Standard(string zone)
        2 proved, 0 possible, 2 files
        Chosen/a.cs
          L1:35 call Chosen.Go: class Chosen { void Go() => Clock.Standard("".Trim()); }
        Old/a.cs
          L1:32 call Old.Go: class Old { void Go() => Clock.Standard("".Trim()); }
    "#]]
    .assert_eq(&(errors(&fixture) + &references(&fixture, "Clock.Standard")));
}

const TWO_DECLARATIONS: &str = "#if NET
class Clock { public int Now() => 0; }
#else
class Clock { public int Now() => 1; }
class OnlyOld : Clock { void Unused() { } }
#endif
class User {
    int Both(Clock clock) {
        var now = clock.Now();
#if NETFRAMEWORK
        now += clock.Now() + Old();
#elif SILVERLIGHT
        now += clock.Now();
#endif
        return now;
    }
    int Old() => 0;
    int Never() => 0;
}";

#[test]
fn references_cover_every_framework_and_name_those_that_differ() {
    let fixture = library("net8.0;net48;net472", TWO_DECLARATIONS);
    let by_name = references(&fixture, "Clock.Now");
    expect![[r#"
        Lib/a.cs L2-2: public int Now()
        Lib/a.cs L4-4: public int Now()
        2 proved, 1 possible, 1 file
        Lib/a.cs
          L9:25 call User.Both: var now = clock.Now();
          L11:22 call User.Both (net472, net48 only): now += clock.Now() + Old();
          L13:22? other User.Both: now += clock.Now();
    "#]]
    .assert_eq(&by_name);
    assert_eq!(references(&fixture, "Lib/a.cs:4:Now"), by_name);
    expect![[r#"
        Lib/a.cs L9-9: int now
        2 proved, 0 possible, 1 file
        Lib/a.cs
          L11:9 write User.Both (net472, net48 only): now += clock.Now() + Old();
          L15:16 read User.Both: return now;
    "#]]
    .assert_eq(&references(&fixture, "Lib/a.cs:9:now"));
}

#[test]
fn listings_show_the_main_framework_once() {
    let fixture = library("net8.0;net48", TWO_DECLARATIONS);
    let alone = library("net8.0", TWO_DECLARATIONS);
    assert_eq!(fixture.outline(), alone.outline());
    for (tool, arguments) in [
        ("get_symbol", json!({ "symbol": "Clock" })),
        ("get_type_hierarchy", json!({ "symbol": "Clock" })),
        ("find_symbol", json!({ "query": "Now" })),
        ("get_complexity_metrics", json!({})),
        ("get_architecture", json!({})),
    ] {
        let answer = fixture.call(tool, arguments.clone());
        assert!(!answer.contains("next: "), "{answer}");
        assert_eq!(answer, alone.call(tool, arguments), "{tool}");
    }
    assert_eq!(fixture.doctor()["projects"].as_array().unwrap().len(), 1);
}

#[test]
fn code_is_dead_only_if_no_framework_uses_it() {
    let fixture = library(
        "net8.0;net48",
        &format!("{TWO_DECLARATIONS}\npublic class Root {{ public object User = new User(); }}"),
    );
    expect![[r#"
        Lib/a.cs L5-5: void Unused()
        Lib/a.cs L8-16: int Both(Clock clock)
        Lib/a.cs L18-18: int Never()"#]]
    .assert_eq(&fixture.call("find_dead_code", json!({})));
}

#[test]
fn a_named_framework_is_analysed_alone_but_a_rename_reaches_all() {
    let files = library_files("net8.0;net48", &TWO_DECLARATIONS.replace("SILVERLIGHT", "NET"));
    let editor = Editor::of(files, Options { framework: Some("net8.0".into()), ..Options::default() });
    assert!(references(&editor.fixture, "Clock.Now").contains("2 proved, 2 possible"));
    let renamed = editor.call("rename_symbol", json!({ "symbol": "Clock.Now", "newName": "Time" }));
    assert!(renamed.contains("(5 places)"), "{renamed}");
}

#[test]
fn a_hierarchy_crosses_to_the_framework_that_a_project_references() {
    let text = project("Lib", "net10.0;netstandard2.0", "")
        + "//- Lib/a.cs\npublic interface IShape { void Draw(); }\npublic abstract class Shape : IShape { public abstract void Draw(); }\n"
        + &project("App", "net8.0", REFERENCE)
        + "//- App/a.cs\nclass Circle : Shape { public override void Draw() { } }";
    let fixture = Fixture::new(&text);
    let types = fixture.call("find_inheritance", json!({ "typeDeclaration": "public interface IShape" }));
    let methods = fixture.call("get_type_hierarchy", json!({ "symbol": "IShape.Draw" }));
    expect![[r#"
        Lib/a.cs L1-1: public interface IShape
        	-Lib/a.cs L2-2: public abstract class Shape : IShape
        		-App/a.cs L1-1: class Circle : Shape
        Lib/a.cs L1-1: void Draw()
        overridden or implemented by :
        	-Lib/a.cs L2-2: public abstract void Draw()
        		-App/a.cs L1-1: public override void Draw()
    "#]]
    .assert_eq(&format!("{types}\n{methods}\n"));
}

#[test]
fn only_a_project_that_references_asp_net_core_sees_it() {
    let code = "class Home : Microsoft.AspNetCore.Mvc.Controller { }\n";
    let web = "<FrameworkReference Include='Microsoft.AspNetCore.App' />";
    let text = format!(
        "{}//- Lib/a.cs\n{code}{}//- Above/a.cs\n{code}{}//- Plain/a.cs\n{code}",
        project("Lib", "net8.0", web),
        project("Above", "net8.0", REFERENCE),
        project("Plain", "net8.0", "")
    );
    expect![[r#"
        Plain/a.cs L1:24 error CS0234: the namespace Microsoft has no type or namespace AspNetCore
    "#]]
    .assert_eq(&errors(&Fixture::new(&text)));
}

#[test]
fn net_framework_has_only_the_assemblies_that_the_project_names() {
    let code = "//- Lib/a.cs\nclass A { System.Net.Http.HttpClient client; }";
    let with = |items| errors(&Fixture::new(&(project("Lib", "net48", items) + code)));
    assert!(with("").contains("CS0234"));
    assert_eq!(with("<Reference Include='System.Net.Http, Version=4.2.0.0' />"), "");
    assert!(with("<Reference Include='System.Web' />").contains("not judged"));
}

#[test]
fn a_framework_that_is_known_only_by_a_neighbour_proves_no_missing_api() {
    for framework in ["net11.0", "netcoreapp2.1", "net8.0-android", "net35"] {
        let found = errors(&library(framework, "class A { object Id() => System.Guid.Novel(); }"));
        assert!(found.contains("its class library is not the one at hand"), "{framework}: {found}");
    }
}

#[test]
fn a_project_between_two_frameworks_of_a_library_passes_its_types_through() {
    let projects = [
        project("Lib", "net10.0;netstandard2.0", ""),
        project("Legacy", "netstandard2.0", REFERENCE),
        project("Older", "netstandard2.0", "<ProjectReference Include='../Legacy/Legacy.csproj' />"),
        project("App", "net10.0", "<ProjectReference Include='../Older/Older.csproj' />"),
    ];
    let code = "//- Lib/a.cs
using System; public interface IStore { void Put(Parcel parcel); }
public class Parcel {
#if !NET
    public int Old;
#endif
}
//- Legacy/b.cs
using System; public abstract class Scale : IStore {
    public int Weigh(Parcel parcel) => parcel.Old;
    public abstract void Put(Parcel parcel); }
//- Older/c.cs
public class Balance : Scale { public override void Put(Parcel parcel) { } }
//- App/d.cs
class Digital : Balance {
    public override void Put(Parcel parcel) => Weigh(parcel);
    IStore Store(Balance balance) => (Scale)balance; }";
    let files = Fixture::files(&format!("{}{code}", projects.concat()));
    let fixture = Fixture::opened(files.clone(), Options { workspace: "/w".into(), ..Options::default() });
    let heirs = fixture.call("get_type_hierarchy", json!({ "symbol": "Scale" }));
    let editor = Editor::of(files, Options::default());
    editor.call("rename_symbol", json!({ "symbol": "IStore.Put", "newName": "Keep" }));
    editor.call("organize_usings", json!({ "path": "Legacy/b.cs" }));
    let answers = [errors(&fixture), references(&fixture, "Scale.Weigh"), heirs, editor.changed()];
    expect![[r#"

        Legacy/b.cs L2-2: public int Weigh(Parcel parcel)
        1 proved, 0 possible, 1 file
        App/d.cs
          L2:48 call Digital.Put: public override void Put(Parcel parcel) => Weigh(parcel);

        Legacy/b.cs L1-3: public abstract class Scale : IStore
        bases :
        	-Lib/a.cs L1-1: public interface IStore
        derived :
        	-Older/c.cs L1-1: public class Balance : Scale
        		-App/d.cs L1-3: class Digital : Balance
        //- App/d.cs
        class Digital : Balance {
            public override void Keep(Parcel parcel) => Weigh(parcel);
            IStore Store(Balance balance) => (Scale)balance; }//- Legacy/b.cs
        public abstract class Scale : IStore {
            public int Weigh(Parcel parcel) => parcel.Old;
            public abstract void Keep(Parcel parcel); }
        //- Lib/a.cs
        using System; public interface IStore { void Keep(Parcel parcel); }
        public class Parcel {
        #if !NET
            public int Old;
        #endif
        }
        //- Older/c.cs
        public class Balance : Scale { public override void Keep(Parcel parcel) { } }
    "#]]
    .assert_eq(&answers.join("\n"));
}

#[test]
fn variance_follows_the_framework() {
    let code = "using System.Collections.Generic; static class A {
    static void Take(object any) { }
    static void Take(IEnumerable<object> all) { }
    static void Call() => Take(new List<string>()); }";
    assert!(references(&library("net8.0;net35", code), "A.Take(object)").contains("L4:27 call A.Call (net35 only)"));
}

#[test]
fn a_missing_backport_is_built_in() {
    let code = "//- Lib/a.cs\nusing System; static class A { static void Take(string text) { }
    static void Take(ReadOnlySpan<char> text) { } static void Call() => Take(\"a\".AsSpan()); }";
    let with_package = |name| {
        let package = format!("<PackageReference Include='{name}' Version='4.5.5' />");
        let fixture = Fixture::new(&format!("{}{code}", project("Lib", "netstandard2.0;net472", &package)));
        references(&fixture, "Lib/a.cs:2:Take")
    };
    assert!(with_package("System.Memory").contains("1 proved, 0 possible"));
    assert!(with_package("Other").contains("0 proved, 1 possible"));
}

#[test]
fn an_overload_that_may_not_apply_outranks_no_other() {
    let code = "using System.Runtime.CompilerServices; static class A {
    [OverloadResolutionPriority(1)] static void Take(string text) { }
    static void Take(int number) { }
    static void Call(Missing any) => Take(any.Value); }";
    assert!(references(&library("net10.0", code), "A.Take(string)").contains("0 proved, 1 possible"));
}

#[test]
fn a_range_is_one_even_where_a_generator_supplies_its_type() {
    let package = "<PackageReference Include='PolySharp' Version='1.15.0' PrivateAssets='all' />";
    let code = "//- Lib/a.cs\nstatic class A { static void Take(string text) { } static void Take(char letter) { }
    static void Call(string text) { Take(text[1..]); Take(text[^1]); string rest = text[..2]; } }";
    let fixture = Fixture::new(&format!("{}{code}", project("Lib", "netstandard2.0", package)));
    assert_eq!(errors(&fixture), "");
    assert!(references(&fixture, "A.Take(string)").contains("1 proved, 0 possible"));
    assert!(references(&fixture, "A.Take(char)").contains("1 proved, 0 possible"));
}
