//! Reads the `InternalsVisibleTo` that a target would add, as plain items.

use std::sync::Arc;

use crate::project::xml::Element;

const FRIEND: &str = "InternalsVisibleTo";

/// An item group. Conditions are ignored, since a friend too many does less harm than one too few.
pub fn granted_by(target: &Element) -> Option<Arc<Element>> {
    let item = |name: &str| Element::new(FRIEND).with("Include", unbatched(name.trim()));
    let items = Vec::from_iter(target.descendants().filter_map(friend_of).map(item));
    if items.is_empty() { None } else { Some(Element::new("ItemGroup").holding(items).into()) }
}

fn friend_of(item: &Element) -> Option<&str> {
    let include = item.attribute("Include")?;
    if item.is("AssemblyAttribute") && include.contains(FRIEND) {
        let child = || item.children.iter().find(|child| child.is("_Parameter1")).map(|child| child.text.as_str());
        return item.attribute("_Parameter1").or_else(child)?.split(',').next();
    }
    if item.is(FRIEND) { Some(include) } else { None }
}

/// `A%(List.Identity)B` becomes `@(List->'A%(List.Identity)B')`.
fn unbatched(text: &str) -> String {
    match text.split_once("%(").and_then(|(_, rest)| rest.split_once(')')?.0.split_once('.')) {
        Some((list, _)) => format!("@({list}->'{text}')"),
        None => text.to_owned(),
    }
}
