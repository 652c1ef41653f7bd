//! The first pass: walks a project and its imports in order, assigning properties and gathering item groups.

use std::sync::Arc;

use super::expand::{Expander, doubted, escape, known_part, unescape, unknown_part};
use super::packages::{self, Origin};
use super::targets::{self, Targets};
use super::{Evaluated, Stop, condition, friends, toolset};
use crate::base::{FilePath, HashSet, limits};
use crate::project::glob::Glob;
use crate::project::xml::Element;
use crate::project::{Files, Problem, Settings, file_based};
use crate::vfs::{Found, Links, Walk, all_ready};

/// `framework` selects one of the frameworks of a multi-targeted project.
pub fn evaluate(
    files: &mut Files,
    project: &Found,
    settings: &Settings,
    solution: Option<&FilePath>,
    framework: Option<&str>,
) -> Result<Evaluated, Stop> {
    let mut state = Evaluated::new(&project.path, settings);
    let root = if file_based::is_app(&project.path) {
        let implied = file_based::project_of(files, project, settings)?;
        state.project = implied.path;
        state.problems = implied.problems;
        Arc::new(implied.root)
    } else {
        files.xml(project)?.map_err(Stop::Failed)?
    };
    if !root.is("Project") {
        return Err(Stop::Failed(format!("its root element is <{}>, not <Project>", root.name)));
    }
    let properties = &mut state.properties;
    toolset::define_properties(properties, settings);
    // An old-style project expects its solution to choose. The SDK has defaults of its own.
    if !root.descendants().any(|element| element.is("Sdk") || element.attribute("Sdk").is_some()) {
        properties.set("Configuration", "Debug".to_owned());
        if !root.descendants().any(|element| element.is("Platform")) {
            properties.set("Platform", "AnyCPU".to_owned());
        }
    }
    properties.fix("DesignTimeBuild", "true".to_owned());
    if let Some(solution) = solution {
        // A solution has chosen the configuration before Directory.Build.props is read. A project alone has not.
        properties.set("Configuration", "Debug".to_owned());
        properties.fix("SolutionDir", escape(&format!("{}/", solution.folder())));
        properties.fix("SolutionExt", escape(&format!(".{}", solution.extension())));
        properties.fix("SolutionFileName", escape(solution.name()));
        properties.fix("SolutionName", escape(solution.stem()));
        properties.fix("SolutionPath", escape(solution.as_str()));
    }
    settings.properties.iter().for_each(|(name, value)| properties.fix(name, value.clone()));
    if let Some(framework) = framework {
        properties.fix("TargetFramework", framework.to_owned());
    }
    let imported = HashSet::from_iter([project.path.clone()]);
    let mut pass = Pass { files, state, imported, depth: 0, targets: Targets::default() };
    pass.document(&root, &project.path)?;

    let Pass { files, mut state, targets, .. } = pass;
    targets::review(files, &mut state, &targets)?;
    // These item groups stand for targets, and so come after all others.
    for (target, file) in targets.values() {
        state.groups.extend(friends::granted_by(target).map(|group| (group, file.clone())));
    }
    Ok(state)
}

/// What `Sdk="Name/1.0"` or `<Sdk Name="Name" Version="1.0" />` asks for.
#[derive(Clone, Copy)]
struct SdkReference<'a> {
    name: &'a str,
    version: Option<&'a str>,
}

impl<'a> SdkReference<'a> {
    fn parse(text: &'a str) -> SdkReference<'a> {
        match text.split_once('/') {
            Some((name, version)) => {
                SdkReference { name: name.trim(), version: Some(version.trim().trim_start_matches("min=")) }
            }
            None => SdkReference { name: text.trim(), version: None },
        }
    }

    fn on(element: &'a Element, attribute: &str) -> Option<SdkReference<'a>> {
        let written = SdkReference::parse(element.attribute(attribute)?);
        let version = written.version.or(element.attribute("Version")).or(element.attribute("MinimumVersion"));
        Some(SdkReference { version, ..written })
    }
}

struct Pass<'a, 'f> {
    files: &'a mut Files<'f>,
    state: Evaluated,
    /// MSBuild imports each file once, which also ends cycles.
    imported: HashSet<FilePath>,
    depth: usize,
    targets: Targets,
}

impl<'f> Pass<'_, 'f> {
    fn at<'e>(&'e mut self, file: &'e FilePath) -> Expander<'e, 'f> {
        Expander { files: self.files, state: &mut self.state, file }
    }

    fn holds(&mut self, element: &Element, file: &FilePath) -> Result<bool, Stop> {
        condition::holds(&mut self.at(file), element, None)
    }

