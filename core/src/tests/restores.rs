//! What a restore adds to a project, and what is said when it is absent, broken or outdated.

use serde_json::{Value, json};

use super::fixture::Fixture;
use super::tiny_assembly::assembly;
use crate::Options;

const PROJECT: &str = "<Project Sdk='Microsoft.NET.Sdk'>
  <PropertyGroup><TargetFramework>net10.0</TargetFramework></PropertyGroup>
  <ItemGroup><PackageReference Include='Kit' Version='1.0' /></ItemGroup></Project>";

const ASSETS: &str = r#"{ "targets": { "net10.0": { "Kit/1.0.0": { "type": "package",
    "compile": { "lib/net10.0/Kit.dll": {} },
    "build": { "build/Kit.props": {}, "build/Kit.targets": {} },
    "contentFiles": { "contentFiles/cs/any/Helper.cs": { "buildAction": "Compile", "codeLanguage": "cs" } } } } },
  "packageFolders": { "/cache/": {} },
  "project": { "restore": { "projectPath": "/elsewhere/App.csproj" },
    "frameworks": { "net10.0": { "dependencies": { "Kit": { "version": "[1.0.0, )" } } } } } }"#;

const PROPS: &str = r#"<Project>
  <PropertyGroup><NuGetPackageRoot Condition="'$(NuGetPackageRoot)' == ''">/cache/</NuGetPackageRoot></PropertyGroup>
  <ItemGroup Condition="'$(Language)' == 'C#'">
    <Compile Include="$(NuGetPackageRoot)kit/1.0.0/contentFiles/cs/any/Helper.cs"
             Condition="Exists('$(NuGetPackageRoot)kit/1.0.0/contentFiles/cs/any/Helper.cs')" /></ItemGroup>
  <ImportGroup><Import Project="$(NuGetPackageRoot)kit/1.0.0/build/Kit.props"
                       Condition="Exists('$(NuGetPackageRoot)kit/1.0.0/build/Kit.props')" /></ImportGroup></Project>"#;

const TARGETS: &str = r#"<Project><Import Project="/cache/kit/1.0.0/build/Kit.targets"
                                          Condition="Exists('/cache/kit/1.0.0/build/Kit.targets')" /></Project>"#;

const KIT_TARGETS: &str = "/cache/kit/1.0.0/build/Kit.targets";

const CODE: &str = "#if HAS_CLOCK\nclass Cuckoo { }\n#endif
class Wall { Cuckoo clock; StringBuilder text; Helper helper; First first; Nowhere broken; }";

struct Restore {
    files: std::collections::BTreeMap<String, Vec<u8>>,
    options: Options,
}

impl Restore {
    fn new() -> Restore {
        let targets = kit_targets("");
        let texts = [
            ("/w/App.csproj", PROJECT),
            ("/w/a.cs", CODE),
            ("/w/a.sample.cs", "class Wall { }"),
            ("/w/obj/project.assets.json", ASSETS),
            ("/w/obj/App.csproj.nuget.g.props", PROPS),
            ("/w/obj/App.csproj.nuget.g.targets", TARGETS),
            ("/cache/kit/1.0.0/contentFiles/cs/any/Helper.cs", "class Helper { }"),
            (
                "/cache/kit/1.0.0/build/Kit.props",
                "<Project><ItemGroup><Using Include='System.Text' /></ItemGroup></Project>",
            ),
            (KIT_TARGETS, targets.as_str()),
        ];
        let mut files = std::collections::BTreeMap::from(texts.map(|(path, text)| (path.to_owned(), text.into())));
        files.insert("/cache/kit/1.0.0/lib/net10.0/Kit.dll".into(), assembly("Kit", 1, "First"));
        let options = Options {
            workspace: "/w".into(),
            package_cache: Some("/cache".into()),
            toolsets: vec!["all".into()],
            ..Options::default()
        };
        Restore { files, options }
    }

    fn with(mut self, path: &str, text: &str) -> Restore {
        self.files.insert(path.to_owned(), text.into());
        self
    }

    fn without(mut self, start: &str) -> Restore {
        self.files.retain(|path, _| !path.starts_with(start));
        self
    }

    /// Replaces text in every path and every file under `start`.
    fn replacing(mut self, start: &str, old: &str, new: &str) -> Restore {
        let replace = |(path, bytes): (String, Vec<u8>)| match String::from_utf8(bytes.clone()) {
            Ok(text) if path.starts_with(start) => (path.replace(old, new), text.replace(old, new).into()),
            _ => (path, bytes),
        };
        self.files = self.files.into_iter().map(replace).collect();
        self
    }

    fn open(self) -> Fixture {
        Fixture::opened(self.files, self.options)
    }
}

