//! Whether a type has changed since a build in a way that can alter what a generator already declared for it: a member
//! has another type, or an attribute is gone or has other arguments. Bodies and additions do not count.

use crate::decl::MemberKind;
use crate::lang::csharp::syntax::{self, Kind};
use crate::metadata::shape::{ARRAY, AttributeShape, TypeShape};
use crate::model::index::TypeId;
use crate::model::{Model, Place, Ty};

pub fn is_reshaped(model: &Model, id: TypeId, built: &TypeShape) -> bool {
    let parts: Vec<Place> = model.index.ty(id).parts.iter().map(|&part| model.part_place(part)).collect();
    if have_changed(model, &parts, &built.attributes) {
        return true;
    }
    model.members_of(id).filter(|&member| !model.member_place(member).is_none_or(|it| is_generated(model, &it))).any(
        |member| {
            let name = model.member_name(member);
            let Some(before) = built.members.get(name.as_str()) else { return false };
            let mut names = Vec::new();
            let has_other_type = matches!(model.member_kind(member), MemberKind::Field | MemberKind::Property)
                && add_names(model, &model.signature(member).ty, &mut names)
                && before.type_names.as_ref().is_some_and(|before| *before != names);
            let namesakes: Vec<Place> = model.members_named(id, name).filter_map(|it| model.member_place(it)).collect();
            has_other_type || model.is_authored(member) && have_changed(model, &namesakes, &before.attributes)
        },
    )
}

fn is_generated(model: &Model, place: &Place) -> bool {
    model.document(place.part.document).is_generated
}

/// False for a type that the names do not describe.
fn add_names(model: &Model, ty: &Ty, names: &mut Vec<&str>) -> bool {
    names.push(match ty {
        Ty::Named(id, _) => model.index.ty(*id).name.as_str(),
        Ty::Array(_, 1) => ARRAY,
        _ => return false,
    });
    ty.parts().iter().all(|part| add_names(model, part, names))
}

/// Compares the attributes that are written at the places with those that were compiled.
fn have_changed(model: &Model, places: &[Place], built: &[AttributeShape]) -> bool {
    let mut written = Vec::new();
    for place in places {
        let code = model.document(place.part.document).summary.code();
        for (name, arguments) in syntax::attributes(code, &place.extent) {
            written.push(name);
            let namesakes: Vec<_> = built.iter().filter(|it| it.name == name).collect();
            let tokens: Vec<_> = code.lexer_in(arguments).collect();
            let mut is_in_typeof = false;
            for (at, token) in tokens.iter().enumerate() {
                let text = token.span.of(code.text);
                let is_last_name =
                    tokens.get(at + 1).is_some_and(|next| next.is(b')') || next.is(b'>') || next.is(b','));
                // Only these stand in the assembly as they are written.
                let value = match token.kind {
                    Kind::Quoted if text.starts_with('"') && !text.contains('\\') => text.trim_matches('"'),
                    Kind::Word if is_in_typeof && is_last_name => {
                        crate::decl::Primitive::of_keyword(text).map_or(text, |it| it.system_name())
                    }
                    _ => "",
                };
                is_in_typeof = text == "typeof" || is_in_typeof && !token.is(b')');
                if !namesakes.is_empty() && !namesakes.iter().any(|it| it.arguments.contains(value)) {
                    return true;
                }
            }
        }
    }
    built.iter().any(|it| !it.is_of_system && !written.contains(&it.name.as_str()))
}
