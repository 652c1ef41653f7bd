//! The rules of the language, the compiler's warnings, fixes as edits, and what earns the verdict `clean`.

use expect_test::expect;
use serde_json::{Value, json};

use super::fixture::Fixture;

fn project(properties: &str, files: &str) -> Fixture {
    Fixture::new(&format!(
        "{files}\n//- P.csproj\n<Project Sdk='Microsoft.NET.Sdk'><PropertyGroup><TargetFramework>net10.0</TargetFramework>\
         <AllowUnsafeBlocks>true</AllowUnsafeBlocks>{properties}</PropertyGroup></Project>"
    ))
}

fn findings(fixture: &Fixture) -> Vec<Value> {
    let answer = fixture.finish(fixture.session.call("check", &json!({ "limit": 0 }))).unwrap();
    answer.to_json()["findings"]["entries"].as_array().unwrap().clone()
}

fn listed(fixture: &Fixture, severity: &str) -> Vec<String> {
    let all = findings(fixture).into_iter().filter(|it| it["severity"] == severity);
    all.map(|it| format!("{} {}", it["line"], it["id"].as_str().unwrap())).collect()
}

/// What the comments that start so name, as `listed` gives it.
fn named(code: &str, start: &str) -> Vec<String> {
    code.lines()
        .zip(1..)
        .filter_map(|(line, number)| Some(format!("{number} CS{}", line.split_once(start)?.1)))
        .collect()
}

fn verdict(fixture: &Fixture) -> String {
    fixture.call("check", json!({})).lines().next().unwrap().replace("verdict : ", "")
}

#[test]
fn the_errors_are_the_compilers() {
    let files = [
        include_str!("../../../tests/fixtures/verdicts/Declarations.cs"),
        include_str!("../../../tests/fixtures/verdicts/Bodies.cs"),
        include_str!("../../../tests/fixtures/verdicts/Conversions.cs"),
        include_str!("../../../tests/fixtures/verdicts/Interfaces.cs"),
        include_str!("../../../tests/fixtures/verdicts/Members.cs"),
        include_str!("../../../tests/fixtures/verdicts/Patterns.cs"),
        include_str!("../../../tests/fixtures/verdicts/Records.cs"),
        include_str!("../../../tests/fixtures/verdicts/Statements.cs"),
        include_str!("../../../tests/fixtures/verdicts/Structs.cs"),
        include_str!("../../../tests/fixtures/verdicts/Syntax.cs"),
        include_str!("../../../tests/fixtures/verdicts/Tuples.cs"),
    ];
    for code in files {
        assert_eq!(listed(&project("", code), "error"), named(code, "// CS"), "{}", &code[..60]);
    }
}

#[test]
fn what_the_compiler_accepts_is_clean() {
    assert_eq!(verdict(&project("", include_str!("../../../tests/fixtures/verdicts/Accepted.cs"))), "clean");
}

#[test]
fn what_the_compiler_accepts_and_we_cannot_judge_is_no_error() {
    let programs = [
        "class A { public virtual void F(System.Action<dynamic> a) { } }
         class B : A { public override void F(System.Action<object> a) => new B().F(x => x.Any()); }",
        "[method: Missing(Name)] class A { }",
        "abstract class A<T> { public abstract void M<U>() where U : T; }
         class B : A<int> { static void F<U>() where U : struct { } public override void M<U>() => F<U>(); }",
        "class A { static void F<T>(ref T x) { } System.Linq.Expressions.Expression<System.Action<dynamic>> e = x => F(ref x); }",
        "static class A { static int F(this object o) => 0; static void M(object o) => M(o.F); }",
        "class A { void M() { switch (\"a\") { case null when true: } } }",
    ];
    for code in programs {
        assert_eq!(listed(&project("", code), "error"), [""; 0], "{code}");
    }
}

