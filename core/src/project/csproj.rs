//! Reads a compilation out of an evaluated project file.

use indexmap::IndexSet;

use super::framework::{self, Framework, Version};
use super::msbuild::{Evaluated, Item, Items, Stop, evaluate, usual_imports};
use super::xml::Element;
use super::{
    CompilerOptions, Files, Package, Problem, ProblemKind, Project, ProjectReference, Settings, generated, libraries,
    names_compile_assets, other_kinds, visual_basic,
};
use crate::base::{FilePath, HashSet};
use crate::vfs::{Found, all_ready};

const ITEM_TYPES: &[&str] = &[
    "Compile",
    "CompileBefore",
    "CompileAfter",
    "ProjectReference",
    "Reference",
    "FrameworkReference",
    "PackageReference",
    "PackageVersion",
    "GlobalPackageReference",
    "Using",
    "Import",
    "InternalsVisibleTo",
    "AssemblyAttribute",
];

/// Razor compiles the files of its extensions that are among these.
const RAZOR_ITEM_TYPES: &[&str] = &["Content", "RazorComponent", "RazorGenerate"];

/// One project on its way to being loaded. Each finished pass is kept while a later one waits for the host.
pub struct Evaluation {
    pub file: Found,
    has_usual_imports: bool,
    frameworks: Option<Vec<String>>,
    is_multi_targeted: bool,
    evaluated: Option<Evaluated>,
    items: Items,
    generators: generated::SetupFinder,
}

impl Evaluation {
    pub fn new(file: Found) -> Evaluation {
        Evaluation {
            file,
            has_usual_imports: false,
            frameworks: None,
            is_multi_targeted: false,
            evaluated: None,
            items: Items::default(),
            generators: Default::default(),
        }
    }

    /// For another of the frameworks that `main` lists. The settings must then name that one.
    pub fn further(file: Found, main: &Project) -> Evaluation {
        Evaluation { frameworks: Some(main.frameworks.clone()), is_multi_targeted: true, ..Evaluation::new(file) }
    }

    pub fn is_in_property_pass(&self) -> bool {
        self.has_usual_imports && self.evaluated.is_none()
    }

    pub fn run(
        &mut self,
        files: &mut Files,
        settings: &Settings,
        solution: Option<&FilePath>,
    ) -> Result<Project, Stop> {
        if self.frameworks.is_none() {
            if !self.has_usual_imports {
                usual_imports::fetch(files, &self.file)?;
                self.has_usual_imports = true;
            }
            let outer = evaluate(files, &self.file, settings, solution, None)?;
            let single = outer.property("TargetFramework");
            let listed = if single.is_empty() { outer.property("TargetFrameworks") } else { single.clone() };
            let monikers = listed.split(';').map(str::trim).filter(|moniker| !moniker.is_empty());
            self.frameworks = Some(monikers.map(str::to_owned).collect::<IndexSet<_>>().into_iter().collect());
            self.is_multi_targeted = single.is_empty() && !listed.is_empty();
            self.evaluated = if single.is_empty() && outer.uses_sdk() { None } else { Some(outer) };
        }
        let frameworks = self.frameworks.as_deref().unwrap_or_default();
        let evaluated = match &mut self.evaluated {
            Some(evaluated) => evaluated,
            slot => {
                let wanted = settings.framework.as_deref();
                let chosen = framework::choose(frameworks, wanted).map(String::as_str);
                let moniker = chosen.or(wanted).unwrap_or(framework::NEWEST);
                let mut inner = evaluate(files, &self.file, settings, solution, Some(moniker))?;
                if chosen.is_none() {
                    inner.warn(
                        &self.file.path,
                        format!("it names no target framework; {moniker} is assumed"),
                        "pass --framework, or the property that names it",
                    );
                }
                slot.insert(inner)
            }
        };
        let has_razor = evaluated.is_true("UsingMicrosoftNETSdkRazor") && self.file.path.has_extension(&["csproj"]);
        let item_types = [ITEM_TYPES, if has_razor { RAZOR_ITEM_TYPES } else { &[] }].concat();
        self.items.evaluate(files, evaluated, &item_types)?;
        let mut project = Project::new(self.file.path.stem(), self.file.path.clone());
        project.frameworks = frameworks.to_vec();
        project.is_multi_targeted = self.is_multi_targeted;
        let missing = locate_items(files, &self.items, &mut project)?;
        if has_razor {
            project.markup = razor_files(files, &self.items)?;
        }
        let assemblies = libraries::named_by(files, evaluated, &self.items, &project.path.folder());
        project.generated = generated::find(files, evaluated, &project)?;
        project.assemblies = assemblies?;
        project.generators = Some(self.generators.run(files, evaluated, &self.items, &project)?.into());
        project.folder = files.vfs.find_folder(&project.path.folder())?;
        read_properties(evaluated, &mut project);
        read_items(&self.items, &mut project);
        if project.path.has_extension(visual_basic::EXTENSION) {
            project.file_options = visual_basic::options(evaluated, &self.items, &project);
            project.usings.clear();
        }
        project.problems = evaluated.take_problems().into_iter().chain(missing).collect();
        Ok(project)
    }
}

