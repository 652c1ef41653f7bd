//! In each text, `$` is the cursor.

use expect_test::expect;
use serde_json::json;

use super::fixture::Fixture;
use crate::Options;

const SHOP: &str = "
//- App.csproj
<Project Sdk=\"Microsoft.NET.Sdk.Razor\"><PropertyGroup><TargetFramework>net10.0</TargetFramework>
<ImplicitUsings>enable</ImplicitUsings></PropertyGroup></Project>
//- Shop.cs
namespace Shop;
public enum Size { Small, Large }
public class Cart<T> {
    public int Count { get; set; }
    private int counter;
    public static int Carts;
    public Cart(int capacity = 0) { }
    /// <summary>Puts it in.</summary>
    public void Add(T item) { }
    public void Add(T item, int times) { }
}
public static class Carts { public static void Clear<T>(this Cart<T> cart, bool fully) { } }
";

fn ask(tool: &str, path: &str, text: &str) -> String {
    let (before, after) = text.split_once('$').unwrap();
    let mut files = Fixture::files(SHOP);
    files.insert(format!("/w/{path}"), format!("{before}{after}").into());
    let options = Options { workspace: "/w".to_owned(), toolsets: vec!["editor".to_owned()], ..Options::default() };
    let (line, column) = (before.split('\n').count(), before.rsplit('\n').next().unwrap().len() + 1);
    Fixture::opened(files, options).call(tool, json!({ "path": path, "line": line, "column": column, "limit": 0 }))
}

fn in_method(tool: &str, statements: &str) -> String {
    ask(
        tool,
        "a.cs",
        &format!("using Shop;\nclass A {{\nint total;\nvoid M(Cart<string> cart) {{\n{statements}\n}}\n}}"),
    )
}

fn names(answer: &str) -> String {
    let name = |line: &str| line.split(':').next().unwrap().rsplit(' ').next().unwrap().to_owned();
    answer.lines().map(name).collect::<Vec<_>>().join(" ")
}

#[test]
fn members_are_those_that_can_be_reached_with_their_type_arguments() {
    expect![[r#"
        method Add: public void Add(string item)
        property Count: public int Count { get; set; }
        method Clear: public static void Clear<T>(this Cart<T> cart, bool fully)
        method Equals: public virtual bool Equals(object? obj)
        method GetHashCode: public virtual int GetHashCode()
        method GetType: public Type GetType()
        method ToString: public virtual string? ToString()"#]]
    .assert_eq(&in_method("get_completions", "cart.$"));
}

#[test]
fn a_line_that_is_being_typed_need_not_parse() {
    for (statements, expected) in [
        ("if (cart.Cou$", "Count"),
        ("var n = Math.Max(1, cart?.cou$", "Count"),
        ("cart.Cl$\ntotal = 1;", "Clear"),
        ("cart.Cl$;", "Clear"),
        ("Console.WriteLine(cart.Cou$)", "Count"),
        ("Cart<int>.Ca$", "Carts"),
        ("var size = Size.L$", "Large"),
        ("new[] { cart }.Select(it => it.Cou$", "Count"),
        ("var text = @\"\".Trim().Leng$;", "Length"),
        ("var other = new Cart<int> { Cou$ };", "Count"),
        ("System.Collections.Gen$", "Generic"),
        ("var toll = 1; tol$", "toll"),
        ("{ var toll = 1; } tota$", "total"),
        ("Environment.GetFolderPath(Environment.SpecialFolder.Fon$", "Fonts"),
    ] {
        assert_eq!(names(&in_method("get_completions", statements)), expected, "{statements}");
    }
}

#[test]
fn comments_and_strings_have_no_completions() {
    for statements in ["// cart.$", "var text = \"cart.$\";"] {
        assert_eq!(in_method("get_completions", statements), "(no match)", "{statements}");
    }
}

#[test]
fn razor_completes_its_expressions() {
    let text = "<p>@cart.Cou$</p>\n@code { Shop.Cart<int> cart = new(); }";
    assert_eq!(names(&ask("get_completions", "Page.razor", text)), "Count");
}

#[test]
fn signature_help_puts_first_the_overload_that_has_the_argument() {
    expect![[r#"
        public void Add(string item, int times)  // fits best
        parameter : int times
        public void Add(string item)
        desc :
        Puts it in."#]]
    .assert_eq(&in_method("get_signature_help", "cart.Add(\"a\", $"));
    expect![[r#"
        public static void Clear<T>(this Cart<T> cart, bool fully)
        parameter : bool fully"#]]
    .assert_eq(&in_method("get_signature_help", "cart.Clear($)"));
    expect![[r#"
        public Cart(int capacity = 0)
        parameter : int capacity = 0"#]]
    .assert_eq(&in_method("get_signature_help", "Console.WriteLine(new Cart<int>($"));
}