#[test]
fn what_only_a_whole_file_can_show_is_judged() {
    let programs = [
        ("class A { string s = \"\"\"\n  a\n b\n  \"\"\"; }", "3 CS8999"),
        ("class A { string s = \"\"\"\n  a \"\"\"; }", "2 CS9000"),
        ("class A {\n<<<<<<< HEAD\n}", "2 CS8300"),
        ("#if A B\n#endif", "1 CS1025"),
        ("#if A\n#elif 1\n#endif", "2 CS1517"),
        ("#if (A == B\n#endif", "1 CS1026"),
        ("#if false\n#nonsense\n#endif", "2 CS1024"),
        ("#define A B", "1 CS1025"),
        ("class A { ref readonly int F(in int x = 1) => ref x; ref readonly int M() => ref F(); }", "1 CS8156"),
        (
            "ref struct S { int this[System.Span<int> s] => 0;
             static int M(ref S outer) { System.Span<int> inner = stackalloc int[1]; return outer[inner]; } }",
            "2 CS8352",
        ),
        ("enum E { A = this }", "1 CS0026"),
        ("#line 0\n", "1 CS1576"),
        ("F();\nstatic int F() => args.Length;", "2 CS8421"),
        ("using Pointer = int*;", "1 CS0214"),
        ("global using static A;\nfile class A { }", "1 CS9055"),
        ("return 1;\nreturn;", "2 CS0126"),
        ("int a = 0;\nclass Program { }", "2 CS0260"),
    ];
    for (code, error) in programs {
        let program =
            project("<OutputType>Exe</OutputType>", &format!("{code}\nclass Start {{ static void Main() {{ }} }}"));
        assert!(listed(&program, "error").contains(&error.to_owned()), "{code}");
    }
}

#[test]
fn a_use_of_what_is_experimental_is_an_error_unless_it_is_suppressed() {
    let code = "class A { [System.Diagnostics.CodeAnalysis.Experimental(\"NEW1\")] void M() { }\nvoid N() => M(); }";
    assert_eq!(listed(&project("", code), "error"), ["2 NEW1"]);
    assert_eq!(verdict(&project("<NoWarn>NEW1</NoWarn>", code)), "clean");
    assert_eq!(verdict(&project("", &format!("#pragma warning disable NEW1\n{code}"))), "clean");
}

#[test]
fn a_documentation_comment_needs_a_declaration() {
    let code = "/// A.\nclass A {\n/// M.\nvoid M() {\n/// In a body.\nM(); }\n/// At the end.\n}";
    let documented = project("<GenerateDocumentationFile>true</GenerateDocumentationFile>", code);
    assert_eq!(listed(&documented, "warning"), ["5 CS1587", "7 CS1587"]);
    assert_eq!(findings(&project("", code)).len(), 0);
}

#[test]
fn what_a_missing_package_could_explain_is_no_error() {
    let code = r#"
        //- A.cs
        #nullable enable
        using static Drawing.Shapes;
        using static Own;
        static class Own { public static int Circle(int radius) => radius; }
        namespace Paper { interface Pen { } }
        namespace Paper.Further { using Drawing; class B { object pen = new Pen(); } }
        class A {
            Drawing.Color Color { get; } = Color.Red;
            int M(Drawing.Pen pen, string? text) => !pen?.IsThin() ?? true ? Circle(1, 2) : text.Length;
        }
        //- P.csproj
        <Project Sdk="Microsoft.NET.Sdk">
          <PropertyGroup><TargetFramework>net10.0</TargetFramework><TreatWarningsAsErrors>true</TreatWarningsAsErrors></PropertyGroup>
          <ItemGroup><PackageReference Include="Drawing" Version="1.0.0" /></ItemGroup>
        </Project>"#;
    assert_eq!(verdict(&Fixture::new(code)), "unknown");
}

#[test]
fn the_preview_of_a_later_language_is_not_judged() {
    let union = "class A { public union Pet(int, string); }";
    let with = "class A { System.Collections.Generic.List<int> M(object a) => [with(a is null ? 1 : 2), 1]; }";
    assert_eq!([union, with].map(|code| verdict(&project("", code))), ["unknown"; 2]);
}

