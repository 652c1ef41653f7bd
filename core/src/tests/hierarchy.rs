use expect_test::expect;
use serde_json::json;

use super::fixture::Fixture;

fn below(fixture: &Fixture, ty: &str) -> String {
    fixture.call("find_inheritance", json!({ "typeDeclaration": ty })).replace('\t', "  ")
}

fn overrides(fixture: &Fixture, ty: &str, method: &str) -> String {
    fixture
        .call("find_method_overrides", json!({ "typeDeclaration": ty, "methodDeclaration": method }))
        .replace('\t', "  ")
}

#[test]
fn bases_are_resolved_by_scope_and_not_by_name() {
    let fixture = Fixture::new(
        "
namespace Lib { public class Base { protected class Inner { } } public class Base<T> { } }
namespace Other { public class Base { } }
//- b.cs
global using Renamed = Lib.Base;
using Lib;
class ByUsing : Base { class ByInheritance : Inner { } }
class ByArity : Base<int> { }
namespace Other.Deep { class ByEnclosingNamespace : Base { } class ByGlobal : global::Lib.Base { } }
namespace Third { using Other; class ByInnerUsing : Base { } }
class ByParameter<Base> : List<Base> { }
//- c.cs
class ByAlias : Renamed { }
class WithoutUsing : Base { }
",
    );
    expect![[r#"
        a.cs L1-1 Lib: public class Base
          -b.cs L3-3: class ByUsing : Base
          -b.cs L5-5 Other.Deep: class ByGlobal : global::Lib.Base
          -c.cs L1-1: class ByAlias : Renamed
        a.cs L2-2 Other: public class Base
          -b.cs L5-5 Other.Deep: class ByEnclosingNamespace : Base
          -b.cs L6-6 Third: class ByInnerUsing : Base"#]]
    .assert_eq(&below(&fixture, "public class Base"));
    expect![[r#"
        a.cs L1-1 Lib: protected class Inner
          -b.cs L3-3: class ByInheritance : Inner"#]]
    .assert_eq(&below(&fixture, "protected class Inner"));
}

#[test]
fn a_type_stands_only_on_its_shortest_route_and_cycles_end() {
    let fixture = Fixture::new(
        "
interface I { }
interface J : I { }
class Near : J, I { }
class Far : Near { }
class Loop1 : Loop2, I { }
class Loop2 : Loop1 { }
interface Growing<T> : Growing<(T, T)>, I { }
class Self : Self.Nested { }
",
    );
    expect![[r#"
        a.cs L1-1: interface I
          -a.cs L2-2: interface J : I
          -a.cs L3-3: class Near : J, I
            -a.cs L4-4: class Far : Near
          -a.cs L5-5: class Loop1 : Loop2, I
            -a.cs L6-6: class Loop2 : Loop1
          -a.cs L7-7: interface Growing<T> : Growing<(T, T)>, I"#]]
    .assert_eq(&below(&fixture, "interface I"));
}

#[test]
fn overrides_match_after_substitution_and_stop_at_hiding() {
    let fixture = Fixture::new(
        "
abstract class Base<T> { public abstract void M(T x); 
    public virtual void M(DateTime? x) { }
    public virtual void M(DateTime x) { } }
class Mid<U> : Base<List<U>> { public override void M(List<U> x) { }
    public override void M(System.DateTime? x) { } }
class Leaf : Mid<int> { public override void M(List<Int32> x) { } }
class Hider : Mid<int> { public new virtual void M(List<int> x) { } }
class BelowHider : Hider { public override void M(List<int> x) { } }
",
    );
    expect![[r#"
        a.cs L1-1: public abstract void M(T x)
          -a.cs L4-4: public override void M(List<U> x)
            -a.cs L6-6: public override void M(List<Int32> x)"#]]
    .assert_eq(&overrides(&fixture, "abstract class Base<T>", "M(T)"));
    expect![[r#"
        a.cs L2-2: public virtual void M(DateTime? x)
          -a.cs L5-5: public override void M(System.DateTime? x)"#]]
    .assert_eq(&overrides(&fixture, "abstract class Base<T>", "public virtual void M(DateTime? x)"));
    expect!["a.cs L3-3: public virtual void M(DateTime x)"].assert_eq(&overrides(
        &fixture,
        "abstract class Base<T>",
        "public virtual void M(DateTime x)",
    ));
}

#[test]
fn implementations_may_be_implicit_explicit_or_inherited() {
    let fixture = Fixture::new(
        "
interface I<T> { void Run<V>(T x, ref V v); }
class Implicit : I<int> { public virtual void Run<W>(int x, ref W w) { }
    public void Run<W>(int x, W w) { } }
class Below : Implicit { public override void Run<W>(int x, ref W w) { } }
class Explicit : I<string> { public void Run<V>(string x, ref V v) { }
    void I<string>.Run<V>(string x, ref V v) { } }
class Unaware { public void Run<V>(bool x, ref V v) { } }
class Inherits : Unaware, I<bool> { }
class Stranger { public void Run<V>(int x, ref V v) { } }
interface IDefault : I<char> { void I<char>.Run<V>(char x, ref V v) { } }
",
    );
    expect![[r#"
        a.cs L1-1: void Run<V>(T x, ref V v)
          -a.cs L2-2: public virtual void Run<W>(int x, ref W w)
            -a.cs L4-4: public override void Run<W>(int x, ref W w)
          -a.cs L6-6: void I<string>.Run<V>(string x, ref V v)
          -a.cs L7-7: public void Run<V>(bool x, ref V v)
          -a.cs L10-10: void I<char>.Run<V>(char x, ref V v)"#]]
    .assert_eq(&overrides(&fixture, "interface I<T>", "Run(T, V)"));
}

#[test]
fn only_referenced_and_accessible_types_are_bases() {
    let fixture = Fixture::new(
        r#"//- Lib/Lib.csproj
<Project Sdk="Microsoft.NET.Sdk"><ItemGroup><InternalsVisibleTo Include="Friend" /></ItemGroup></Project>
//- Lib/a.cs
internal partial class Base { }
//- Friend/Friend.csproj
<Project Sdk="Microsoft.NET.Sdk"><ItemGroup><ProjectReference Include="..\lib\LIB.csproj" /></ItemGroup></Project>
//- Friend/a.cs
class OfFriend : Base { }
//- Stranger/Stranger.csproj
<Project Sdk="Microsoft.NET.Sdk"><ItemGroup><ProjectReference Include="../Lib/Lib.csproj" /></ItemGroup></Project>
//- Stranger/a.cs
class OfStranger : Base { }
//- Twin/Twin.csproj
<Project Sdk="Microsoft.NET.Sdk" />
//- Twin/a.cs
internal partial class Base { }
class OfTwin : Base { }
"#,
    );
    expect![[r#"
        Lib/a.cs L1-1: internal partial class Base
          -Friend/a.cs L1-1: class OfFriend : Base
        Twin/a.cs L1-1: internal partial class Base
          -Twin/a.cs L2-2: class OfTwin : Base"#]]
    .assert_eq(&below(&fixture, "internal partial class Base"));
}
