//! The assembly reader, on what an installed .NET holds and compiles.

#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "these tests use the installed .NET")]

use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use expect_test::expect;

use super::tiny_assembly::assembly;
use crate::decl::render::{self, TypeSignature};
use crate::decl::{Attribute, TypeRef};
use crate::metadata::{Library, documentation, surface};

const SAMPLE: &str = r#"
using System; using System.Collections.Generic; using System.Runtime.CompilerServices;
[assembly: InternalsVisibleTo("Friend")]
namespace N;
public static class Extensions {
    extension<T>(IEnumerable<T> source) where T : class {
        public bool IsEmpty => true;
        public U Map<U>(Func<T, U> map) => default;
        public static int Count { get => 0; set { } }
        public static IEnumerable<T> operator +(IEnumerable<T> a, T b) => a;
    }
    extension(ref int number) { public void Bump() { } }
    extension(string) { public static string Make() => ""; }
    public static int Map(this int classic) => 0;
}
public class Outer<T> : IDisposable, IHidden {
    protected internal class Inner<U> where U : unmanaged, IComparable<T> { public Dictionary<U, T>.Enumerator Swap(T t) => default; }
    private class Private { public class Below { } }
    internal volatile int Internal;
    private int hidden;
    public (int a, (dynamic b, object c) d, int, int, int, int, int, (int x, int y) h, int i) Tuples;
    public Dictionary<object, dynamic[]> Dynamic(ref dynamic d, in int i, scoped Span<int> s, int[,][] grid) => null;
    public void Defaults(string s = "a\"\n", decimal m = 1.50m, int? n = null, Small e = Small.B, char c = '\'', T t = default) { }
    public int Narrow { get; protected set; }
    public int Init { private get; init; }
    public virtual object Covariant() => null;
    public void operator +=(int other) { }
    public static explicit operator checked int(Outer<T> o) => 0;
    public static explicit operator int(Outer<T> o) => 0;
    [OverloadResolutionPriority(-1), Obsolete("old", true)] public unsafe void Pointer(delegate*<int, void> f, params List<int> rest) { }
    void IDisposable.Dispose() { }
}
file interface IHidden { }
public abstract class Derived : Outer<int> { public sealed override string Covariant() => ""; }
[Flags] public enum Small : byte { A = 1, B = 2 }
public ref struct Ref { public ref readonly int Field; public readonly int Get() => 0; }
public delegate ref T Getter<T>(out T value);
#nullable enable
public abstract class Annotated<T, U> : List<string?> where T : notnull where U : class? {
    public Dictionary<string, object?[]>? Nested;
    public abstract (int, string?)? Mixed(KeyValuePair<int?, T?> pair, string plain, U?[]?[] jagged);
    public abstract string? Property { get; set; }
}
"#;

fn dotnet_root() -> PathBuf {
    env::var_os("DOTNET_ROOT").expect("DOTNET_ROOT names a .NET SDK 10 or later").into()
}

fn entries(folder: PathBuf) -> Vec<PathBuf> {
    fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()).collect()
}

/// Of the same release as the built-in surface.
fn pack_files(pack: &surface::Pack) -> Vec<PathBuf> {
    let (name, version) = (&*pack.name, &*pack.version);
    let versions = entries(dotnet_root().join("packs").join(name));
    let folder = versions.iter().map(|v| v.join(format!("ref/net{version}"))).filter(|f| f.is_dir()).max();
    let mut files = entries(folder.unwrap_or_else(|| panic!("DOTNET_ROOT lacks {name} {version}")));
    files.retain(|file| file.extension().is_some_and(|extension| extension == "dll"));
    files
}

static COMPILED: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let references = pack_files(&surface::packs()[0]);
    let root = dotnet_root();
    let major = |sdk: &PathBuf| sdk.file_name()?.to_str()?.split('.').next()?.parse::<u32>().ok();
    let sdk = entries(root.join("sdk")).into_iter().max_by_key(major).unwrap();
    let scratch = tempfile::tempdir().unwrap();
    fs::write(scratch.path().join("Sample.cs"), SAMPLE).unwrap();
    let references: String = references.iter().map(|file| format!("-r:\"{}\"\n", file.display())).collect();
    fs::write(scratch.path().join("references.rsp"), references).unwrap();
    let output = Command::new(root.join("dotnet"))
        .arg(sdk.join("Roslyn/bincore/csc.dll"))
        .args(["-t:library", "-unsafe", "-deterministic", "@references.rsp", "Sample.cs"])
        .env("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1")
        .current_dir(scratch.path())
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    fs::read(scratch.path().join("Sample.dll")).unwrap()
});

fn outline(library: &Library) -> String {
    let shown = |all: &[Attribute]| all.iter().map(|a| format!("[{}({})] ", a.name, a.arguments)).collect::<String>();
    let mut text = String::new();
    for index in 0..library.types.len() as u32 {
        let decl = library.type_decl(index);
        text += &format!("{}{}\n", shown(&decl.attributes), TypeSignature::of(decl));
        for member in library.members(index).iter() {
            let block = member
                .extension
                .as_ref()
                .map(|block| format!("extension({}){}: ", block.receiver, render::constraints(&block.type_parameters)));
            let (attributes, signature) = (shown(&member.attributes), render::member(member, decl.name));
            text += &format!("  {attributes}{}{signature}\n", block.unwrap_or_default());
        }
    }
    text
}

