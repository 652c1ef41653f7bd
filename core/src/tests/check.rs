//! The built-in tier of `check`.

use expect_test::expect;
use serde_json::json;

use super::fixture::Fixture;

fn project(items: &str, code: &str) -> Fixture {
    Fixture::new(&format!(
        "{code}\n//- P.csproj\n<Project Sdk='Microsoft.NET.Sdk'><PropertyGroup><TargetFramework>net10.0</TargetFramework>\
         </PropertyGroup><ItemGroup>{items}</ItemGroup></Project>"
    ))
}

/// Each error as its line and id.
fn errors(fixture: &Fixture) -> Vec<String> {
    let answer = fixture.call("check", json!({ "limit": 0 }));
    assert!(answer.starts_with("verdict : "), "{answer}");
    let brief = |line: &str| {
        let (place, rest) = line.split_once(" error CS")?;
        Some(format!("{} CS{}", place.rsplit_once(" L")?.1.split(':').next()?, &rest[..4]))
    };
    answer.lines().filter_map(brief).collect()
}

/// The errors must be exactly those that the comments at the ends of the lines name.
fn check(items: &str, code: &str) {
    let lines = code.lines().enumerate();
    let expected = lines.filter_map(|(at, line)| Some(format!("{} {}", at + 1, line.split_once("// ")?.1)));
    assert_eq!(errors(&project(items, code)), expected.collect::<Vec<_>>());
}

#[test]
fn every_error_of_the_fixture_is_proved_and_no_other() {
    check("", include_str!("../../../tests/fixtures/errors/Errors.cs"));
}

#[test]
fn the_binders_fixtures_have_no_error() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/fixtures/binder");
    #[expect(clippy::disallowed_methods, reason = "the fixtures are files")]
    let files = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).map(|path| {
        format!("//- {}\n{}", path.file_name().unwrap().display(), std::fs::read_to_string(&path).unwrap())
    });
    let answer = Fixture::new(&files.collect::<String>()).call("check", json!({ "severity": "error" }));
    let unseen = "... [not judged: what we cannot see, since we may not have all of its files and options]";
    assert_eq!(answer.lines().skip(2).collect::<Vec<_>>(), [unseen]);
}

#[test]
fn an_extension_method_is_no_member_to_initialize_or_match() {
    let code = "using System.Linq; class Order { }
        class A { object M() => new Order { Count = 1 }; // CS0117
            bool N(Order order) => order is { Count: 1 }; } // CS0117";
    check("", code);
}

#[test]
fn top_level_statements_declare_program() {
    let fixture = Fixture::new(
        "//- Main.cs\nLog<Program>.Write(Greeting());\n\
         //- Log.cs\nstatic class Log<T> { public static void Write(string text) => _ = new Program(); }\n\
         //- More.cs\npartial class Program { static string Greeting() => nameof(Program); }",
    );
    assert_eq!(errors(&fixture), [""; 0]);
    let answer = fixture.call("find_references", json!({ "symbol": "Program" }));
    assert!(answer.contains("3 proved, 0 possible, 3 files"), "{answer}");
    let alone = Fixture::new("_ = typeof(Program);");
    assert!(alone.call("find_references", json!({ "symbol": "Program" })).contains("1 proved"));
    assert!(!alone.types().contains("Program"));
}

#[test]
fn a_member_past_a_limit_gets_no_error_and_the_limit_is_named() {
    let deep = format!("{}Get(out var x){}", "(".repeat(700), ")".repeat(700));
    let fixture = project("", &format!("class A {{ int Get(out int x) => x = 0; int M() => {deep} + x; }}"));
    let answer = fixture.call("check", json!({}));
    assert!(answer.contains("1 member past a limit, as at a.cs L1: it nests deeper than the limit of 600"), "{answer}");
    assert_eq!(errors(&fixture), [""; 0]);
    assert!(fixture.call("find_references", json!({ "symbol": "A.Get" })).contains("0 proved, 1 possible"));
}

#[test]
fn what_a_missing_package_could_explain_is_counted_and_not_reported() {
    let code = "using Lost;
        partial class A : Base { override void M() => Inherited(); }
        class B { void N(int n, Thing t) {
            n.Should(); Assert.True(t.Any); N(t, t);
            raw.Open(); eShop.Api.Start();
            undefined++; // CS0103
            orderStore.Save(); // CS0103
            _ = new B(1); // CS1729
        } }";
    let package = "<PackageReference Include='Lost' Version='1'/>";
    check(package, code);
    let answer = project(package, code).call("check", json!({}));
    assert!(
        answer.ends_with("... [not judged: 8 places that may be no errors, since packages are missing]"),
        "{answer}"
    );
}

