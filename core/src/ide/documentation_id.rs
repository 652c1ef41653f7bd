//! Documentation ids (C# specification D.4.2).

use crate::decl::{MemberDecl, MemberKind, Modifiers, Passing};
use crate::model::index::TypeId;
use crate::model::{MemberId, Model, Symbol, Ty};

/// As the compiler writes it. A type that is missing has only its last name, and a member of an extension block has
/// the form of the static member that implements it.
pub fn documentation_id(model: &Model, symbol: Symbol) -> String {
    match symbol {
        Symbol::Namespace(name) => format!("N:{name}"),
        Symbol::Type(id) => format!("T:{}", definition(model, id)),
        Symbol::Member(id) => member(model, id),
    }
}

/// The namespace and each enclosing type, with what `suffix` adds to a generic one.
fn full_name(model: &Model, id: TypeId, suffix: impl Fn(usize, usize) -> String) -> String {
    let level = |id| {
        let entry = model.index.ty(id);
        if entry.arity == 0 {
            entry.name.to_string()
        } else {
            format!("{}{}", entry.name, suffix(entry.outer_arity, entry.arity))
        }
    };
    let namespace = Some(model.index.ty(id).namespace.to_string()).filter(|name| !name.is_empty());
    let mut levels: Vec<String> = model.index.enclosing(id).map(level).chain(namespace).collect();
    levels.reverse();
    levels.join(".")
}

fn definition(model: &Model, id: TypeId) -> String {
    full_name(model, id, |_, arity| format!("`{arity}"))
}

fn member(model: &Model, id: MemberId) -> String {
    let (decl, signature) = (model.member_decl(id), model.signature(id));
    let writer = Writer { model, names_variables: false };
    let prefix = match decl.kind {
        MemberKind::EnumMember | MemberKind::Field => 'F',
        MemberKind::Property | MemberKind::Indexer => 'P',
        MemberKind::Event => 'E',
        _ => 'M',
    };
    let mut text = format!("{prefix}:{}.", definition(model, id.owner));
    if let Some(interface) = &signature.explicit_interface {
        text += &(Writer { model, names_variables: true }.ty(interface) + ".").replace('.', "#");
    }
    text += &metadata_name(decl);
    let arity = decl.all_type_parameters().count();
    text.extend((arity > 0).then(|| format!("``{arity}")));
    let receiver = decl.extension.as_ref().zip(signature.receiver.as_ref()).filter(|_| !decl.is(Modifiers::STATIC));
    let parameters: Vec<String> = (receiver.map(|(block, ty)| (block.receiver.passing, ty)).into_iter())
        .chain(signature.parameters.iter().map(|(passing, ty)| (*passing, ty)))
        .map(|(passing, ty)| writer.ty(ty) + if passing == Passing::Value { "" } else { "@" })
        .collect();
    text.extend((!parameters.is_empty()).then(|| format!("({})", parameters.join(","))));
    text.extend((decl.kind == MemberKind::Conversion).then(|| format!("~{}", writer.ty(&signature.ty))));
    text
}

pub fn metadata_name(decl: &MemberDecl) -> String {
    let checked = if decl.is(Modifiers::CHECKED) { "Checked" } else { "" };
    match decl.kind {
        MemberKind::Constructor => if decl.is(Modifiers::STATIC) { "#cctor" } else { "#ctor" }.to_owned(),
        MemberKind::Finalizer => "Finalize".to_owned(),
        MemberKind::Indexer => "Item".to_owned(),
        MemberKind::Operator | MemberKind::Conversion => {
            let compound = decl.name.strip_suffix('=').filter(|_| !decl.is(Modifiers::STATIC));
            let name = operator_name(compound.unwrap_or(&decl.name), compound.is_none() && decl.parameters.len() < 2);
            let is_in_place = decl.kind == MemberKind::Operator && !decl.is(Modifiers::STATIC);
            let name = if is_in_place && name == "Multiply" { "Multiplication" } else { name };
            format!("op_{checked}{name}{}", if is_in_place { "Assignment" } else { "" })
        }
        _ => decl.name.to_string(),
    }
}

fn operator_name(symbol: &str, is_unary: bool) -> &str {
    match symbol {
        "+" if is_unary => "UnaryPlus",
        "-" if is_unary => "UnaryNegation",
        "+" => "Addition",
        "-" => "Subtraction",
        "*" => "Multiply",
        "/" => "Division",
        "%" => "Modulus",
        "!" => "LogicalNot",
        "~" => "OnesComplement",
        "++" => "Increment",
        "--" => "Decrement",
        "&" => "BitwiseAnd",
        "|" => "BitwiseOr",
        "^" => "ExclusiveOr",
        "<<" => "LeftShift",
        ">>" => "RightShift",
        ">>>" => "UnsignedRightShift",
        "==" => "Equality",
        "!=" => "Inequality",
        "<" => "LessThan",
        ">" => "GreaterThan",
        "<=" => "LessThanOrEqual",
        ">=" => "GreaterThanOrEqual",
        "true" => "True",
        "false" => "False",
        "implicit" => "Implicit",
        "explicit" => "Explicit",
        other => other,
    }
}

struct Writer<'a> {
    model: &'a Model,
    /// The name of an explicit implementation spells type parameters out; a parameter list counts them.
    names_variables: bool,
}

impl Writer<'_> {
    fn list(&self, types: &[Ty]) -> String {
        types.iter().map(|ty| self.ty(ty)).collect::<Vec<_>>().join(",")
    }

    fn tuple(&self, elements: &[Ty]) -> String {
        match elements.split_at_checked(7).filter(|(_, rest)| !rest.is_empty()) {
            Some((first, rest)) => format!("System.ValueTuple{{{},{}}}", self.list(first), self.tuple(rest)),
            None => format!("System.ValueTuple{{{}}}", self.list(elements)),
        }
    }

    fn ty(&self, ty: &Ty) -> String {
        match ty {
            Ty::Named(id, arguments) => full_name(self.model, *id, |outer, arity| {
                format!("{{{}}}", self.list(arguments.get(outer..outer + arity).unwrap_or_default()))
            }),
            Ty::Missing(name, arguments) if arguments.is_empty() => name.to_string(),
            Ty::Missing(name, arguments) => format!("{name}{{{}}}", self.list(arguments)),
            Ty::MaybeNullable(inner) => self.ty(inner),
            Ty::Tuple(elements, _) => self.tuple(elements),
            Ty::Array(element, 1) => format!("{}[]", self.ty(element)),
            Ty::Array(element, rank) => format!("{}[{}]", self.ty(element), vec!["0:"; usize::from(*rank)].join(",")),
            Ty::Pointer(target) => format!("{}*", self.ty(target)),
            Ty::Dynamic => "System.Object".to_owned(),
            // The compiler writes nothing for these.
            Ty::FunctionPointer(_) => String::new(),
            Ty::TypeParameter(_, position) if !self.names_variables => format!("`{position}"),
            Ty::MethodParameter(_, position) if !self.names_variables => format!("``{position}"),
            _ => self.model.show(ty),
        }
    }
}