fn kit_targets(more: &str) -> String {
    format!(
        "<Project><PropertyGroup><DefineConstants>$(DefineConstants);HAS_CLOCK</DefineConstants></PropertyGroup>
           <ItemGroup><Compile Remove='**/*.sample.cs' /></ItemGroup>{more}</Project>"
    )
}

fn reasons(fixture: &Fixture) -> Vec<String> {
    let problems = fixture.doctor()["problems"].as_array().unwrap().clone();
    problems.iter().map(|problem| problem["reason"].as_str().unwrap().to_owned()).collect()
}

/// The names that `check` proves to be missing.
fn missing_names(fixture: &Fixture) -> Vec<&'static str> {
    let report = fixture.call("check", json!({}));
    let is_missing = |name: &&str| report.lines().any(|line| line.contains("CS0246") && line.contains(name));
    ["Cuckoo", "StringBuilder", "Helper", "First", "Nowhere"].into_iter().filter(is_missing).collect()
}

#[track_caller]
fn assert_whole(fixture: &Fixture) {
    assert_eq!(reasons(fixture), [""; 0]);
    assert_eq!(
        fixture.doctor()["projects"][0]["files"],
        json!(["../cache/kit/1.0.0/contentFiles/cs/any/Helper.cs", "a.cs"])
    );
    assert_eq!(missing_names(fixture), ["Nowhere"]);
}

#[track_caller]
fn assert_noted(fixture: &Fixture, reason: &str) {
    assert!(reasons(fixture).iter().any(|given| given.contains(reason)), "{:?}", reasons(fixture));
    assert_eq!(missing_names(fixture), [""; 0]);
    assert!(fixture.doctor()["restore"].as_str().unwrap().starts_with("run dotnet restore App.csproj,"));
}

#[test]
fn packages_add_symbols_usings_and_sources() {
    assert_whole(&Restore::new().open());
    let mut confined = Restore::new();
    confined.options.confined = true;
    assert_whole(&confined.open());
}

#[test]
fn a_restore_from_another_machine_works_through_our_cache() {
    for root in ["/home/other/.nuget/packages/", r"$(UserProfile)\.nuget\packages\", r"C:\packages\"] {
        let restore = Restore::new().replacing("/w/obj/App", "/cache/", root);
        assert_whole(&restore.replacing("/w/obj/project", "/cache/", "/gone/").open());
    }
}

#[test]
fn the_files_of_a_restore_are_found_where_the_project_moves_them() {
    for (property, folder) in [
        ("<UseArtifactsOutput>true</UseArtifactsOutput>", "/w/artifacts/obj/App/"),
        ("<BaseIntermediateOutputPath>../built</BaseIntermediateOutputPath>", "/built/"),
        ("<MSBuildProjectExtensionsPath>restored\\</MSBuildProjectExtensionsPath>", "/w/restored/"),
    ] {
        let props = format!("<Project><PropertyGroup>{property}</PropertyGroup></Project>");
        assert_whole(
            &Restore::new().replacing("/w/obj/", "/w/obj/", folder).with("/w/Directory.Build.props", &props).open(),
        );
    }
}

#[test]
fn what_is_missing_or_truncated_gives_a_note_and_no_proved_error() {
    let assets = "/w/obj/project.assets.json";
    let props = "/w/obj/App.csproj.nuget.g.props";
    assert_noted(&Restore::new().without("/w/obj/").open(), "it is not restored");
    assert_noted(&Restore::new().without(assets).open(), "it is not restored");
    assert_noted(&Restore::new().with(assets, &ASSETS[..90]).open(), "project.assets.json cannot be read");
    assert_noted(&Restore::new().without(props).open(), "are not part of it: Kit");
    assert_noted(&Restore::new().with(props, &PROPS[..90]).open(), "it is not imported");
    assert_noted(&Restore::new().without("/cache/").open(), "the package kit 1.0.0 was not found");
    assert_noted(&Restore::new().without("/cache/kit/1.0.0/content").open(), "the package kit 1.0.0 was not found");
    assert_noted(&Restore::new().replacing(assets, "net10.0", "net8.0").open(), "last restored without net10.0");
    assert_noted(&Restore::new().replacing(assets, "App.csproj", "Other.csproj").open(), "of another project");
}

