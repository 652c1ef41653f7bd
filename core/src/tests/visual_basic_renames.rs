//! Renames that reach into Visual Basic. `$Name` marks a word that has to be renamed, and the first is the selector.

use expect_test::expect;
use serde_json::json;

use super::editing::Editor;
use super::rename::renames;
use super::visual_basic::{mixed, mixed_with};

/// The new text of the file in Visual Basic, or else the refusal's cause.
fn renamed(text: &str, symbol: &str, new: &str) -> String {
    let editor = Editor::new(text);
    let answer = editor.call("rename_symbol", json!({ "symbol": symbol, "newName": new }));
    if answer.starts_with("staged") {
        editor.text("B/b.vb")
    } else {
        answer.split("\nnext:").next().unwrap().to_owned()
    }
}

const CART: &str = "public class Cart { public int Total; public int Count; public virtual void Add(int amount) { } }";

fn in_method(statements: &str) -> String {
    mixed(CART, &format!("Module M\nSub Run(cart As Cart, late As Object)\n{statements}\nEnd Sub\nEnd Module"))
}

#[test]
fn every_spelling_is_renamed_and_a_keyword_is_escaped() {
    expect![[r#"
        Module M
        Sub Run(cart As Cart, late As Object)
        Dim total = cart.[Next] + cart.[Next]
        End Sub
        End Module
    "#]]
    .assert_eq(&renamed(&in_method("Dim total = cart.TOTAL + cart.[total]"), "Cart.Total", "Next"));
}

#[test]
fn overrides_implementations_and_labels_follow() {
    renames(&mixed(
        "public interface IJob { void $Run(); }",
        "Class Same : Implements IJob\nSub $Run() Implements IJob.$Run\nEnd Sub\nEnd Class
Class Other : Implements IJob\nSub Start() Implements IJob.$Run\nStart()\nEnd Sub\nEnd Class",
    ));
    renames(&mixed(
        "public class Cart { public Cart(int $size) { } public void Add(int size) { } }",
        "Class Big : Inherits Cart\nSub New(size%)\nMyBase.New($size:=size)\nAdd(size:=1)\nEnd Sub\nEnd Class",
    ));
    let text = mixed(CART, "Class Big : Inherits cart\nOverrides Sub ADD(amount%)\nEnd Sub\nEnd Class");
    assert!(renamed(&text, "Cart.Add", "Put").contains("Overrides Sub Put("));
}

#[test]
fn its_own_declarations_are_renamed_with_what_the_compiler_makes_of_them() {
    renames(&mixed_with("", "", "Public Class $Till\nDim a As New $Till\nEnd Class", "class D : B.$Till { }"));
    renames(&mixed("", "Class A\nFunction $Sum()\n$Sum = $Sum + $Sum()\nEnd Function\nEnd Class"));
    renames(&mixed("", "Class A\nSub S($n%)\nS($n:=$n)\nEnd Sub\nSub T(n As Object)\nn.n = 1\nEnd Sub\nEnd Class"));
    let basic = "Public Class A
''' <see cref=\"Size\"/>
Property Size%
Event Paid(sum%)
Sub S(handler As PaidEventHandler)
If PaidEvent Is handler Then RaiseEvent Paid(_size)
End Sub
End Class";
    let text = mixed("", basic);
    assert_eq!(renamed(&text, "A.Size", "Width").trim(), basic.replace("Size", "Width").replace("_size", "_Width"));
    assert_eq!(renamed(&text, "A.Paid", "Done").trim(), basic.replace("Paid", "Done"));
}

#[test]
fn an_attribute_keeps_its_short_name() {
    let text = mixed("public class TagAttribute : System.Attribute { }", "<tag, TagAttribute> Class A\nEnd Class");
    assert!(renamed(&text, "TagAttribute", "MarkAttribute").starts_with("<Mark, MarkAttribute> Class"));
}

#[test]
fn a_use_that_is_not_proved_refuses_it() {
    let refusals = [
        renamed(&in_method("late.total = 1"), "Cart.Total", "Sum"),
        renamed(&in_method("late.Add(amount:=1)"), "A/a.cs:1:amount", "sum"),
        renamed(&in_method("late = New With {cart.Total}"), "Cart.Total", "Sum"),
        renamed(&in_method("#If Never Then\ncart.total = 1\n#End If"), "Cart.Total", "Sum"),
    ];
    expect![[r#"
        ambiguous: Total may have uses that cannot be proved:
        B/b.vb L3:6? it is not bound with certainty: late.total = 1
        ambiguous: amount may have uses that cannot be proved:
        B/b.vb L3:10? it is not bound with certainty: late.Add(amount:=1)
        ambiguous: Total may have uses that cannot be proved:
        B/b.vb L3:23? a member of an anonymous type takes its name from it: late = New With {cart.Total}
        ambiguous: Total may have uses that cannot be proved:
        B/b.vb L4:6? #if switches it off: cart.total = 1"#]]
    .assert_eq(&refusals.join("\n"));
}

#[test]
fn so_does_its_use_of_the_element_of_a_tuple() {
    let text = mixed(
        "public class Cart { public (int Low, int High) Range; }",
        "Class A\nDim a = New Cart().Range.low\nEnd Class",
    );
    assert!(renamed(&text, "A/a.cs:1:Low", "Least").contains("B/b.vb L2:26? only C# is searched"));
}

#[test]
fn a_clash_in_any_letter_case_refuses_it() {
    let members =
        mixed(CART, "Class A : Inherits Cart\nDim first, second\nProperty Third\nEnd Class\nClass Z\nEnd Class");
    let refusals = [
        renamed(&in_method("cart.Total = 1"), "Cart.Total", "count"),
        renamed(&in_method("Dim sum = 1"), "B/b.vb:3:sum", "CART"),
        renamed(&in_method("Dim sum = 1\nDim other = 2"), "B/b.vb:3:sum", "Other"),
        renamed(&members, "A.first", "SECOND"),
        renamed(&members, "A.first", "_third"),
        renamed(&members, "A.first", "add"),
        renamed(&members, "Z", "a"),
        renamed(&members, "Cart.Total", "FIRST"),
    ];
    expect![[r#"
        conflict: Total cannot be renamed to count: Total at B/b.vb L3:6 would collide with another name in its scope
        conflict: sum cannot be renamed to CART: sum at B/b.vb L3:5 would collide with another name in its scope
        conflict: sum cannot be renamed to Other: other at B/b.vb L4:5 would collide with another name in its scope
        conflict: first cannot be renamed to SECOND: it would collide with B.A.second at B/b.vb L2:12
        conflict: first cannot be renamed to _third: it would collide with B.A._Third at B/b.vb L3:10
        conflict: first cannot be renamed to add: it would collide with Cart.Add at A/a.cs L1:77
        conflict: Z cannot be renamed to a: it would collide with B.A at B/b.vb L1:7
        conflict: Total cannot be renamed to FIRST: it would collide with B.A.first at B/b.vb L2:5"#]]
    .assert_eq(&refusals.join("\n"));
}

#[test]
fn a_name_that_something_else_fixes_refuses_it() {
    let import = "</PropertyGroup><ItemGroup><Import Include='Shop'/></ItemGroup><PropertyGroup>";
    let basic = "Class A : Inherits Cart\nDeclare Sub Beep Lib \"user32\" ()\nEnd Class";
    let text = mixed_with(import, "namespace Shop { public class Cart { } }", basic, "");
    let refusals = [renamed(&text, "N:Shop", "Store"), renamed(&text, "N:B", "Till"), renamed(&text, "A.Beep", "Ring")];
    expect![[r#"
        ambiguous: Shop may have uses that cannot be proved:
        B/B.vbproj imports Shop
        conflict: B/b.vb takes that namespace from its folder, its project or its imports
        invalid_args: A.Beep names a native function, since it has no Alias or EntryPoint"#]]
    .assert_eq(&refusals.join("\n"));
}

#[test]
fn letter_case_parts_no_namespace_and_no_type() {
    renames(&mixed(
        "",
        "Namespace Billing\nClass A\nOverridable Sub $Save()\nEnd Sub\nEnd Class\nEnd Namespace
Namespace billing\nClass B : Inherits A\nOverrides Sub $Save()\nEnd Sub\nEnd Class\nEnd Namespace",
    ));
    let parts = renamed(&mixed("", "Partial Class Form1\nEnd Class\nPartial Class form1\nEnd Class"), "Form1", "Main");
    assert_eq!(parts.matches("Class Main").count(), 2, "{parts}");
}

#[test]
fn the_halves_of_a_partial_method_are_one() {
    let halves =
        "Class A\nPartial Private Sub OnSave(size%)\nEnd Sub\nPrivate Sub OnSave(size%)\nOnSave(1)\nEnd Sub\nEnd Class";
    renames(&mixed("", &halves.replace("OnSave", "$OnSave")));
    renames(&mixed("", &halves.replace("size", "$size")));
}

#[test]
fn a_name_that_is_read_as_something_else() {
    let text = mixed("", "Class A\nDim Sizes(2) As Integer\nSub S()\nSizes(1) = 2\nEnd Sub\nEnd Class");
    assert!(renamed(&text, "A.Sizes", "Mid").contains("\n[Mid](1) = 2"));
    let text = mixed("", "Class A\nPublic Price As Integer\nEnd Class");
    assert!(renamed(&text, "A.Price", "_").starts_with("conflict"));
}