/// Fills in the sources and references, in their spelling on disk. Returns the sources that are not there.
fn locate_items(files: &mut Files, items: &Items, project: &mut Project) -> Result<Vec<Problem>, Stop> {
    let mut roots = files.vfs.trace.read.iter().filter_map(|path| files.known_xml(path));
    project.has_rule_set |= roots.any(|root| root.descendants().any(names_global_config));
    let mut locate =
        |item: &Item| item.found.clone().map_or_else(|| files.vfs.find(&item.path), |found| Ok(Some(found)));
    let mut compiled = Vec::from_iter(
        ["CompileBefore", "Compile", "CompileAfter"]
            .iter()
            .enumerate()
            .flat_map(|(rank, kind)| items.of(kind).iter().map(move |item| (2 * rank + 1, item))),
    );
    // F# compiles its files in order.
    compiled.sort_by_cached_key(|(rank, item)| match item.metadata("CompileOrder") {
        "CompileFirst" => 0,
        "CompileBefore" => 2,
        "CompileAfter" => 4,
        "CompileLast" => 6,
        _ => *rank,
    });
    let sources: Vec<_> = compiled.into_iter().map(|(_, item)| (item, locate(item))).collect();
    let references: Vec<_> = items.of("ProjectReference").iter().map(|item| (item, locate(item))).collect();
    let mut seen = HashSet::default();
    let mut missing = Vec::new();
    for (item, found) in sources {
        match found? {
            Some(file) if seen.insert(file.path.clone()) => project.sources.push(file),
            Some(_) => {}
            None => {
                let reason = format!("{} compiles it, but it does not exist", project.path.name());
                missing.push(
                    Problem::new(ProblemKind::Warning, &item.path, reason)
                        .with_remedy("build once if it is generated; else correct the Compile item"),
                );
            }
        }
    }
    project.has_packages_config = files.vfs.find_file(&project.path.folder().child("packages.config"))?.is_some();
    for (item, found) in references {
        if other_kinds::holds_no_dotnet_code(files, &item.path)? {
            continue;
        }
        let list = |name| item.metadata(name).split([';', ',']).map(str::trim).filter(|entry| !entry.is_empty());
        project.references.push(ProjectReference {
            path: found?.map_or_else(|| item.path.clone(), |file| file.path),
            is_visible: !item.metadata("ReferenceOutputAssembly").eq_ignore_ascii_case("false"),
            is_private: names_compile_assets(item.metadata("PrivateAssets")),
            aliases: list("Aliases").map(str::to_owned).collect(),
            framework: item.metadata("SetTargetFramework").split_once('=').map(|(_, it)| it.trim().to_owned()),
        });
    }
    Ok(missing)
}

/// Sorted by path.
fn razor_files(files: &mut Files, items: &Items) -> Result<Vec<Found>, Stop> {
    let mut located = Vec::new();
    for item in RAZOR_ITEM_TYPES.iter().flat_map(|item_type| items.of(item_type)) {
        if item.path.has_extension(&["razor", "cshtml"]) {
            located.push(item.found.clone().map_or_else(|| files.vfs.find_file(&item.path), |found| Ok(Some(found))));
        }
    }
    let mut found: Vec<Found> = all_ready(located)?.into_iter().flatten().collect();
    found.sort_by(|a, b| a.path.cmp(&b.path));
    found.dedup_by(|a, b| a.path == b.path);
    Ok(found)
}

