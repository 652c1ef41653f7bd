//! Which assemblies, markup and generated sources a load finds.

use std::sync::Arc;

use expect_test::expect;

use super::fixture::Fixture;
use super::tiny_assembly::assembly;
use crate::Options;

/// A `.dll` whose text is `Name Major Class` becomes that assembly. `../` leads out of the workspace.
fn load_with(text: &str, adjust: impl FnOnce(&mut Options)) -> Fixture {
    let files = Fixture::new(text).files.into_iter().map(|(path, bytes)| {
        let text = String::from_utf8(bytes.clone()).unwrap();
        let bytes = match text.split_whitespace().collect::<Vec<_>>()[..] {
            [name, major, class] if path.ends_with(".dll") => assembly(name, major.parse().unwrap(), class),
            _ => bytes,
        };
        (path.replace("/w/../", "/"), bytes)
    });
    let (dotnet_root, package_cache) = (Some("/dotnet".into()), Some("/cache".into()));
    let mut options = Options { workspace: "/w".into(), dotnet_root, package_cache, ..Options::default() };
    adjust(&mut options);
    let fixture = Fixture::unloaded(files.collect(), options);
    fixture.finish(fixture.session.load()).unwrap();
    fixture
}

fn load(text: &str) -> Fixture {
    load_with(text, |_| {})
}

fn project(name: &str, properties: &str, items: &str) -> String {
    let properties = format!("<PropertyGroup><TargetFramework>net8.0</TargetFramework>{properties}</PropertyGroup>");
    format!(
        "//- {name}/{name}.csproj\n<Project Sdk='Microsoft.NET.Sdk'>{properties}<ItemGroup>{items}</ItemGroup></Project>\n"
    )
}

/// The class in each tiny assembly that each project sees, what it lacks, then the problems.
fn report(fixture: &Fixture) -> String {
    let snapshot = fixture.session.snapshot().unwrap();
    let (libraries, mut text) = (&snapshot.libraries, String::new());
    for (index, project) in snapshot.set.projects.iter().enumerate() {
        let visible = libraries.references[index].visible.iter().map(|at| &libraries.all[*at]);
        let tiny = visible.filter(|loaded| matches!(&loaded.library.types[..], [ty] if ty.namespace.is_empty()));
        let classes =
            tiny.map(|l| format!(" {}{}", l.library.types[0].name, l.documentation.as_ref().map_or("", |_| "+xml")));
        text += &format!(
            "{}:{} lacks {:?}\n",
            project.name,
            classes.collect::<String>(),
            libraries.missing_packages[index]
        );
    }
    text.extend(snapshot.set.problems.iter().map(|problem| format!("{}: {}\n", problem.path, problem.reason)));
    text
}

