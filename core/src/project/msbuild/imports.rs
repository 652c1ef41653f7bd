//! The first pass: walks a project and its imports in order, assigning properties and gathering item groups.

use std::sync::Arc;

use super::expand::{Expander, escape, known_part, unescape, unknown_part};
use super::{Evaluated, Stop, condition, friends, toolset};
use crate::base::{FilePath, HashSet, limits};
use crate::project::Problem;
use crate::project::glob::Glob;
use crate::project::xml::Element;
use crate::project::{Files, Settings};
use crate::vfs::{Found, Links, Walk};

/// `framework` selects one of the frameworks of a multi-targeted project.
pub fn evaluate(
    files: &mut Files,
    project: &Found,
    settings: &Settings,
    solution: Option<&FilePath>,
    framework: Option<&str>,
) -> Result<Evaluated, Stop> {
    let root = files.xml(project)?.map_err(Stop::Failed)?;
    if !root.is("Project") {
        return Err(Stop::Failed(format!("its root element is <{}>, not <Project>", root.name)));
    }
    let mut state = Evaluated {
        project: project.path.clone(),
        os: settings.os.clone(),
        properties: Default::default(),
        groups: Vec::new(),
        problems: Vec::new(),
        expanded_bytes: 0,
    };
    let properties = &mut state.properties;
    toolset::FOLDER_PROPERTIES.iter().for_each(|name| properties.set(name, toolset::FOLDER.to_owned()));
    toolset::VERSIONS.iter().for_each(|(name, value)| properties.set(name, (*value).to_owned()));
    properties.set("OS", if settings.os == "windows" { "Windows_NT" } else { "Unix" }.to_owned());
    // An old-style project expects its solution to choose. The SDK has defaults of its own.
    if root.attribute("Sdk").is_none() {
        properties.set("Configuration", "Debug".to_owned());
        if !root.descendants().any(|element| element.is("Platform")) {
            properties.set("Platform", "AnyCPU".to_owned());
        }
    }
    properties.fix("DesignTimeBuild", "true".to_owned());
    if let Some(solution) = solution {
        properties.fix("SolutionDir", escape(&format!("{}/", solution.folder())));
    }
    settings.properties.iter().for_each(|(name, value)| properties.fix(name, value.clone()));
    if let Some(framework) = framework {
        properties.fix("TargetFramework", framework.to_owned());
    }
    let mut pass =
        Pass { files, state, imported: HashSet::from_iter([project.path.clone()]), depth: 0, friends: Vec::new() };
    pass.document(&root, &project.path)?;
    pass.state.groups.append(&mut pass.friends);
    Ok(pass.state)
}

struct Pass<'a, 'f> {
    files: &'a mut Files<'f>,
    state: Evaluated,
    /// MSBuild imports each file once, which also ends cycles.
    imported: HashSet<FilePath>,
    depth: usize,
    /// Item groups that stand for targets, and so come after all others.
    friends: Vec<(Arc<Element>, FilePath)>,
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
        let elements = root.children.iter().filter(|child| child.is("Sdk")).filter_map(|sdk| sdk.attribute("Name"));
        let listed = root.attribute("Sdk").unwrap_or("").split(';').chain(elements);
        let sdks: Vec<&str> = listed.map(str::trim).filter(|name| !name.is_empty()).collect();
        for sdk in &sdks {
            self.note_sdk(sdk, file);
        }
        // Nearly every SDK from NuGet wraps the .NET one, so that is the best stand-in for it.
        if !sdks.is_empty() {
            self.import_path(&FilePath::new(toolset::FOLDER).child("Sdk.props"), file)?;
        }
        self.children(root, file)?;
        if !sdks.is_empty() {
            self.import_path(&FilePath::new(toolset::FOLDER).child("Sdk.targets"), file)?;
        }
        Ok(())
    }

    /// Whether we know the SDK.
    fn note_sdk(&mut self, reference: &str, file: &FilePath) -> bool {
        let name = reference.split('/').next().unwrap_or("").trim();
        let marks = toolset::marks_of_sdk(name);
        match marks {
            Some(marks) => marks.iter().for_each(|mark| self.state.properties.set(mark, "true".to_owned())),
            None => self.state.warn(
                file,
                format!("the MSBuild SDK {name} is not available; what it adds is missing"),
                "pass the properties that it sets with --property, if answers lack anything",
            ),
        }
        marks.is_some()
    }

    fn children(&mut self, parent: &Element, file: &FilePath) -> Result<(), Stop> {
        for element in &parent.children {
            match &*element.name.to_ascii_lowercase() {
                "propertygroup" if self.holds(element, file)? => self.assign(element, file)?,
                "importgroup" if self.holds(element, file)? => self.children(element, file)?,
                "import" if self.holds(element, file)? => self.import(element, file)?,
                "itemgroup" | "itemdefinitiongroup" => self.state.groups.push((element.clone(), file.clone())),
                "choose" => self.choose(element, file)?,
                "target" => self.target(element, file),
                _ => {}
            }
        }
        Ok(())
    }

    /// Targets are never run. Those that grant access to internals are simple enough to read.
    fn target(&mut self, target: &Element, file: &FilePath) {
        if target.descendants().any(|item| item.is("Compile") && item.attribute("Include").is_some()) {
            let name = target.attribute("Name").unwrap_or("");
            self.state.warn(
                file,
                format!("the target {name} adds Compile items, but targets are never run"),
                "build once, so that what it generates lies under obj",
            );
        }
        self.friends.extend(friends::granted_by(target).map(|group| (group, file.clone())));
    }

    fn assign(&mut self, group: &Element, file: &FilePath) -> Result<(), Stop> {
        for property in &group.children {
            if self.holds(property, file)? {
                let value = self.at(file).expand(property.text.trim())?;
                self.state.properties.set(&property.name, value);
            }
        }
        Ok(())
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
        let folder = match import.attribute("Sdk") {
            Some(sdk) if self.note_sdk(sdk, file) || *file == self.state.project => FilePath::new(toolset::FOLDER),
            Some(_) => return Ok(()),
            None => file.folder(),
        };
        for spec in known_part(&specs).split(';').map(str::trim).filter(|spec| !spec.is_empty()) {
            let glob = Glob::new(&folder, spec, unescape);
            if glob.is_literal() {
                self.import_path(&glob.base, file)?;
            } else if !toolset::holds(&glob.base) {
                for found in matching_files(self.files, &glob, &[])?.files {
                    self.import_path(&found.path, file)?;
                }
            }
        }
        Ok(())
    }

    fn import_path(&mut self, path: &FilePath, importer: &FilePath) -> Result<(), Stop> {
        let Some((path, root)) = self.read(path, importer)? else { return Ok(()) };
        if !self.imported.insert(path.clone()) {
            return Ok(());
        }
        if self.depth >= limits::IMPORT_DEPTH {
            return Err(Stop::Failed(format!("its imports nest more than {} deep", limits::IMPORT_DEPTH)));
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
            let importer = if toolset::holds(importer) { self.state.project.clone() } else { importer.clone() };
            self.state.warn(
                &importer,
                format!("the import {} does not exist", path.relative_to(&importer.folder())),
                "restore the file, by a restore or a submodule update, or correct the path",
            );
            return Ok(None);
        };
        let root = self.files.xml(&found)?;
        let root = root.inspect_err(|reason| {
            self.state.warn(&found.path, format!("it is not imported: {reason}"), Problem::REPAIR)
        });
        Ok(root.ok().map(|root| (found.path, root)))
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