fn read_properties(evaluated: &mut Evaluated, project: &mut Project) {
    let mut symbols = evaluated.consume("DefineConstants");
    let moniker = evaluated.consume("TargetFramework");
    if evaluated.uses_sdk() {
        if !evaluated.is_true("DisableImplicitFrameworkDefines") {
            symbols = format!("{symbols};{}", framework_of(evaluated, &moniker).symbols().join(";"));
        }
        project.framework = Some(moniker);
    } else {
        let version = evaluated.property("TargetFrameworkVersion").replace(['v', '.'], "");
        project.framework = if version.is_empty() { None } else { Some(format!("net{version}")) };
    }
    if project.frameworks.is_empty() {
        project.frameworks.extend(project.framework.clone());
    }
    let framework = Framework::parse(project.framework.as_deref().unwrap_or_default());
    project.has_rule_set = !evaluated.property("CodeAnalysisRuleSet").is_empty();
    let is_modern = framework.can_use(&Framework::parse("net5.0"));
    project.has_sdk_analyzers =
        evaluated.is_true("EnableNETAnalyzers") || is_modern && evaluated.property("EnableNETAnalyzers").is_empty();
    project.language_version = framework.language_version(&evaluated.property("LangVersion"));
    project.has_loose_layout = evaluated.property("LangVersion").trim().starts_with(['4', '5', '6', '7'])
        || evaluated.property("OtherFlags").contains("--strict-indentation-");
    let configurations = evaluated.property("Configurations");
    project.configurations =
        configurations.split(';').map(str::trim).filter(|it| !it.is_empty()).map(str::to_owned).collect();
    symbols += if project.path.has_extension(&["fsproj"]) { ";COMPILED" } else { "" };
    let is_visual_basic = project.path.has_extension(visual_basic::EXTENSION);
    project.defines = if is_visual_basic { visual_basic::symbols(evaluated, &symbols) } else { symbols_in(&symbols) };
    if evaluated.is_true("DisableDiagnosticTracing") {
        project.defines.retain(|symbol| symbol != "TRACE");
    }
    let assembly_name = evaluated.consume("AssemblyName");
    if !assembly_name.is_empty() {
        project.assembly_name = assembly_name;
    }
    project.options = CompilerOptions::of(evaluated);
    project.has_unseen_packages = evaluated.has_unseen_packages;
    project.assets_file = Some(evaluated.assets_file());
    for file in &evaluated.added_by_targets {
        if project.sources.iter().chain(&project.generated).all(|known| known.path != file.path) {
            project.generated.push(file.clone());
        }
    }
    project.generated.sort_by(|a, b| a.path.cmp(&b.path));
    project.sees_transitively = !evaluated.is_true("DisableTransitiveProjectReferences");
}

/// A project may call its framework anything if it also says what that stands for, and may choose a platform's version
/// apart from it.
fn framework_of(evaluated: &Evaluated, moniker: &str) -> Framework {
    let named = Framework::parse(moniker);
    let version = evaluated.property("TargetFrameworkVersion");
    let spelled = Framework::parse(&format!("{},Version={version}", evaluated.property("TargetFrameworkIdentifier")));
    let platform_version = Version::parse(&evaluated.property("TargetPlatformVersion")).or(named.platform_version);
    Framework { platform: named.platform, platform_version, ..spelled }
}

/// The distinct identifiers in a `DefineConstants` value. The compiler ignores anything else.
pub fn symbols_in(value: &str) -> Vec<String> {
    let is_identifier = |symbol: &&str| {
        symbol.starts_with(|c: char| !c.is_numeric()) && symbol.chars().all(|c| c.is_alphanumeric() || c == '_')
    };
    let symbols = value.split(|c: char| matches!(c, ';' | ',') || c.is_whitespace()).filter(is_identifier);
    symbols.collect::<IndexSet<_>>().into_iter().map(str::to_owned).collect()
}

fn read_items(items: &Items, project: &mut Project) {
    let tools = items.of("GlobalPackageReference").iter().map(|item| (item, true));
    for (item, is_tool) in items.of("PackageReference").iter().map(|item| (item, false)).chain(tools) {
        let central = items.of("PackageVersion").iter().rfind(|other| other.spec.eq_ignore_ascii_case(&item.spec));
        let versions = [item.metadata("VersionOverride"), item.metadata("Version")];
        let version = versions.into_iter().chain(central.map(|c| c.metadata("Version"))).find(|v| !v.is_empty());
        let is_private = names_compile_assets(item.metadata("PrivateAssets"));
        // Until it is restored, only its name shows that a package has no types to miss.
        let is_tool = is_tool || is_private && item.spec.to_ascii_lowercase().contains("analyzer");
        project.packages.push(Package {
            name: item.spec.clone(),
            version: version.map(str::to_owned),
            is_compiled_against: !is_tool
                && Package::has_compile_assets(item.metadata("IncludeAssets"), item.metadata("ExcludeAssets")),
            is_private,
        });
    }
    project.usings.extend(items.of("Using").iter().map(|item| match item.metadata("Alias") {
        "" if item.metadata("Static").eq_ignore_ascii_case("true") => format!("static {}", item.spec),
        "" => item.spec.clone(),
        alias => format!("{alias} = {}", item.spec),
    }));
    let attributes = items.of("AssemblyAttribute").iter().filter(|item| item.spec.contains("InternalsVisibleTo"));
    let friends = items.of("InternalsVisibleTo").iter().map(|item| item.spec.as_str());
    let friends = friends.chain(attributes.map(|item| item.metadata("_Parameter1")));
    project.friends.extend(friends.filter_map(|friend| friend.split(',').next()).map(|name| name.trim().to_owned()));
}

fn names_global_config(element: &Element) -> bool {
    element.is("GlobalAnalyzerConfigFiles") || element.is("EditorConfigFiles")
}
