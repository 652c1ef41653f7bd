//! Declarations on one line, as C# writes them.

use std::fmt::{self, Display, Formatter};

use super::{
    AccessorKind, Constraint, MemberDecl, MemberKind, Modifiers, Parameter, Passing, Segment, TypeDecl, TypeParameter,
    TypeRef, Variance,
};
use crate::base::Name;

pub fn is_keyword(word: &str) -> bool {
    matches!(
        word,
        "abstract"
            | "as"
            | "base"
            | "bool"
            | "break"
            | "byte"
            | "case"
            | "catch"
            | "char"
            | "checked"
            | "class"
            | "const"
            | "continue"
            | "decimal"
            | "default"
            | "delegate"
            | "do"
            | "double"
            | "else"
            | "enum"
            | "event"
            | "explicit"
            | "extern"
            | "false"
            | "finally"
            | "fixed"
            | "float"
            | "for"
            | "foreach"
            | "goto"
            | "if"
            | "implicit"
            | "in"
            | "int"
            | "interface"
            | "internal"
            | "is"
            | "lock"
            | "long"
            | "namespace"
            | "new"
            | "null"
            | "object"
            | "operator"
            | "out"
            | "override"
            | "params"
            | "private"
            | "protected"
            | "public"
            | "readonly"
            | "ref"
            | "return"
            | "sbyte"
            | "sealed"
            | "short"
            | "sizeof"
            | "stackalloc"
            | "static"
            | "string"
            | "struct"
            | "switch"
            | "this"
            | "throw"
            | "true"
            | "try"
            | "typeof"
            | "uint"
            | "ulong"
            | "unchecked"
            | "unsafe"
            | "ushort"
            | "using"
            | "virtual"
            | "void"
            | "volatile"
            | "while"
    )
}

/// A name, with the `@` that it needs if it is a keyword.
fn identifier(name: Name) -> impl Display {
    fmt::from_fn(move |f| write!(f, "{}{name}", if is_keyword(&name) { "@" } else { "" }))
}

/// Writes nothing at all for an empty list.
fn list<T: Display>(f: &mut Formatter, open: &str, items: impl IntoIterator<Item = T>, close: &str) -> fmt::Result {
    let mut is_empty = true;
    for item in items {
        write!(f, "{}{item}", if is_empty { open } else { ", " })?;
        is_empty = false;
    }
    f.write_str(if is_empty { "" } else { close })
}

impl Display for TypeRef {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            TypeRef::Unreadable => f.write_str("?"),
            TypeRef::Primitive(primitive) => f.write_str(primitive.keyword()),
            TypeRef::Path(path) => {
                path.qualifier.iter().try_for_each(|qualifier| write!(f, "{qualifier}::"))?;
                dotted(f, &path.segments)
            }
            TypeRef::External(external) => dotted(f, &external.segments),
            TypeRef::Variable { name, .. } => identifier(*name).fmt(f),
            TypeRef::Dynamic => f.write_str("dynamic"),
            TypeRef::Array(..) => {
                let mut element = self;
                let mut ranks = String::new();
                while let TypeRef::Array(inner, rank) = element {
                    ranks += &format!("[{}]", ",".repeat(usize::from(*rank).saturating_sub(1)));
                    element = inner;
                }
                write!(f, "{element}{ranks}")
            }
            TypeRef::Nullable(inner) | TypeRef::Annotated(inner) => write!(f, "{inner}?"),
            TypeRef::Pointer(inner) => write!(f, "{inner}*"),
            TypeRef::Tuple(elements) => list(f, "(", elements.iter().map(|(ty, name)| named(ty, *name)), ")"),
            TypeRef::FunctionPointer(text, _) => f.write_str(text),
        }
    }
}

fn dotted(f: &mut Formatter, segments: &[Segment]) -> fmt::Result {
    segments.iter().enumerate().try_for_each(|(index, segment)| {
        write!(f, "{}{}", if index == 0 { "" } else { "." }, identifier(segment.name))?;
        list(f, "<", &segment.arguments, ">")
    })
}

fn named(ty: &TypeRef, name: Name) -> impl Display {
    fmt::from_fn(move |f| if name.is_empty() { ty.fmt(f) } else { write!(f, "{ty} {}", identifier(name)) })
}

impl Display for Passing {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(match self {
            Passing::Value => "",
            Passing::Ref => "ref ",
            Passing::Out => "out ",
            Passing::In => "in ",
            Passing::RefReadonly => "ref readonly ",
        })
    }
}

impl Display for TypeParameter {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let variance = match self.variance {
            Variance::None => "",
            Variance::In => "in ",
            Variance::Out => "out ",
        };
        write!(f, "{variance}{}", identifier(self.name))
    }
}

