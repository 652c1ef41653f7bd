//! The item pass: `Include`, `Exclude`, `Remove` and `Update`, with wildcards and `@(List)` references.

use std::sync::Arc;

use super::expand::{Expander, closing, escape, known_part, split_outside, unescape, unknown_part, unquote};
use super::imports::matching_files;
use super::{Evaluated, Stop, condition};
use crate::base::{FilePath, HashMap, HashSet, limits};
use crate::project::glob::{Glob, has_wildcard};
use crate::project::xml::Element;
use crate::project::{Files, Problem, ProblemKind};
use crate::vfs::Found;

const NOT_METADATA: &[&str] = &["Include", "Exclude", "Remove", "Update", "Condition", "Label", "KeepDuplicates"];

#[derive(Clone)]
pub struct Item {
    pub spec: String,
    /// The spec as a path from the project's folder.
    pub path: FilePath,
    /// Set when a wildcard found it.
    pub found: Option<Found>,
    metadata: Vec<(String, String)>,
}

impl Item {
    fn new(spec: String, folder: &FilePath) -> Item {
        Item { path: folder.join(&spec), spec, found: None, metadata: Vec::new() }
    }

    pub fn metadata(&self, name: &str) -> &str {
        self.metadata.iter().rfind(|(key, _)| key.eq_ignore_ascii_case(name)).map_or("", |(_, value)| value)
    }

    /// Fills in each `%(Name)` of an escaped template.
    fn fill(&self, template: &str) -> String {
        let mut pieces = template.split("%(");
        let mut filled = unescape(pieces.next().unwrap_or(""));
        for piece in pieces.take(limits::NESTING) {
            let (name, after) = piece.split_once(')').unwrap_or((piece, ""));
            let name = name.rsplit('.').next().unwrap_or(name).trim();
            filled += &match &*name.to_ascii_lowercase() {
                _ if filled.len() > limits::PROPERTY_BYTES => break,
                "identity" => self.spec.clone(),
                "fullpath" => self.path.to_string(),
                "filename" => self.path.stem().to_owned(),
                "extension" => format!(".{}", self.path.extension()),
                "relativedir" => self.spec[..self.spec.rfind(['/', '\\']).map_or(0, |at| at + 1)].to_owned(),
                _ => self.metadata(name).to_owned(),
            };
            filled += &unescape(after);
        }
        filled
    }
}

/// A group, one of its elements, and the file that holds them.
type Planned = (Arc<Element>, Arc<Element>, FilePath);

/// The item lists of one project. Evaluation resumes at the element that was waiting for the host.
#[derive(Default)]
pub struct Items {
    lists: HashMap<String, Vec<Item>>,
    /// The elements that matter, in the order of evaluation.
    plan: Option<Vec<Planned>>,
    done: usize,
    defaults: HashMap<String, Vec<(String, String)>>,
}

impl Items {
    pub fn of(&self, item_type: &str) -> &[Item] {
        self.lists.get(&item_type.to_ascii_lowercase()).map_or(&[], Vec::as_slice)
    }

    /// Evaluates the `wanted` item types and those that they mention. Others, such as `None`, could cost a walk each.
    pub fn evaluate(&mut self, files: &mut Files, state: &mut Evaluated, wanted: &[&str]) -> Result<(), Stop> {
        let plan = self.plan.take().unwrap_or_else(|| plan(state, wanted));
        let result = plan[self.done..].iter().try_for_each(|(group, element, file)| {
            let mut expander = Expander { files, state, file };
            if condition::holds(&mut expander, group, Some(self))?
                && condition::holds(&mut expander, element, Some(self))?
            {
                self.apply(&mut expander, group, element)?;
            }
            self.done += 1;
            Ok(())
        });
        self.plan = Some(plan);
        result
    }

