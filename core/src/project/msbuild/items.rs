//! The item pass: `Include`, `Exclude`, `Remove` and `Update`, with wildcards and `@(List)` references.

use std::sync::Arc;

use super::expand::{Expander, closing, escape, known_part, split_outside, unescape, unknown_part, unquote};
use super::imports::matching_files;
use super::packages::{self, Origin};
use super::{Evaluated, Item, Stop, condition, item_functions};
use crate::base::{FilePath, HashMap, HashSet, folded, limits};
use crate::project::glob::{Glob, has_wildcard};
use crate::project::xml::Element;
use crate::project::{Files, Problem, ProblemKind};

const NOT_METADATA: &[&str] = &[
    "Include",
    "Exclude",
    "Remove",
    "Update",
    "Condition",
    "Label",
    "KeepDuplicates",
    "MatchOnMetadata",
    "MatchOnMetadataOptions",
];

/// One element of an item group.
struct Planned {
    group: Arc<Element>,
    element: Arc<Element>,
    file: FilePath,
}

/// The item lists of one project. Evaluation resumes at the element that was waiting for the host.
#[derive(Default)]
pub struct Items {
    lists: HashMap<String, Vec<Item>>,
    /// The elements that matter, in the order of evaluation.
    plan: Option<Vec<Planned>>,
    done: usize,
    /// The latest group, and whether its condition held before its first element changed any list.
    group: Option<(Arc<Element>, bool)>,
    defaults: HashMap<String, Vec<(String, String)>>,
}

impl Items {
    pub fn of(&self, item_type: &str) -> &[Item] {
        self.lists.get(&item_type.to_ascii_lowercase()).map_or(&[], Vec::as_slice)
    }

    /// Evaluates the `wanted` item types and those that they mention. Others, such as `None`, could cost a walk each.
    pub fn evaluate(&mut self, files: &mut Files, state: &mut Evaluated, wanted: &[&str]) -> Result<(), Stop> {
        let plan = self.plan.take().unwrap_or_else(|| plan(state, wanted));
        let result = plan[self.done..].iter().try_for_each(|Planned { group, element, file }| {
            let mut expander = Expander { files, state, file };
            if self.group_holds(&mut expander, group)? && condition::holds(&mut expander, element, Some(self))? {
                self.apply(&mut expander, group, element)?;
            }
            self.done += 1;
            Ok(())
        });
        self.plan = Some(plan);
        result
    }

    fn group_holds(&mut self, expander: &mut Expander, group: &Arc<Element>) -> Result<bool, Stop> {
        if let Some((latest, holds)) = &self.group
            && Arc::ptr_eq(latest, group)
        {
            return Ok(*holds);
        }
        let holds = condition::holds(expander, group, Some(self))?;
        self.group = Some((group.clone(), holds));
        Ok(holds)
    }

    /// Changes a list only when nothing more can wait for the host, since the element is then evaluated again.
    fn apply(&mut self, expander: &mut Expander, group: &Element, element: &Element) -> Result<(), Stop> {
        let item_type = element.name.to_ascii_lowercase();
        if group.is("ItemDefinitionGroup") {
            let mut defaults = self.defaults.get(&item_type).cloned().unwrap_or_default();
            for (name, text, conditional) in metadata_of(element) {
                if conditional.map_or(Ok(true), |child| condition::holds(expander, child, None))? {
                    defaults.push((name.to_owned(), known_part(&expander.expand(text)?)));
                }
            }
            self.defaults.insert(item_type, defaults);
        } else if element.attribute("Include").is_some() {
            let mut added = self.included(expander, element)?;
            for item in &mut added {
                // What an item brings from another list wins over a default.
                let brought = std::mem::take(&mut item.metadata);
                for (name, template) in self.defaults.get(&item_type).into_iter().flatten() {
                    item.metadata.push((name.clone(), item.fill(template)));
                }
                item.metadata.extend(brought);
            }
            self.annotate(expander, element, &mut added)?;
            self.lists.entry(item_type).or_default().extend(added);
        } else if let Some(names) = element.attribute("MatchOnMetadata") {
            let names = expander.expand(names)?;
            let key = |item: &Item| Vec::from_iter(names.split(';').map(|name| item.value_of(name.trim())));
            let mut removed = HashSet::default();
            for spec in Self::specs(expander, element, "Remove")? {
                removed.extend(self.referenced(expander, &spec)?.iter().flatten().map(key));
            }
            self.lists.entry(item_type).or_default().retain(|item| !removed.contains(&key(item)));
        } else if element.attribute("Remove").is_some() {
            let removed = self.matcher(expander, element, "Remove")?;
            self.lists.entry(item_type).or_default().retain(|item| !removed.matches(&item.path));
        } else {
            let matcher = self.matcher(expander, element, "Update")?;
            let list = self.of(&item_type);
            let positions: Vec<usize> = (0..list.len()).filter(|&at| matcher.matches(&list[at].path)).collect();
            let mut updated: Vec<Item> = positions.iter().map(|&at| list[at].clone()).collect();
            self.annotate(expander, element, &mut updated)?;
            let list = self.lists.entry(item_type).or_default();
            for (at, item) in positions.into_iter().zip(updated) {
                list[at] = item;
            }
        }
        Ok(())
    }

