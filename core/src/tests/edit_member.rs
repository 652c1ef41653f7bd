//! `edit_member`.

use expect_test::{Expect, expect};
use serde_json::json;

use super::editing::Editor;

/// Each step is an action, a symbol and code. Returns the refusals, and then the text.
fn edited(text: &str, steps: &[(&str, &str, &str)]) -> String {
    let editor = Editor::new(text);
    let run = |&(action, symbol, code): &(&str, &str, &str)| {
        editor.call("edit_member", json!({ "action": action, "symbol": symbol, "code": code }))
    };
    let refusals = steps.iter().map(run).filter(|answer| !answer.starts_with("staged"));
    refusals.map(|refusal| refusal + "\n").collect::<String>() + &editor.text("a.cs")
}

fn check(text: &str, steps: &[(&str, &str, &str)], expected: Expect) {
    expected.assert_eq(&edited(text, steps));
}

#[test]
fn documentation_and_attributes_stay_unless_the_code_has_its_own() {
    check(
        "
class A
{
    /// <summary>Old.</summary>
    [Old]
    void Kept() { }

    // Why.
    /// <summary>Old.</summary>
    [Old]
    void Documented() { }

    /// <summary>Old.</summary>
    [Old] int Marked; // old
}
",
        &[
            (
                "replace",
                "A.Kept",
                "void Kept()
{
  Run();
}",
            ),
            (
                "replace",
                "A.Documented",
                "// Why.
/// <summary>C# is new.</summary>
void Documented(int a) { }",
            ),
            ("replace", "A.Marked", "[New] long Marked; // new"),
        ],
        expect![[r#"
            class A
            {
                /// <summary>Old.</summary>
                [Old]
                void Kept()
                {
                    Run();
                }

                // Why.
                /// <summary>C# is new.</summary>
                [Old]
                void Documented(int a) { }

                /// <summary>Old.</summary>
                [New] long Marked; // new
            }
        "#]],
    );
}

#[test]
fn every_kind_of_member_is_deleted_with_its_comments() {
    check(
        "
class A
{
    // Stays: it heads a section.

    /// <summary>Goes.</summary>
    [Goes]
    public A() { }

    /* Goes
       too. */
    ~A() { }

    int this[int at] => at; // goes
    event System.Action Changed;
    int Stays;

    public static A operator +(A a, A b) => a;

    delegate void Handler();

    int Size { get; set; } = 1;

    class Inner { }
}
",
        &[
            ("delete", "a.cs:7:A", ""),
            ("delete", "a.cs:7:A", ""),
            ("delete", "a.cs:5:this", ""),
            ("delete", "A.Changed", ""),
            ("delete", "A.operator +", ""),
            ("delete", "A.Handler", ""),
            ("delete", "A.Size", ""),
            ("delete", "A.Inner", ""),
        ],
        expect![[r#"
            class A
            {
                // Stays: it heads a section.

                int Stays;
            }
        "#]],
    );
}

#[test]
fn neighbours_are_set_apart_as_the_file_does() {
    check(
        "
namespace N;

class A
{
    int _a; // first

    /// <summary>Runs.</summary>
    void Run() { }
}
",
        &[
            ("insert_after", "A._a", "int _b;"),
            ("insert_before", "A.Run", "void Start() { }"),
            (
                "add",
                "A",
                "void Stop()
{
}",
            ),
            ("insert_before", "A", "enum E { }"),
            (
                "insert_after",
                "A",
                "/// <summary>Last.</summary>
record R;",
            ),
        ],
        expect![[r#"
            namespace N;

            enum E { }

            class A
            {
                int _a; // first
                int _b;

                void Start() { }

                /// <summary>Runs.</summary>
                void Run() { }

                void Stop()
                {
                }
            }

            /// <summary>Last.</summary>
            record R;
        "#]],
    );
}

#[test]
fn enum_members_keep_the_style_of_their_commas() {
    check(
        "
enum Bare
{
    A, // first
    B // second
}
enum Trailing
{
    A,
    B,
}
enum Line { A, B }
enum Empty { }
",
        &[
            ("add", "Bare", "C,"),
            ("insert_after", "Bare.C", "D // fourth"),
            ("replace", "Bare.A", "A = 1, // one"),
            ("add", "Trailing", "C // third"),
            ("insert_before", "Trailing.A", "Z"),
            ("delete", "Trailing.B", ""),
            ("add", "Line", "C"),
            ("insert_after", "Line.C", "D"),
            ("delete", "Line.A", ""),
            ("replace", "Line.B", "B // swallows"),
            ("add", "Empty", "A"),
        ],
        expect![[r#"
            enum Bare
            {
                A = 1, // one
                B, // second
                C,
                D // fourth
            }
            enum Trailing
            {
                Z,
                A,
                C, // third
            }
            enum Line { B, // swallows
             C, D }
            enum Empty
            {
                A
            }
        "#]],
    );
}

#[test]
fn one_variable_of_a_field_goes_alone() {
    check(
        "
class A
{
    /// <summary>Shared.</summary>
    int a = F(1, 2), b, c = 3, d = F(4, 5);
}
",
        &[
            ("replace", "A.b", "long b;"),
            ("delete", "A.a", ""),
            ("delete", "A.d", ""),
            ("insert_after", "A.b", "int e;"),
        ],
        expect![[r#"
            invalid_args: its declaration has other variables too
            next: delete it and add it anew, or use edit_file
            class A
            {
                /// <summary>Shared.</summary>
                int b, c = 3;

                int e;
            }
        "#]],
    );
}

#[test]
fn a_type_without_room_gets_some() {
    check(
        "
record R(int X) : B(X) /* stays */;
class Empty { }
class Short { int a; }
class Grows { int a; }
class Tight { int a; int b; }
interface I
{
}
",
        &[
            ("add", "R", "int Y => X;"),
            ("add", "Empty", "int a;"),
            ("add", "Short", "int b;"),
            (
                "add",
                "Grows",
                "void M()
{
}",
            ),
            (
                "insert_before",
                "Tight.b",
                "#if X
int c;
#endif",
            ),
            ("delete", "Tight.a", ""),
            ("add", "I", "void M();"),
            ("delete", "R.X", ""),
        ],
        expect![[r#"
            invalid_args: R.X is not a type or a member with a declaration of its own in the solution
            next: name the declaration around it, or use edit_file
            record R(int X) : B(X) /* stays */
            {
                int Y => X;
            }
            class Empty
            {
                int a;
            }
            class Short { int a; int b; }
            class Grows
            {
                int a;

                void M()
                {
                }
            }
            class Tight {
            #if X
            int c;
            #endif
            int b; }
            interface I
            {
                void M();
            }
        "#]],
    );
}

#[test]
fn overloads_and_parts_are_never_guessed() {
    check(
        "
partial class A { partial void P(); void M() { } void M(int a) { } }
partial class A { partial void P() { } }
",
        &[
            ("delete", "A.M", ""),
            ("delete", "A.P", ""),
            ("delete", "A", ""),
            ("delete", "A.M(int)", ""),
            ("delete", "a.cs:2:P", ""),
            ("add", "a.cs:2:A", "int second;"),
            ("add", "A", "int first;"),
        ],
        expect![[r#"
            ambiguous: A.M has 2 declarations:
            a.cs:1:42  // void M()
            a.cs:1:55  // void M(int a)
            next: pass one of these positions, with expectedSnapshot 13f18ccb8f0e
            ambiguous: A.P has 2 declarations:
            a.cs:1:32  // partial void P()
            a.cs:2:32  // partial void P()
            next: pass one of these positions, with expectedSnapshot 13f18ccb8f0e
            ambiguous: A has 2 declarations:
            a.cs:1:15  // partial class A
            a.cs:2:15  // partial class A
            next: pass one of these positions, with expectedSnapshot 13f18ccb8f0e
            partial class A { partial void P(); void M() { } int first; }
            partial class A
            {
                int second;
            }
        "#]],
    );
}

#[test]
fn extension_blocks_take_members_beside_their_own() {
    check(
        "
static class E
{
    extension(string text)
    {
        public int Size => text.Length;
    }
}
",
        &[
            ("insert_after", "E.Size", r#"public bool IsEmpty => text == "";"#),
            (
                "add",
                "E",
                "extension(int n)
{
    public int Twice => n * 2;
}",
            ),
        ],
        expect![[r#"
            static class E
            {
                extension(string text)
                {
                    public int Size => text.Length;
                    public bool IsEmpty => text == "";
                }

                extension(int n)
                {
                    public int Twice => n * 2;
                }
            }
        "#]],
    );
}

#[test]
fn code_takes_the_indentation_and_line_ends_of_the_file() {
    assert_eq!(
        edited(
            "class A\r\n{\r\n\tint a;\r\n}\r\n",
            &[(
                "add",
                "A",
                "    void M()
    {
      Run();
    }
"
            )]
        ),
        "class A\r\n{\r\n\tint a;\r\n\r\n\tvoid M()\r\n\t{\r\n\t\tRun();\r\n\t}\r\n}\r\n"
    );
    assert_eq!(
        edited(
            "class A {\r\n  int a;\r\n  int b;\r\n}",
            &[("replace", "A.a", "void M() {\r\n\tRun();\r\n}"), ("delete", "A.b", "")]
        ),
        "class A {\r\n  void M() {\r\n    Run();\r\n  }\r\n}"
    );
}

#[test]
fn code_copied_without_its_first_margin_is_aligned() {
    check(
        "
class A
{
}
",
        &[
            (
                "add",
                "A",
                "/// <summary>Size.</summary>
        int Size =>
            1;",
            ),
            (
                "add",
                "A",
                "void M()
        {
            Run();
        }",
            ),
            (
                "add",
                "A",
                "int Next =>
    2;",
            ),
        ],
        expect![[r#"
            class A
            {
                /// <summary>Size.</summary>
                int Size =>
                    1;

                void M()
                {
                    Run();
                }

                int Next =>
                    2;
            }
        "#]],
    );
}

#[test]
fn literals_keep_their_values() {
    check(
        "
class A
{
}
",
        &[
            (
                "add",
                "A",
                r#"string V = @"a
  b
#if c";"#,
            ),
            (
                "add",
                "A",
                r#"string R = """
    a

      b
    """;"#,
            ),
        ],
        expect![[r#"
            class A
            {
                string V = @"a
              b
            #if c";

                string R = """
                    a

                      b
                    """;
            }
        "#]],
    );
}

#[test]
fn conditional_attributes_go_with_their_member() {
    check(
        "
class A
{
    /// <summary>Of Other.</summary>
#if NEVER
    void Other() { }
#endif
    void Plain() { }

#if NEVER
    [Off]
#endif
    void Off() { }

    /// <summary>On.</summary>
#if !NEVER
    [On]
#endif
    void On() { }

#if NEVER
    [Old]
#endif
    void Replaced() { }
}
",
        &[
            ("delete", "A.Plain", ""),
            ("delete", "A.Off", ""),
            ("delete", "A.On", ""),
            ("replace", "A.Replaced", "[New] void Replaced() { }"),
        ],
        expect![[r#"
            class A
            {
                /// <summary>Of Other.</summary>
            #if NEVER
                void Other() { }
            #endif

                [New] void Replaced() { }
            }
        "#]],
    );
}

#[test]
fn directives_around_a_member_stay_and_none_is_split() {
    check(
        "
class A
{
    #region Old
    void Inside() { }
    #endregion

#if NEVER
    void Split(long a) {
#else
    void Split(int a) {
#endif
    }

    #region Odd
    int other;
    void Ends()
    {
    #endregion
    }
}
",
        &[
            ("replace", "A.Split", "void Split() { }"),
            ("delete", "A.Split", ""),
            ("delete", "A.Ends", ""),
            ("insert_before", "A.Inside", "#if X\nint before;\n#endif"),
            (
                "replace",
                "A.Inside",
                "void Inside()
{
#if X
    Run();
#endif
}",
            ),
            (
                "add",
                "A",
                "#if NEVER
int off;
#endif",
            ),
        ],
        expect![[r#"
            invalid_args: an #if or a #region begins or ends within the declaration
            next: use edit_file
            invalid_args: an #if or a #region begins or ends within the declaration
            next: use edit_file
            class A
            {
                #region Old
            #if X
                int before;
            #endif

                void Inside()
                {
            #if X
                    Run();
            #endif
                }
                #endregion

                #region Odd
                int other;
                void Ends()
                {
                #endregion
                }

            #if NEVER
                int off;
            #endif
            }
        "#]],
    );
}

#[test]
fn what_is_not_a_whole_declaration_is_refused() {
    check(
        "class A { int a; }
enum E { X }
",
        &[
            ("add", "A", "void M() {"),
            ("add", "A", "int a; } class B { int b;"),
            ("add", "A", "int é = ;"),
            ("add", "A", "return 1;"),
            ("add", "A", "int b; /* open"),
            ("add", "A", r#"string s = @"open;"#),
            (
                "add",
                "A",
                "#if X
int b;",
            ),
            ("add", "A", "// nothing"),
            ("add", "A", "using System;"),
            ("add", "A", "namespace N { }"),
            ("add", "A.a", "int b;"),
            ("add", "E", "int b;"),
            ("insert_after", "A", "void M() { }"),
            ("delete", "A.a", "int a;"),
        ],
        expect![[r#"
            invalid_args: code does not parse: at line 1, column 11, a } is missing
            next: correct it; edit_file writes text unchecked
            invalid_args: code does not parse: at line 1, column 8, this } closes nothing
            next: correct it; edit_file writes text unchecked
            invalid_args: code does not parse: at line 1, column 9, an expression is missing
            next: correct it; edit_file writes text unchecked
            invalid_args: code does not parse: it is not a whole declaration, from line 1 on
            next: correct it; edit_file writes text unchecked
            invalid_args: code does not parse: a comment does not end
            next: correct it; edit_file writes text unchecked
            invalid_args: code does not parse: at line 1, column 12, the literal does not end
            next: correct it; edit_file writes text unchecked
            invalid_args: code does not parse: an #if or a #region does not end in it
            next: correct it; edit_file writes text unchecked
            invalid_args: code does not parse: it declares nothing
            next: correct it; edit_file writes text unchecked
            invalid_args: code does not parse: it has a using directive or a namespace
            next: correct it; edit_file writes text unchecked
            invalid_args: code does not parse: it has a using directive or a namespace
            next: correct it; edit_file writes text unchecked
            invalid_args: add needs a type that can have members
            next: name the type, or use insert_after
            invalid_args: code does not parse: it is not a whole declaration, from line 1 on
            next: correct it; edit_file writes text unchecked
            invalid_args: code does not parse: only a type can stand beside a type
            next: correct it; edit_file writes text unchecked
            invalid_args: code would be ignored
            next: leave it out to delete
            class A { int a; }
            enum E { X }
        "#]],
    );
}

#[test]
fn a_file_with_unpaired_braces_is_left_alone() {
    check(
        "class A {
    void M() {
    void N() { }
}
",
        &[("delete", "A.M", "")],
        expect![[r#"
            invalid_args: the braces of a.cs do not pair up, so a declaration has no sure end
            next: repair them with edit_file
            class A {
                void M() {
                void N() { }
            }
        "#]],
    );
}
