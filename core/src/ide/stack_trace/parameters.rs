//! Compares the parameters that a frame prints with those that are declared.
//!
//! .NET prints only the last name of each type, without its arguments: ``List`1 items``. The lists of other printers
//! are cut down to the same.

use super::names::{arity, bare, split_outside, type_name};
use crate::base::Name;
use crate::decl::{Modifiers, Passing, Primitive};
use crate::model::{MemberId, Model, Ty};

/// From worst to best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// The declaration has changed since, or it is another overload's.
    Different,
    /// Nothing contradicts it, but a type is not known, or is a type parameter that the printer has filled in.
    Possible,
    SameTypes,
    Same,
}

struct Printed {
    ty: String,
    arity: usize,
    is_by_reference: bool,
    /// Empty where the printer gives none.
    name: String,
}

fn read(list: &str) -> Vec<Printed> {
    let mut parameters = Vec::new();
    for text in split_outside(list, ",") {
        let mut words = split_outside(text.trim(), " ");
        let count = words.len();
        words.retain(|word| !matches!(*word, "ref" | "out" | "in" | "ByRef"));
        let has_keyword = words.len() < count;
        words.retain(|word| !matches!(*word, "params" | "this" | "readonly" | ""));
        // A local function gets what it captures as a further parameter.
        let Some(ty) = words.first().filter(|ty| !ty.contains("<>c__DisplayClass")) else { continue };
        parameters.push(Printed {
            ty: last_name(ty.trim_end_matches('&')),
            arity: arity(last_segment(ty.trim_end_matches('&'))),
            is_by_reference: has_keyword || ty.ends_with('&'),
            name: words.get(1).copied().unwrap_or("").to_owned(),
        });
    }
    parameters
}

/// Of an array, its element's.
fn last_segment(ty: &str) -> &str {
    type_name(split_outside(ty.trim_end_matches(['[', ']', ',', '*']), ".+/").pop().unwrap_or(""))
}

/// Such as `Int32`, `List` or `String[]`. Ranks are left out, since printers order them differently.
fn last_name(ty: &str) -> String {
    let element = ty.trim_end_matches(['[', ']', ',', '*']);
    // Mono closes a list of type arguments with a bracket too.
    let is_array = ty.ends_with("[]") || ty.ends_with(",]");
    let name = if element.starts_with('(') {
        "ValueTuple"
    } else if element.ends_with('?') {
        "Nullable"
    } else {
        let name = bare(last_segment(ty));
        Primitive::of_keyword(name).map_or(name, |primitive| primitive.system_name())
    };
    let name = if name == "dynamic" { "Object" } else { name };
    format!("{name}{}", if is_array { "[]" } else { "" })
}

fn type_fit(model: &Model, printed: &Printed, declared: &Ty) -> Fit {
    let mut element = declared;
    while let Ty::Array(inner, _) | Ty::Pointer(inner) = element {
        element = inner;
    }
    let name = match element {
        Ty::Tuple(..) => "ValueTuple".to_owned(),
        Ty::Dynamic => "Object".to_owned(),
        _ if element.is_type_parameter() => model.show(element),
        _ => model.last_name(element).to_string(),
    };
    let suffix = if matches!(declared, Ty::Array(..)) { "[]" } else { "" };
    if printed.ty.strip_suffix(suffix) == Some(&name) {
        // `Func<T>` is not `Func<T, U>`. A printer may give no arity, as for `int?`.
        let declared_arity = element.id().map_or(printed.arity, |id| model.index.ty(id).arity);
        if printed.arity == 0 || printed.arity == declared_arity || name == "Nullable" {
            Fit::Same
        } else {
            Fit::Different
        }
    } else if name.is_empty() || element.is_type_parameter() || matches!(element, Ty::MaybeNullable(_)) {
        Fit::Possible
    } else {
        Fit::Different
    }
}

/// `keyword` is that of an accessor, or empty.
pub fn member_fit(model: &Model, id: MemberId, keyword: &str, list: &str) -> Fit {
    // Ben.Demystifier's, where it cannot tell which overload holds a lambda.
    if list == "?" {
        return Fit::Possible;
    }
    let (decl, signature) = (model.member_decl(id), model.signature(id));
    let mut declared: Vec<(Passing, &Ty, Name)> = Vec::new();
    if let (Some(block), Some(ty)) = (&decl.extension, &signature.receiver)
        && !decl.is(Modifiers::STATIC)
    {
        declared.push((block.receiver.passing, ty, block.receiver.name));
    }
    for ((passing, ty), parameter) in signature.parameters.iter().zip(&decl.parameters) {
        declared.push((*passing, ty, parameter.name));
    }
    if !matches!(keyword, "" | "get") {
        declared.push((Passing::Value, &signature.ty, Name::new("value")));
    }
    let printed = read(list);
    if printed.len() != declared.len() {
        return Fit::Different;
    }
    let mut fit = Fit::Same;
    for (printed, (passing, ty, name)) in printed.iter().zip(declared) {
        if printed.is_by_reference != (passing != Passing::Value) {
            return Fit::Different;
        }
        fit = fit.min(type_fit(model, printed, ty));
        if !printed.name.is_empty() && name != printed.name.as_str() {
            fit = fit.min(Fit::SameTypes);
        }
    }
    fit
}

/// A lambda seldom writes its types, so only the names are compared. `None` stands for any parameters.
pub fn function_fit(declared: Option<&[Name]>, list: &str) -> Fit {
    // Ben.Demystifier writes `?` where it cannot tell.
    let Some(declared) = declared.filter(|_| list != "?") else { return Fit::Same };
    let printed = read(list);
    // The compiler renames discards.
    let is_alike =
        |(printed, name): (&Printed, &Name)| printed.name.is_empty() || *name == "_" || *name == printed.name.as_str();
    if printed.len() == declared.len() && printed.iter().zip(declared).all(is_alike) {
        Fit::Same
    } else {
        Fit::Different
    }
}