    /// Gives the items the element's metadata. A `%(Name)` is filled in first, so a property function may take one.
    fn annotate(&self, expander: &mut Expander, element: &Element, items: &mut [Item]) -> Result<(), Stop> {
        for (name, text, conditional) in metadata_of(element) {
            let test = conditional.and_then(|child| child.attribute("Condition")).unwrap_or("");
            let differs_by_item = text.contains("%(") || test.contains("%(");
            let mut value = None;
            for (at, item) in items.iter_mut().enumerate() {
                if at == 0 || differs_by_item {
                    value = self.metadata_value(expander, item, text, test)?;
                }
                if let Some(value) = &value {
                    item.metadata.push((name.to_owned(), value.clone()));
                }
            }
        }
        Ok(())
    }

    /// `None` if its condition does not hold. Little metadata matters, so a doubt about it raises no warning.
    fn metadata_value(
        &self,
        expander: &mut Expander,
        item: &Item,
        text: &str,
        test: &str,
    ) -> Result<Option<String>, Stop> {
        if !test.is_empty() {
            let filled = Element::new("Metadata").with("Condition", item.fill_escaped(test));
            if !condition::judge(expander, &filled, Some(self))?.holds {
                return Ok(None);
            }
        }
        // Most is plain, such as the hundred versions that every project gets from Directory.Packages.props.
        if !text.contains(['$', '@', '%']) {
            return Ok(Some(text.to_owned()));
        }
        // Within a list reference, `%(Name)` is about the items of that list.
        let text = if text.contains("@(") { text.to_owned() } else { item.fill_escaped(text) };
        let expanded = known_part(&expander.expand(&text)?);
        Ok(Some(item.fill(&self.expand_lists(expander, &expanded)?)))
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
        let mut matcher = Matcher::default();
        if element.attribute(attribute).is_none() {
            return Ok(matcher);
        }
        let folder = expander.state.project.folder();
        for spec in Self::specs(expander, element, attribute)? {
            match self.referenced(expander, &spec)? {
                Some(items) => matcher.paths.extend(items.iter().map(|item| folded(item.path.as_str()))),
                None if has_wildcard(&spec) => matcher.globs.push(Glob::new(&folder, &spec, unescape)),
                None => drop(matcher.paths.insert(folded(folder.join(&unescape(&spec)).as_str()))),
            }
        }
        Ok(matcher)
    }

    fn included(&self, expander: &mut Expander, element: &Element) -> Result<Vec<Item>, Stop> {
        let folder = expander.state.project.folder();
        let excluded = self.matcher(expander, element, "Exclude")?;
        let is_from_restore = expander.state.origin_of(expander.file) == Origin::Restore;
        let mut items = Vec::new();
        for spec in Self::specs(expander, element, "Include")? {
            match self.referenced(expander, &spec)? {
                Some(referenced) => items.extend(referenced.into_iter().filter(|item| !excluded.matches(&item.path))),
                None if has_wildcard(&spec) => items.extend(matched_by(expander, &spec, &excluded)?),
                None if is_from_restore => {
                    let found = packages::locate(expander, &folder.join(&unescape(&spec)))?;
                    items.extend(found.map(|file| Item::new(file.path.to_string(), &folder)));
                }
                None => {
                    let item = Item::new(unescape(&spec), &folder);
                    if !excluded.matches(&item.path) {
                        items.push(item);
                    }
                }
            }
            if items.len() + self.of(&element.name).len() > limits::ITEMS {
                return Err(expander.fail(format!("it has over {} {} items", limits::ITEMS, element.name)));
            }
        }
        expander.state.expanded_bytes += items.iter().map(|item| item.spec.len()).sum::<usize>();
        expander.check_size(0)?;
        Ok(items)
    }

    /// The items of `@(Type)`, `@(Type->transform)` or `@(Type, 'separator')`; `None` if the spec is no such reference.
    fn referenced(&self, expander: &mut Expander, spec: &str) -> Result<Option<Vec<Item>>, Stop> {
        let Some(inner) = spec.strip_prefix("@(").and_then(|rest| rest.strip_suffix(')')) else { return Ok(None) };
        let parts = split_outside(inner, ',');
        let steps = item_functions::steps(parts[0]);
        let mut items = self.of(steps[0]).to_vec();
        for step in steps[1..].iter().take(limits::NESTING) {
            let Some(result) = item_functions::apply(expander, items, step)? else {
                let reason = format!("an item list depends on {step}, which is not evaluated");
                expander.state.warn(expander.file, reason, "check with --trust, which evaluates it");
                return Ok(Some(Vec::new()));
            };
            items = result;
        }
        if let Some(separator) = parts.get(1).map(|separator| unquote(separator))
            && separator != ";"
            && !items.is_empty()
        {
            expander.check_size(separator.len().saturating_mul(items.len()))?;
            let joined = items.iter().map(|item| item.spec.as_str()).collect::<Vec<_>>().join(separator);
            items = vec![Item::new(joined, &expander.state.project.folder())];
        }
        Ok(Some(items))
    }

