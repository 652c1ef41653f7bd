//! Targets never run. This decides which of them could have changed what is compiled, so that only those are reported:
//! packages bring hundreds that copy files or run tests.

use std::sync::Arc;

use indexmap::IndexMap;

use super::condition::Verdict;
use super::expand::{Expander, unescape, unknown_part};
use super::packages::Origin;
use super::{Evaluated, Stop, condition};
use crate::base::{FilePath, HashSet};
use crate::project::Files;
use crate::project::xml::Element;

/// By name in lower case, since a later target replaces an earlier one. Each with its file.
pub type Targets = IndexMap<String, (Arc<Element>, FilePath)>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Effect {
    AddsSources,
    RemovesSources,
    AddsUsings,
    SetsSymbols,
    AddsPackages,
}

impl Effect {
    /// Of an item, a property or a task's output.
    fn of(element: &Element) -> Option<Effect> {
        let (name, adds) = match element.attribute("ItemName").or(element.attribute("PropertyName")) {
            Some(name) if element.is("Output") => (name, true),
            _ => (element.name.as_str(), element.attribute("Include").is_some()),
        };
        let is = |known: &str| name.eq_ignore_ascii_case(known);
        if is("Compile") && adds {
            Some(Effect::AddsSources)
        } else if is("Compile") && element.attribute("Remove").is_some() {
            Some(Effect::RemovesSources)
        } else if is("Using") && adds {
            Some(Effect::AddsUsings)
        } else if is("DefineConstants") {
            Some(Effect::SetsSymbols)
        } else if is("PackageReference") && adds {
            Some(Effect::AddsPackages)
        } else {
            None
        }
    }
}

pub fn review(files: &mut Files, state: &mut Evaluated, targets: &Targets) -> Result<(), Stop> {
    let has_effect = |target: &Element| target.descendants().any(|element| Effect::of(element).is_some());
    let mut suspects = targets.values().filter(|(target, _)| has_effect(target)).peekable();
    if suspects.peek().is_none() {
        return Ok(());
    }
    let assigned = assigned_by(targets);
    for (target, file) in suspects {
        let mut review = Review { expander: Expander { files, state, file }, assigned: &assigned, target };
        review.visit(target, Certainty::Runs)?;
    }
    Ok(())
}

/// The properties that targets set, in lower case. Their values after evaluation say nothing about a build.
fn assigned_by(targets: &Targets) -> HashSet<String> {
    let mut names = HashSet::default();
    for element in targets.values().flat_map(|(target, _)| target.descendants()) {
        if element.is("PropertyGroup") {
            names.extend(element.children.iter().map(|property| property.name.to_ascii_lowercase()));
        }
        names.extend(element.attribute("PropertyName").map(str::to_ascii_lowercase));
    }
    names
}

/// What the conditions around an element say.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Certainty {
    IsOff,
    MayRun,
    Runs,
}

struct Review<'a, 'f> {
    expander: Expander<'a, 'f>,
    assigned: &'a HashSet<String>,
    target: &'a Element,
}

impl Review<'_, '_> {
    fn visit(&mut self, element: &Element, outer: Certainty) -> Result<(), Stop> {
        let effect = Effect::of(element);
        // Below an item there is only its metadata.
        let is_item = element.attribute("Include").or(element.attribute("Update")).is_some();
        if effect.is_none() && (is_item || element.children.is_empty()) {
            return Ok(());
        }
        let certainty = outer.min(self.certainty_of(element)?);
        if certainty == Certainty::IsOff {
            return Ok(());
        }
        let what = match effect {
            None => return element.children.iter().try_for_each(|child| self.visit(child, certainty)),
            Some(Effect::AddsPackages) => {
                self.expander.state.has_unseen_packages = true;
                return Ok(());
            }
            Some(Effect::AddsSources) if self.are_sources_known(element, certainty)? => return Ok(()),
            // A target that also adds sources removes its own earlier output, so as not to add it twice.
            Some(Effect::RemovesSources) if self.has(Effect::AddsSources) => return Ok(()),
            Some(Effect::AddsSources) => "adds Compile items",
            Some(Effect::RemovesSources) => "removes Compile items",
            Some(Effect::AddsUsings) => "adds global usings",
            Some(Effect::SetsSymbols) => "sets DefineConstants",
        };
        let remedy = match effect {
            Some(Effect::AddsSources) => "build once, so that what it generates lies under obj",
            _ => "check with --trust, which runs it",
        };
        let name = self.target.attribute("Name").unwrap_or("");
        let reason = format!("the target {name} {what}, but targets are never run");
        self.expander.state.warn(self.expander.file, reason, remedy);
        Ok(())
    }

    fn has(&self, effect: Effect) -> bool {
        self.target.descendants().any(|element| Effect::of(element) == Some(effect))
    }

    /// Whether text means the same during a build as it does now.
    fn is_settled(&self, text: &str) -> bool {
        let name_at = |rest: &str| rest.split(['.', ')']).next().unwrap_or("").trim().to_ascii_lowercase();
        !text.contains("@(")
            && !text.contains("%(")
            && !text.split("$(").skip(1).any(|rest| self.assigned.contains(&name_at(rest)))
    }

    fn certainty_of(&mut self, element: &Element) -> Result<Certainty, Stop> {
        let Some(text) = element.attribute("Condition") else { return Ok(Certainty::Runs) };
        // A build makes files, and we evaluate as a design-time build, which targets often leave early.
        let lower = text.to_ascii_lowercase();
        if !self.is_settled(text) || lower.contains("exists") || lower.contains("designtimebuild") {
            return Ok(Certainty::MayRun);
        }
        Ok(match condition::judge(&mut self.expander, element, None)? {
            Verdict { unknown: Some(_), .. } => Certainty::MayRun,
            Verdict { holds: true, .. } => Certainty::Runs,
            Verdict { holds: false, .. } => Certainty::IsOff,
        })
    }

    /// Whether we have what the item would add, or need not have it.
    fn are_sources_known(&mut self, item: &Element, certainty: Certainty) -> Result<bool, Stop> {
        // This task writes nothing but attributes of the assembly.
        if self.target.children.iter().any(|task| task.is("WriteCodeFragment")) {
            return Ok(true);
        }
        let include = item.attribute("Include").unwrap_or("");
        let spec = unescape(&self.expander.expand(include)?);
        let folder = self.expander.state.project.folder();
        let is_hooked = self.target.attribute("BeforeTargets").is_some_and(|names| names.contains("Compile"));
        if is_hooked
            && certainty == Certainty::Runs
            && self.is_settled(include)
            && unknown_part(&spec).is_none()
            && let Some(file) = self.expander.files.vfs.find_file(&folder.join(spec.trim()))?
        {
            self.expander.state.added_by_targets.push(file);
            return Ok(true);
        }
        self.expander.state.generating_files.push(self.expander.file.clone());
        // What a package generates lies in the intermediate folder after a build, and is read from there.
        let is_own = self.expander.state.origin_of(self.expander.file) == Origin::Own;
        if is_own || self.may_name_files_of_its_package(&spec) {
            return Ok(false);
        }
        let state = &self.expander.state;
        let assembly = folder.join(&state.property("IntermediateOutputPath")).join(&state.property("TargetFileName"));
        Ok(self.expander.files.vfs.find_file(&assembly)?.is_some())
    }

    fn may_name_files_of_its_package(&self, spec: &str) -> bool {
        let mut includes = self.target.descendants().filter_map(|element| element.attribute("Include"));
        spec.contains(self.expander.file.folder().as_str())
            || includes.any(|include| include.contains("MSBuildThisFileDirectory"))
    }
}
