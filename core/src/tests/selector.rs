//! The forms of the `symbol` argument.

use expect_test::expect;
use serde_json::json;

use super::fixture::Fixture;
use crate::ide::{self, Describer, documentation_id, search, selector};
use crate::model::Symbol;

const SHOP: &str = "
namespace Shop.Orders;
public interface IStore { Order Find(int id); }
public class Store : IStore {
    static Store() { }
    public Store() { }
    public Store(string name) { }
    ~Store() { }
    public Order Find(int id) { var found = new Order(id, null); return found; }
    public Order Find(string key, int page = 1) => Find(page);
    public T Find<T>(global::System.Collections.Generic.List<T> among) => among[0];
    public void Swap(int a) { } public void Swap(ref int a) { }
    public int this[int at] => at;
    public int this[string key] => 0;
    public class Cache { public int Size, Hits; public event global::System.Action Cleared; }
}
public class Outlet : Store, IStore { Order IStore.Find(int id) => null; }
public record Order(int Id, string Note);
public struct Money {
    public static Money operator +(Money a, Money b) => a;
    public static Money operator -(Money a) => a;
    public static Money operator -(Money a, Money b) => a;
    public static bool operator <(Money a, Money b) => true;
    public static bool operator >(Money a, Money b) => true;
    public static implicit operator int(Money a) => 0;
    public static implicit operator long(Money a) => 0;
}
public class Result { public bool Ok; }
public class Result<T> { public bool Ok; public class Page<U> { public void Fill(T a, U[] b, (int, T)? c) { } } }
public enum State { Open, @class = 2 }
public delegate void Changed(Order order);
public partial class Job { partial void Run(); const string Odd = \"a: b L1-2 ...(partial\"; }
public static class Extras { extension(Order order) { public bool IsNew => true; } }
//- b.cs
namespace Shop.Billing { public class Order { public int Id; public void Send(Lost.Mail mail) { } int Task; } } namespace Shop.System { class Clock { } }
namespace Shop.Orders { public partial class Job { partial void Run() { } } }
";

/// For each selector, the ids of what it selects; or the whole answer, if that has none.
fn selected(selectors: &[&str]) -> String {
    let fixture = Fixture::new(SHOP);
    selectors.iter().map(|text| format!("{text} => {}\n", ids(&fixture, text))).collect()
}

fn ids(fixture: &Fixture, selector: &str) -> String {
    let answer = fixture.call("get_symbol", json!({ "symbol": selector, "limit": 0 }));
    let ids: Vec<&str> = answer.lines().filter_map(|line| line.strip_prefix("id : ")).collect();
    if ids.is_empty() { answer } else { ids.join(" | ") }
}

#[test]
fn any_dotted_suffix_selects() {
    expect![[r#"
        Store => T:Shop.Orders.Store
        Orders.Store => T:Shop.Orders.Store
        global::Shop.Orders.Store => T:Shop.Orders.Store
        Cache => T:Shop.Orders.Store.Cache
        Store.Cache.Hits => F:Shop.Orders.Store.Cache.Hits
        Cleared => E:Shop.Orders.Store.Cache.Cleared
        Outlet.Swap(int) => M:Shop.Orders.Store.Swap(System.Int32)
        State.@class => F:Shop.Orders.State.class
        Shop.Orders => N:Shop.Orders
        Billing => N:Shop.Billing
        namespace Shop => N:Shop
    "#]]
    .assert_eq(&selected(&[
        "Store",
        "Orders.Store",
        "global::Shop.Orders.Store",
        "Cache",
        "Store.Cache.Hits",
        "Cleared",
        "Outlet.Swap(int)",
        "State.@class",
        "Shop.Orders",
        "Billing",
        "namespace Shop",
    ]));
}

#[test]
fn parameters_choose_among_overloads() {
    expect![[r#"
        Store.Find => M:Shop.Orders.Store.Find(System.Int32) | M:Shop.Orders.Store.Find(System.String,System.Int32) | M:Shop.Orders.Store.Find``1(System.Collections.Generic.List{``0})
        Store.Find(int) => M:Shop.Orders.Store.Find(System.Int32)
        Store.Find(System.Int32 id) => M:Shop.Orders.Store.Find(System.Int32)
        Store.Find(string, int) => M:Shop.Orders.Store.Find(System.String,System.Int32)
        Store.Find(string) => M:Shop.Orders.Store.Find(System.String,System.Int32)
        Store.Find(string key, int page = 1) => M:Shop.Orders.Store.Find(System.String,System.Int32)
        Store.Find<T> => M:Shop.Orders.Store.Find``1(System.Collections.Generic.List{``0})
        Store.Find(List<T>) => M:Shop.Orders.Store.Find``1(System.Collections.Generic.List{``0})
        Swap(int) => M:Shop.Orders.Store.Swap(System.Int32)
        Swap(ref int) => M:Shop.Orders.Store.Swap(System.Int32@)
        Find(int) => M:Shop.Orders.IStore.Find(System.Int32)
    "#]].assert_eq(&selected(&[
        "Store.Find",
        "Store.Find(int)",
        "Store.Find(System.Int32 id)",
        "Store.Find(string, int)",
        "Store.Find(string)",
        "Store.Find(string key, int page = 1)",
        "Store.Find<T>",
        "Store.Find(List<T>)",
        "Swap(int)",
        "Swap(ref int)",
        "Find(int)",
    ]));
}

#[test]
fn generic_types_go_by_their_arity() {
    expect![[r#"
        Result => T:Shop.Orders.Result
        Result<T> => T:Shop.Orders.Result`1
        Result<> => T:Shop.Orders.Result`1
        Result{T} => T:Shop.Orders.Result`1
        Result`1 => T:Shop.Orders.Result`1
        Result.Ok => F:Shop.Orders.Result.Ok
        Result<int>.Ok => F:Shop.Orders.Result`1.Ok
        Result.Page => T:Shop.Orders.Result`1.Page`1
        Page<U>.Fill => M:Shop.Orders.Result`1.Page`1.Fill(`0,`1[],System.Nullable{System.ValueTuple{System.Int32,`0}})
    "#]]
    .assert_eq(&selected(&[
        "Result",
        "Result<T>",
        "Result<>",
        "Result{T}",
        "Result`1",
        "Result.Ok",
        "Result<int>.Ok",
        "Result.Page",
        "Page<U>.Fill",
    ]));
}

#[test]
fn constructors_operators_and_indexers_have_selectors() {
    expect![[r#"
        Store.Store => M:Shop.Orders.Store.#ctor | M:Shop.Orders.Store.#ctor(System.String)
        Store(string) => M:Shop.Orders.Store.#ctor(System.String)
        new Store() => M:Shop.Orders.Store.#ctor
        Store..ctor => M:Shop.Orders.Store.#ctor | M:Shop.Orders.Store.#ctor(System.String)
        Money.operator + => M:Shop.Orders.Money.op_Addition(Shop.Orders.Money,Shop.Orders.Money)
        Money.operator -(Money) => M:Shop.Orders.Money.op_UnaryNegation(Shop.Orders.Money)
        Money.operator < => M:Shop.Orders.Money.op_LessThan(Shop.Orders.Money,Shop.Orders.Money)
        Money.implicit operator long => M:Shop.Orders.Money.op_Implicit(Shop.Orders.Money)~System.Int64
        Store.this[] => P:Shop.Orders.Store.Item(System.Int32) | P:Shop.Orders.Store.Item(System.String)
        Store.this[string] => P:Shop.Orders.Store.Item(System.String)
    "#]]
    .assert_eq(&selected(&[
        "Store.Store",
        "Store(string)",
        "new Store()",
        "Store..ctor",
        "Money.operator +",
        "Money.operator -(Money)",
        "Money.operator <",
        "Money.implicit operator long",
        "Store.this[]",
        "Store.this[string]",
    ]));
}

#[test]
fn ids_and_brief_lines_select() {
    expect![[r#"
        N:Shop.Billing => N:Shop.Billing
        T:Shop.Orders.Result`1.Page`1 => T:Shop.Orders.Result`1.Page`1
        M:Shop.Orders.Store.Find(System.Int32) => M:Shop.Orders.Store.Find(System.Int32)
        M:Shop.Orders.Store.#ctor => M:Shop.Orders.Store.#ctor
        M:Shop.Billing.Order.Send(Lost.Mail) => M:Shop.Billing.Order.Send(Mail)
        a.cs L8-8 Shop.Orders: public Order Find(int id) => M:Shop.Orders.Store.Find(System.Int32)
        	-a.cs L90-99 Shop.Orders: public struct Money => T:Shop.Orders.Money
        a.cs L8-8 Shop.Orders: public Order Find(int id) [L9, via IStore.Find] => M:Shop.Orders.Store.Find(System.Int32)
    "#]]
    .assert_eq(&selected(&[
        "N:Shop.Billing",
        "T:Shop.Orders.Result`1.Page`1",
        "M:Shop.Orders.Store.Find(System.Int32)",
        "M:Shop.Orders.Store.#ctor",
        "M:Shop.Billing.Order.Send(Lost.Mail)",
        "a.cs L8-8 Shop.Orders: public Order Find(int id)",
        "\t-a.cs L90-99 Shop.Orders: public struct Money",
        "a.cs L8-8 Shop.Orders: public Order Find(int id) [L9, via IStore.Find]",
    ]));
}

#[test]
fn positions_select_declarations_and_uses() {
    expect![[r#"
        a.cs:3:14 => T:Shop.Orders.Store
        a.cs:3:16 => T:Shop.Orders.Store
        a.cs:3:IStore => T:Shop.Orders.IStore
        /w/a.cs:9:52 => M:Shop.Orders.Store.Find(System.Int32)
        a.cs:17:Note => P:Shop.Orders.Order.Note
        a.cs:8:found => a.cs L8-8: Order found
        local of : Store.Find
        a.cs:3:1 => not_found: no symbol stands at a.cs:3:1, in: public class Store : IStore {
        next: point at an identifier, as in path:line:word
        a.cs:99:1 => not_found: a.cs has no line 99
        next: use a position from a fresh answer
        c.cs:1:1 => not_found: c.cs is not a source file that any project compiles
        next: use a path from an earlier answer
    "#]]
    .assert_eq(&selected(&[
        "a.cs:3:14",
        "a.cs:3:16",
        "a.cs:3:IStore",
        "/w/a.cs:9:52",
        "a.cs:17:Note",
        "a.cs:8:found",
        "a.cs:3:1",
        "a.cs:99:1",
        "c.cs:1:1",
    ]));
}

#[test]
fn external_symbols_are_selected() {
    expect![[r#"
        StringBuilder => T:System.Text.StringBuilder
        string.Trim() => M:System.String.Trim
        List<T>.Add => M:System.Collections.Generic.List`1.Add(`0)
        Console.WriteLine(string) => M:System.Console.WriteLine(System.String)
        M:System.String.Trim(System.Char) => M:System.String.Trim(System.Char)
        System.Runtime.dll System.Version: public override string ToString() => M:System.Version.ToString
        System.Text => N:System.Text
        Task => F:Shop.Billing.Order.Task
        Tasks.Task => T:System.Threading.Tasks.Task
        System => N:System
    "#]]
    .assert_eq(&selected(&[
        "StringBuilder",
        "string.Trim()",
        "List<T>.Add",
        "Console.WriteLine(string)",
        "M:System.String.Trim(System.Char)",
        "System.Runtime.dll System.Version: public override string ToString()",
        "System.Text",
        "Task",
        "Tasks.Task",
        "System",
    ]));
}

#[test]
fn the_choices_of_an_ambiguous_name_can_be_pasted() {
    expect![[r#"
        Order => ambiguous: Order has 2 matches:
        Shop.Orders.Order  // record a.cs
        Shop.Billing.Order  // class b.cs
        next: pass one of these selectors
        Id => ambiguous: Id has 2 matches:
        Shop.Orders.Order.Id  // property a.cs
        Shop.Billing.Order.Id  // field b.cs
        next: pass one of these selectors
        Ok => ambiguous: Ok has 2 matches:
        Shop.Orders.Result.Ok  // field a.cs
        F:Shop.Orders.Result`1.Ok  // field a.cs
        next: pass one of these selectors
    "#]]
    .assert_eq(&selected(&["Order", "Id", "Ok"]));
    let fixture = Fixture::new(&format!("{SHOP}//- c.cs\nfile class Twin {{ }}\n//- d.cs\nfile class Twin {{ }}"));
    for name in ["Order", "Id", "Ok", "Twin", "Timer"] {
        let error = ids(&fixture, name);
        let choices: Vec<&str> = error.lines().filter(|line| line.contains("  // ")).collect();
        let answer = |choice| fixture.call("get_symbol", json!({ "symbol": choice }));
        let answers: std::collections::BTreeSet<String> = choices.iter().map(answer).collect();
        assert!(choices.len() > 1 && answers.len() == choices.len(), "{error}");
        assert!(answers.iter().all(|answer| answer.contains("\nid : ")), "{answers:?}");
    }
}

#[test]
fn a_miss_offers_candidates() {
    expect![[r#"
        Stoer => not_found: no symbol matches Stoer
        candidates :
        a.cs L3-15 Shop.Orders: public class Store : IStore
        next: pass a candidate, or search with find_symbol
        Store.Swap(bool) => not_found: no symbol matches Store.Swap(bool)
        candidates :
        a.cs L11-11 Shop.Orders: public void Swap(int a)
        a.cs L11-11 Shop.Orders: public void Swap(ref int a)
        next: pass a candidate, or search with find_symbol
        Money.Hits => not_found: no symbol matches Money.Hits
        candidates :
        a.cs L14-14 Shop.Orders: public int Hits
        next: pass a candidate, or search with find_symbol
        Zzz => not_found: no symbol matches Zzz
        next: search with find_symbol
        a.cs => not_found: a.cs is a path, not a symbol
        next: pass path:line:word, or call get_outline
    "#]]
    .assert_eq(&selected(&["Stoer", "Store.Swap(bool)", "Money.Hits", "Zzz", "a.cs"]));
}

#[test]
fn malformed_selectors_are_errors() {
    let fixture = Fixture::new(SHOP);
    let deep = "A<".repeat(5000);
    let odd = [
        "T:",
        "M:(",
        "M:é",
        "(",
        "A.",
        "A`0",
        "A(é = ",
        "<>",
        "::",
        "a.cs:0:0",
        "a.cs:1:",
        "a.cs:1:9999",
        " L1-2: ",
        "this[",
        &deep,
    ];
    for text in odd {
        let answer = ids(&fixture, text);
        assert!(answer.starts_with("not_found: "), "{text}: {answer}");
    }
}

#[test]
fn a_brief_line_of_a_library_needs_no_annotations() {
    let line = |parameters| format!("System.Runtime.dll System.String: public static bool Equals({parameters})");
    let answer = Fixture::new("class A { }").call("get_symbol", json!({ "symbol": [line("string a, string b")] }));
    assert_eq!(answer.lines().next(), Some(&*line("string? a, string? b")));
}

#[test]
fn every_brief_line_and_id_selects_its_symbol_again() {
    let binder_cases = [
        include_str!("../../../tests/fixtures/binder/Conversions.cs"),
        include_str!("../../../tests/fixtures/binder/Declarations.cs"),
        include_str!("../../../tests/fixtures/binder/Extensions.cs"),
        include_str!("../../../tests/fixtures/binder/Lookup.cs"),
        include_str!("../../../tests/fixtures/binder/Operators.cs"),
        include_str!("../../../tests/fixtures/binder/Overloads.cs"),
        include_str!("../../../tests/fixtures/binder/Shapes.cs"),
    ];
    let (mut checked, mut wrong) = (0, Vec::new());
    for code in binder_cases.into_iter().chain([SHOP]) {
        let snapshot = Fixture::new(code).session.snapshot().unwrap();
        let (model, describer) = (&snapshot.model, Describer { model: &snapshot.model, base: &snapshot.site.folder });
        let compiled = model.index.types_named(crate::base::Name::new("Version")).iter().copied();
        for id in ide::declared_types(model).chain(compiled) {
            for symbol in search::listed_members(model, id).chain([Symbol::Type(id)]) {
                let brief = describer.brief(symbol).to_string();
                // Two declarations on one line may read alike, and then the line selects both.
                let is_alike = |other: &Symbol| describer.brief(*other).to_string() == brief;
                let by_line = selector::resolve(describer, &brief).concat();
                wrong.extend((!by_line.contains(&symbol) || !by_line.iter().all(is_alike)).then(|| brief.clone()));
                let id = documentation_id(model, symbol);
                wrong.extend((selector::resolve(describer, &id) != [[symbol]]).then_some(id));
                checked += 1;
            }
        }
    }
    assert_eq!(wrong, [""; 0]);
    assert!(checked > 300, "{checked}");
}