#[test]
fn the_warnings_are_the_compilers_and_leave_the_verdict_clean() {
    let code = include_str!("../../../tests/fixtures/verdicts/Warnings.cs");
    let fixture = project("", code);
    assert_eq!(listed(&fixture, "warning"), named(code, "// warning CS"));
    assert_eq!(verdict(&fixture), "clean");
}

#[test]
fn every_syntax_error_of_a_file_is_reported_and_the_other_members_are_judged() {
    let code = "class A {
        void M() { int a = 1 } // CS1002
        void N() { M(; } // CS1026
        int P() { } // CS0161
        }";
    let errors = listed(&project("", code), "error");
    assert_eq!(errors[..2], named(code, "// CS")[..2]);
    let balanced = code.replace("M(;", "M();").replace("// CS1026", "");
    assert_eq!(listed(&project("", &balanced), "error"), named(&balanced, "// CS"));
}

#[test]
fn a_feature_needs_its_version_of_the_language() {
    let code = "record Person(string Name);";
    assert_eq!(listed(&project("<LangVersion>8</LangVersion>", code), "error"), ["1 CS8400"]);
    assert_eq!(verdict(&project("<LangVersion>9</LangVersion>", code)), "clean");
}

#[test]
fn the_project_and_its_editorconfig_say_what_a_warning_is() {
    let code = "//- A.cs\nclass A { void M() { int unused; } }";
    let configured = |level| format!("{code}\n//- .editorconfig\n[*.cs]\ndotnet_diagnostic.CS0168.severity = {level}");
    let strict = "<TreatWarningsAsErrors>true</TreatWarningsAsErrors>";
    assert_eq!(listed(&project("", code), "warning"), ["1 CS0168"]);
    assert_eq!(listed(&project(strict, code), "error"), ["1 CS0168"]);
    assert_eq!(listed(&project("<WarningsAsErrors>CS0168</WarningsAsErrors>", code), "error"), ["1 CS0168"]);
    assert_eq!(listed(&project("", &configured("error")), "error"), ["1 CS0168"]);
    assert_eq!(verdict(&project(&format!("{strict}<WarningsNotAsErrors>CS0168</WarningsNotAsErrors>"), code)), "clean");
    assert_eq!(findings(&project(&format!("{strict}<NoWarn>168</NoWarn>"), code)).len(), 0);
    assert_eq!(findings(&project(strict, &configured("none"))).len(), 0);
}

#[test]
fn a_construct_without_rules_is_named_and_keeps_the_verdict_open() {
    let fixture = project("", "unsafe class A { public delegate*<void> Callback; }");
    expect![[r#"
        verdict : unknown
        decided by : the built-in binder, which in 1 file proved no error; the compiler, under --trust, can judge the rest
        ... [not judged: a function pointer, in 1 place, as at a.cs L1]"#]].assert_eq(&fixture.call("check", json!({})));
}

#[test]
fn an_edit_mends_its_error() {
    let broken = [
        "class A { public StringBuilder Text; }",
        "using System;\nclass A { public StringBuilder Text; }",
        "class A { int M(int count) => cuont; }",
        "class A { int M() { return 1 } }",
        "class A { int M() { return M; } }",
        "class A { void M(int n) { switch (n) { case 1: n++; } } }",
        "partial class A { } class A { }",
        "using System.Threading.Tasks; class A { async Task<int> M() { int n = M(); return n; } }",
        "using System.Threading.Tasks; class A { Task<int> M() { await M(); throw null; } }",
    ];
    for code in broken {
        let edit = findings(&project("", code))[0]["edit"].clone();
        let offset = |line: &str, column: &str| {
            let number = |key: &str| edit[key].as_u64().unwrap_or_else(|| panic!("no edit for {code}")) as usize - 1;
            code.split_inclusive('\n').take(number(line)).map(str::len).sum::<usize>() + number(column)
        };
        let mut mended = code.to_owned();
        mended.replace_range(offset("line", "column")..offset("endLine", "endColumn"), edit["text"].as_str().unwrap());
        assert_eq!(verdict(&project("", &mended)), "clean", "{mended}");
    }
}
