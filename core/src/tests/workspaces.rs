//! Discovery, and the `workspace` toolset.

use expect_test::expect;
use serde_json::{Value, json};

use super::fixture::Fixture;
use crate::Options;

const PROJECT: &str = "<Project Sdk='Microsoft.NET.Sdk'><PropertyGroup><TargetFramework>net8.0</TargetFramework></PropertyGroup></Project>";

fn search(paths: &[&str], folders: &[&str]) -> Fixture {
    let text = |path: &str| match path.rsplit('.').next() {
        Some("slnx") => "<Solution/>",
        Some("csproj") => PROJECT,
        _ => "class A { }",
    };
    let files = paths.iter().map(|path| (path.to_string(), text(path).into())).collect();
    let search_folders = folders.iter().map(|folder| folder.to_string()).collect();
    Fixture::opened(files, Options { search_folders, home_folder: Some("/home/me".to_owned()), ..Options::default() })
}

fn found(paths: &[&str], folders: &[&str]) -> String {
    let status = search(paths, folders).call("server_status", json!({}));
    let lines =
        status.lines().filter(|line| ["solution :", "also found", "failure"].iter().any(|it| line.starts_with(it)));
    lines.collect::<Vec<_>>().join("; ")
}

#[test]
fn discovery_takes_solutions_below_then_above_then_projects_then_sources() {
    let (here, all) = (["/r/a/b"], ["/r/a/b/x/y/Deep.slnx", "/r/Above.slnx", "/r/a/b/x/P.csproj", "/r/a/b/A.cs"]);
    assert_eq!(found(&all, &here), "solution : /r/a/b/x/y/Deep.slnx");
    assert_eq!(found(&all[1..], &here), "solution : /r/Above.slnx");
    assert!(search(&all[2..], &here).call("get_project_graph", json!({})).starts_with("P (x/P.csproj)"));
    assert_eq!(search(&all[3..], &here).types(), "A.cs L1-1: class A");
    let several = ["/r/b/Longer.slnx", "/q/a/One.slnx", "/r/a/b/Deep.slnx", "/r/bin/Output.slnx"];
    assert_eq!(found(&several, &["/r", "/q"]), "solution : /q/a/One.slnx; also found : /r/b/Longer.slnx");
}

#[test]
fn discovery_stops_at_a_repository_a_fourth_parent_and_the_home_folder() {
    assert_eq!(found(&["/r/Above.slnx", "/r/a/.git/x", "/r/a/b/A.cs"], &["/r/a/b"]), "solution : /r/a/b");
    assert_eq!(found(&["/r/Above.slnx", "/r/a/b/c/d/A.cs"], &["/r/a/b/c/d"]), "solution : /r/a/b/c/d");
    assert_eq!(found(&["/home/me/Mine.slnx", "/home/me/a/A.cs"], &["/home/me/a"]), "solution : /home/me/a");
    for folder in ["/home/me", "/home", "/"] {
        let fixture = search(&["/home/me/a/Mine.slnx"], &[folder]);
        assert_eq!(
            fixture.types(),
            format!(
                "not_found: no solution is open: {folder} is a home folder or a file-system root, so it was not \
                 searched\nnext: call switch_solution with the path of one, or start with --workspace"
            )
        );
        assert!(fixture.call("list_solutions", json!({})).starts_with("(no match)\n... [not searched: "));
        assert!(
            fixture.call("switch_solution", json!({ "path": "/home/me/a" })).starts_with("solution : /home/me/a/Mine")
        );
    }
}

#[test]
fn a_solution_that_appears_later_is_found() {
    let mut fixture = search(&["/w/notes.txt"], &["/w"]);
    assert!(fixture.types().contains("/w holds no solution, project or C# file"));
    fixture.set("A.cs", Some("class A { }"));
    assert_eq!(fixture.types(), "A.cs L1-1: class A");
}

fn two_solutions() -> Fixture {
    let mut files = Fixture::files(&format!(
        "//- .git/x\n//- One.slnx\n<Solution><Project Path='a/A.csproj'/></Solution>//- b/Two.slnx\n<Solution><Project Path='B.csproj'/></Solution>\
         //- Bad.slnx\n<//- a/A.csproj\n{PROJECT}//- b/B.csproj\n{PROJECT}//- a/A.cs\nclass A {{ }}\n#if RELEASE\nclass R {{ }}\n#endif//- b/B.cs\nclass B {{ }}"
    ));
    files.insert("/outside/Out.slnx".to_owned(), "<Solution/>".into());
    Fixture::opened(files, Options { workspace: "/w/One.slnx".to_owned(), ..Options::default() })
}

