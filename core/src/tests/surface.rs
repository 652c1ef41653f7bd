//! The built-in class library, as signatures.

use expect_test::expect;

use super::tiny_assembly::assembly;
use crate::decl::render::{self, TypeSignature};
use crate::metadata::surface;

/// The type's header if `member` is empty, else the first overloads of that name.
fn signatures(ty: &str, arity: usize, member: &str, count: usize) -> String {
    let found = surface::packs().iter().flat_map(|pack| pack.libraries()).find_map(|library| {
        Some((library, library.types.iter().position(|t| t.name == ty && t.arity == arity)? as u32))
    });
    let (library, index) = found.unwrap_or_else(|| panic!("no {ty}"));
    let decl = library.type_decl(index);
    if member.is_empty() {
        return format!("{}\n", TypeSignature::of(decl));
    }
    let members = library.members(index).iter().filter(|found| found.name == member).take(count);
    members.map(|m| format!("{}{}\n", render::member(m, decl.name), render::constraints(&m.type_parameters))).collect()
}

#[test]
fn types_read_as_declared() {
    let types = [
        ("List", 1),
        ("IEnumerable", 1),
        ("Task", 1),
        ("ReadOnlySpan", 1),
        ("Func", 2),
        ("Enum", 0),
        ("MulticastDelegate", 0),
        ("Nullable", 1),
        ("EventKeywords", 0),
        ("AlternateLookup", 1),
        ("Enumerable", 0),
        ("ControllerBase", 0),
    ];
    expect![[r#"
        public class List<T> : ICollection<T>, IEnumerable<T>, IEnumerable, IList<T>, IReadOnlyCollection<T>, IReadOnlyList<T>, ICollection, IList
        public interface IEnumerable<out T> : IEnumerable where T : allows ref struct
        public class Task<TResult> : Task
        public readonly ref struct ReadOnlySpan<T>
        public delegate TResult Func<in T, out TResult>(T arg) where T : allows ref struct where TResult : allows ref struct
        public abstract class Enum : ValueType, IComparable, IConvertible, IFormattable, ISpanFormattable
        public abstract class MulticastDelegate : Delegate
        public struct Nullable<T> where T : struct
        public enum EventKeywords : long
        public readonly struct AlternateLookup<TAlternateKey> where TAlternateKey : notnull, allows ref struct
        public static class Enumerable
        public abstract class ControllerBase
    "#]].assert_eq(&types.map(|(name, arity)| signatures(name, arity, "", 0)).concat());
}

#[test]
fn members_read_as_declared() {
    let members = [
        ("List", 1, "this[]", 1),
        ("List", 1, "GetEnumerator", 9),
        ("List", 1, ".ctor", 1),
        ("List", 1, "get_Count", 9),
        ("Enumerable", 0, "Select", 1),
        ("Enumerable", 0, "Index", 1),
        ("Enumerable", 0, "CountBy", 1),
        ("Task", 1, "Result", 1),
        ("Task", 0, "WhenAll", 9),
        ("ReadOnlySpan", 1, "this[]", 1),
        ("Span", 1, "implicit", 1),
        ("MemoryMarshal", 0, "Cast", 1),
        ("Volatile", 0, "Read", 1),
        ("Dictionary", 2, "TryGetValue", 1),
        ("String", 0, "Split", 2),
        ("Stream", 0, "ReadExactlyAsync", 1),
        ("MemoryStream", 0, "Length", 1),
        ("Decimal", 0, "MinusOne", 1),
        ("Double", 0, "NaN", 1),
        ("Int128", 0, "+", 9),
        ("DayOfWeek", 0, "Monday", 1),
        ("IAdditionOperators", 3, "+", 9),
        ("IDisposable", 0, "Dispose", 1),
        ("INotifyPropertyChanged", 0, "PropertyChanged", 1),
        ("Object", 0, "~", 1),
        ("TupleExtensions", 0, "ToValueTuple", 3),
        ("ControllerBase", 0, "HttpContext", 1),
        ("Controller", 0, "ViewBag", 1),
        ("PasskeyUserEntity", 0, "Id", 1),
    ];
    expect![[r#"
        public T this[int index] { get; set; }
        public List<T>.Enumerator GetEnumerator()
        public List()
        public static IEnumerable<TResult> Select<TSource, TResult>(this IEnumerable<TSource> source, Func<TSource, int, TResult> selector)
        public static IEnumerable<(int Index, TSource Item)> Index<TSource>(this IEnumerable<TSource> source)
        public static IEnumerable<KeyValuePair<TKey, int>> CountBy<TSource, TKey>(this IEnumerable<TSource> source, Func<TSource, TKey> keySelector, IEqualityComparer<TKey>? keyComparer = null) where TKey : notnull
        public TResult Result { get; }
        public static Task WhenAll(IEnumerable<Task> tasks)
        public static Task WhenAll(params ReadOnlySpan<Task> tasks)
        public static Task WhenAll(params Task[] tasks)
        public static Task<TResult[]> WhenAll<TResult>(IEnumerable<Task<TResult>> tasks)
        public static Task<TResult[]> WhenAll<TResult>(params ReadOnlySpan<Task<TResult>> tasks)
        public static Task<TResult[]> WhenAll<TResult>(params Task<TResult>[] tasks)
        public ref readonly T this[int index] { get; }
        public static implicit operator Span<T>(ArraySegment<T> segment)
        public static ReadOnlySpan<TTo> Cast<TFrom, TTo>(ReadOnlySpan<TFrom> span) where TFrom : struct where TTo : struct
        public static bool Read(ref readonly bool location)
        public bool TryGetValue(TKey key, out TValue value)
        public string[] Split(char separator, int count, StringSplitOptions options = (StringSplitOptions)0)
        public string[] Split(char separator, StringSplitOptions options = (StringSplitOptions)0)
        public ValueTask ReadExactlyAsync(byte[] buffer, int offset, int count, CancellationToken cancellationToken = default)
        public override long Length { get; }
        public const decimal MinusOne = -1m
        public const double NaN = double.NaN
        public static Int128 operator +(Int128 left, Int128 right)
        public static Int128 operator checked +(Int128 left, Int128 right)
        public static Int128 operator +(Int128 value)
        Monday = 1
        static abstract TResult operator +(TSelf left, TOther right)
        static virtual TResult operator checked +(TSelf left, TOther right)
        void Dispose()
        event PropertyChangedEventHandler? PropertyChanged
        ~Object()
        public static ValueTuple<T1> ToValueTuple<T1>(this Tuple<T1> value)
        public static (T1, T2, T3, T4, T5, T6, T7, T8, T9, T10) ToValueTuple<T1, T2, T3, T4, T5, T6, T7, T8, T9, T10>(this Tuple<T1, T2, T3, T4, T5, T6, T7, Tuple<T8, T9, T10>> value)
        public static (T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11) ToValueTuple<T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11>(this Tuple<T1, T2, T3, T4, T5, T6, T7, Tuple<T8, T9, T10, T11>> value)
        public HttpContext HttpContext { get; }
        public dynamic ViewBag { get; }
        public required string Id { get; init; }
    "#]].assert_eq(&members.map(|(ty, arity, name, count)| signatures(ty, arity, name, count)).concat());
}

#[test]
fn a_pack_without_annotations_shares_the_declarations_of_those_with_them() {
    let is_interned = |name: &str, version: &str| {
        let pack = surface::packs().iter().find(|pack| pack.name == name && pack.version == version).unwrap();
        let mut types =
            pack.libraries().iter().flat_map(|library| (0..).zip(&library.types).map(move |it| (library, it)));
        let (library, (index, ty)) = types.find(|(_, (_, ty))| ty.name == "String").unwrap();
        render::member(library.members(index).iter().find(|it| it.name == "IsInterned").unwrap(), ty.name)
    };
    assert_eq!(is_interned("Microsoft.NETCore.App.Ref", "8.0"), "public static string? IsInterned(string str)");
    assert_eq!(is_interned("NETStandard.Library.Ref", "2.0"), "public static string IsInterned(string str)");
}

#[test]
fn a_type_that_several_packs_have_is_stored_once() {
    let class = "AClassWithALongName";
    let pack = |version: &str| surface::PackFiles {
        name: "P".into(),
        version: version.into(),
        assemblies: vec![assembly("A", 1, class)],
    };
    let [one, two] = [vec![pack("2.0")], vec![pack("2.0"), pack("1.0")]].map(|packs| surface::write(packs).unwrap());
    assert!(two.len() > one.len());
    assert_eq!(memchr::memmem::find_iter(&two, class).count(), 1);
}
