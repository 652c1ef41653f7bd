//! File-based apps, and solutions with more in them than .NET projects.

use serde_json::json;

use super::fixture::Fixture;
use crate::Options;

const PROJECT: &str = "<Project Sdk='Microsoft.NET.Sdk'>
  <PropertyGroup><TargetFramework>net10.0</TargetFramework></PropertyGroup><ItemGroup></ItemGroup></Project>";

fn project_with(items: &str) -> String {
    PROJECT.replace("</ItemGroup>", &format!("{items}</ItemGroup>"))
}

fn open(workspace: &str, text: &str) -> Fixture {
    let options = Options { workspace: workspace.into(), toolsets: vec!["all".into()], ..Options::default() };
    Fixture::opened(Fixture::files(text), options)
}

fn check(fixture: &Fixture) -> String {
    fixture.call("check", json!({}))
}

#[test]
fn a_solution_gives_its_projects_its_name_and_its_configuration() {
    let project = project_with("<Compile Include='$(SolutionDir)$(SolutionName).Shared/*.cs' />");
    let text = format!(
        "//- Shop.slnx\n<Solution><Project Path='App/App.csproj' /></Solution>\n//- App/App.csproj\n{project}
//- Shop.Shared/Ducat.cs\nclass Ducat {{ }}
//- Directory.Build.props
<Project><PropertyGroup><RootNamespace>$(SolutionFileName)|$(SolutionExt)|$(SolutionPath)|$(Configuration)</RootNamespace></PropertyGroup></Project>"
    );
    let project = &open("/w/Shop.slnx", &text).doctor()["projects"][0];
    assert_eq!(project["files"], json!(["Shop.Shared/Ducat.cs"]));
    assert_eq!(project["options"]["rootNamespace"], "Shop.slnx|.slnx|/w/Shop.slnx|Debug");
    assert_eq!(open("/w/App/App.csproj", &text).doctor()["projects"][0]["files"], json!([]));
}

#[test]
fn a_build_file_may_import_its_parent_by_the_name_that_the_sdk_looked_for() {
    let text = format!(
        "//- App/App.csproj\n{}
//- App/Directory.Build.props
<Project><Import Project='../$(_DirectoryBuildPropsFile)' /></Project>
//- Directory.Build.props
<Project><PropertyGroup><RootNamespace>Above</RootNamespace></PropertyGroup></Project>",
        project_with("")
    );
    assert_eq!(open("/w/App/App.csproj", &text).doctor()["projects"][0]["options"]["rootNamespace"], "Above");
}

#[test]
fn a_project_without_dotnet_code_hides_no_error() {
    let with_other = |name: &str, content: &str| {
        let project = project_with(&format!("<ProjectReference Include='../{name}' />"));
        let solution = format!("<Solution><Project Path='App/App.csproj' /><Project Path='{name}' /></Solution>");
        let text = format!("//- All.slnx\n{solution}\n//- App/App.csproj\n{project}\n//- {name}\n{content}\n");
        open("/w", &(text + "//- App/a.cs\nclass Cart { Nowhere item; }"))
    };
    for name in ["a.dcproj", "a.esproj", "a.sqlproj", "a.vcxproj", "a.wixproj"] {
        let fixture = with_other(name, "<Project />");
        assert_eq!(fixture.doctor()["problems"], json!([]), "{name}");
        assert!(check(&fixture).contains("CS0246"), "{name}");
    }
    let managed = "<Project><PropertyGroup><CLRSupport>NetCore</CLRSupport></PropertyGroup></Project>";
    for fixture in [with_other("a.vcxproj", managed), with_other("a.xsproj", "<Project />")] {
        assert_eq!(fixture.doctor()["problems"][0]["kind"], "projectSkipped");
        assert!(!check(&fixture).contains("CS0246"));
    }
}

const APP: &str = "//- tool.cs
#!/usr/bin/env dotnet
#:sdk Microsoft.NET.Sdk.Web
#:property DefineConstants=$(DefineConstants);OWN_$(Shared)
#:project Lib
#:include parts/*.cs
#:exclude parts/old.cs
var app = WebApplication.Create();
Console.WriteLine(Greeter.Hello() + Part.Name);
//- parts/part.cs\n#:property AllowUnsafeBlocks=true\nclass Part { public const string Name = \"\"; }
//- parts/old.cs\nclass Part { }
//- beside.cs\nclass Beside { }
//- Directory.Build.props\n<Project><PropertyGroup><Shared>ONE</Shared></PropertyGroup></Project>
//- Lib/g.cs\npublic static class Greeter { public static string Hello() => \"\"; }
//- Lib/Lib.csproj\n";

#[test]
fn a_file_based_app_is_a_project_made_of_its_directives() {
    let fixture = open("/w/tool.cs", &(APP.to_owned() + PROJECT));
    let doctor = fixture.doctor();
    let app = &doctor["projects"][1];
    assert_eq!(doctor["problems"], json!([]));
    assert_eq!(app["files"], json!(["parts/part.cs", "tool.cs"]));
    assert_eq!(app["references"], json!(["Lib"]));
    assert_eq!((&app["assembly"], &app["options"]["allowUnsafeBlocks"]), (&json!("tool"), &json!(true)));
    assert!(app["defines"].as_array().unwrap().contains(&json!("OWN_ONE")));
    assert!(!check(&fixture).contains("verdict : errors"), "{}", check(&fixture));
    assert!(fixture.call("find_references", json!({ "symbol": "Greeter.Hello" })).contains("tool.cs"));
}

#[test]
fn a_change_to_an_app_is_followed() {
    let mut fixture = open("/w/tool.cs", "//- tool.cs\n#:property PublishAot=false\nNowhere x = null;");
    assert!(check(&fixture).contains("CS0246"));
    fixture.set("tool.cs", Some("#:package Far@1.2\n#:pakage Near\nNowhere x = null;"));
    let doctor = fixture.doctor();
    assert_eq!(doctor["projects"][0]["packages"], json!([{ "name": "Far", "version": "1.2" }]));
    assert!(doctor["problems"].to_string().contains("the directive #:pakage Near is ignored"));
    assert!(doctor["restore"].as_str().unwrap().starts_with("run dotnet restore tool.cs,"));
    assert!(!check(&fixture).contains("CS0246"));
}

#[test]
fn each_app_in_an_opened_folder_is_a_project_of_its_own() {
    let paths = |text: &str| {
        let projects = open("/w", text).doctor()["projects"].as_array().unwrap().clone();
        Vec::from_iter(projects.iter().map(|project| format!("{} {}", project["path"], project["files"])))
    };
    let scripts = "//- a.cs\n#!/usr/bin/env dotnet\nreturn;\n//- b.cs\n#:property A=1\nreturn;\n//- c.cs\nclass C { }";
    assert_eq!(paths(scripts), [r#""." ["c.cs"]"#, r#""a.cs" ["a.cs"]"#, r#""b.cs" ["b.cs"]"#]);
    assert_eq!(paths(&(APP.to_owned() + PROJECT)).len(), 2);
}
