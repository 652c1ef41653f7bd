use expect_test::expect;
use serde_json::{Value, json};

use super::fixture::Fixture;

const CODE: &str = "//- Shop.csproj
<Project Sdk='Microsoft.NET.Sdk'><PropertyGroup><TargetFramework>net8.0</TargetFramework></PropertyGroup></Project>
//- a.cs
namespace Shop;
/// <summary>Holds items.</summary>
[Serializable, Tag(\"a\",
    2)]
public partial class Cart : Holder<int> {
    /// <summary>Adds one.</summary>
    /// <param name=\"count\">How many.</param>
    public async Task Add(int count = 1) {
        var items = new System.Collections.Generic.List<string>();
        int Twice(int n) {
            return n * 2;
        }
        Put(Twice(count) + items.Count);
        Add(count: 2);
    }
    public override void Put(int item) { }
    [Obsolete] protected T Make<T>() where T : new() => new();
    internal int secret;
    public partial void Sync();
    public enum Size { Small, Large }
    class Hidden { public int Unseen; }
    void Loose(dynamic any, Lost lost) { Pick(lost); any.Run(); }
    void Pick(int a) { } void Pick(string a) { }
}
//- b.cs
namespace Shop {
    [Tag] partial class Cart { public partial void Sync() { } public const int Most = 9; }
    public class Holder<T> : Lost { public Holder() { } public virtual void Put(T item) { } public T Top { get; } }
    /// <param name=\"Id\">The key.</param>
    public record Line(int Id);
    class Helper { public void Help() { } }
}
namespace Shop.Tax { public interface IRate : System.IDisposable { decimal Of(Line line); } }
namespace Other { [Flags] public enum Mode { B = 1, A = 2 } }
namespace Inner { class Unseen { } }
";

fn get(arguments: Value) -> String {
    Fixture::new(CODE).call("get_symbol", arguments)
}

