//! Visual Basic beside C#. Roslyn judges what names mean in `tests/fixtures/visual-basic`; here are the kinds of uses,
//! what is only possible, projects, and what the other tools say.

use expect_test::expect;
use serde_json::json;

use super::editing::Editor;
use super::fixture::Fixture;
use super::references::uses;

const SDK: &str = "<Project Sdk='Microsoft.NET.Sdk'><PropertyGroup><TargetFramework>net10.0</TargetFramework>";

/// `B/b.vb` uses `A/a.cs`, and `C/c.cs` uses both. `settings` go into the properties of `B`, and may open other groups.
pub fn mixed_with(settings: &str, csharp: &str, basic: &str, user: &str) -> String {
    let referring =
        |path| format!("</PropertyGroup><ItemGroup><ProjectReference Include='../{path}'/></ItemGroup></Project>");
    format!(
        "//- All.slnx\n<Solution><Project Path='C/C.csproj'/></Solution>\n//- A/A.csproj\n{SDK}</PropertyGroup></Project>\n\
         //- B/B.vbproj\n{SDK}{settings}{}\n//- C/C.csproj\n{SDK}{}\n\
         //- A/a.cs\n{csharp}\n//- B/b.vb\n{basic}\n//- C/c.cs\n{user}\n",
        referring("A/A.csproj"),
        referring("B/B.vbproj"),
    )
}

pub fn mixed(csharp: &str, basic: &str) -> String {
    mixed_with("", csharp, basic, "")
}

const CART: &str = "public class Cart { public int Total; public int Count() => 0; }";

