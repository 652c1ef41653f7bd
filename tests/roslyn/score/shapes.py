"""Shapes of C# at any size, for `growth`. Each declares `C.Target`, which is searched for and renamed."""

from __future__ import annotations

from collections.abc import Callable

PROJECT = """<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFramework>net10.0</TargetFramework>\
<ImplicitUsings>enable</ImplicitUsings><Nullable>enable</Nullable></PropertyGroup></Project>"""

Files = dict[str, str]


def lines(n: int, line: Callable[[int], str]) -> str:
    return "".join(line(i) + "\n" for i in range(n))


def with_target(members: str) -> Files:
    return {"C.cs": f"public class C {{\npublic static int Target(int x) => x;\n{members}}}\n"}


def statements(n: int) -> Files:
    body = lines(n, lambda i: f"var v{i + 1} = Target(v{i});")
    return with_target(f"void Run(int v0) {{\n{body}}}\n")


def members(n: int) -> Files:
    return with_target(lines(n, lambda i: f"public int P{i} {{ get; set; }}\npublic int M{i}() => Target(P{i});"))


def enum_switch(n: int) -> Files:
    values = lines(n, lambda i: f"V{i},")
    cases = lines(n, lambda i: f"case E.V{i}: return Target({i});")
    return with_target(f"enum E {{\n{values}}}\nint Run(E e) {{ switch (e) {{\n{cases}}} return 0; }}\n")


def fluent_chain(n: int) -> Files:
    calls = lines(n, lambda i: f".Add(Target({i}))")
    return with_target(f"C Add(int x) => this;\nC Run() => this\n{calls};\n")


def linq_chain(n: int) -> Files:
    calls = lines(n, lambda i: f".Where(x => x > {i}).Select(x => Target(x))")
    return with_target(f"IEnumerable<int> Run(int[] xs) => xs\n{calls};\n")


def nested_lambdas(n: int) -> Files:
    overloads = "".join(f"static {t} On(Func<{t}, {t}> f) => default;\n" for t in ("int", "long", "double"))
    nest = lines(n, lambda i: f"On(x{i} =>") + "Target(1)" + ")" * n
    return with_target(f"{overloads}object Run() =>\n{nest};\n")


def array_initializer(n: int) -> Files:
    return with_target(f"int[] values = {{\n{lines(n, lambda i: f'Target({i}),')}}};\n")


def dictionary_initializer(n: int) -> Files:
    pairs = lines(n, lambda i: f'{{ "k{i}", Target({i}) }},')
    return with_target(f"Dictionary<string, int> values = new() {{\n{pairs}}};\n")


def concatenation(n: int) -> Files:
    terms = lines(n, lambda i: f'+ "line {i}" + Target({i})')
    return with_target(f'string Run() => ""\n{terms};\n')


def overloads(n: int) -> Files:
    one = lines(
        n, lambda i: f"public class T{i} {{ }}\npublic int Target(T{i} x) => 0;\nint Use{i}(T{i} x) => Target(x);"
    )
    return {"C.cs": f"public class C {{\n{one}}}\n"}


def extension_operators(n: int) -> Files:
    """Each of n types has its own extension operator, used once with an overloaded generic method group."""

    def target(arity: int) -> str:
        types = ", ".join(f"T{i}" for i in range(arity))
        return f"public static Func<T0, R> Target<{types}, R>(Func<{types}, R> f) => null!;"

    def box(i: int) -> str:
        return f"""public class B{i} {{ }}
public static class Operators{i} {{
extension<A, R>(K<B{i}, A>) {{ public static K<B{i}, R> operator *(Func<A, R> f, K<B{i}, A> a) => null!; }}
static object Use(K<B{i}, Func<int, int, int>> box) => C.Target * box;
}}"""

    targets = lines(9, lambda i: target(i + 2))
    return {"C.cs": f"public interface K<F, A> {{ }}\npublic class C {{\n{targets}}}\n{lines(n, box)}"}


def inheritance(n: int) -> Files:
    override = "public override int Target() => base.Target();"
    chain = lines(n, lambda i: f"public class D{i + 1} : D{i} {{ {override} }}")
    return {"C.cs": f"public class C {{ public virtual int Target() => 0; }}\npublic class D0 : C {{ }}\n{chain}"}


def partial_parts(n: int) -> Files:
    parts = {
        f"C{i}.cs": f"public partial class C {{ int f{i}; public int M{i}() => Target(f{i}); }}\n" for i in range(n)
    }
    return {"C.cs": "public partial class C { public static int Target(int x) => x; }\n", **parts}


