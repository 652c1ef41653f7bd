//! Documentation that comes from another symbol, or from a library's XML file.

use expect_test::expect;
use serde_json::json;

use super::fixture::Fixture;
use super::tiny_assembly::assembly;

const CODE: &str = r#"
/// <summary>A store.</summary>
interface IStore {
    /// <summary>Finds it.</summary>
    /// <param name="id">The key.</param>
    /// <returns>The row.</returns>
    object Find(int id);
}
/// <inheritdoc/>
class Store : IStore {
    /// <summary>Opens it.</summary>
    public Store(int size) { }
    /// <inheritdoc />
    public virtual object Find(int id) => null;
}
/// <inheritdoc/>
class Fast : Store {
    /// <inheritdoc/>
    public Fast(int size) : base(size) { }
    /// <inheritdoc></inheritdoc>
    /// <returns>A cached row.</returns>
    public override object Find(int id) => null;
    /// <summary>Quickly. <inheritdoc cref="IStore.Find(int)"/></summary>
    /// <param name="key"><inheritdoc cref="Find" path="/param[@name='id']"/></param>
    void Peek(int key) { }
    /// <inheritdoc cref='T:IStore'/>
    int ById;
    /// <inheritdoc cref="Pong"/>
    int Ping;
    /// <inheritdoc cref="Ping"/>
    int Pong;
    /// <summary>Never closed <inheritdoc cref="Gone"
    int Broken;
}
class Bare : Store { public override object Find(int id) => null; }
"#;

fn descriptions(fixture: &Fixture, symbols: &[&str]) -> String {
    let describe = |symbol: &&str| {
        let answer = fixture.call("get_symbol", json!({ "symbol": symbol }));
        assert!(answer.contains("\nid : "), "{answer}");
        format!("{symbol}{}\n", answer.split_once("\ndesc").map_or("", |(_, description)| description))
    };
    symbols.iter().map(describe).collect()
}

#[test]
fn it_comes_through_bases_overrides_and_implementations() {
    expect![[r#"
        Fast (from IStore) :
        <summary>A store.</summary>
        Fast(int) (from Store.Store) :
        <summary>Opens it.</summary>
        Fast.Find (from IStore.Find) :
        <summary>Finds it.</summary>
        <param name="id">The key.</param>
        <returns>A cached row.</returns>
        Bare.Find (from IStore.Find) :
        <summary>Finds it.</summary>
        <param name="id">The key.</param>
        <returns>The row.</returns>
        Bare
    "#]]
    .assert_eq(&descriptions(&Fixture::new(CODE), &["Fast", "Fast(int)", "Fast.Find", "Bare.Find", "Bare"]));
}

#[test]
fn a_cref_names_the_source_and_a_path_the_element() {
    expect![[r#"
        Peek (from IStore.Find) :
        <summary>Quickly. Finds it.</summary>
        <param name="key">The key.</param>
        ById (from IStore) :
        <summary>A store.</summary>
    "#]]
    .assert_eq(&descriptions(&Fixture::new(CODE), &["Peek", "ById"]));
}

#[test]
fn cycles_and_broken_comments_stay_as_written() {
    expect![[r#"
        Ping :
        <inheritdoc cref="Pong"/>
        Broken :
        <summary>Never closed <inheritdoc cref="Gone"
    "#]]
    .assert_eq(&descriptions(&Fixture::new(CODE), &["Ping", "Broken"]));
}

#[test]
fn a_library_is_documented_by_its_xml_file_if_that_can_be_read() {
    let mut fixture = Fixture::new(
        "//- App.csproj
<Project Sdk='Microsoft.NET.Sdk'><PropertyGroup><TargetFramework>net8.0</TargetFramework></PropertyGroup>
<ItemGroup><Reference Include='Lib'><HintPath>Lib.dll</HintPath></Reference></ItemGroup></Project>
//- a.cs
/// <inheritdoc/>
class Mine : Widget { }
//- Lib.xml
<doc><members><member name=\"T:Widget\">
    <summary>Turns.</summary>
</member></members></doc>",
    );
    fixture.files.insert("/w/Lib.dll".into(), assembly("Lib", 1, "Widget"));
    fixture.call("reload_solution", json!({}));
    expect![[r#"
        Widget :
        <summary>Turns.</summary>
        Mine (from Widget) :
        <summary>Turns.</summary>
    "#]]
    .assert_eq(&descriptions(&fixture, &["Widget", "Mine"]));
    let undocumented = "Widget\nMine :\n<inheritdoc/>\n";
    for broken in [&b"<doc><member name=\"T:Widget\"><summ"[..], b"\0\xFF\0"] {
        fixture.files.insert("/w/Lib.xml".into(), broken.to_vec());
        assert_eq!(descriptions(&fixture, &["Widget", "Mine"]), undocumented);
    }
    fixture.files.remove("/w/Lib.xml");
    assert_eq!(descriptions(&fixture, &["Widget", "Mine"]), undocumented);
}
