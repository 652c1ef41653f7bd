use serde_json::json;

use super::fixture::Fixture;

fn project(body: &str) -> Fixture {
    Fixture::new(&format!(
        "//- App.csproj\n<Project Sdk=\"Microsoft.NET.Sdk\"><PropertyGroup><TargetFramework>net8.0</TargetFramework><V>1.2.3-beta</V></PropertyGroup>{body}</Project>"
    ))
}

fn holds(condition: &str) -> bool {
    let doctor =
        project(&format!("<PropertyGroup Condition=\"{condition}\"><AssemblyName>Yes</AssemblyName></PropertyGroup>"))
            .doctor();
    assert_eq!(doctor["problems"], json!([]), "{condition}");
    doctor["projects"][0]["assembly"] == "Yes"
}

#[test]
fn conditions_and_property_functions_evaluate_as_in_msbuild() {
    for condition in [
        "'$(configuration)|$(Platform)' == 'debug|AnyCPU'",
        "'$(PATH)$(HOME)' == '' And !Exists('nothing') and Exists('app.CSPROJ')",
        "false or true and (1 &lt; 2) and '10' > '9' and 1.10.0 >= 1.9.0 and 'on' == true",
        "$(V.Split('-')[0].Replace('.', '').Substring(1)) == 23",
        "$(V.EndsWith('BETA', StringComparison.OrdinalIgnoreCase))",
        "'$([MSBuild]::ValueOrDefault('$(None)', `a;b`))' == 'a%3Bb'",
        "$([MSBuild]::IsTargetFrameworkCompatible($(TargetFramework), 'netstandard2.1'))",
        "!$([MSBuild]::IsTargetFrameworkCompatible('net472', 'netstandard2.1'))",
        "$([MSBuild]::VersionGreaterThan($(V), v1.2)) and $([MSBuild]::Add(1, 2)) == 3",
        "'$([System.Text.RegularExpressions.Regex]::Replace($(TargetFramework), '^net(\\d+).*', '$1_x'))' == '8_x'",
        "'$([System.IO.Path]::GetFileNameWithoutExtension($(MSBuildProjectFullPath)))' == 'App'",
        "HasTrailingSlash('$([MSBuild]::NormalizeDirectory('a', '..', 'b'))')",
    ] {
        assert!(holds(condition), "{condition}");
        assert!(!holds(&format!("!({condition})")), "{condition}");
    }
}

#[test]
fn an_unevaluated_function_warns_only_where_it_matters() {
    let problems = |property: &str| {
        project(&format!(
            "<PropertyGroup><Y>$([System.DateTime]::Now.Year)</Y><{property}>Y$(Y)</{property}></PropertyGroup>"
        ))
        .doctor()["problems"]
            .clone()
    };
    assert_eq!(problems("Copyright"), json!([]));
    assert_eq!(
        problems("DefineConstants")[0]["reason"],
        "DefineConstants depends on $([System.DateTime]::Now.Year), which is not evaluated"
    );
}

#[test]
fn a_refresh_answers_like_a_fresh_load_and_outdates_cursors() {
    let mut fixture = Fixture::new("class A { }\n//- b.cs\nclass B : A { }\n//- c.cs\nclass C { }");
    let first_page = fixture.call("list_classes_in_namespace", json!({ "limit": 1 }));
    let cursor = first_page.rsplit(' ').next().unwrap();
    fixture.files.insert("/w/b.cs".to_owned(), "class Renamed : C { }".into());
    fixture.files.insert("/w/new/d.cs".to_owned(), "class D { }".into());
    fixture.files.remove("/w/a.cs");
    fixture.session.invalidate(&["/w/b.cs".to_owned(), "/w/new".to_owned(), "/w/a.cs".to_owned()]);
    fixture.doctor();
    assert_eq!(fixture.types(), "b.cs L1-1: class Renamed : C\nc.cs L1-1: class C\nnew/d.cs L1-1: class D");
    assert!(fixture.call("list_classes_in_namespace", json!({ "cursor": cursor })).starts_with("stale_snapshot: "));
}