    fn document(&mut self, root: &Element, file: &FilePath) -> Result<(), Stop> {
        for name in root.attribute("TreatAsLocalProperty").unwrap_or("").split(';') {
            self.state.properties.release(name.trim());
        }
        let listed = root.attribute("Sdk").unwrap_or("").split(';').map(SdkReference::parse);
        let elements = root.children.iter().filter(|child| child.is("Sdk"));
        let mut folders = Vec::new();
        for sdk in listed.chain(elements.filter_map(|sdk| SdkReference::on(sdk, "Name"))) {
            if !sdk.name.is_empty() {
                // Nearly every SDK from NuGet wraps the .NET one, so that is the best stand-in for it.
                folders.push(self.find_sdk(sdk, file)?.unwrap_or_else(|| FilePath::new(toolset::FOLDER)));
            }
        }
        for folder in &folders {
            self.import_path(&folder.child("Sdk.props"), file, Origin::Sdk)?;
        }
        self.children(root, file)?;
        for folder in &folders {
            self.import_path(&folder.child("Sdk.targets"), file, Origin::Sdk)?;
        }
        Ok(())
    }

    /// The folder of its `Sdk.props`. One that is not found is reported.
    fn find_sdk(&mut self, sdk: SdkReference, file: &FilePath) -> Result<Option<FilePath>, Stop> {
        if !toolset::has_sdk(sdk.name) {
            let version = sdk.version.map(|version| self.at(file).expand(version)).transpose()?;
            if let Some(folder) = packages::sdk_folder(self.files, &self.state, sdk.name, version.as_deref())? {
                return Ok(Some(folder));
            }
        }
        let Some(marks) = toolset::marks_of_sdk(sdk.name) else {
            let reason = format!("the MSBuild SDK {} is not available; what it adds is missing", sdk.name);
            self.state.warn(file, reason, Problem::RESTORE);
            self.state.has_unseen_packages = true;
            return Ok(None);
        };
        marks.iter().for_each(|mark| self.state.properties.set(mark, "true".to_owned()));
        Ok(Some(FilePath::new(toolset::FOLDER)))
    }

