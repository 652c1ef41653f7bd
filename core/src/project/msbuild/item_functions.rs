//! The steps of a list reference: `@(Compile->WithMetadataValue('Pack', 'true')->'%(Filename)'->Distinct())`.

use super::expand::{Expander, Value, split_outside, unescape, unquote};
use super::{Item, Stop, file_functions, string_methods};
use crate::base::HashSet;

/// Splits at each `->` that is outside brackets and quotes. The first piece is the item type.
pub fn steps(reference: &str) -> Vec<&str> {
    split_outside(reference, '>').into_iter().map(|step| step.trim().trim_end_matches('-').trim_end()).collect()
}

/// `None` for a function that we do not evaluate.
pub fn apply(expander: &mut Expander, mut items: Vec<Item>, step: &str) -> Result<Option<Vec<Item>>, Stop> {
    let folder = expander.state.project.folder();
    let map = |items: &[Item], spec: &dyn Fn(&Item) -> String| {
        let renamed = items.iter().map(|item| item.renamed(spec(item), &folder));
        renamed.filter(|item| !item.spec.is_empty()).collect::<Vec<Item>>()
    };
    if step.starts_with('\'') {
        return Ok(Some(map(&items, &|item| item.fill(unquote(step)))));
    }
    let Some((function, arguments)) = step.strip_suffix(')').and_then(|call| call.split_once('(')) else {
        return Ok(None);
    };
    let function = function.trim().to_ascii_lowercase();
    let arguments = split_outside(arguments, ',').into_iter().filter(|argument| !argument.trim().is_empty());
    let arguments: Vec<String> = arguments.map(|argument| unescape(unquote(argument))).collect();
    let has_value = |item: &Item, name: &str, value: &str| item.value_of(name).eq_ignore_ascii_case(value);
    let mut seen = HashSet::default();
    match (&*function, &arguments[..]) {
        ("count", []) => items = vec![Item::new(items.len().to_string(), &folder)],
        ("anyhavemetadatavalue", [name, value]) => {
            items = vec![Item::new(items.iter().any(|item| has_value(item, name, value)).to_string(), &folder)];
        }
        ("withmetadatavalue", [name, value]) => items.retain(|item| has_value(item, name, value)),
        ("withoutmetadatavalue", [name, value]) => items.retain(|item| !has_value(item, name, value)),
        ("hasmetadata", [name]) => items.retain(|item| !item.value_of(name).is_empty()),
        ("distinct", []) => items.retain(|item| seen.insert(item.spec.to_lowercase())),
        ("distinctwithcase", []) => items.retain(|item| seen.insert(item.spec.clone())),
        ("reverse", []) => items.reverse(),
        ("clearmetadata", []) => items.iter_mut().for_each(|item| item.metadata.clear()),
        ("directoryname", []) => items = map(&items, &|item| item.path.folder().to_string()),
        ("combine", [rest]) => items = map(&items, &|item| format!("{}/{rest}", item.spec.trim_end_matches('/'))),
        ("identity" | "fullpath" | "filename" | "extension" | "relativedir" | "recursivedir" | "directory", []) => {
            items = map(&items, &|item| item.value_of(&function));
        }
        ("metadata", [name]) => {
            let mut values = Vec::new();
            for item in &items {
                let list = item.value_of(name);
                let entries = list.split(';').map(str::trim).filter(|entry| !entry.is_empty());
                values.extend(entries.map(|entry| item.renamed(entry.to_owned(), &folder)));
            }
            items = values;
        }
        ("exists", []) => {
            let mut existing = Vec::new();
            for item in items {
                if file_functions::exists(expander, &folder, &item.spec)? {
                    existing.push(item);
                }
            }
            items = existing;
        }
        // Any method of a string applies to each spec.
        _ => {
            for item in &mut items {
                let Some(Value::Text(spec)) = string_methods::call(&item.spec.as_str().into(), &function, &arguments)
                else {
                    return Ok(None);
                };
                expander.state.expanded_bytes += spec.len();
                expander.check_size(spec.len())?;
                *item = item.renamed(spec, &folder);
            }
            items.retain(|item| !item.spec.is_empty());
        }
    }
    Ok(Some(items))
}