fn transcript(fixture: &Fixture, calls: &[(&str, Value)]) -> String {
    calls
        .iter()
        .map(|(tool, arguments)| format!("> {tool} {arguments}\n{}\n", fixture.call(tool, arguments.clone())))
        .collect()
}

#[test]
fn solutions_are_switched_kept_open_and_closed() {
    let types = "list_classes_in_namespace";
    let calls = [
        ("switch_solution", json!({ "path": "Bad.slnx" })),
        ("switch_solution", json!({ "path": "/outside/Out.slnx" })),
        ("switch_solution", json!({ "path": "One.slnx", "properties": { "CustomBeforeMicrosoftCommonProps": "x" } })),
        ("switch_solution", json!({ "path": "One.slnx", "properties": { "platform": "../x" } })),
        ("switch_solution", json!({ "path": "One.slnx", "properties": { "artifactsPath": "/outside" } })),
        (types, json!({})),
        ("switch_solution", json!({ "path": "One.slnx", "properties": "{\"Configuration\": \"Release\"}" })),
        ("switch_solution", json!({ "path": "b/Two.slnx", "keepOpen": true })),
        ("list_solutions", json!({})),
        (types, json!({})),
        (types, json!({ "workspace": "one" })),
        (types, json!({ "workspace": "Bad" })),
        ("close_solution", json!({ "path": "Two.slnx" })),
        ("close_solution", json!({ "path": "One" })),
        (types, json!({})),
    ];
    expect![[r#"
        > switch_solution {"path":"Bad.slnx"}
        invalid_args: Solution file cannot be read: /w/Bad.slnx: it is not valid XML: invalid name token at 1:2
        next: repair the file, or open a project or a folder
        > switch_solution {"path":"/outside/Out.slnx"}
        outside_workspace: path "/outside/Out.slnx" is outside the workspace /w
        next: use a path inside it, or start the server with --allow-path
        > switch_solution {"path":"One.slnx","properties":{"CustomBeforeMicrosoftCommonProps":"x"}}
        invalid_args: properties must be an object with strings for any of configuration, platform, targetFramework, runtimeIdentifier, artifactsPath, not {"CustomBeforeMicrosoftCommonProps":"x"}
        next: pass properties as an object with strings for any of configuration, platform, targetFramework, runtimeIdentifier, artifactsPath
        > switch_solution {"path":"One.slnx","properties":{"platform":"../x"}}
        invalid_args: properties.platform "../x" is not a plain name
        next: use letters, digits, spaces and . _ + -
        > switch_solution {"path":"One.slnx","properties":{"artifactsPath":"/outside"}}
        outside_workspace: artifactsPath "/outside" is outside the workspace /w
        next: use a path inside it, or start the server with --allow-path
        > list_classes_in_namespace {}
        a/A.cs L1-1: class A
        > switch_solution {"path":"One.slnx","properties":"{\"Configuration\": \"Release\"}"}
        solution : /w/One.slnx
        resolveBaseDirectory : /w
        projects : 1
        > switch_solution {"path":"b/Two.slnx","keepOpen":true}
        solution : /w/b/Two.slnx
        resolveBaseDirectory : /w/b
        projects : 1
        > list_solutions {}
        ../Bad.slnx
        ../One.slnx (open)
        Two.slnx (active)
        > list_classes_in_namespace {}
        B.cs L1-1: class B
        > list_classes_in_namespace {"workspace":"one"}
        a/A.cs L1-1: class A
        a/A.cs L3-3: class R
        > list_classes_in_namespace {"workspace":"Bad"}
        not_found: workspace "Bad" is not an open solution
        next: pass one of /w/b/Two.slnx, /w/One.slnx; or open another with switch_solution
        > close_solution {"path":"Two.slnx"}
        closed : /w/b/Two.slnx
        active : /w/One.slnx
        > close_solution {"path":"One"}
        closed : /w/One.slnx
        active : none; call switch_solution to open one
        > list_classes_in_namespace {}
        not_found: no solution is open
        next: call switch_solution with the path of one
    "#]].assert_eq(&transcript(&two_solutions(), &calls));
}

#[test]
fn a_saved_state_brings_back_what_was_open() {
    let mut first = two_solutions();
    first.call("switch_solution", json!({ "path": "One.slnx", "properties": { "configuration": "Release" } }));
    first.call("set_resolve_base_path", json!({ "basePath": "a" }));
    first.call("switch_solution", json!({ "path": "../b", "keepOpen": true }));
    let resume = Some(first.session.saved_state());
    let second = Fixture::opened(
        first.files.clone(),
        Options { workspace: "/w/One.slnx".to_owned(), resume, ..Options::default() },
    );
    let in_one = |fixture: &Fixture| fixture.call("list_classes_in_namespace", json!({ "workspace": "One" }));
    assert_eq!(
        (second.types(), in_one(&second)),
        ("B.cs L1-1: class B".into(), "A.cs L1-1: class A\nA.cs L3-3: class R".into())
    );
    first.set("a/A.cs", Some("class Edited { }"));
    assert_eq!(in_one(&first), "A.cs L1-1: class Edited");
}

#[test]
fn status_answers_before_the_load_and_other_tools_do_not() {
    let fixture =
        Fixture::unloaded(Fixture::files("class A { }"), Options { workspace: "/w".to_owned(), ..Options::default() });
    assert!(fixture.call("server_status", json!({})).contains("state : loading (0%)"));
    assert!(fixture.types().starts_with("not_ready: "));
}

#[test]
fn the_graph_and_the_health_of_projects() {
    let with = |items: &str| PROJECT.replace("</Project>", &format!("{items}</Project>"));
    let fixture = Fixture::new(&format!(
        "//- All.slnx\n<Solution><Project Path='t/T.csproj'/><Project Path='Gone.csproj'/></Solution>//- t/T.csproj\n{}\
         //- l/L\"] x.csproj\n{}//- l/A.cs\nclass A {{ int n; }}//- l/B.cs\nclass B {{",
        with(
            "<ItemGroup><ProjectReference Include='../l/L\"] x.csproj;../F.fsproj'/><PackageReference Include='xunit' Version='2.9.0'/></ItemGroup>"
        ),
        with("<Import Project='none.props'/>"),
    ));
    let calls = [
        ("get_project_graph", json!({})),
        ("get_project_graph", json!({ "project": "t", "format": "mermaid" })),
        ("get_project_graph", json!({ "project": "none" })),
        ("project_health", json!({})),
        ("project_health", json!({ "project": "T" })),
    ];
    expect![[r#"
        > get_project_graph {}
        L"] x (l/L"] x.csproj): net8.0
          referenced by : T
        T (t/T.csproj): net8.0
          references : L"] x, F.fsproj (not loaded)
          packages : xunit 2.9.0
        > get_project_graph {"project":"t","format":"mermaid"}
        graph TD
          p1["T"]
          p0["L#34;#93; x"]
          p1 --> p0
        > get_project_graph {"project":"none"}
        not_found: there is no project "none"
        next: pass one of T, L"] x
        > project_health {}
        (solution) (All.slnx): code missing
          F.fsproj: the project file does not exist
            remedy: none of its code is searched; use search_regex for it, if it exists
          Gone.csproj: the project file does not exist
            remedy: none of its code is searched; use search_regex for it, if it exists
        L"] x (l/L"] x.csproj): warnings
          net8.0, 2 files, 2 types, 1 member
          l/B.cs: its braces do not pair up, so its declarations were read by their indentation
            remedy: repair the file; it is read again as soon as it changes
          l/L"] x.csproj: the import none.props does not exist
            remedy: restore the file, by a restore or a submodule update, or correct the path
        T (t/T.csproj): types missing
          net8.0, 0 files, 0 types, 0 members, xUnit tests
          missing : xunit
            remedy: restore the packages
        restore : run dotnet restore All.slnx, and do not pass --no-sdk; until then, uses that pass through what is missing are marked ?
        > project_health {"project":"T"}
        T (t/T.csproj): types missing
          net8.0, 0 files, 0 types, 0 members, xUnit tests
          symbols : TRACE, DEBUG, NET, NET8_0, NETCOREAPP, NET5_0_OR_GREATER, NET6_0_OR_GREATER, NET7_0_OR_GREATER, NET8_0_OR_GREATER, NETCOREAPP1_0_OR_GREATER, NETCOREAPP1_1_OR_GREATER, NETCOREAPP2_0_OR_GREATER, NETCOREAPP2_1_OR_GREATER, NETCOREAPP2_2_OR_GREATER, NETCOREAPP3_0_OR_GREATER, NETCOREAPP3_1_OR_GREATER
          missing : xunit
            remedy: restore the packages
        restore : run dotnet restore All.slnx, and do not pass --no-sdk; until then, uses that pass through what is missing are marked ?
    "#]].assert_eq(&transcript(&fixture, &calls));
}

#[test]
fn the_default_catalogue_is_small_and_says_when_to_use_each_tool() {
    let tools = Fixture::new("class A { }").session.tools();
    let bytes = json!({ "tools": tools }).to_string().len();
    assert!(bytes < 16_000, "{bytes}");
    let silent: Vec<_> =
        tools.iter().filter(|tool| !tool.description.contains("Use it")).map(|tool| &tool.name).collect();
    assert_eq!(silent, [""; 0]);
}
