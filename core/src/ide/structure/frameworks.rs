//! Recognises the types and attributes of frameworks, also where their packages are missing.

use crate::base::Name;
use crate::lang::csharp::{has_csharp, syntax};
use crate::model::index::TypeId;
use crate::model::{MemberId, Model, Place, Position, Ty};

const TEST_ATTRIBUTES: &[&str] =
    &["Test", "TestCase", "TestCaseSource", "TestMethod", "DataTestMethod", "UnityTest", "Fact", "Theory"];

/// The types that are not in source among a type and its ancestors: the namespace where it is known, and the name.
pub fn foreign_lineage(model: &Model, ty: &Ty) -> Vec<(Option<Name>, Name)> {
    let missing = |ty: &Ty| if let Ty::Missing(name, _) = ty { Some((None, *name)) } else { None };
    let Some(id) = ty.id() else { return missing(ty).into_iter().collect() };
    let ancestry = model.ancestry(id);
    let mut lineage = Vec::new();
    for id in std::iter::once(id).chain(ancestry.classes.iter().chain(&ancestry.interfaces).filter_map(Ty::id)) {
        let entry = model.index.ty(id);
        lineage.extend(entry.in_library.map(|_| (Some(entry.namespace), entry.name)));
        lineage.extend(model.bases(id).missing.iter().filter_map(missing));
    }
    lineage
}

/// The names of the ASP.NET Core types that it is or derives from, nearest first. A missing type may be one.
pub fn web_lineage(model: &Model, ty: &Ty) -> Vec<Name> {
    let is_web = |namespace: Option<Name>| namespace.is_none_or(|it| it.starts_with("Microsoft.AspNetCore."));
    foreign_lineage(model, ty).into_iter().filter(|&(namespace, _)| is_web(namespace)).map(|(_, name)| name).collect()
}

pub fn is_within(namespace: &str, outer: &str) -> bool {
    namespace.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// As they are written, without namespace and suffix.
pub fn attribute_names(model: &Model, place: Place) -> Vec<&str> {
    let code = model.document(place.part.document).summary.code();
    syntax::attributes(code, &place.extent).into_iter().map(|(name, _)| name).collect()
}

pub fn type_attribute_names(model: &Model, id: TypeId) -> Vec<&str> {
    model.index.ty(id).parts.iter().flat_map(|&part| attribute_names(model, model.part_place(part))).collect()
}

/// Whether it has the attribute of a test framework, or one derived from it.
pub fn is_test(model: &Model, member: MemberId) -> bool {
    let marks_test = |name: &str| {
        let name = name.strip_suffix("Attribute").unwrap_or(name);
        // Packages that extend xUnit keep its names as their endings.
        TEST_ATTRIBUTES.contains(&name) || name.ends_with("Fact") || name.ends_with("Theory")
    };
    let is_test_attribute = |written: &str| {
        let scope = model.member_scope(member, Position::Inside);
        match model.lookup(scope, Name::new(&format!("{written}Attribute")), &[]) {
            Some(crate::model::Meaning::Type(ty)) => foreign_lineage(model, &ty).iter().any(|(_, it)| marks_test(it)),
            _ => marks_test(written),
        }
    };
    let Some(place) = model.member_place(member) else { return false };
    if model.role(member).is_some() {
        return false;
    }
    let summary = &model.document(place.part.document).summary;
    if has_csharp(summary) {
        return attribute_names(model, place).into_iter().any(is_test_attribute);
    }
    let name_of = |written: &str| written.split('(').next()?.trim().rsplit('.').next().map(str::to_owned);
    summary.attributes(&place.extent).iter().filter_map(|it| name_of(it)).any(|name| marks_test(&name))
}