impl Display for Constraint {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(match self {
            Constraint::Class => "class",
            Constraint::NullableClass => "class?",
            Constraint::Struct => "struct",
            Constraint::Unmanaged => "unmanaged",
            Constraint::NotNull => "notnull",
            Constraint::Default => "default",
            Constraint::New => "new()",
            Constraint::AllowsRefStruct => "allows ref struct",
            Constraint::Type(ty) => return ty.fmt(f),
        })
    }
}

impl Display for Parameter {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        if self.name == "__arglist" {
            return f.write_str(&self.name);
        }
        for (is_present, keyword) in [(self.is_this, "this "), (self.is_params, "params "), (self.is_scoped, "scoped ")]
        {
            f.write_str(if is_present { keyword } else { "" })?;
        }
        write!(f, "{}{}", self.passing, named(&self.ty, self.name))?;
        self.default.iter().try_for_each(|default| write!(f, " = {default}"))
    }
}

fn parameters<'a>(open: char, parameters: &'a [Parameter], close: char) -> impl Display + 'a {
    fmt::from_fn(move |f| {
        write!(f, "{open}")?;
        list(f, "", parameters, "")?;
        write!(f, "{close}")
    })
}

/// The `where` clauses, each after a space.
pub fn constraints(type_parameters: &[TypeParameter]) -> impl Display {
    fmt::from_fn(move |f| {
        type_parameters
            .iter()
            .try_for_each(|p| list(f, &format!(" where {} : ", identifier(p.name)), &p.constraints, ""))
    })
}

/// A type's signature in the three pieces that may come in either order.
pub struct TypeSignature {
    pub head: String,
    pub bases: String,
    pub constraints: String,
}

impl TypeSignature {
    pub fn of(decl: &TypeDecl) -> TypeSignature {
        let head = fmt::from_fn(|f| {
            write!(f, "{}{} ", decl.modifiers.text, decl.kind.keyword())?;
            decl.returns.iter().try_for_each(|(passing, ty)| write!(f, "{passing}{ty} "))?;
            identifier(decl.name).fmt(f)?;
            list(f, "<", &decl.type_parameters, ">")?;
            decl.parameters.iter().try_for_each(|list| parameters('(', list, ')').fmt(f))
        });
        TypeSignature {
            head: head.to_string(),
            bases: fmt::from_fn(|f| list(f, " : ", &decl.bases, "")).to_string(),
            constraints: constraints(&decl.type_parameters).to_string(),
        }
    }
}

impl Display for TypeSignature {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{}{}{}", self.head, self.bases, self.constraints)
    }
}

/// `owner` names constructors and finalizers.
pub fn member(decl: &MemberDecl, owner: Name) -> String {
    let interface = decl.explicit_interface.as_ref().map(|interface| format!("{interface}.")).unwrap_or_default();
    let passing = decl.passing;
    let ty = &decl.ty;
    let name = decl.name;
    let checked = if decl.is(Modifiers::CHECKED) { "checked " } else { "" };
    let arguments = parameters('(', &decl.parameters, ')');
    let signature = fmt::from_fn(|f| {
        f.write_str(&decl.modifiers.text)?;
        match decl.kind {
            MemberKind::EnumMember => identifier(name).fmt(f)?,
            MemberKind::Field | MemberKind::Property => write!(f, "{passing}{ty} {interface}{}", identifier(name))?,
            MemberKind::Event => write!(f, "event {ty} {interface}{}", identifier(name))?,
            MemberKind::Indexer => {
                write!(f, "{passing}{ty} {interface}this{}", parameters('[', &decl.parameters, ']'))?
            }
            MemberKind::Constructor => write!(f, "{}{arguments}", identifier(owner))?,
            MemberKind::Finalizer => write!(f, "~{}()", identifier(owner))?,
            MemberKind::Operator => write!(f, "{ty} {interface}operator {checked}{name}{arguments}")?,
            MemberKind::Conversion => write!(f, "{name} {interface}operator {checked}{ty}{arguments}")?,
            MemberKind::Method => {
                write!(f, "{passing}{ty} {interface}{}", identifier(name))?;
                list(f, "<", &decl.type_parameters, ">")?;
                arguments.fmt(f)?;
            }
        }
        for (index, (kind, modifiers)) in decl.accessors.iter().enumerate() {
            let keyword = match kind {
                AccessorKind::Get => "get",
                AccessorKind::Set => "set",
                AccessorKind::Init => "init",
            };
            write!(f, "{} {}{keyword};", if index == 0 { " {" } else { "" }, modifiers.text)?;
        }
        f.write_str(if decl.accessors.is_empty() { "" } else { " }" })?;
        decl.value.iter().try_for_each(|value| write!(f, " = {value}"))
    });
    signature.to_string()
}
