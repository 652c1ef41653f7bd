//! Which type a name means in an XML namespace.

use super::LANGUAGE;
use super::xml::is_language_namespace;
use crate::base::Name;
use crate::model::index::{AssemblyId, TypeId};
use crate::model::{Model, Ty};

/// A part of each framework's own XML namespaces, and how the namespaces of its types start.
const FRAMEWORKS: [(&str, &[&str]); 4] = [
    ("schemas.microsoft.com/winfx/2006/xaml/presentation", &["System.Windows", "Microsoft.UI.Xaml", "Windows.UI.Xaml"]),
    ("schemas.microsoft.com/dotnet/", &["Microsoft.Maui"]),
    ("xamarin.com/schemas/", &["Xamarin.Forms"]),
    ("github.com/avaloniaui", &["Avalonia"]),
];

/// The `Shop.Views` of `clr-namespace:Shop.Views;assembly=Shop`, or of `using:Shop.Views`.
pub fn code_namespace(xml_namespace: &str) -> Option<&str> {
    let rest = xml_namespace.strip_prefix("clr-namespace:").or_else(|| xml_namespace.strip_prefix("using:"))?;
    rest.split(';').next().map(str::trim)
}

/// `[assembly: XmlnsDefinition("https://shop/ui", "Shop.Controls")]`
struct Definition {
    xml_namespace: String,
    namespace: Name,
}

fn definitions(model: &Model) -> &[Definition] {
    let find = || {
        let mut found = Vec::new();
        for summary in model.documents.iter().map(|document| &document.summary) {
            let attributes = summary.global_attributes.iter().map(|span| span.of(summary.text.as_str()));
            for arguments in attributes.flat_map(|list| list.split("XmlnsDefinition").skip(1)) {
                if let [_, xml_namespace, _, namespace, ..] = arguments.split('"').collect::<Vec<_>>()[..] {
                    found.push(Definition { xml_namespace: xml_namespace.to_owned(), namespace: Name::new(namespace) });
                }
            }
        }
        found
    };
    model.tables_of(&LANGUAGE, find).map_or(&[], Vec::as_slice)
}

/// It is missing if only a package can have it, and unknown if a type of the solution may be meant.
pub fn resolve(model: &Model, user: AssemblyId, xml_namespace: &str, name: &str) -> Ty {
    let name = Name::new(name);
    let is_visible = |&id: &TypeId| model.index.ty(id).parent.is_none() && model.index.sees_type(user, id);
    let mut candidates: Vec<TypeId> = model.index.types_named(name).iter().copied().filter(is_visible).collect();
    candidates.sort_by_key(|&id| model.index.ty(id).arity);
    let instance = |id: TypeId| Ty::Named(id, vec![Ty::Unknown; model.index.ty(id).arity].into());
    let in_namespace = |is_meant: &dyn Fn(&str) -> bool| {
        candidates.iter().copied().find(|&id| is_meant(&model.index.ty(id).namespace)).map(instance)
    };
    let missing = Ty::Missing(name, Default::default());

    if let Some(written) = code_namespace(xml_namespace) {
        return in_namespace(&|namespace| namespace == written).unwrap_or(missing);
    }
    if is_language_namespace(xml_namespace) {
        return in_namespace(&|namespace| namespace == "System").unwrap_or(missing);
    }
    let is_defined = |namespace: &str| {
        definitions(model).iter().any(|it| it.xml_namespace == xml_namespace && it.namespace == namespace)
    };
    if let Some(ty) = in_namespace(&is_defined) {
        return ty;
    }
    if let Some((_, starts)) = FRAMEWORKS.iter().find(|(part, _)| xml_namespace.contains(part)) {
        let is_own = |namespace: &str| {
            starts.iter().any(|start| namespace.starts_with(start)) && !namespace.starts_with("System.Windows.Forms")
        };
        let control = in_namespace(&|namespace| is_own(namespace) && namespace.contains(".Controls"));
        return control.or_else(|| in_namespace(&is_own)).unwrap_or(missing);
    }
    // We do not read which XML namespaces a package defines.
    if candidates.iter().any(|&id| model.index.ty(id).in_library.is_none()) { Ty::Unknown } else { missing }
}
