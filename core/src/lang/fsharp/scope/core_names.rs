//! What every F# file can name without an `open`. FSharp.Core is not always at hand, and its assembly does not say this
//! in a form that we read.

const VALUES: &str = "abs acos array2D asin async atan atan2 backgroundTask box byte ceil char compare cos cosh decimal \
    decr defaultArg defaultIfNull defaultValueArg dict double enum eprintf eprintfn exit exp failwith failwithf float \
    float32 floor fprintf fprintfn fst hash id ignore incr infinity infinityf int int16 int32 int64 int8 invalidArg \
    invalidOp isNull isNullV limitedHash lock log log10 max min nameof nan nanf nativeint nonNull nonNullV not nullArg \
    nullArgCheck nullV pown printf printfn query raise readOnlyDict ref reraise round sbyte seq set sign sin single sinh \
    sizeof snd sprintf sqrt stderr stdin stdout string tan tanh task truncate tryUnbox typedefof typeof uint uint16 \
    uint32 uint64 uint8 unativeint unbox using withNull withNullV Choice1Of2 Choice2Of2 Error Failure KeyValue \
    MatchFailureException NonNull NonNullQuick NonNullQuickV NonNullV None Null NullV Ok Some ValueNone ValueSome";
const TYPES_AND_MODULES: &str = "array bigint bool byref exn inref list nativeptr obj objnull option outref unit voidptr \
    voption Array Array2D Array3D Array4D Async AsyncBuilder AsyncReplyChannel ByRefKinds Checked Choice Collections \
    CompilerServices ComparisonIdentity Control Core Data DelegateEvent Event ExtraTopLevelOperators Format FSharp \
    FSharpFunc FuncConvert Handler HashIdentity IDelegateEvent IEvent LanguagePrimitives Lazy Linq List MailboxProcessor \
    Map Microsoft NativeInterop NonStructuralComparison Observable Operators OptimizedClosures Option Printf \
    PrintfFormat Quotations Ref Reflection ResizeArray Result Seq Set String TaskBuilder Unchecked Unit ValueOption";
const ATTRIBUTES: &str = "AbstractClass AllowNullLiteral AutoOpen AutoSerializable Class CLIEvent CLIMutable \
    CompilationRepresentation CompilationRepresentationFlags CompiledName CompilerMessage CustomComparison \
    CustomEquality CustomOperation DefaultAugmentation DefaultValue EntryPoint Experimental InlineIfLambda Interface \
    Literal Measure NoComparison NoEquality ProjectionParameter ReferenceEquality ReflectedDefinition \
    RequireQualifiedAccess Sealed Struct StructuralComparison StructuralEquality StructuredFormatDisplay TailCall \
    VolatileField";

pub fn is_value(name: &str) -> bool {
    VALUES.split_ascii_whitespace().any(|it| it == name)
}

pub fn contains(name: &str) -> bool {
    let name = name.strip_suffix("Attribute").unwrap_or(name);
    [VALUES, TYPES_AND_MODULES, ATTRIBUTES].iter().flat_map(|list| list.split_ascii_whitespace()).any(|it| it == name)
}