    /// Replaces each list reference in a condition's operand, or in metadata, with its items.
    pub(super) fn expand_lists(&self, expander: &mut Expander, mut text: &str) -> Result<String, Stop> {
        let mut expanded = String::new();
        while expanded.len() <= limits::PROPERTY_BYTES
            && let Some(start) = text.find("@(")
        {
            let Some(end) = closing(&text[start + 1..]).map(|length| start + length + 2) else { break };
            let items = self.referenced(expander, &text[start..end])?.unwrap_or_default();
            expanded += &text[..start];
            expanded += &items.iter().map(|item| escape(&item.spec)).collect::<Vec<_>>().join(";");
            text = &text[end..];
        }
        Ok(expanded + text)
    }
}

/// Each name with its text, and the child element if it is written as one.
fn metadata_of(element: &Element) -> impl Iterator<Item = (&str, &str, Option<&Element>)> {
    let attributes = element.attributes.iter().filter(|(name, _)| !NOT_METADATA.contains(&name.as_str()));
    let attributes = attributes.map(|(name, value)| (name.as_str(), value.as_str(), None));
    attributes.chain(element.children.iter().map(|child| (child.name.as_str(), child.text.trim(), Some(&**child))))
}

fn matched_by(expander: &mut Expander, spec: &str, excluded: &Matcher) -> Result<Vec<Item>, Stop> {
    let folder = expander.state.project.folder();
    let glob = Glob::new(&folder, spec, unescape);
    let walk = matching_files(expander.files, &glob, &excluded.globs)?;
    let skipped = walk.skipped.iter().map(|(path, why)| Problem::new(ProblemKind::FileSkipped, path, why));
    expander.state.problems.extend(skipped);
    // A spec is spelled as its wildcard was.
    let is_absolute = FilePath::is_absolute(spec);
    let files = walk.files.into_iter().filter(|file| !excluded.names(&file.path));
    let items = files.map(|file| Item {
        spec: if is_absolute { file.path.to_string() } else { file.path.relative_to(&folder) },
        path: file.path.clone(),
        found: Some(file),
        wildcard_base: Some(glob.base.clone()),
        metadata: Vec::new(),
    });
    Ok(items.collect())
}

#[derive(Default)]
struct Matcher {
    /// In lower case.
    paths: HashSet<String>,
    globs: Vec<Glob>,
}

impl Matcher {
    fn names(&self, path: &FilePath) -> bool {
        !self.paths.is_empty() && self.paths.contains(&folded(path.as_str()))
    }

    fn matches(&self, path: &FilePath) -> bool {
        self.names(path) || self.globs.iter().any(|glob| glob.matches(path))
    }
}

fn plan(state: &Evaluated, wanted: &[&str]) -> Vec<Planned> {
    let mut by_type: HashMap<String, Vec<(&Element, &Element)>> = HashMap::default();
    for (group, _) in &state.groups {
        for element in &group.children {
            by_type.entry(element.name.to_ascii_lowercase()).or_default().push((&**group, &**element));
        }
    }
    let mut types = HashSet::default();
    let mut waiting: Vec<String> = wanted.iter().map(|name| name.to_ascii_lowercase()).collect();
    while let Some(item_type) = waiting.pop() {
        for (group, element) in by_type.remove(&item_type).unwrap_or_default() {
            let attributes = group.attributes.iter().chain(&element.attributes).map(|(_, value)| value);
            for text in attributes.chain(element.children.iter().map(|child| &child.text)) {
                waiting.extend(mentioned_lists(state, text));
            }
        }
        types.insert(item_type);
    }
    let mut plan = Vec::new();
    for (group, file) in &state.groups {
        for element in group.children.iter().filter(|element| types.contains(&element.name.to_ascii_lowercase())) {
            // A restore does not see the build files of packages, so what they ask for is never there.
            let is_ignored = element.is("PackageReference") && state.origin_of(file) == Origin::Package;
            if !is_ignored {
                plan.push(Planned { group: group.clone(), element: element.clone(), file: file.clone() });
            }
        }
    }
    plan.sort_by_cached_key(|planned| !planned.group.is("ItemDefinitionGroup"));
    plan
}

/// The item types in lower case that a text refers to, itself or through the value of a property.
fn mentioned_lists(state: &Evaluated, text: &str) -> Vec<String> {
    if !text.contains('(') {
        return Vec::new();
    }
    let name_at = |rest: &str| rest.split([')', ',', '.']).next().unwrap_or("").trim().to_ascii_lowercase();
    let values = text.split("$(").skip(1).map(|rest| state.properties.get(&name_at(rest)));
    let references = values.chain([text]).flat_map(|text| text.split("@(").skip(1));
    references.map(|rest| name_at(rest.split("->").next().unwrap_or(rest))).collect()
}