    fn apply(&mut self, expander: &mut Expander, group: &Element, element: &Element) -> Result<(), Stop> {
        let item_type = element.name.to_ascii_lowercase();
        let metadata = self.metadata_of(expander, element)?;
        let annotate = |item: &mut Item, metadata: &[(String, String)]| {
            for (name, template) in metadata {
                item.metadata.push((name.clone(), item.fill(template)));
            }
        };
        if group.is("ItemDefinitionGroup") {
            self.defaults.entry(item_type).or_default().extend(metadata);
        } else if element.attribute("Include").is_some() {
            let mut added = self.included(expander, element)?;
            for item in &mut added {
                annotate(item, self.defaults.get(&item_type).map_or(&[], Vec::as_slice));
                annotate(item, &metadata);
            }
            self.lists.entry(item_type).or_default().extend(added);
        } else if element.attribute("Remove").is_some() {
            let removed = self.matcher(expander, element, "Remove")?;
            self.lists.entry(item_type).or_default().retain(|item| !removed.matches(&item.path));
        } else if item_type != "compile" {
            let updated = self.matcher(expander, element, "Update")?;
            let items = self.lists.entry(item_type).or_default().iter_mut();
            items.filter(|item| updated.matches(&item.path)).for_each(|item| annotate(item, &metadata));
        }
        Ok(())
    }

    fn metadata_of(&self, expander: &mut Expander, element: &Element) -> Result<Vec<(String, String)>, Stop> {
        let mut metadata = Vec::new();
        for (name, value) in element.attributes.iter().filter(|(name, _)| !NOT_METADATA.contains(&name.as_str())) {
            metadata.push((name.clone(), known_part(&expander.expand(value)?)));
        }
        for child in &element.children {
            if condition::holds(expander, child, Some(self))? {
                metadata.push((child.name.clone(), known_part(&expander.expand(child.text.trim())?)));
            }
        }
        Ok(metadata)
    }

    /// The escaped entries of an attribute.
    fn specs(expander: &mut Expander, element: &Element, attribute: &str) -> Result<Vec<String>, Stop> {
        let value = expander.expand(element.attribute(attribute).unwrap_or(""))?;
        // Outside a list reference, a quote is part of a file's name.
        let entries = if value.contains("@(") { split_outside(&value, ';') } else { value.split(';').collect() };
        let mut specs = Vec::new();
        for entry in entries.into_iter().map(str::trim).filter(|entry| !entry.is_empty()) {
            match unknown_part(entry).map(unescape) {
                None => specs.push(entry.to_owned()),
                Some(unknown) => {
                    let reason = format!("a {} item depends on $({unknown}), which is not evaluated", element.name);
                    expander.state.warn(expander.file, reason, Problem::SET_PROPERTY);
                }
            }
        }
        Ok(specs)
    }

    fn matcher(&self, expander: &mut Expander, element: &Element, attribute: &str) -> Result<Matcher, Stop> {
        let folder = expander.state.project.folder();
        let mut matcher = Matcher::default();
        for spec in Self::specs(expander, element, attribute)? {
            match self.referenced(&spec, &folder) {
                Some(items) => matcher.paths.extend(items.iter().map(|item| item.path.as_str().to_lowercase())),
                None if has_wildcard(&spec) => matcher.globs.push(Glob::new(&folder, &spec, unescape)),
                None => drop(matcher.paths.insert(folder.join(&unescape(&spec)).as_str().to_lowercase())),
            }
        }
        Ok(matcher)
    }

    fn included(&self, expander: &mut Expander, element: &Element) -> Result<Vec<Item>, Stop> {
        let folder = expander.state.project.folder();
        let excluded = self.matcher(expander, element, "Exclude")?;
        let mut items = Vec::new();
        for spec in Self::specs(expander, element, "Include")? {
            match self.referenced(&spec, &folder) {
                Some(referenced) => items.extend(referenced),
                None if has_wildcard(&spec) => {
                    let walk = matching_files(expander.files, &Glob::new(&folder, &spec, unescape), &excluded.globs)?;
                    let skipped =
                        walk.skipped.iter().map(|(path, why)| Problem::new(ProblemKind::FileSkipped, path, why));
                    expander.state.problems.extend(skipped);
                    items.extend(walk.files.into_iter().map(|file| Item {
                        spec: file.path.relative_to(&folder),
                        path: file.path.clone(),
                        found: Some(file),
                        metadata: Vec::new(),
                    }));
                }
                None => items.push(Item::new(unescape(&spec), &folder)),
            }
            if items.len() + self.of(&element.name).len() > limits::ITEMS {
                return Err(expander.fail(format!("it has over {} {} items", limits::ITEMS, element.name)));
            }
        }
        items.retain(
            |item| if item.found.is_some() { !excluded.names(&item.path) } else { !excluded.matches(&item.path) },
        );
        expander.state.expanded_bytes += items.iter().map(|item| item.spec.len()).sum::<usize>();
        expander.check_size(0)?;
        Ok(items)
    }