    fn children(&mut self, parent: &Element, file: &FilePath) -> Result<(), Stop> {
        for element in &parent.children {
            match &*element.name.to_ascii_lowercase() {
                "propertygroup" => self.assign(element, file)?,
                "importgroup" if self.holds(element, file)? => {
                    self.read_ahead(element, file)?;
                    self.children(element, file)?;
                }
                "import" if self.holds(element, file)? => self.import(element, file)?,
                "itemgroup" | "itemdefinitiongroup" => self.state.groups.push((element.clone(), file.clone())),
                "choose" => self.choose(element, file)?,
                "target" => {
                    let name = element.attribute("Name").unwrap_or("").to_ascii_lowercase();
                    self.targets.insert(name, (element.clone(), file.clone()));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// The pass starts over whenever it has waited for the host, so the many imports of a restore are asked for at once.
    fn read_ahead(&mut self, group: &Element, file: &FilePath) -> Result<(), Stop> {
        if self.state.origin_of(file) != Origin::Restore {
            return Ok(());
        }
        let mut paths = Vec::new();
        for spec in group.children.iter().filter_map(|import| import.attribute("Project")) {
            paths.push(file.folder().join(&unescape(&self.at(file).expand(spec)?)));
        }
        all_ready(paths.iter().map(|path| match packages::locate(&mut self.at(file), path)? {
            Some(found) => self.files.xml(&found).map(drop),
            None => Ok(()),
        }))?;
        Ok(())
    }

    /// Packages' files are full of conditions that we cannot decide, nearly all about their own tools. There the doubt
    /// goes into the property, and is reported only if that reaches something that matters.
    fn assign(&mut self, group: &Element, file: &FilePath) -> Result<(), Stop> {
        let origin = self.state.origin_of(file);
        let judge = |pass: &mut Self, element: &Element| match origin {
            Origin::Package | Origin::Sdk => condition::judge(&mut pass.at(file), element, None),
            Origin::Own | Origin::Restore => {
                Ok(condition::Verdict { holds: pass.holds(element, file)?, unknown: None })
            }
        };
        let outer = judge(self, group)?;
        if !outer.holds && outer.unknown.is_none() {
            return Ok(());
        }
        for property in &group.children {
            let inner = judge(self, property)?;
            if !inner.holds && inner.unknown.is_none() {
                continue;
            }
            if outer.holds && inner.holds {
                let value = self.value_of(property, file)?;
                self.state.properties.set(&property.name, value);
            }
            if let Some(unknown) = outer.unknown.as_ref().or(inner.unknown.as_ref()) {
                let value = doubted(self.state.properties.get(&property.name), unknown);
                self.state.properties.set(&property.name, value);
            }
        }
        Ok(())
    }

    fn value_of(&mut self, property: &Element, file: &FilePath) -> Result<String, Stop> {
        // MSBuild keeps the space around a value, unless there is nothing else.
        let text = if property.text.trim().is_empty() { "" } else { &property.text };
        let value = self.at(file).expand(text)?;
        if self.state.origin_of(file) == Origin::Restore
            && let Some(own) = packages::relocated_property(&mut self.at(file), &property.name, &unescape(&value))?
        {
            return Ok(escape(&own));
        }
        Ok(value)
    }

    fn choose(&mut self, choose: &Element, file: &FilePath) -> Result<(), Stop> {
        for branch in &choose.children {
            if self.holds(branch, file)? {
                return self.children(branch, file);
            }
        }
        Ok(())
    }

    fn import(&mut self, import: &Element, file: &FilePath) -> Result<(), Stop> {
        let specs = self.at(file).expand(import.attribute("Project").unwrap_or(""))?;
        if let Some(unknown) = unknown_part(&specs) {
            let reason = format!("an import depends on $({}), which is not evaluated", unescape(unknown));
            self.state.warn(file, reason, Problem::SET_PROPERTY);
        }
        let importer = self.state.origin_of(file);
        let (folder, origin) = match SdkReference::on(import, "Sdk") {
            Some(sdk) => match self.find_sdk(sdk, file)? {
                Some(folder) => (folder, Origin::Sdk),
                None if *file == self.state.project_file => (FilePath::new(toolset::FOLDER), Origin::Own),
                None => return Ok(()),
            },
            None if importer == Origin::Restore => (file.folder(), Origin::Package),
            None => (file.folder(), importer),
        };
        for spec in known_part(&specs).split(';').map(str::trim).filter(|spec| !spec.is_empty()) {
            // Only a real folder tells whether `//a/b` names a server, and our stand-ins lie in none.
            let base = if FilePath::is_absolute(spec) { self.state.project_file.folder() } else { folder.clone() };
            let glob = Glob::new(&base, spec, unescape);
            if glob.is_literal() && importer == Origin::Restore {
                if let Some(found) = packages::locate(&mut self.at(file), &glob.base)? {
                    self.import_path(&found.path, file, origin)?;
                }
            } else if glob.is_literal() {
                self.import_path(&glob.base, file, origin)?;
            } else if !toolset::holds(&glob.base) {
                for found in matching_files(self.files, &glob, &[])?.files {
                    self.import_path(&found.path, file, origin)?;
                }
            }
        }
        Ok(())
    }

    fn import_path(&mut self, path: &FilePath, importer: &FilePath, origin: Origin) -> Result<(), Stop> {
        let Some((path, root)) = self.read(path, importer)? else { return Ok(()) };
        if !self.imported.insert(path.clone()) {
            return Ok(());
        }
        if self.depth >= limits::IMPORT_DEPTH {
            return Err(Stop::Failed(format!("its imports nest more than {} deep", limits::IMPORT_DEPTH)));
        }
        if packages::is_written_by_restore(&path) {
            self.state.origins.insert(path.clone(), Origin::Restore);
        } else if origin != Origin::Own && !toolset::holds(&path) {
            self.state.origins.insert(path.clone(), origin);
        }
        self.depth += 1;
        self.document(&root, &path)?;
        self.depth -= 1;
        Ok(())
    }

    fn read(&mut self, path: &FilePath, importer: &FilePath) -> Result<Option<(FilePath, Arc<Element>)>, Stop> {
        if toolset::holds(path) {
            return Ok(toolset::stand_in(path));
        }
        let Some(found) = self.files.vfs.find(path)? else {
            let importer = if toolset::holds(importer) { self.state.project_file.clone() } else { importer.clone() };
            self.state.warn(
                &importer,
                format!("the import {} does not exist", path.relative_to(&importer.folder())),
                "restore the file, by a restore or a submodule update, or correct the path",
            );
            self.state.has_unseen_packages = true;
            return Ok(None);
        };
        match self.files.xml(&found)? {
            Ok(root) => Ok(Some((found.path, root))),
            Err(reason) => {
                let remedy = if packages::is_written_by_restore(path) { Problem::RESTORE } else { Problem::REPAIR };
                self.state.warn(&found.path, format!("it is not imported: {reason}"), remedy);
                self.state.has_unseen_packages |= remedy == Problem::REPAIR;
                Ok(None)
            }
        }
    }
}

/// The finished walk of everything that `glob` matches and `excluded` does not.
pub fn matching_files(files: &mut Files, glob: &Glob, excluded: &[Glob]) -> Result<Walk, Stop> {
    // An empty property before `/**` would walk the whole disk; MSBuild refuses that too.
    let base =
        files.vfs.find_folder(&glob.base)?.filter(|base| base.path.parent().is_some() || files.reach.holds(&base.real));
    let mut walk = base.map_or_else(Walk::default, Walk::new);
    walk.finish(files.vfs, Links::Follow(files.reach), |found| match found.is_folder() {
        true => glob.may_match_under(&found.path) && !excluded.iter().any(|other| other.matches_all_under(&found.path)),
        false => glob.matches(&found.path) && !excluded.iter().any(|other| other.matches(&found.path)),
    })?;
    Ok(walk)
}
