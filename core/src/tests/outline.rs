use expect_test::expect;
use serde_json::{Value, json};

use super::fixture::Fixture;

const CODE: &str = "//- App/App.csproj
<Project Sdk='Microsoft.NET.Sdk'><PropertyGroup><TargetFramework>net8.0</TargetFramework></PropertyGroup></Project>
//- App/Model/Cart.cs
namespace Shop {
    [Serializable]
    public partial class Cart {
        int count, total;
        enum State { Open }
        public T Add<T>(T item) where T : class
            => item;
#if NEVER
        void Hidden() { }
#endif
    }
}
namespace Shop.Text {
    static class Words { extension(string text) { public int Size => 1; } }
}
//- App/Program.cs
System.Console.WriteLine();
record Options(bool Quiet);
//- App/Empty.cs
//- notes.txt
";

fn outline(calls: &[Value]) -> String {
    let fixture = Fixture::new(CODE);
    calls.iter().map(|call| format!("> {call}\n{}\n", fixture.call("get_outline", call.clone()))).collect()
}

#[test]
fn a_file_shows_everything_in_its_order() {
    expect![[r#"
        > {"path":"app\\model\\cart.cs"}
        App/Model/Cart.cs Shop
          L2-11 public partial class Cart
            L4 int count
            L4 int total
            L5 enum State
              L5 Open
            L6-7 public T Add<T>(T item) where T : class
        App/Model/Cart.cs Shop.Text
          L14 static class Words
            L14 public int Size { get; } in extension(string text)
        ... [switched off: #if leaves out L9]
    "#]]
    .assert_eq(&outline(&[json!({ "path": "app\\model\\cart.cs" })]));
}

#[test]
fn folders_and_projects_show_types_unless_asked_for_more() {
    expect![[r#"
        > {"path":"App.csproj"}
        App/Model/Cart.cs Shop
          L2-11 public partial class Cart
        App/Model/Cart.cs Shop.Text
          L14 static class Words
        App/Program.cs
          L1 (top level)
          L2 record Options(bool Quiet)
        > {"path":"App/Model","depth":2}
        App/Model/Cart.cs Shop
          L2-11 public partial class Cart
            L4 int count
            L4 int total
            L5 enum State
            L6-7 public T Add<T>(T item) where T : class
        App/Model/Cart.cs Shop.Text
          L14 static class Words
            L14 public int Size { get; } in extension(string text)
    "#]]
    .assert_eq(&outline(&[json!({ "path": "App.csproj" }), json!({ "path": "App/Model", "depth": 2 })]));
}

#[test]
fn what_has_no_outline_says_why() {
    let paths = ["App/Empty.cs", "notes.txt", "Gone.cs", "../etc"];
    expect![[r#"
        > {"path":"App/Empty.cs"}
        (no match)
        > {"path":"notes.txt"}
        not_found: notes.txt is neither a loaded project nor a source file that one compiles
        next: search_regex reads any file
        > {"path":"Gone.cs"}
        not_found: path "Gone.cs" does not exist
        next: pass a path that is absolute or relative to /w
        > {"path":"../etc"}
        outside_workspace: path "../etc" is outside the workspace /w
        next: use a path inside it, or start the server with --allow-path
    "#]]
    .assert_eq(&outline(&paths.map(|path| json!({ "path": path }))));
}

#[test]
fn a_later_page_repeats_its_file() {
    let fixture = Fixture::new(CODE);
    let first = fixture.call("get_outline", json!({ "path": "App/Model/Cart.cs", "limit": 5 }));
    let cursor = first.rsplit(' ').next().unwrap();
    expect![[r#"
        App/Model/Cart.cs Shop
            L6-7 public T Add<T>(T item) where T : class
        App/Model/Cart.cs Shop.Text
          L14 static class Words
            L14 public int Size { get; } in extension(string text)
        ... [switched off: #if leaves out L9]"#]]
    .assert_eq(&fixture.call("get_outline", json!({ "path": "App/Model/Cart.cs", "cursor": cursor })));
}