def in_method(n: int, statement: Callable[[int], str], header: str = "void Run(int n, string? s)") -> Files:
    return with_target(f"{header} {{\n{lines(n, statement)}}}\n")


def blocks_with_one_name(n: int) -> Files:
    return in_method(n, lambda i: f"{{ var x = Target({i}); Target(x); }}")


def assigned_later(n: int) -> Files:
    return in_method(n, lambda i: f"int v{i}; if (n > {i}) v{i} = 1; else return; Target(v{i});")


def declared_first(n: int) -> Files:
    """As a decompiler writes it."""
    return in_method(2 * n, lambda i: f"int v{i};" if i < n else f"v{i - n} = n; Target(v{i - n});")


def out_variables(n: int) -> Files:
    return in_method(n, lambda i: f"if (int.TryParse(s, out var v{i})) Target(v{i});")


def nullable_locals(n: int) -> Files:
    return in_method(n, lambda i: f"string? v{i} = s; if (v{i} != null) Target(v{i}.Length);")


def loops(n: int) -> Files:
    return in_method(n, lambda i: f"for (var i = 0; i < n; i++) {{ if (i == {i}) break; Target(i); }}")


def try_blocks(n: int) -> Files:
    return in_method(
        n, lambda i: f"try {{ var v{i} = s; Target(v{i}!.Length); }} catch (Exception e) {{ s = e.Source; }}"
    )


def labels(n: int) -> Files:
    return in_method(n, lambda i: f"L{i}: if (Target(n) > {i}) goto L{(i + 2) % n};")


def returns(n: int) -> Files:
    return in_method(n, lambda i: f"if (n == {i}) return Target({i});" if i < n - 1 else "return 0;", "int Run(int n)")


def else_ifs(n: int) -> Files:
    return in_method(n, lambda i: f"{'else ' if i else ''}if (n == {i}) Target({i});")


def awaits(n: int) -> Files:
    return in_method(n, lambda i: f"var v{i} = await task; Target(v{i});", "async Task Run(Task<int> task)")


def yields(n: int) -> Files:
    return in_method(n, lambda i: f"var v{i} = Target({i}); yield return v{i};", "IEnumerable<int> Run()")


def lambdas(n: int) -> Files:
    """As a model snapshot of Entity Framework has them."""
    return in_method(n, lambda i: f"list.ForEach(b => {{ Target(b + {i}); }});", "void Run(List<int> list)")


def local_functions(n: int) -> Files:
    return in_method(n, lambda i: f"int F{i}(int x) {{ return Target(x + n); }} F{i}({i});")


def top_level_statements(n: int) -> Files:
    project = PROJECT.replace("<Nullable>", "<OutputType>Exe</OutputType><Nullable>")
    program = lines(n, lambda i: f"var v{i} = C.Target({i}); Console.Write(v{i});")
    return {**with_target(""), "A.csproj": project, "Program.cs": program}


def deconstructions(n: int) -> Files:
    return in_method(n, lambda i: f"var (a{i}, b{i}) = (s, Target({i}));")


def seed_data(n: int) -> Files:
    rows = lines(n, lambda i: f', new {{ Id = Target({i}), Name = "n{i}" }}')
    return with_target(f"void Has(params object[] rows) {{ }}\nvoid Run() {{ Has(0\n{rows}); }}\n")


def wrong_types(n: int) -> Files:
    """Each has an error."""
    return in_method(n, lambda i: f"string v{i} = Target({i});")


def unused_locals(n: int) -> Files:
    """Each has a warning."""
    return in_method(n, lambda i: f"int v{i} = {i}; Target(s.Length); s = null;")


def unknown_names(n: int) -> Files:
    """Each has an error."""
    return in_method(n, lambda i: f"var v{i} = Target(missing{i});")


def string_switch(n: int) -> Files:
    cases = lines(n, lambda i: f'case "k{i}": var v{i} = Target({i}); goto case "k{(i + 1) % n}";')
    return with_target(f"void Run(string s) {{ switch (s) {{\n{cases}}} }}\n")


def stacked_cases(n: int) -> Files:
    cases = lines(n, lambda i: f"case {i}:")
    return with_target(f"int Run(int n) {{ switch (n) {{\n{cases}return Target(n); }} return 0; }}\n")


def type_switch(n: int) -> Files:
    types = lines(n, lambda i: f"class T{i} {{ public int P => {i}; }}")
    cases = lines(n, lambda i: f"case T{i} it: Target(it.P); break;")
    return with_target(f"{types}void Run(object o) {{ switch (o) {{\n{cases}}} }}\n")


