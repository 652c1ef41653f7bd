//! A header as the declaration that it compiles to.

use super::syntax::tree::{Expr, Header, Variable};
use crate::base::Name;
use crate::decl::{
    AccessorKind, Attribute, MemberDecl, MemberKind, Modifiers, Parameter, Passing, Primitive, TypeDecl, TypeKind,
    TypeRef, Written,
};
use crate::model::synthesized::VOID;

const OBJECT: TypeRef = TypeRef::Primitive(Primitive::Object);

/// Each modifier that C# has too, in the order in which C# writes them.
const MODIFIERS: [(&str, &str); 15] = [
    ("Public", "public"),
    ("Private", "private"),
    ("Protected", "protected"),
    ("Friend", "internal"),
    ("Shadows", "new"),
    ("Shared", "static"),
    ("Const", "const"),
    ("Overridable", "virtual"),
    ("MustOverride", "abstract"),
    ("MustInherit", "abstract"),
    ("NotOverridable", "sealed"),
    ("NotInheritable", "sealed"),
    ("Overrides", "override"),
    ("Async", "async"),
    ("Partial", "partial"),
];

/// `access` is what holds if none is written. `implied` are further modifiers. Each is followed by a space.
fn modifiers(header: &Header, access: &str, implied: &str) -> Written {
    let has_access = MODIFIERS[..4].iter().any(|it| header.is(it.0));
    let mut text = if has_access { String::new() } else { access.to_owned() };
    for (_, word) in MODIFIERS.iter().filter(|it| header.is(it.0)) {
        text.extend([word, " "]);
    }
    text += implied;
    Written { flags: text.split(' ').filter_map(Modifiers::of_keyword).collect(), text: Name::new(&text) }
}

fn kept_attributes(header: &Header) -> Box<[Attribute]> {
    let kept = ["Flags", "Obsolete"].into_iter().filter(|name| header.attribute(name).is_some());
    kept.map(|name| Attribute { name: Name::new(name), arguments: Box::default() }).collect()
}

fn parameters(text: &str, header: &Header) -> Box<[Parameter]> {
    let is_extension = header.attribute("Extension").is_some();
    let parameter = |(position, variable): (usize, &Variable)| {
        let is_out = variable.attributes.iter().any(|attribute| attribute.is("Out"));
        let by_reference = if is_out { Passing::Out } else { Passing::Ref };
        Parameter {
            name: variable.name.name,
            at: variable.name.at,
            ty: variable.ty.clone().unwrap_or(OBJECT),
            passing: if variable.modifiers.contains(&"ByRef") { by_reference } else { Passing::Value },
            is_this: is_extension && position == 0,
            is_params: variable.modifiers.contains(&"ParamArray"),
            default: variable.value.as_ref().map(|_| variable.value_span.of(text).into()),
            ..Parameter::default()
        }
    };
    header.parameters.iter().enumerate().map(parameter).collect()
}

fn result(header: &Header) -> TypeRef {
    if matches!(header.keyword, "Sub" | "Event") { VOID } else { header.variables[0].ty.clone().unwrap_or(OBJECT) }
}

/// For the header of a type, or that of an event which declares its own delegate.
pub fn type_decl(text: &str, header: &Header, name: Name, is_nested: bool) -> TypeDecl {
    let kind = match header.keyword {
        "Class" | "Module" => TypeKind::Class,
        "Structure" => TypeKind::Struct,
        "Interface" => TypeKind::Interface,
        "Enum" => TypeKind::Enum,
        _ => TypeKind::Delegate,
    };
    let is_delegate = kind == TypeKind::Delegate;
    let implied = if header.keyword == "Module" { "static " } else { "" };
    let mut modifiers = modifiers(header, if is_nested { "public " } else { "" }, implied);
    if is_delegate {
        modifiers.flags &= Modifiers::ACCESS;
    }
    TypeDecl {
        kind,
        name,
        modifiers,
        type_parameters: header.type_parameters.as_slice().into(),
        bases: header.bases.as_slice().into(),
        parameters: if is_delegate { Some(parameters(text, header)) } else { None },
        returns: if is_delegate { Some((Passing::Value, result(header))) } else { None },
        attributes: kept_attributes(header),
    }
}

/// `variable` is one of the header's, and `container` the keyword of the type around it.
pub fn member_decl(text: &str, header: &Header, variable: &Variable, container: &str) -> MemberDecl {
    let mut name = variable.name.name;
    let kind = match header.keyword {
        "" if container == "Enum" => MemberKind::EnumMember,
        "" => MemberKind::Field,
        "Property" => MemberKind::Property,
        "Event" => MemberKind::Event,
        "Operator" if name == "CType" => {
            name = Name::new(if header.is("Widening") { "implicit" } else { "explicit" });
            MemberKind::Conversion
        }
        "Operator" => MemberKind::Operator,
        _ if name == ".ctor" => MemberKind::Constructor,
        _ => MemberKind::Method,
    };
    let access = match (kind, container) {
        (_, "Enum" | "Interface") => "",
        (MemberKind::Field, "Class" | "Module") => "private ",
        _ => "public ",
    };
    let is_static = (container == "Module" || header.is("Declare")) && !header.is("Const");
    let mut decl = MemberDecl::new(kind, name, modifiers(header, access, if is_static { "static " } else { "" }));
    decl.modifiers.flags.set(Modifiers::READONLY, kind == MemberKind::Field && header.is("ReadOnly"));
    decl.modifiers.flags.set(Modifiers::EXTERN, header.is("Declare") || header.attribute("DllImport").is_some());
    decl.attributes = kept_attributes(header);
    decl.type_parameters = header.type_parameters.as_slice().into();
    decl.ty = match (&variable.ty, &variable.value) {
        (Some(ty), _) => ty.clone(),
        _ if header.keyword == "Sub" => VOID,
        _ if kind == MemberKind::Event => TypeRef::named(handler_name(name), Box::default()),
        (None, Some(Expr::Literal(ty, _))) if header.is("Const") => ty.clone(),
        _ if header.is("Const") => TypeRef::Unreadable,
        _ => OBJECT,
    };
    if kind != MemberKind::Event {
        decl.parameters = parameters(text, header);
    }
    if variable.value.is_some() && (kind == MemberKind::EnumMember || header.is("Const")) {
        decl.value = Some(variable.value_span.of(text).into());
    }
    if kind == MemberKind::Property {
        let accessors = [(AccessorKind::Get, "WriteOnly"), (AccessorKind::Set, "ReadOnly")].into_iter();
        decl.accessors = accessors.filter(|it| !header.is(it.1)).map(|it| (it.0, Written::default())).collect();
    }
    decl
}

/// Of the delegate that an event with parameters declares.
pub fn handler_name(event: Name) -> Name {
    Name::new(&format!("{event}EventHandler"))
}