    /// The items of `@(Type)` or `@(Type->transform)`; `None` if the spec is no such reference.
    fn referenced(&self, spec: &str, folder: &FilePath) -> Option<Vec<Item>> {
        let inner = spec.strip_prefix("@(")?.strip_suffix(')')?;
        let mut steps = split_outside(inner, ',')[0].split("->").map(str::trim);
        let mut items = self.of(steps.next()?).to_vec();
        for step in steps {
            let (function, arguments) =
                step.strip_suffix(')').and_then(|call| call.split_once('(')).unwrap_or(("", ""));
            let arguments: Vec<&str> = split_outside(arguments, ',').into_iter().map(unquote).collect();
            let has_value = |item: &Item| {
                arguments.get(1).is_some_and(|v| item.fill(&format!("%({})", arguments[0])).eq_ignore_ascii_case(v))
            };
            let scalar = |value: String| vec![Item::new(value, folder)];
            match &*function.trim().to_ascii_lowercase() {
                "count" => items = scalar(items.len().to_string()),
                "anyhavemetadatavalue" => items = scalar(items.iter().any(has_value).to_string()),
                "withmetadatavalue" => items.retain(has_value),
                "withoutmetadatavalue" => items.retain(|item| !has_value(item)),
                "hasmetadata" => items.retain(|item| !item.metadata(arguments[0]).is_empty()),
                _ if step.starts_with('\'') => {
                    for item in &mut items {
                        *item = Item { metadata: item.metadata.clone(), ..Item::new(item.fill(unquote(step)), folder) };
                    }
                }
                _ => {}
            }
        }
        Some(items)
    }

    /// Replaces each list reference in a condition's operand with its items.
    pub fn expand_lists(&self, mut text: &str) -> String {
        let mut expanded = String::new();
        while expanded.len() <= limits::PROPERTY_BYTES
            && let Some(start) = text.find("@(")
        {
            let Some(end) = closing(&text[start + 1..]).map(|length| start + length + 2) else { break };
            let items = self.referenced(&text[start..end], &FilePath::new("/")).unwrap_or_default();
            expanded += &text[..start];
            expanded += &items.iter().map(|item| escape(&item.spec)).collect::<Vec<_>>().join(";");
            text = &text[end..];
        }
        expanded + text
    }
}

#[derive(Default)]
struct Matcher {
    /// In lower case.
    paths: HashSet<String>,
    globs: Vec<Glob>,
}

impl Matcher {
    fn names(&self, path: &FilePath) -> bool {
        !self.paths.is_empty() && self.paths.contains(&path.as_str().to_lowercase())
    }

    fn matches(&self, path: &FilePath) -> bool {
        self.names(path) || self.globs.iter().any(|glob| glob.matches(path))
    }
}

fn plan(state: &Evaluated, wanted: &[&str]) -> Vec<Planned> {
    let all =
        || state.groups.iter().flat_map(|(group, file)| group.children.iter().map(move |item| (group, item, file)));
    let mut types: HashSet<String> = wanted.iter().map(|name| name.to_ascii_lowercase()).collect();
    let mut known = 0;
    while known < types.len() {
        known = types.len();
        for (group, item, _) in all() {
            if types.contains(&item.name.to_ascii_lowercase()) {
                let values = group.attributes.iter().chain(&item.attributes).map(|(_, value)| value);
                let mentions = values.flat_map(|value| value.split("@(").skip(1));
                types.extend(
                    mentions.filter_map(|m| m.split([')', '-', ',']).next()).map(|m| m.trim().to_ascii_lowercase()),
                );
            }
        }
    }
    let relevant = all().filter(|(_, item, _)| types.contains(&item.name.to_ascii_lowercase()));
    let mut plan: Vec<_> = relevant.map(|(group, item, file)| (group.clone(), item.clone(), file.clone())).collect();
    plan.sort_by_cached_key(|(group, ..)| !group.is("ItemDefinitionGroup"));
    plan
}