#[test]
#[ignore = "it needs a .NET SDK: run `cargo xtask test sdk`"]
fn a_compiled_assembly_reads_as_its_source() {
    let library = Library::read(COMPILED.clone()).unwrap();
    assert_eq!(library.friends, ["Friend"]);
    expect![[r#"
        public static class Extensions
          public static int Map(this int classic)
          extension(IEnumerable<T> source) where T : class: public bool IsEmpty { get; }
          extension(IEnumerable<T> source) where T : class: public static int Count { get; set; }
          extension(IEnumerable<T> source) where T : class: public U Map<U>(Func<T, U> map)
          extension(IEnumerable<T> source) where T : class: public static IEnumerable<T> operator +(IEnumerable<T> a, T b)
          extension(ref int number): public void Bump()
          extension(string): public static string Make()
        public class Outer<T> : IDisposable
          internal volatile int Internal
          public (int a, (dynamic b, object c) d, int, int, int, int, int, (int x, int y) h, int i) Tuples
          public int Narrow { get; protected set; }
          public int Init { init; }
          public Dictionary<object, dynamic[]> Dynamic(ref dynamic d, in int i, scoped Span<int> s, int[,][] grid)
          public void Defaults(string s = "a\"\n", decimal m = 1.50m, int? n = null, Small e = (Small)2, char c = '\u0027', T t = default)
          public virtual object Covariant()
          public void operator +=(int other)
          public static explicit operator checked int(Outer<T> o)
          public static explicit operator int(Outer<T> o)
          [Obsolete("old", true)] [OverloadResolutionPriority(-1)] public void Pointer(delegate*<int, void> f, params List<int> rest)
          public Outer()
        public abstract class Derived : Outer<int>
          public sealed override string Covariant()
          protected Derived()
        [Flags()] public enum Small : byte
          A = 1
          B = 2
        public ref struct Ref
          public ref readonly int Field
          public readonly int Get()
        public delegate ref T Getter<T>(out T value)
        public abstract class Annotated<T, U> : List<string?> where T : notnull where U : class?
          public Dictionary<string, object?[]>? Nested
          public abstract string? Property { get; set; }
          public abstract (int, string?)? Mixed(KeyValuePair<int?, T?> pair, string plain, U?[]?[] jagged)
          protected Annotated()
        protected internal class Inner<U> where U : unmanaged, IComparable<T>
          public Dictionary<U, T>.Enumerator Swap(T t)
          public Inner()
    "#]].assert_eq(&outline(&library));

    let class = library.types.iter().position(|ty| ty.has_extensions).unwrap() as u32;
    let map = library.members(class).iter().find(|m| m.name == "Map" && m.extension.is_some()).unwrap();
    assert!(matches!(map.ty, TypeRef::Variable { is_of_method: true, position: 1, .. }));
    let inner = library.types.iter().find(|ty| ty.name == "Inner").unwrap();
    let outer = library.types[inner.parent.unwrap() as usize].name;
    assert_eq!((&*inner.namespace, &*outer, inner.arity), ("N", "Outer", 1));
}

#[test]
#[ignore = "it needs a .NET SDK: run `cargo xtask test sdk`"]
fn the_built_in_surface_is_what_the_reader_finds_in_the_packs() {
    for pack in &surface::packs()[..2] {
        let files = pack_files(pack);
        assert_eq!(files.len(), pack.libraries().len());
        for file in files {
            let read = Library::read(fs::read(file).unwrap()).unwrap();
            let built_in = pack.libraries().iter().find(|library| library.name == read.name).unwrap();
            assert_eq!(format!("{:?}", read.types), format!("{:?}", built_in.types));
            for index in 0..read.types.len() as u32 {
                let ty = &read.types[index as usize];
                if ty.kind == crate::decl::TypeKind::Interface && read.may_implement_inherited(index) {
                    assert!(built_in.may_implement_inherited(index), "{ty:?}");
                }
                let [read, built_in] =
                    [&read, &**built_in].map(|library| format!("{:?}", surface::as_stored(library, index)));
                assert!(!read.contains("Unreadable") || read.contains("__arglist"), "{read}");
                assert_eq!(read, built_in, "run `cargo xtask surface`");
            }
        }
    }
}

#[test]
fn a_corrupt_assembly_never_panics() {
    read_corrupted(&assembly("A", 1, "C"));
}

#[test]
#[ignore = "it needs a .NET SDK: run `cargo xtask test sdk`"]
fn a_corrupt_compiled_assembly_never_panics() {
    read_corrupted(&COMPILED);
}

fn read_corrupted(original: &[u8]) {
    let mut state = 0x2545_F491_4F6C_DD1D_u64;
    let mut below = |bound: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % bound
    };
    let mut readable = 0;
    for round in 0..3000 {
        let mut bytes = original.to_vec();
        for _ in 0..=below(24) {
            let at = below(bytes.len());
            bytes[at] = [0, 0xFF, bytes[at].wrapping_add(1), below(32) as u8, below(256) as u8][below(5)];
        }
        if round % 10 == 0 {
            bytes.truncate(below(bytes.len()));
        }
        readable += Library::read(bytes).map(|library| outline(&library)).iter().count();
    }
    assert!(readable > 100, "only {readable} got past the headers");
}

#[test]
fn documentation_is_found_by_its_id() {
    let xml = r#"<doc><members>
        <member name="T:A"><see name="M:A.B"/></member>
        <member name="M:A.B(System.Int32)"/>
        <member name="M:A.B">
            <summary>
              Text.
            </summary>
        </member></members></doc>"#;
    assert_eq!(documentation(xml, "M:A.B").unwrap(), "<summary>\n  Text.\n</summary>");
    assert_eq!(documentation(xml, "M:A.B(System.Int32)").unwrap(), "");
    assert_eq!(documentation(xml, "M:A"), None);
}