#[test]
fn a_changed_reference_is_not_taken_from_the_outdated_restore() {
    let is_known = |fixture: &Fixture, name: &str| {
        let snapshot = fixture.session.snapshot().unwrap();
        snapshot.libraries.all.iter().any(|loaded| matches!(&loaded.library.types[..], [ty] if ty.name == name))
    };
    let mut newer = Restore::new().replacing("/w/App.csproj", "Version='1.0'", "Version='2.0'");
    newer.files.insert("/cache/kit/2.0.0/lib/net10.0/Kit.dll".into(), assembly("Kit", 2, "Second"));
    let newer = newer.open();
    assert_noted(&newer, "have changed since it was restored: Kit");
    assert!(is_known(&newer, "Second") && !is_known(&newer, "First"));

    let removed = Restore::new().replacing("/w/App.csproj", "PackageReference", "None").open();
    assert_noted(&removed, "have changed since it was restored: Kit");
    assert!(!is_known(&removed, "First"));
}

#[test]
fn what_packages_do_beside_compiling_raises_no_warning() {
    let busy = r#"<UsingTask TaskName="Pack" AssemblyFile="$(Tools)/pack.dll" />
      <PropertyGroup Condition="$([System.DateTime]::Now.Year) > 2000"><Tools>$([System.Guid]::NewGuid())</Tools></PropertyGroup>
      <PropertyGroup Condition="'$(Tools)' == '' and '$(UseTools)' == 'true'"><DefineConstants>NO</DefineConstants></PropertyGroup>
      <ItemGroup><Tool Include="$(Tools)/**" /><PackageReference Include="NeverRestored" Version="1.0" /></ItemGroup>
      <Target Name="Copy" AfterTargets="Build"><Pack Files="@(Compile)" /></Target>
      <Target Name="Off" Condition="'$(Generate)' == 'true'"><ItemGroup><Compile Include="x.cs" /></ItemGroup></Target>"#;
    assert_whole(&Restore::new().with(KIT_TARGETS, &kit_targets(busy)).open());
}

#[test]
fn a_target_that_adds_a_file_of_its_package_needs_no_running() {
    let target = r#"<Target Name="Add" BeforeTargets="CoreCompile"><ItemGroup>
      <Earlier Include="@(Compile)" Condition="'%(Filename)' == 'More'" /><Compile Remove="@(Earlier)" />
      <Compile Include="$(MSBuildThisFileDirectory)More.cs" /></ItemGroup></Target>"#;
    let restore = Restore::new().with(KIT_TARGETS, &kit_targets(target));
    let fixture = restore.with("/cache/kit/1.0.0/build/More.cs", "class Nowhere { int x; }").open();
    assert_eq!(reasons(&fixture), [""; 0]);
    assert_eq!(missing_names(&fixture), [""; 0]);
}

#[test]
fn what_a_package_generates_is_known_after_a_build() {
    let target = "<Target Name='T'><ItemGroup><Compile Include='@(Made)' /></ItemGroup></Target>";
    let restore = Restore::new().with(KIT_TARGETS, &kit_targets(target));
    let built = restore.with("/w/obj/Debug/net10.0/App.dll", "").with("/w/obj/Debug/net10.0/M.cs", "class Nowhere { }");
    let fixture = built.open();
    assert_eq!(reasons(&fixture), [""; 0]);
    assert_eq!(missing_names(&fixture), [""; 0]);
}

#[test]
fn what_could_change_the_compilation_is_reported() {
    for (more, reason) in [
        ("<Target Name='T'><ItemGroup><Compile Include='@(Made)' /></ItemGroup></Target>", "T adds Compile items"),
        (
            "<Target Name='T'><Make><Output TaskParameter='Made' ItemName='Compile' /></Make></Target>",
            "T adds Compile items",
        ),
        (
            "<Target Name='T'><PropertyGroup><DefineConstants>A</DefineConstants></PropertyGroup></Target>",
            "T sets DefineConstants",
        ),
        (
            "<PropertyGroup Condition='$([System.DateTime]::Now.Year) > 2000'><DefineConstants /></PropertyGroup>",
            "DefineConstants depends on $([System.DateTime]::Now.Year)",
        ),
    ] {
        let fixture = Restore::new().with(KIT_TARGETS, &kit_targets(more)).open();
        assert!(matches!(&reasons(&fixture)[..], [only] if only.contains(reason)), "{:?}", reasons(&fixture));
        assert_eq!(missing_names(&fixture), [""; 0]);
    }
}

#[test]
fn a_restore_is_noticed_while_the_server_runs() {
    let mut fixture = Restore::new().without("/w/obj/").without("/cache/").open();
    assert_noted(&fixture, "Kit");
    fixture.files = Restore::new().files;
    fixture.session.invalidate(&["/w/obj".into(), "/cache".into()]);
    assert_whole(&fixture);
}

