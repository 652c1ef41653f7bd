//! Code as it is while someone types.

use super::fixture::Fixture;

const BEFORE: &str = "namespace N\n{\n    public class A\n    {\n        public int Before() { return 1; }\n";
const AFTER: &str = "\n        void After(int x)\n        {\n        }\n\n        public int Last { get; set; }\n    }\n\n    class B : A\n    {\n        int field;\n    }\n}\n";

#[test]
fn a_half_typed_member_loses_nothing_around_it() {
    for broken in [
        "public int",
        "public int Fo",
        "public List<",
        "public List<int",
        "public void Half(",
        "public void Half(int a,",
        "public void Half(int a)",
        "public void Half<T>(T a) where T :",
        "public int Value =",
        "public int Value => Compute(",
        "public int Value => 1 +",
        "public int Value { get;",
        "public int Value { get {",
        "[Obsolete(",
        "[Obsolete",
        "string text = \"open;",
        "string text = $\"{open;",
        "public class",
        "public class Inner :",
        "public class Inner {",
        "public enum Inner { One,",
        "void Open()\n        {\n            if (true) {\n        }",
        "void Open()\n        {\n            Call(() => {",
        "void Open()\n        {\n            Call(a, ",
        "void Extra()\n        {\n            }\n            Call();\n        }",
        "    }",
    ] {
        let outline = Fixture::new(&format!("{BEFORE}        {broken}\n{AFTER}")).outline();
        let members_of = |ty: &str| -> Vec<&str> {
            outline
                .lines()
                .skip_while(|line| !line.ends_with(ty))
                .skip(1)
                .map_while(|line| line.strip_prefix("  "))
                .collect()
        };
        for member in ["public int Before()", "void After(int x)", "public int Last { get; set; }"] {
            assert!(
                members_of("N: public class A").contains(&member),
                "after `{broken}`, {member} is lost:\n{outline}"
            );
        }
        assert_eq!(members_of("N: class B : A"), ["int field"], "after `{broken}`:\n{outline}");
        assert!(!members_of("N: public class A").contains(&"class B : A"), "after `{broken}`:\n{outline}");
    }
}

#[test]
fn a_type_that_is_never_closed_does_not_swallow_the_next() {
    let fixture = Fixture::new("namespace N;\nclass A\n{\n    int a;\n\nclass B\n{\n    int b;\n}\n");
    assert_eq!(fixture.outline(), "a.cs L2-4 N: class A\n  int a\na.cs L6-9 N: class B\n  int b\n");
    assert!(fixture.doctor()["problems"][0]["reason"].as_str().unwrap().contains("braces do not pair up"));
}