def switch_expression(n: int) -> Files:
    arms = lines(n, lambda i: f"E.V{i} => Target({i}),")
    return with_target(f"enum E {{\n{lines(n, lambda i: f'V{i},')}}}\nint Run(E e) => e switch {{\n{arms}}};\n")


def conditions(n: int) -> Files:
    return with_target(f"bool Run(int n) => n < 0\n{lines(n, lambda i: f'|| n == Target({i})')};\n")


def interpolations(n: int) -> Files:
    terms = lines(n, lambda i: f'+ $"line {{Target({i})}}"')
    return with_target(f'string Run() => $""\n{terms};\n')


def collection_expression(n: int) -> Files:
    elements = lines(n, lambda i: f'new("k{i}", Target({i})),')
    return with_target(f"record R(string Key, int Value);\nList<R> values = [\n{elements}];\n")


def object_initializer(n: int) -> Files:
    properties = lines(n, lambda i: f"public required string P{i} {{ get; init; }}")
    values = lines(n, lambda i: f"P{i} = Target({i}).ToString(),")
    return with_target(f"{properties}static C Run() => new C {{\n{values}}};\n")


def fields(n: int) -> Files:
    """As a designer writes a form."""
    declared = lines(n, lambda i: f"private List<int> f{i};")
    body = lines(n, lambda i: f"this.f{i} = new List<int>(); this.f{i}.Add(Target({i}));")
    return with_target(f"{declared}public C() {{\n{body}}}\n")


def unused_fields(n: int) -> Files:
    """Each has a warning."""
    declared = lines(n, lambda i: f"private int f{i};")
    return with_target(f"{declared}public void Run() {{\n{lines(n, lambda i: f'Target(f{i});')}}}\n")


def constants(n: int) -> Files:
    chain = lines(n, lambda i: f"public const int K{i + 1} = K{i} + 1;")
    return with_target(f"public const int K0 = 0;\n{chain}int Run() => Target(K{n});\n")


def interface_members(n: int) -> Files:
    declared = lines(n, lambda i: f"int M{i}(int x);")
    implemented = lines(n, lambda i: f"public int M{i}(int x) => C.Target(x);")
    return {**with_target(""), "D.cs": f"interface I {{\n{declared}}}\nclass D : I {{\n{implemented}}}\n"}


def extension_methods(n: int) -> Files:
    def one(i: int) -> str:
        return f"""public class B{i} {{ int Use() => C.Target(this.Size()); }}
public static class Extensions{i} {{ public static int Size(this B{i} it) => {i}; }}"""

    return {**with_target(""), "D.cs": lines(n, one)}


def usings(n: int) -> Files:
    namespaces = lines(n, lambda i: f"namespace N{i} {{ class T{i} {{ }} }}")
    users = lines(n, lambda i: f"int M{i}(T{i} x) => C.Target({i});")
    imports = lines(n, lambda i: f"using N{i};")
    return {**with_target(""), "N.cs": namespaces, "D.cs": f"{imports}class D {{\n{users}}}\n"}


# Each shape, with its n. 10n is a size that generated or real code reaches.
SHAPES: dict[Callable[[int], Files], int] = {
    statements: 3_000,
    members: 2_000,
    enum_switch: 1_000,
    fluent_chain: 28,  # The two chains stay under the stated nesting limit, which 300 calls reach.
    linq_chain: 14,
    nested_lambdas: 1,
    array_initializer: 5_000,
    dictionary_initializer: 2_000,
    concatenation: 200,
    overloads: 100,
    extension_operators: 50,
    inheritance: 20,
    partial_parts: 200,
    blocks_with_one_name: 1_000,
    assigned_later: 500,
    declared_first: 1_000,
    out_variables: 500,
    nullable_locals: 500,
    loops: 300,
    try_blocks: 300,
    labels: 500,
    returns: 1_000,
    else_ifs: 500,
    awaits: 1_000,
    yields: 1_000,
    lambdas: 500,
    local_functions: 300,
    top_level_statements: 1_000,
    deconstructions: 500,
    seed_data: 1_000,
    wrong_types: 500,
    unused_locals: 500,
    unknown_names: 200,
    string_switch: 500,
    stacked_cases: 1_000,
    type_switch: 200,
    switch_expression: 1_000,
    conditions: 500,
    interpolations: 500,
    collection_expression: 2_000,
    object_initializer: 500,
    fields: 500,
    unused_fields: 200,
    constants: 1_000,
    interface_members: 1_000,
    extension_methods: 100,
    usings: 100,
}
