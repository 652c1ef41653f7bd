//! The words of the language, in their usual spelling.

use std::sync::LazyLock;

use crate::base::Name;
use crate::decl::{Primitive, TypeRef};
use crate::model::synthesized::external;

const RESERVED: &str = "AddHandler AddressOf Alias And AndAlso As Boolean ByRef Byte ByVal Call Case Catch CBool CByte \
    CChar CDate CDbl CDec Char CInt Class CLng CObj Const Continue CSByte CShort CSng CStr CType CUInt CULng CUShort Date \
    Decimal Declare Default Delegate Dim DirectCast Do Double Each Else ElseIf End EndIf Enum Erase Error Event Exit False \
    Finally For Friend Function Get GetType GetXmlNamespace Global GoSub GoTo Handles If Implements Imports In Inherits \
    Integer Interface Is IsNot Let Lib Like Long Loop Me Mod Module MustInherit MustOverride MyBase MyClass NameOf \
    Namespace Narrowing New Next Not Nothing NotInheritable NotOverridable Object Of On Operator Option Optional Or OrElse \
    Overloads Overridable Overrides ParamArray Partial Private Property Protected Public RaiseEvent ReadOnly ReDim Rem \
    RemoveHandler Resume Return SByte Select Set Shadows Shared Short Single Static Step Stop String Structure Sub \
    SyncLock Then Throw To True Try TryCast TypeOf UInteger ULong UShort Using Variant Wend When While Widening With \
    WithEvents WriteOnly Xor";

/// These are names, except where the grammar expects them.
const CONTEXTUAL: &str = "Aggregate Ansi Ascending Assembly Async Auto Await By Custom Descending Distinct Equals From \
    Group Infer Into IsFalse IsTrue Iterator Join Key Off Order Out Preserve Skip Take Unicode Until Where Yield";

#[derive(Clone, Copy)]
pub struct Keyword {
    pub word: &'static str,
    pub is_reserved: bool,
}

/// By length.
static KEYWORDS: LazyLock<[Vec<Keyword>; 16]> = LazyLock::new(|| {
    let mut keywords: [Vec<Keyword>; 16] = Default::default();
    for (words, is_reserved) in [(RESERVED, true), (CONTEXTUAL, false)] {
        words.split(' ').for_each(|word| keywords[word.len()].push(Keyword { word, is_reserved }));
    }
    keywords
});

pub fn keyword(text: &str) -> Option<Keyword> {
    KEYWORDS.get(text.len())?.iter().copied().find(|it| it.word.eq_ignore_ascii_case(text))
}

/// Whether a name needs brackets. `Await` and `Yield` do in some methods, and `Mid` where it is assigned to.
pub fn is_reserved(text: &str) -> bool {
    text.eq_ignore_ascii_case("Mid")
        || keyword(text).is_some_and(|it| it.is_reserved || matches!(it.word, "Await" | "Yield"))
}

/// A type's keyword, the keyword that converts to it, and the character that may end a name of that type.
const TYPES: [(&str, &str, &str, Primitive); 15] = [
    ("Boolean", "CBool", "", Primitive::Boolean),
    ("Byte", "CByte", "", Primitive::Byte),
    ("Char", "CChar", "", Primitive::Char),
    ("Decimal", "CDec", "@", Primitive::Decimal),
    ("Double", "CDbl", "#", Primitive::Double),
    ("Integer", "CInt", "%", Primitive::Int32),
    ("Long", "CLng", "&", Primitive::Int64),
    ("Object", "CObj", "", Primitive::Object),
    ("SByte", "CSByte", "", Primitive::SByte),
    ("Short", "CShort", "", Primitive::Int16),
    ("Single", "CSng", "!", Primitive::Single),
    ("String", "CStr", "$", Primitive::String),
    ("UInteger", "CUInt", "", Primitive::UInt32),
    ("ULong", "CULng", "", Primitive::UInt64),
    ("UShort", "CUShort", "", Primitive::UInt16),
];

pub fn date() -> TypeRef {
    external("System", "DateTime", [])
}

pub fn type_of_keyword(word: &str) -> Option<TypeRef> {
    if word == "Date" {
        return Some(date());
    }
    TYPES.iter().find(|it| it.0 == word).map(|it| TypeRef::Primitive(it.3))
}

pub fn type_of_cast(word: &str) -> Option<TypeRef> {
    if word == "CDate" {
        return Some(date());
    }
    TYPES.iter().find(|it| it.1 == word).map(|it| TypeRef::Primitive(it.3))
}

/// Of the type character that `text` starts with.
pub fn type_of_character(text: &str) -> Option<Primitive> {
    TYPES.iter().find(|it| !it.2.is_empty() && text.starts_with(it.2)).map(|it| it.3)
}

/// The name that an operator has in the model, which is its symbol in C# if it has one there.
pub fn operator_name(word: &str) -> Name {
    Name::new(match word {
        "=" => "==",
        "<>" => "!=",
        "Mod" => "%",
        "And" | "AndAlso" => "&",
        "Or" | "OrElse" => "|",
        "Xor" => "^",
        "Not" => "~",
        "IsTrue" => "true",
        "IsFalse" => "false",
        "&" => "op_Concatenate",
        "^" => "op_Exponent",
        "\\" => "op_IntegerDivision",
        "Like" => "op_Like",
        other => other,
    })
}
