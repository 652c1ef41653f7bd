use expect_test::expect;
use serde_json::json;

use super::fixture::Fixture;

#[test]
fn every_kind_of_member_has_its_signature() {
    let fixture = Fixture::new(
        r#"
namespace A.B;
[Serializable]
public unsafe abstract partial class C<[Mark] T, U>(int seed) : Base<T>(seed, () => { }), global::I.J<int>.K
    where T : class?, new() where U : struct, IFoo, allows ref struct
{
    const int One = 1, Two = One << 1;
    static readonly Dictionary<int, Func<int, int, int>> map = new Dictionary<int, Func<int, int, int>>(), other;
    delegate* unmanaged[Cdecl]<int, ref int, void> pointer;
    public required (int x, string y)[]? P { get; private init; } = [(1, "}")];
    ref readonly int Q => ref One;
    int I<int>.this[int a, params int[] b] { get => a; set { } }
    public C(int x) : this(x < 1 ? 2 : 3) { }
    static C() { }
    ~C() { }
    public static ref int[,][] M<V>(this scoped ref V a, [NotNull] out int b, ref readonly int c, string s = "a, b", params ReadOnlySpan<int> d) where V : default => throw null;
    async Task<(int, int)> async(int await, int @class) { }
    void IDisposable.Dispose() { }
    public static C operator checked +(C a, C b) => a;
    public static bool operator >=(C a, C b) => true;
    public void operator >>>=(int x) { }
    public static implicit operator (int, int)(C c) => default;
    event Action First, Second;
    event Action I.Third { add { } remove { } }
    partial void Half();
    partial void Half() { }
    extension<E>(IEnumerable<E> items) where E : class { public bool IsEmpty => !items.Any(); }
    protected internal delegate ref T D<in X>(X x) where X : notnull;
    enum Level : byte { [Obsolete] Low = 1 << 0, @default, }
    readonly ref partial struct S;
    record struct R(int X) { fixed int buffer[4]; }
    sealed record class Q2(string Name) : R(1);
}
"#,
    );
    expect![[r#"
        a.cs L2-32 A.B: public unsafe abstract partial class C<T, U>(int seed) : Base<T>, global::I.J<int>.K where T : class?, new() where U : struct, IFoo, allows ref struct
          const int One = 1
          const int Two = One << 1
          static readonly Dictionary<int, Func<int, int, int>> map
          static readonly Dictionary<int, Func<int, int, int>> other
          delegate* unmanaged[Cdecl]<int, ref int, void> pointer
          public required (int x, string y)[]? P { get; private init; }
          ref readonly int Q { get; }
          public bool IsEmpty { get; }
          int I<int>.this[int a, params int[] b] { get; set; }
          public C(int x)
          static C()
          ~C()
          public static ref int[,][] M<V>(this scoped ref V a, out int b, ref readonly int c, string s = "a, b", params ReadOnlySpan<int> d)
          async Task<(int, int)> async(int await, int @class)
          void IDisposable.Dispose()
          partial void Half()
          public static C operator checked +(C a, C b)
          public static bool operator >=(C a, C b)
          public void operator >>>=(int x)
          public static implicit operator (int, int)(C c)
          event Action First
          event Action Second
          event Action I.Third
          protected internal delegate ref T D<in X>(X x) where X : notnull
          enum Level : byte
          readonly ref partial struct S
          record struct R(int X)
          sealed record Q2(string Name) : R
        a.cs L27-27 A.B: protected internal delegate ref T D<in X>(X x) where X : notnull
        a.cs L28-28 A.B: enum Level : byte
          Low = 1 << 0
          @default
        a.cs L29-29 A.B: readonly ref partial struct S
        a.cs L30-30 A.B: record struct R(int X)
          fixed int buffer
        a.cs L31-31 A.B: sealed record Q2(string Name) : R
    "#]].assert_eq(&fixture.outline());
}

#[test]
fn braces_in_literals_and_comments_do_not_count() {
    let fixture = Fixture::new(
        r####"
class A {
    void M() { var c = '{'; c = '\''; c = '"'; var s = "\"{"; s = @"""{\"; /* { */ // {
        s = $"{{ {(c == '}' ? "{" : $"{c:0'}")} {global::X.Y}"; s = $@"{c}""{{";
        s = """ "" { """; s = $$"""{ {{ new { A = """}""" }.A }} """; s = @"
#if NEVER
"; }
    void N() { }
}
class B { }
"####,
    );
    expect![[r#"
        a.cs L1-8: class A
          void M()
          void N()
        a.cs L9-9: class B
    "#]]
    .assert_eq(&fixture.outline());
}

#[test]
fn the_preprocessor_chooses_the_branch() {
    let fixture = Fixture::new(
        "
#define LOCAL
#undef TRACE
#if TRACE || !LOCAL
class No { ' \" /*
  #if DEBUG
  #else
  #endif
#elif (DEBUG && NET8_0_OR_GREATER) == true // a comment
class Yes
#else
class Neither
#endif
#if LOCAL != false
    : IOne
#else
    , IOther
#endif
{
#region it's {
    void M() {
#if false
    {
#endif
    }
#endregion
}
",
    );
    expect![[r#"
        a.cs L9-26: class Yes : IOne
          void M()
    "#]]
    .assert_eq(&fixture.outline());
    expect![[r#"
        (no match)
        ... [switched off: Neither occurs in code that #if leaves out, at a.cs L11; see --framework and --configuration]"#]].assert_eq(&fixture.call("get_class_documentation", json!({ "typeDeclaration": "class Neither" })));
}

#[test]
fn top_level_statements_declare_nothing_and_file_local_types_stay_apart() {
    let fixture = Fixture::new(
        "
using System;
using var stream = Open();
using (Open()) { }
for (var i = 0; i < 3; i++) Run(delegate { });
var record = new { A = 1 };
record = null;
static T Local<T>() where T :
    class { return null; }
file partial class Helper { int a; }
record Point(int X);
//- b.cs
file partial class Helper { int b; }
",
    );
    expect![[r#"
        a.cs L9-9: file partial class Helper
          int a
        a.cs L10-10: record Point(int X)
        b.cs L1-1: file partial class Helper
          int b
    "#]]
    .assert_eq(&fixture.outline());
}

#[test]
fn a_partial_type_shows_what_all_its_parts_say() {
    let fixture = Fixture::new(
        "
partial class P<T> : IOne { void A() { } }
class Base { }
//- b.cs
public sealed partial class P<T> : Base, IOne, ITwo where T : new() { int b; }
",
    );
    expect![[r#"
        a.cs L1-1: public sealed partial class P<T> : Base, IOne, ITwo where T : new() ...(partial x2)
          int b
          void A()
        a.cs L2-2: class Base
    "#]]
    .assert_eq(&fixture.outline());
}

#[test]
fn documentation_and_bodies_lose_their_markers_and_indentation() {
    let fixture = Fixture::new(
        "
class C {
    // not documentation
    /** <summary>
     *   Block.
     * </summary> */
    int Short() => 1 +
        2;
    //// not either
    /// <summary>
    ///   Lines.
    /// </summary>
#pragma warning disable // see /// there
    [Pure]
    void Long()
    {
        if (true)
            return;

        Short();
    }
}
",
    );
    let method = |line| fixture.call("get_method", json!({ "typeDeclaration": "class C", "methodDeclaration": line }));
    expect![[r#"
        path : a.cs L6-7
        desc :
        <summary>
          Block.
        </summary>
        namespace : global
        class : C
        signature : int Short()
        body :
        1 +
        2"#]]
    .assert_eq(&method("int Short()"));
    expect![[r#"
        path : a.cs L13-20
        desc :
        <summary>
          Lines.
        </summary>
        namespace : global
        class : C
        signature : void Long()
        body :
        if (true)
            return;

        Short();"#]]
    .assert_eq(&method("void Long()"));
}

#[test]
fn the_first_step_that_matches_a_parameter_list_wins() {
    let fixture = Fixture::new(
        "
class C : I {
    void M(int a) { }
    void M(int? a) { }
    void M(List<int> a, string? b = null) { }
    void M(List<string> a, string b) { }
    void M(Dictionary<int, string> a, (int x, int y) b, bool c) { }
    void I.M(int a) { }
}
",
    );
    let lines = |line: &str| {
        let answer = fixture.call("get_method", json!({ "typeDeclaration": "class C : I", "methodDeclaration": line }));
        answer.lines().filter_map(|line| line.strip_prefix("path : a.cs L")?[..1].parse().ok()).collect::<Vec<u32>>()
    };
    assert_eq!(lines("M(System.INT32)"), [2]);
    assert_eq!(lines("M(Nullable<int> value)"), [3]);
    assert_eq!(lines("M(System.Collections.Generic.List<Int32>, string)"), [4]);
    assert_eq!(lines("M(List, string)"), [4, 5]);
    assert_eq!(lines("M(List<string>)"), [5]);
    assert_eq!(lines("M(Dictionary, (int, int))"), [6]);
    assert_eq!(lines("I.M(int)"), [7]);
    for miss in ["M", "M()", "M(int", "M(bool)"] {
        assert!(lines(miss).is_empty(), "{miss}");
    }
}