#[test]
fn a_project_that_the_solution_never_builds_is_checked_only_on_request() {
    let slnx = "All.slnx\n<Solution><Project Path='A/A.csproj'><Build Solution='Release|*' Project='false'/></Project>
        <Project Path='B/B.csproj'><Build Project='false'/></Project></Solution>";
    let sln = r#"All.sln
        Microsoft Visual Studio Solution File
        Project("{0}") = "A", "A\A.csproj", "{A}"
        Project("{0}") = "B", "b\B.csproj", "{B}"
        {A}.Debug|Any CPU.ActiveCfg = Debug|Any CPU
        {a}.Debug|Any CPU.Build.0 = Debug|Any CPU
        {B}.Debug|Any CPU.ActiveCfg = Debug|Any CPU"#;
    let file = |name| {
        format!(
            "//- {name}/{name}.csproj\n<Project Sdk='Microsoft.NET.Sdk'/>\n//- {name}/C.cs\nclass C {{ int m = local{name}X; }}\n"
        )
    };
    for solution in [slnx, sln] {
        let fixture = Fixture::new(&format!("{}{}//- {solution}", file("A"), file("B")));
        let whole = fixture.call("check", json!({}));
        assert!(whole.contains("AX") && !whole.contains("BX"), "{whole}");
        assert!(whole.ends_with("... [not checked, since the solution does not build them: B]"), "{whole}");
        assert!(fixture.call("check", json!({ "project": "B" })).contains("BX"));
    }
}

#[test]
fn a_missing_package_may_hold_the_attribute_or_remove_the_file() {
    let code =
        "[Config(1), Slow(1)] class A { class Config : ManualConfig { } class Slow : FactAttribute { } } // CS1729
//- One.verified.cs\nclass B { }\n//- Two.verified.cs\nclass B { }";
    check("<PackageReference Include='Lost' Version='1'/>", code);
}

#[test]
fn the_output_of_a_snapshot_test_is_counted_as_not_judged() {
    let answer = project("", "class A { }\n//- One.verified.cs\nclass B { Nope n; }").call("check", json!({}));
    assert!(answer.contains("which in 1 file proved no error"), "{answer}");
    assert!(answer.ends_with("... [not judged: 1 file of snapshot tests' output]"), "{answer}");
}

#[test]
fn a_target_can_grant_access_to_internals() {
    let errors_with = |target: &str| {
        let project = |rest: &str| {
            format!(
                "<Project Sdk='Microsoft.NET.Sdk'><PropertyGroup><TargetFramework>net10.0</TargetFramework></PropertyGroup>{rest}</Project>"
            )
        };
        let library = project(&format!(
            "<Target Name='T'><ItemGroup>{target}</ItemGroup></Target><ItemGroup><Pal Include='X;Tests'/></ItemGroup>"
        ));
        let tests = project("<ItemGroup><ProjectReference Include='../A/A.csproj'/></ItemGroup>");
        errors(&Fixture::new(&format!(
            "//- A/A.csproj\n{library}\n//- A/a.cs\nclass A {{ }}\n//- B/A.Tests.csproj\n{tests}\n//- B/b.cs\nclass B : A {{ }}"
        )))
    };
    assert_eq!(errors_with(""), ["1 CS0122"]);
    assert_eq!(errors_with("<InternalsVisibleTo Include='A.%(Pal.Identity)'/>"), [""; 0]);
    let attribute = "<AssemblyAttribute Include='System.Runtime.CompilerServices.InternalsVisibleTo'>
        <_Parameter1>$(MSBuildProjectName).%(Pal.Identity), PublicKey=00</_Parameter1></AssemblyAttribute>";
    assert_eq!(errors_with(attribute), [""; 0]);
}

#[test]
fn what_a_generator_could_add_is_not_reported() {
    check(
        "",
        "using System.Text.Json.Serialization; [JsonSerializable(typeof(A))] partial class C; class A { object o = C.Default.B; }",
    );
    check("", "partial class Context { } class A { object o = Context.Default; } // CS0117");
    assert_eq!(errors(&project("", "class A { Counter c; }\n//- Counter.razor\n<p/>")), [""; 0]);
}