#[test]
fn each_project_takes_the_pack_of_its_own_framework() {
    let no_implicit = "</TargetFramework><DisableImplicitFrameworkReferences>true</DisableImplicitFrameworkReferences>";
    let targeting = |name, framework: &str, items| project(name, "", items).replace("net8.0", framework);
    let text = project("App", "", "")
        + &project("Ui", "<UseWPF>true</UseWPF>", "")
        + &targeting("Nine", "net9.0", "")
        + &targeting("Next", "net98.0", "")
        + &targeting("Old", "net48", "<Reference Include='Named' />").replace("</TargetFramework>", no_implicit)
        + &targeting("Portable", "netstandard2.0", "")
        + "//- ../dotnet/packs/Microsoft.NETCore.App.Ref/8.0.9/ref/net8.0/R.dll\nR 1 Older
//- ../dotnet/packs/Microsoft.NETCore.App.Ref/8.0.10-rc.1/ref/net8.0/R.dll\nR 1 Preview
//- ../cache/microsoft.netcore.app.ref/8.0.10/ref/net8.0/R.dll\nR 1 Newest
//- ../cache/microsoft.netcore.app.ref/8.0.10/ref/net8.0/R.xml
//- ../dotnet/packs/Microsoft.NETCore.App.Ref/99.0.0/ref/net99.0/R.dll\nR 1 Later
//- ../dotnet/packs/Microsoft.NETCore.App.Ref/99.0.0/ref/net99.0/System.Linq.xml
//- ../dotnet/packs/Microsoft.WindowsDesktop.App.Ref/8.0.0/ref/net8.0/D.dll\nD 1 Desktop
//- ../cache/netstandard.library/2.0.3/build/netstandard2.0/ref/netstandard.dll\nnetstandard 2 Standard
//- ../cache/microsoft.netframework.referenceassemblies.net48/1.0.3/build/.NETFramework/v4.8/Named.dll\nNamed 4 Named
//- ../cache/microsoft.netframework.referenceassemblies.net48/1.0.3/build/.NETFramework/v4.8/mscorlib.dll\nmscorlib 4 Core
//- ../cache/microsoft.netframework.referenceassemblies.net48/1.0.3/build/.NETFramework/v4.8/Not.dll\nNot 4 Not"
;
    for confined in [false, true] {
        let fixture = load_with(&text, |options| options.confined = confined);
        expect![[r#"
            App: Newest+xml lacks []
            Next: Later lacks []
            Nine: lacks []
            Old: Named Core lacks []
            Portable: Standard lacks []
            Ui: Newest+xml Desktop lacks []
        "#]]
        .assert_eq(&report(&fixture));
        let snapshot = fixture.session.snapshot().unwrap();
        let exact = Vec::from_iter(snapshot.libraries.references.iter().map(|it| it.has_exact_packs));
        assert_eq!(exact, [true, false, true, true, true, true]);
        let linq = snapshot.libraries.all.iter().find(|it| it.library.name == "System.Linq").unwrap();
        assert!(linq.documentation.is_some());
    }
    let fixture = load_with(&project("Ui", "<UseWPF>true</UseWPF>", ""), |options| options.dotnet_root = None);
    expect![[r#"
        Ui: lacks ["Microsoft.WindowsDesktop.App.Ref"]
        /w/Ui/Ui.csproj: these packages or assemblies were not found, so their types are unknown: Microsoft.WindowsDesktop.App.Ref
    "#]].assert_eq(&report(&fixture));
}

#[test]
fn two_versions_of_an_assembly_give_one_type_and_an_alias_keeps_a_namesake_apart() {
    let text = project("App", "", "<ProjectReference Include='../Lib/Lib.csproj' /><PackageReference Include='W' Version='2.0' />
            <PackageReference Include='Other' Version='1.0' Aliases='other' />")
        + &project("Lib", "", "<PackageReference Include='W' Version='1.0' />")
        + "//- Lib/a.cs\npublic static class Use { public static void It(Widget widget) { } public static void It(object any) { } }
//- App/a.cs\nextern alias other;
class A { void Go(Widget own, other::Widget foreign) {
Use.It(own);
Use.It(foreign); } }
//- ../cache/w/1.0.0/lib/net8.0/W.dll\nW 1 Widget
//- ../cache/w/2.0.0/lib/net8.0/W.dll\nW 2 Widget
//- ../cache/other/1.0.0/lib/net8.0/Other.dll\nOther 1 Widget";
    let found = load(&text).call("find_references", serde_json::json!({ "symbol": "Use.It(Widget)" }));
    assert!(found.contains("1 proved, 0 possible") && found.contains("Use.It(own)"), "{found}");
}

#[test]
fn a_package_replaces_an_assembly_of_the_framework_only_if_it_is_newer() {
    let json = |name, version| {
        project(name, "", &format!("<PackageReference Include='System.Text.Json' Version='{version}' />"))
    };
    let text = json("Absent", "10.0.0")
        + &json("Newer", "9.0.0")
        + &json("Older", "[7.0.0]")
        + "//- ../cache/system.text.json/9.0.0/lib/net8.0/System.Text.Json.dll\nSystem.Text.Json 9 Nine
//- ../cache/system.text.json/7.0.0/lib/net8.0/System.Text.Json.dll\nSystem.Text.Json 7 Seven";
    expect![[r#"
        Absent: lacks ["System.Text.Json"]
        Newer: Nine lacks []
        Older: lacks []
        /w/Absent/Absent.csproj: these packages or assemblies were not found, so their types are unknown: System.Text.Json
        /w/Newer/Newer.csproj: it is not restored, so the package cache decides the versions of its packages; likewise for 1 more project
    "#]].assert_eq(&report(&load(&text)));
}

#[test]
fn a_restore_names_the_assemblies() {
    let items = "<PackageReference Include='A' Version='1.0' /><PackageReference Include='Added' Version='1.0' />";
    let text = project("App", "", items)
        + r#"//- App/obj/project.assets.json
{ "targets": {
    "net6.0": { "Other/1.0.0": { "type": "package", "compile": { "lib/Other.dll": {} } } },
    ".NETCoreApp,Version=v8.0": {
      "A/1.0.0": { "type": "package", "compile": { "ref/net8.0/A.dll": { "related": ".xml" } } },
      "Empty/1.0.0": { "type": "package", "compile": { "lib/net8.0/_._": {} } },
      "Gone/1.0.0": { "type": "package", "compile": { "lib/net8.0/Gone.dll": {} } },
      "Lib/1.0.0": { "type": "project", "compile": { "bin/placeholder/Lib.dll": {} } } } },
  "libraries": { "A/1.0.0": { "path": "a/1.0.0" } },
  "packageFolders": { "C:\\elsewhere\\": {} } }
//- ../cache/a/1.0.0/ref/net8.0/A.dll
A 1 Restored
//- ../cache/a/1.0.0/ref/net8.0/A.xml
//- ../cache/added/1.0.0/lib/net8.0/Added.dll
Added 1 AddedSince"#;
    expect![[r#"
        App: Restored+xml AddedSince lacks ["Gone"]
        /w/App/App.csproj: these packages or assemblies were not found, so their types are unknown: Gone
    "#]]
    .assert_eq(&report(&load(&text)));
}

#[test]
fn without_a_restore_the_cache_is_searched() {
    let library = "<PackageReference Include='A' Version='1.5' /><PackageReference Include='Absent' Version='1.0' />
        <PackageReference Include='Own' Version='1.*' PrivateAssets='all' />
        <PackageReference Include='Analyzer' Version='1.0' IncludeAssets='build;analyzers' />
        <PackageReference Include='Style.Analyzers' Version='1.0' PrivateAssets='all' />
        <PackageReference Include='System.Text.Json' Version='8.0.0' />
        <PackageReference Include='System.Memory' Version='4.5.0' />";
    let text = project("App", "", "<ProjectReference Include='../Lib/Lib.csproj' />")
        + &project("Lib", "", library)
        + &project("Newer", "", "<PackageReference Include='B' Version='[3.0.0]' />")
        + "//- ../cache/a/1.0.0/lib/net8.0/A.dll\nA 1 TooOld
//- ../cache/a/2.0.0/lib/netstandard2.0/A.dll\nA 2 Standard
//- ../cache/a/2.0.0/lib/net6.0/A.dll\nA 2 Nearest
//- ../cache/a/2.0.0/lib/net9.0/A.dll\nA 2 TooNew
//- ../cache/a/2.0.0/a.nuspec
<package><metadata><dependencies>
  <group targetFramework='.NETStandard2.0'><dependency id='Polyfill' version='1.0' /></group>
  <group targetFramework='net6.0'>
    <dependency id='B' version='[1.0, 2.0)' exclude='Build' /><dependency id='A' version='9.0' />
    <dependency id='RuntimeOnly' version='1.0' exclude='Compile' /></group>
</dependencies></metadata></package>
//- ../cache/a/3.0.0/lib/net8.0/A.dll\nA 3 NotLowest
//- ../cache/b/1.0.0/lib/net45/B.dll\nB 1 LowerB
//- ../cache/b/3.0.0/ref/netstandard2.0/B.dll\nB 1 HigherB
//- ../cache/b/3.0.0/lib/net8.0/B.dll\nB 1 NotRef
//- ../cache/own/1.2.0/lib/Own.dll\nOwn 1 LowerOwn
//- ../cache/own/1.10.0/lib/Own.dll\nOwn 1 Floating
//- ../cache/system.text.json/8.0.0/lib/net8.0/System.Text.Json.dll\nSystem.Text.Json 8 Twice";
    expect![[r#"
        App: Nearest LowerB lacks ["Absent"]
        Lib: Nearest LowerB Floating lacks ["Absent"]
        Newer: HigherB lacks []
        /w/Lib/Lib.csproj: these packages or assemblies were not found, so their types are unknown: Absent
        /w/Newer/Newer.csproj: it is not restored, so the package cache decides the versions of its packages
    "#]]
    .assert_eq(&report(&load(&text)));
}

#[test]
fn hint_paths_are_read_within_reach() {
    let reference = |path| format!("<Reference Include='X'><HintPath>{path}.dll</HintPath></Reference>");
    let items =
        [r"..\LIBS\Good", "../libs/Bad", "../libs/None", "../libs/App", "../../out/Far"].map(reference).concat();
    let text = project("App", "", &items)
        + "//- libs/Good.dll\nGood 1 Good\n//- libs/Good.xml\n//- libs/Bad.dll\nMZ\n//- libs/App.dll\nApp 1 Stale
//- ../out/Far.dll\nFar 1 Far\n//- ../out/Far.xml";
    expect![[r#"
        App: Far Good+xml lacks ["Bad", "None"]
        /w/App/App.csproj: these packages or assemblies were not found, so their types are unknown: Bad, None
        /w/libs/Bad.dll: it holds no .NET metadata
    "#]]
    .assert_eq(&report(&load(&text)));
    assert!(report(&load_with(&text, |options| options.confined = true)).contains("Far.dll: it lies outside"));
}

#[test]
fn unity_brings_plug_ins_packages_and_the_editor() {
    let text = "//- ProjectSettings/ProjectVersion.txt\n//- Assets/A.cs\nclass A { }
//- Assets/Plugins/P.dll\nP 1 PlugIn\n//- Assets/Plugins/native.dll\nMZ
//- Library/ScriptAssemblies/Assembly-CSharp.dll\nAssembly-CSharp 1 Ours
//- Library/ScriptAssemblies/Unity.Ui.dll\nUnity.Ui 1 Package
//- Library/EditorInstance.json\n{ \"app_contents_path\": \"/editor\" }
//- ../editor/Managed/UnityEngine.dll\nUnityEngine 2 Whole
//- ../editor/Managed/UnityEngine/UnityEngine.dll\nUnityEngine 1 Module";
    assert_eq!(report(&load(text)), "Assembly-CSharp: PlugIn Package Module lacks []\n");
}

#[test]
fn generated_sources_bind_but_are_not_listed() {
    let files = [
        "Debug/net8.0/A.g.cs",
        "Debug/net8.0/A.g.i.cs",
        "Debug/net8.0/B.g.i.cs",
        "Debug/net8.0/Protos/GreetGrpc.cs",
        "Debug/net8.0/generated/G/G.Generator/C.cs",
        "Debug/net8.0/App.AssemblyInfo.cs",
        "Debug/net8.0/App.GlobalUsings.g.cs",
        "Debug/net8.0/win-x64/.NETCoreApp,Version=v8.0.AssemblyAttributes.cs",
        "Debug/net8.0/win-x64/A.g.cs",
        "Debug/net6.0/A.g.cs",
        "Release/net8.0/A.g.cs",
    ];
    let files = files.map(|file| format!("//- App/obj/{file}\npartial class Generated {{ }}\n")).concat();
    let fixture = load(&(project("App", "", "") + &files));
    let snapshot = fixture.session.snapshot().unwrap();
    let generated = snapshot.model.documents.iter().filter(|document| document.is_generated);
    let names: Vec<_> = generated.map(|document| document.path.name()).collect();
    assert_eq!(names, ["A.g.cs", "B.g.i.cs", "GreetGrpc.cs", "C.cs"]);
    assert!(!fixture.types().contains("Generated"));
}

#[test]
fn a_refresh_keeps_the_libraries_and_markup_that_did_not_change() {
    let text = project(
        "App",
        "",
        "<Reference Include='../A.dll;../B.dll' /><ProjectReference Include='In/In.csproj' />",
    ) + &project("In", "", "").replace("In/", "App/In/")
        + "//- A.dll\nA 1 A\n//- B.dll\nB 1 B\n//- App/In/C.razor\n//- App/B.cshtml\n//- App/A.razor\n//- App/obj/D.razor";
    let mut fixture = load(&text);
    let before = fixture.session.snapshot().unwrap();
    let markup: Vec<_> = before.markup.iter().map(|markup| (markup.path.name(), markup.project)).collect();
    assert_eq!(markup, [("A.razor", 0), ("B.cshtml", 0), ("C.razor", 1)]);

    fixture.files.insert("/w/B.dll".into(), assembly("B", 1, "Changed"));
    fixture.files.insert("/w/App/B.cshtml".into(), "@Changed".into());
    fixture.session.invalidate(&["/w/B.dll".into(), "/w/App/B.cshtml".into()]);
    fixture.doctor();
    let after = fixture.session.snapshot().unwrap();
    assert_eq!(report(&fixture), "App: A Changed lacks []\nIn: lacks []\n");
    let a = after.libraries.all.len() - 2;
    assert!(Arc::ptr_eq(&before.libraries.all[a].library, &after.libraries.all[a].library));
    assert!(Arc::ptr_eq(&before.markup[0].text, &after.markup[0].text));
    assert_eq!(after.markup[1].text.as_str(), "@Changed");
    assert_ne!(before.fingerprint(), after.fingerprint());
}

#[test]
fn the_language_version_follows_the_setting_then_the_framework() {
    let cases = [
        ("net8.0", "", 12),
        ("net472", "", 7),
        ("netstandard2.1", "", 8),
        ("net8.0", "9.0", 9),
        ("net472", "Latest", 14),
    ];
    for (framework, setting, expected) in cases {
        let properties = format!("<TargetFramework>{framework}</TargetFramework><LangVersion>{setting}</LangVersion>");
        let snapshot = load(&project("App", &properties, "")).session.snapshot().unwrap();
        assert_eq!(snapshot.set.projects[0].language_version, expected, "{framework} {setting}");
    }
}
