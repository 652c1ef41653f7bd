//! `[LibraryImport]` implements a partial method, by calling the native function of the same name.

use super::{Generator, attributes};
use crate::base::Name;
use crate::model::{MemberId, Model};

pub struct LibraryImport;

impl Generator for LibraryImport {
    fn assemblies(&self) -> &'static [&'static str] {
        &["Microsoft.Interop.LibraryImportGenerator"]
    }

    fn only_implements(&self) -> bool {
        true
    }

    fn fixed_name(&self, model: &Model, member: MemberId, parameter: Option<Name>) -> Option<&'static str> {
        let all = attributes::of_member(model, member);
        let attribute = all.iter().find(|attribute| attribute.name == "LibraryImport")?;
        let Some(parameter) = parameter else {
            let is_fixed = !attribute.mentions("EntryPoint");
            return is_fixed.then_some("names a native function, since its attribute has no EntryPoint");
        };
        // As in `[MarshalUsing(CountElementName = "length")]`, on the method or on another parameter.
        let place = model.member_place(member)?;
        let declaration = place.extent.span.of(model.document(place.part.document).summary.text.as_str());
        let is_named = declaration.contains("CountElementName") && declaration.contains(&format!("\"{parameter}\""));
        is_named.then_some("is named in a string of a MarshalUsing attribute")
    }
}