#[test]
fn syntax_errors_are_reported_only_where_they_are_certain() {
    for (body, id) in [
        ("var x = 1\n int y = x;", "CS1002"),
        ("return 1 ", "CS1002"),
        ("M(1;", "CS1026"),
        ("var a = b[1;", "CS1003"),
        ("{", "CS1513"),
        ("}", "CS1022"),
        ("int x = ;", "CS1525"),
        ("this.;", "CS1001"),
        ("int n = 1; return new int[ref n].Length;", "CS1525"),
        ("var s = \"text;\n", "CS1010"),
    ] {
        assert_eq!(errors(&project("", &format!("class A {{ int M() {{ {body} }} }}"))), [format!("1 {id}")], "{body}");
    }
    // `__makeref` leaves the member to tree-sitter, which cannot read that pattern.
    let answer =
        project("", "class A { bool M(object o) => __reftype(__makeref(o)) is (1) { }; }").call("check", json!({}));
    assert!(
        answer.starts_with("verdict : unknown") && answer.contains("1 member that our parser cannot read"),
        "{answer}"
    );
}

#[test]
fn a_report_suggests_the_using_or_the_near_name() {
    let code = "class A { int _count; void M(int[] all, string text) {\nStringBuilder b;\n_cuont++;\n_ = text.Lenght;\nall.Any(); } }";
    let fixture = project("", code);
    let snippet = json!({ "snippet": "var a = new A();\na.Missing();" });
    let answers = [json!({}), snippet, json!({ "snippet": "A a = new();" }), json!({ "path": "nothing.cs" })];
    expect![[r#"
        verdict : errors
        decided by : the built-in binder, which in 1 file proved 4 errors
        a.cs L2:1 error CS0246: the type or namespace StringBuilder is not found
          fix: add using System.Text;
        a.cs L3:1 error CS0103: the name _cuont does not exist here
          fix: did you mean _count?
        a.cs L4:10 error CS1061: string has no member Lenght, and no extension in scope gives it one
          fix: did you mean Length?
        a.cs L5:5 error CS1061: int[] has no member Any, and no extension in scope gives it one
          fix: add using System.Linq;
        a.cs L1:15 warning CS0169: the field _count is never used
        a.cs L2:15 warning CS0168: b is declared but never used

        verdict : errors
        decided by : the built-in binder, which in 1 file proved 1 error
        (snippet) L2:3 error CS1061: A has no member Missing, and no extension in scope gives it one

        verdict : unknown
        decided by : the built-in binder, which in 1 file proved no error; the compiler, under --trust, can judge the rest
        ... [not judged: what we cannot see, since we may not have all of its files and options]

        not_found: path "nothing.cs" does not exist
        next: pass a path that is absolute or relative to /w"#]].assert_eq(&answers.map(|arguments| fixture.call("check", arguments)).join("\n\n"));
}

#[test]
fn an_enums_initializer_takes_the_constants_of_another_as_numbers() {
    check("", "enum A { X } class C { public const A Y = A.X; } enum B { P = A.X, Q = 1 + A.X, R = C.Y | P }");
}

#[test]
fn top_level_statements_return_a_value_on_every_path_or_none() {
    let program = |code: &str| {
        errors(&Fixture::new(&format!(
            "{code}\n//- P.csproj\n<Project Sdk='Microsoft.NET.Sdk'><PropertyGroup><TargetFramework>net10.0</TargetFramework><OutputType>Exe</OutputType></PropertyGroup></Project>"
        )))
    };
    assert_eq!(program("if (args.Length > 0) return 1;\nSystem.Console.Write(1);"), ["1 CS0161"]);
    assert_eq!(program("if (args.Length > 0) return 1;\nreturn Zero();\nint Zero() => 0;"), [""; 0]);
}

#[test]
fn what_is_kept_on_the_stack_across_an_await_is_not_clean() {
    let is_clean = |statements: &str| {
        let code = format!(
            "using System; using System.Threading.Tasks; class A {{ async Task M(string text, int[] all, Task<int> next) {{ {statements} }} }}"
        );
        project("", &code).call("check", json!({})).starts_with("verdict : clean")
    };
    assert!(is_clean("var span = text.AsSpan(); Console.Write(span.Length); Console.Write(await next);"));
    assert!(is_clean("foreach (var letter in text.AsSpan()) { } Console.Write(text.Substring(await next));"));
    for statements in [
        "var span = text.AsSpan(); while (span.Length > 0) await next;",
        "foreach (var letter in text.AsSpan()) await next;",
        "using var scope = new System.Threading.Lock().EnterScope(); await next;",
        "if (text.AsSpan() is var span) { await next; Console.Write(span.Length); }",
        "Console.Write(all.Contains(await next));",
        "all.AsSpan()[0] = await next;",
        "Console.Write(string.Concat(text.AsSpan(), (await next).ToString()));",
        "Console.Write($\"{text.AsSpan()} {await next}\");",
    ] {
        assert!(!is_clean(statements), "{statements}");
    }
}
