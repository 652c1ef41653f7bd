//! Workspaces with the paths of Windows and macOS.

use serde_json::json;

use super::fixture::Fixture;
use crate::Options;

const SOLUTION: &str = r#"
//- .git/HEAD
//- Directory.Build.props
<Project><PropertyGroup><DefineConstants>ON</DefineConstants></PropertyGroup></Project>
//- All.slnx
<Solution><Project Path="App\App.csproj" /><Project Path="Old\Old.csproj" /></Solution>
//- App/App.csproj
<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup><TargetFramework>net10.0</TargetFramework></PropertyGroup>
  <ItemGroup><Compile Include="$(MSBuildThisFileDirectory)..\Shared\*.cs" /></ItemGroup>
</Project>
//- App/A.cs
#if ON
class A : Shared { }
#endif
//- Shared/Shared.cs
class Shared { }
//- Old/Old.csproj
<Project>
  <ItemGroup><Compile Include="O.cs" /></ItemGroup>
  <Import Project="$(MSBuildToolsPath)\Microsoft.CSharp.targets" />
</Project>
//- Old/O.cs
class O { }
"#;

/// `top` is the workspace as `core` spells it, and `given` as the host does.
fn on_windows(top: &str, given: &str) -> Fixture {
    let files = Fixture::files(SOLUTION).into_iter().map(|(path, bytes)| (path.replacen("/w", top, 1), bytes));
    let toolsets = vec!["all".to_owned()];
    let options =
        Options { workspace: given.to_owned(), os: Some("windows".to_owned()), toolsets, ..Options::default() };
    Fixture::opened(files.collect(), options)
}

#[test]
fn a_solution_loads_the_same_on_a_drive_and_on_a_share_however_they_are_spelled() {
    let expected = Fixture::new(SOLUTION).types();
    assert_eq!(expected.lines().count(), 3, "{expected}");
    for (top, given) in [
        ("C:/w", r"c:\W"),
        ("C:/w", r"\\?\C:\w\All.slnx"),
        ("C:", r"C:\All.slnx"),
        ("//server/share/w", r"\\server\share\w"),
        ("//server/share/w", r"\\?\UNC\server\share\w"),
        ("//server/share", r"\\server\share\All.slnx"),
    ] {
        let fixture = on_windows(top, given);
        assert_eq!(fixture.types(), expected, "{given}");
        let native = top.replace('/', "\\").to_lowercase();
        for path in [format!(r"{native}\app\a.cs"), r"App\A.cs".to_owned()] {
            let found = fixture.call("search_regex", json!({ "path": path, "pattern": "class" }));
            assert_eq!(found, "App/A.cs L2: class A : Shared { }", "{path}");
        }
    }
}

#[test]
fn after_lost_events_every_drive_is_read_again() {
    let mut fixture = on_windows("C:/w", "C:/w");
    fixture.files.insert("C:/w/Old/O.cs".to_owned(), b"class Later { }".to_vec());
    fixture.session.invalidate(&["/".to_owned()]);
    assert!(fixture.types().contains("class Later"));
}

#[test]
fn a_name_that_windows_cannot_have_is_not_staged_there() {
    let fixture = on_windows("C:/w", "C:/w");
    fixture.call("transaction_start", json!({}));
    for path in ["App/Aux.cs", "App/a?.cs", "App/sub./a.cs"] {
        let answer = fixture.call("edit_file", json!({ "path": path, "action": "create", "content": "" }));
        assert!(answer.starts_with("invalid_args: Windows cannot have"), "{path}: {answer}");
    }
}

#[test]
fn a_name_with_a_decomposed_accent_is_found_by_its_composed_one() {
    let fixture = Fixture::new(
        "//- App/App.csproj
<Project Sdk='Microsoft.NET.Sdk'>
  <PropertyGroup><TargetFramework>net10.0</TargetFramework></PropertyGroup>
  <ItemGroup>
    <Compile Include='../Caf\u{e9}/*.cs;../\u{c9}t\u{e9}.cs' />
    <Compile Remove='No\u{eb}l.cs;D\u{e9}j\u{e0}/**' />
  </ItemGroup>
</Project>
//- App/Noe\u{308}l.cs\nclass Removed { }
//- App/De\u{301}ja\u{300}/A.cs\nclass RemovedToo { }
//- Cafe\u{301}/A.cs\nclass InFolder { }
//- E\u{301}te\u{301}.cs\nclass Named { }",
    );
    assert_eq!(fixture.types(), "Cafe\u{301}/A.cs L1-1: class InFolder\nE\u{301}te\u{301}.cs L1-1: class Named");
    let found = fixture.call("search_regex", json!({ "path": "caf\u{e9}", "pattern": "class" }));
    assert_eq!(found, "Cafe\u{301}/A.cs L1: class InFolder { }");
}

#[test]
fn a_folder_that_differs_from_the_root_only_in_letter_case_is_not_taken_for_it() {
    let mut files = Fixture::files(SOLUTION);
    files.insert("/W/App/A.cs".to_owned(), b"class Twin { }".to_vec());
    let fixture = Fixture::opened(files, Options { workspace: "/w".to_owned(), ..Options::default() });
    let answer = fixture.call("search_regex", json!({ "path": "/W/App/A.cs", "pattern": "class" }));
    assert!(answer.contains("is outside the workspace"), "{answer}");
}