#[test]
fn a_summary_has_documentation_attributes_and_every_part() {
    expect![[r#"
        a.cs L3-24 Shop: public partial class Cart : Holder<int> ...(partial x2)
        id : T:Shop.Cart
        attributes : [Serializable] [Tag("a", 2)] [Tag]
        parts : a.cs L3-24, b.cs L2-2
        members : Add, Put, Make, Sync, Most, secret, Loose, Pick, Size, Hidden
        desc :
        <summary>Holds items.</summary>
        a.cs L19-19 Shop: public partial void Sync()
        id : M:Shop.Cart.Sync
        parts : a.cs L19-19, b.cs L2-2
        b.cs L5-5 Shop: public int Id { get; init; }
        id : P:Shop.Line.Id
        desc :
        The key.
        namespace Shop
        id : N:Shop
        members : Tax.*, Cart, Helper, Holder, Line"#]]
    .assert_eq(&get(json!({ "symbol": ["Cart", "Cart.Sync", "Line.Id", "Shop"] })));
}

#[test]
fn a_use_leads_to_its_definition_and_type() {
    expect![[r#"
        a.cs L16-16 Shop: public override void Put(int item)
        id : M:Shop.Cart.Put(System.Int32)
        type : void
        System.Collections.dll System.Collections.Generic.List: public int Count { get; }
        id : P:System.Collections.Generic.List`1.Count
        type : int
        System.Collections.dll System.Collections.Generic: public class List<T> : ICollection<T>, IEnumerable<T>, IEnumerable, IList<T>, IReadOnlyCollection<T>, IReadOnlyList<T>, ICollection, IList
        id : T:System.Collections.Generic.List`1
        type : List<string>
        members : Capacity, Count, this[], Add, AddRange, AsReadOnly, BinarySearch, Clear, Contains, ConvertAll, CopyTo, EnsureCapacity, Exists, Find, FindAll, FindIndex, FindLast, FindLastIndex, ForEach, GetEnumerator, GetRange, IndexOf, Insert, InsertRange, LastIndexOf, Remove, RemoveAll, RemoveAt, RemoveRange, Reverse, Slice, Sort, ToArray, TrimExcess, TrueForAll, Enumerator"#]].assert_eq(&get(json!({ "symbol": ["a.cs:13:Put", "a.cs:13:Count", "a.cs:9:var"] })));
}

#[test]
fn locals_and_parameters_are_symbols() {
    let symbols = ["a.cs:13:items", "a.cs:13:count", "a.cs:14:count", "a.cs:13:Twice"];
    expect![[r#"
        a.cs L9-9: List<string> items
        local of : Cart.Add
        a.cs L8-8: int count = 1
        parameter of : Cart.Add
        desc :
        How many.
        a.cs L8-8: int count = 1
        parameter of : Cart.Add
        desc :
        How many.
        a.cs L10-12: int Twice(int n)
        local function of : Cart.Add"#]]
    .assert_eq(&get(json!({ "symbol": symbols })));
}

#[test]
fn the_brief_line_of_a_local_selects_it_again() {
    for position in ["a.cs:13:items", "a.cs:13:count", "a.cs:13:Twice"] {
        let answer = get(json!({ "symbol": position }));
        assert!(answer.ends_with("Cart.Add") || answer.ends_with("How many."), "{answer}");
        assert_eq!(get(json!({ "symbol": answer.lines().next() })), answer);
    }
}

#[test]
fn a_use_that_is_not_proved_says_so() {
    expect![[r#"
        a.cs L23-23 Shop: void Pick(int a)
        id : M:Shop.Cart.Pick(System.Int32)
        a.cs L23-23 Shop: void Pick(string a)
        id : M:Shop.Cart.Pick(System.String)
        not_found: the name at a.cs:22:Run does not bind to anything known
        next: sharpscope doctor lists missing packages; try the name itself
        ... [possible: the use at a.cs:22:Pick is not proved to mean this]"#]]
    .assert_eq(&get(json!({ "symbol": ["a.cs:22:Pick", "a.cs:22:Run"] })));
}

#[test]
fn source_shows_each_part() {
    let symbols = ["Cart.Add", "Sync", "Line.Id", "a.cs:13:Twice", "a.cs:13:items", "IDisposable", "N:Shop"];
    expect![[r#"
        a.cs L8-15
        public async Task Add(int count = 1) {
            var items = new System.Collections.Generic.List<string>();
            int Twice(int n) {
                return n * 2;
            }
            Put(Twice(count) + items.Count);
            Add(count: 2);
        }
        a.cs L19-19
        public partial void Sync();
        b.cs L2-2
        public partial void Sync() { }
        b.cs L5-5
        public record Line(int Id);
        a.cs L10-12
        int Twice(int n) {
            return n * 2;
        }
        a.cs L9-9
        var items = new System.Collections.Generic.List<string>();
        System.Runtime.dll System: public interface IDisposable
          void Dispose()
        invalid_args: Shop is a namespace
        next: pass view api, or call get_outline
        ... [no source: IDisposable is compiled, so this is its metadata]"#]]
    .assert_eq(&get(json!({ "symbol": symbols, "view": "source" })));
}

#[test]
fn source_is_never_cut() {
    let part = format!("partial class Long {{\n{}}}", "void M() { }\n".repeat(1000));
    let fixture = Fixture::new(&format!("{part}\n//- b.cs\n{part}"));
    let answer = fixture.call("get_symbol", json!({ "symbol": "Long", "view": "source" }));
    assert_eq!(answer, format!("a.cs L1-1002\n{part}\nb.cs L1-1002\n{part}"));
}

#[test]
fn the_api_of_a_type_is_what_other_assemblies_see() {
    expect![[r#"
        a.cs L3-24 Shop: public partial class Cart : Holder<int> ...(partial x2)
          const int Most = 9
          Task Add(int count = 1)
          [Obsolete] protected T Make<T>() where T : new()
          override void Put(int item)
          void Sync()
          enum Size
            Small
            Large
          from Holder<int> :
            int Top { get; }
        b.cs L8-8 Shop.Tax: public interface IRate : System.IDisposable
          decimal Of(Line line)
          from IDisposable :
            void Dispose()
        b.cs L9-9 Other: public enum Mode
        attributes : [Flags]
          B = 1
          A = 2
        ... [a base is missing, so more may be inherited]"#]]
    .assert_eq(&get(json!({ "symbol": ["Cart", "IRate", "Mode"], "view": "api", "inherited": true })));
}

#[test]
fn namespaces_and_projects_have_an_api() {
    let api = |symbol| get(json!({ "symbol": symbol, "view": "api" }));
    expect![[r#"
        namespace Other
        [Flags] enum Mode
          B = 1
          A = 2
        namespace Shop
        class Cart : Holder<int>
          const int Most = 9
          Task Add(int count = 1)
          [Obsolete] protected T Make<T>() where T : new()
          override void Put(int item)
          void Sync()
          enum Size
            Small
            Large
        class Holder<T> : Lost
          T Top { get; }
          Holder()
          virtual void Put(T item)
        record Line(int Id)
        namespace Shop.Tax
        interface IRate : System.IDisposable
          decimal Of(Line line)

        namespace Shop.Tax
        interface IRate : System.IDisposable
          decimal Of(Line line)

        (no match)
        (Inner has no public types)"#]]
    .assert_eq(&[api("Shop"), api("Shop.Tax"), api("Inner")].join("\n\n"));
    assert_eq!(api("Shop.csproj"), api("Shop"));
    assert!(api("Shop").ends_with(&api("namespace Shop")) && !api("namespace Shop").contains("Mode"));
}

#[test]
fn an_api_does_not_follow_the_order_of_the_source() {
    let api = |code| Fixture::new(code).call("get_symbol", json!({ "symbol": "N", "view": "api" }));
    let sorted = "namespace N\nclass A\n  void M()\n  void M(int a)\nclass B";
    assert_eq!(
        api("namespace N; public class A { public void M() {} public void M(int a) {} } public class B;"),
        sorted
    );
    assert_eq!(
        api("namespace N; public class B; public class A { public void M(int a) {} public void M() {} }"),
        sorted
    );
}

#[test]
fn a_failing_selector_keeps_the_other_answers() {
    let answers = [
        get(json!({ "symbol": ["Zzz", "Helper"] })),
        get(json!({ "symbol": ["Zzz", "Yyy"] })),
        get(json!({ "symbol": "Shop.csproj" })),
        get(json!({ "symbol": "Cart", "view": "all" })),
    ];
    expect![[r#"
        not_found: no symbol matches Zzz
        next: search with find_symbol
        b.cs L6-6 Shop: class Helper
        id : T:Shop.Helper
        members : Help

        not_found: no symbol matches Zzz
        no symbol matches Yyy
        next: search with find_symbol

        invalid_args: Shop.csproj is a project
        next: pass view api, or call get_outline

        invalid_args: view has the unknown value "all"
        next: use summary, source or api"#]]
    .assert_eq(&answers.join("\n\n"));
}