#[test]
fn uses_have_their_kinds_in_any_letter_case() {
    let basic = "Module M
    ''' <see cref=\"cart.total\"/>
    Sub Run(cart As CART)
        cart.TOTAL = cart.[total]
        Dim count = cart.count, method As Func(Of Integer) = AddressOf cart.Count
        Dim text = \"Total\" ' Total
    End Sub
End Module";
    let fixture = Fixture::new(&mixed(CART, basic));
    assert_eq!(uses(&fixture, "Cart.Total"), ["2 doc", "4 write", "4 read"]);
    assert_eq!(uses(&fixture, "Cart.Count"), ["5 call", "5 other"]);
    assert_eq!(uses(&fixture, "B/b.vb:4:total"), uses(&fixture, "Cart.Total"));
}

#[test]
fn what_is_late_bound_unknown_or_switched_off_is_only_possible() {
    let basic = "Module M
    Sub Run(anything As Object, gone As Missing)
        anything.total = 1
        gone.Total = 2
        gone.Next.Total = 3
#If Never Then
        Total = 4
#End If
        Dim cart = New Cart : cart.Total = 5
    End Sub
End Module";
    let fixture = Fixture::new(&mixed(CART, basic));
    assert_eq!(uses(&fixture, "Cart.Total"), ["3? write", "5? write", "7? other", "9 write"]);
    let uninferred = Fixture::new(&mixed_with("<OptionInfer>Off</OptionInfer>", CART, basic, ""));
    assert_eq!(uses(&uninferred, "Cart.Total").last().unwrap(), "9? write");
}

#[test]
fn a_missing_base_may_hide_a_member_of_a_module() {
    let basic =
        "Module M\nPublic Size%\nEnd Module\nClass Form1 : Inherits Form\nSub S()\nSize = M.Size\nEnd Sub\nEnd Class";
    assert_eq!(uses(&Fixture::new(&mixed("", basic)), "M.Size"), ["6? write", "6 read"]);
}

#[test]
fn members_that_differ_only_in_case_cannot_be_told_apart() {
    let csharp = "public class Cart { public int Total; public int total; }";
    let fixture = Fixture::new(&mixed(csharp, "Class C\nDim a = New Cart().Total\nEnd Class"));
    assert_eq!(uses(&fixture, "A/a.cs:1:Total"), ["2? read"]);
}

#[test]
fn a_project_in_the_old_style_gives_its_namespace_symbols_and_imports() {
    let fixture = Fixture::new(
        "//- Old.vbproj
<Project><PropertyGroup><RootNamespace>Acme.Old</RootNamespace><DefineDebug>true</DefineDebug>
<DefineConstants>Edition=\"a,b\",Level=3</DefineConstants></PropertyGroup>
<ItemGroup><Compile Include='a.vb'/><Import Include='Brief=Acme.Old.Inner'/></ItemGroup>
<Import Project='$(MSBuildToolsPath)\\Microsoft.VisualBasic.targets'/></Project>
//- a.vb
#If debug AndAlso Edition = \"a,b\" AndAlso Level >= 2.5 AndAlso Not TRACE Then
Namespace Inner
    Class Shown : End Class
End Namespace
#Else
Class Hidden : End Class
#End If
Namespace Global.Free
    Class User : Inherits Brief.shown : End Class
End Namespace
",
    );
    assert_eq!(fixture.doctor()["problems"], json!([]));
    expect![[r#"
        a.vb L3-3 Acme.Old.Inner: Class Shown
        a.vb L9-9 Free: Class User : Inherits Brief.shown"#]]
    .assert_eq(&fixture.types());
    assert!(fixture.call("get_type_hierarchy", json!({ "symbol": "Shown" })).contains("Class User"));
}

#[test]
fn a_file_gives_the_same_answers_however_it_is_saved() {
    let basic = "Module M\n\tSub Run(cart As Cart)\n\t\tcart. _\n\t\t\tTotal =\n\t\t\tcart.Total\n#If X Then\n#End If\n\tEnd Sub\nEnd Module\n";
    let crlf = basic.replace('\n', "\r\n");
    let utf16 = format!("\u{feff}{crlf}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [basic.into(), format!("\u{feff}{crlf}").into_bytes(), basic.replace('\n', "\r").into_bytes(), utf16] {
        let mut files = Fixture::files(&mixed(CART, ""));
        files.insert("/w/B/b.vb".to_owned(), bytes);
        assert_eq!(uses(&Editor::of(files, Default::default()).fixture, "Cart.Total"), ["4 write", "5 read"]);
    }
}

#[test]
fn members_are_shown_as_they_are_written() {
    let basic = "Public Class Till
    Private a, b As Integer, c$
    <Obsolete> Public Function Sum(x As Integer,
                        y As Integer) _
            As Integer
        Dim twice = Function(n As Integer)
                        Return n
                    End Function
        Return twice(x)
    End Function
End Class";
    let fixture = Fixture::new(&mixed("", basic));
    expect![[r#"
        B/b.vb L1-11 B: Public Class Till
          Private a As Integer
          Private b As Integer
          Private c$
          Public Function Sum(x As Integer, y As Integer) As Integer
    "#]]
    .assert_eq(&fixture.outline());
    expect![[r#"
        path : B/b.vb L3-10
        namespace : B
        class : Till
        signature : Public Function Sum(x As Integer, y As Integer) As Integer
        body :
        Dim twice = Function(n As Integer)
                        Return n
                    End Function
        Return twice(x)"#]]
    .assert_eq(&fixture.call("get_method", json!({ "typeDeclaration": "Till", "methodDeclaration": "Sum" })));
}

#[test]
fn check_proves_a_missing_end_and_is_never_clean() {
    let check = |basic| Fixture::new(&mixed(CART, basic)).call("check", json!({}));
    expect![[r#"
        verdict : unknown
        decided by : the built-in binder, which in 3 files proved no error; in Visual Basic it proves only syntax errors; the compiler, under --trust, can judge the rest"#]].assert_eq(&check("Class A\nDim x As Nowhere\nEnd Class"));
    let broken = "Class A\nSub First()\nPublic Sub Second()\nEnd Sub\nEnd Class";
    assert!(check(broken).contains("B/b.vb L2:1 error BC30026: this Sub has no End Sub"));
    assert!(Fixture::new(&mixed("", broken)).outline().contains("Public Sub Second()"));
    assert!(check("Class A\nDim x = \"open\nEnd Class").contains("L2:9 error BC30648"));
}

#[test]
fn analyses_of_csharp_count_its_uses_and_say_that_they_skip_it() {
    let csharp =
        "public static class Tolls { public static int Doubled(this int a) => a; public static int Spare() => 0; }";
    let editor = Editor::new(&mixed(csharp, "Class C\nDim a = 4.doubled\nEnd Class"));
    expect![[r#"
        A/a.cs L1-1: public static int Spare()
        ... [not analysed: 1 Visual Basic file, since find_dead_code reads only C#]"#]]
    .assert_eq(&editor.call("find_dead_code", json!({ "includePublic": true })));
    let refusal = editor.call("move_type", json!({ "symbol": "Tolls", "toNamespace": "Fees" }));
    assert!(refusal.contains("Visual Basic uses Tolls"), "{refusal}");
}