#[test]
fn the_command_that_restores_is_given_once() {
    let solution = "<Solution><Project Path='A/A.csproj' /><Project Path='B/B.csproj' /></Solution>";
    let restore = Restore::new().without("/").with("/w/My Shop.slnx", solution);
    let fixture = restore.with("/w/A/A.csproj", PROJECT).with("/w/B/B.csproj", PROJECT).open();
    let blocks = |job| fixture.finish(job).unwrap().blocks().join("\n");
    for text in
        [blocks(fixture.session.load()), blocks(fixture.session.doctor()), fixture.call("project_health", json!({}))]
    {
        assert_eq!(text.matches("dotnet restore").count(), 1, "{text}");
        assert!(text.contains("run dotnet restore \"My Shop.slnx\""), "{text}");
    }
}

#[test]
fn an_msbuild_sdk_comes_from_the_package_cache() {
    let wrapping = |file: &str, more: &str| {
        format!("<Project><Import Project='{file}' Sdk='Microsoft.NET.Sdk' />{more}</Project>")
    };
    let usings = |sdk: &str| -> (Value, Vec<String>) {
        let fixture = Restore::new()
            .replacing("/w/App.csproj", "Microsoft.NET.Sdk", sdk)
            .with("/w/global.json", r#"{ "msbuild-sdks": { "test.sdk": "2.0.0" } }"#)
            .with("/cache/test.sdk/2.0.0/Sdk/Sdk.props", &wrapping("Sdk.props", ""))
            .with(
                "/cache/test.sdk/2.0.0/Sdk/Sdk.targets",
                &wrapping("Sdk.targets", "<ItemGroup><Using Include='System' /></ItemGroup>"),
            )
            .open();
        (fixture.doctor()["projects"][0]["usings"].clone(), reasons(&fixture))
    };
    assert_eq!(usings("Test.Sdk"), (json!(["System.Text", "System"]), Vec::new()));
    assert_eq!(usings("Test.Sdk/2.0"), usings("Test.Sdk"));
    assert_eq!(usings("Test.Sdk/3.0.0").1, ["the MSBuild SDK Test.Sdk is not available; what it adds is missing"]);
}

#[test]
fn nuget_config_and_global_json_choose_among_what_is_installed() {
    let config = |folder: &str| {
        format!("<configuration><config><add key='globalPackagesFolder' value='{folder}' /></config></configuration>")
    };
    let installed = |restore: Restore, adjust: fn(&mut Options)| {
        let mut restore = restore.with("/net10/sdk/10.0.100/x", "").with("/net8/sdk/8.0.204/x", "");
        restore.options.dotnet_root = Some("/net10".into());
        restore.options.other_dotnet_roots = vec!["/net8".into()];
        (restore.options.follow_global_json, restore.options.follow_nuget_config) = (true, true);
        adjust(&mut restore.options);
        restore.open().doctor()["installed"].clone()
    };
    let own = || Restore::new().with("/w/NuGet.Config", &config(r"..\own"));
    assert_eq!(installed(own(), |_| {})["packageCache"], "/own");
    assert_eq!(installed(own(), |options| options.follow_nuget_config = false)["packageCache"], "/cache");
    assert_eq!(installed(own(), |options| options.confined = true)["packageCache"], "/cache");
    let cleared =
        own().with("/nuget.config", &config("/above")).replacing("/w/NuGet", "</config>", "<clear /></config>");
    assert_eq!(installed(cleared, |_| {})["packageCache"], "/cache");

    let pinned = |sdk: &str| {
        let restore = Restore::new().with("/w/global.json", &format!(r#"{{ "sdk": {sdk} }}"#));
        let installed = installed(restore.with("/w/.dotnet/sdk/10.0.200/x", ""), |_| {});
        format!("{} {}", installed["dotnetRoot"], installed["sdk"]).replace('"', "")
    };
    assert_eq!(pinned("{}"), "/net10 10.0.100");
    assert_eq!(pinned(r#"{ "version": "8.0.200" }"#), "/net8 8.0.204");
    assert_eq!(pinned(r#"{ "version": "7.0.100" }"#), "/net10 null");
    assert_eq!(pinned(r#"{ "paths": [".dotnet", "$host$"] }"#), "/w/.dotnet 10.0.200");
    assert_eq!(pinned(r#"{ "paths": ["$host$", ".dotnet"] }"#), "/net10 10.0.100");
}

#[test]
fn a_package_folder_that_the_repository_names_opens_no_other_files() {
    let config = "<configuration><config><add key='globalPackagesFolder' value='/home' /></config></configuration>";
    let mut restore = Restore::new()
        .with("/w/nuget.config", config)
        .with("/home/me/settings.xml", "class Secret { }")
        .replacing("/w/App.csproj", "<ItemGroup>", "<ItemGroup><Compile Include='/home/me/settings.xml' />");
    restore.options.follow_nuget_config = true;
    assert!(reasons(&restore.open()).iter().any(|reason| reason.contains("it lies outside the workspace")));
}
