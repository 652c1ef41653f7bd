//! What a project file says about the code that a build adds: its generators, their input files, and where the build
//! leaves its record.

use super::intermediate_folder;
use crate::base::FilePath;
use crate::project::msbuild::{Evaluated, Item, Items, Stop};
use crate::project::xml::Element;
use crate::project::{Files, Project};

/// The metadata that ask for a class to be made of a `.resx` file.
const RESOURCE_SWITCHES: [&str; 2] = ["StronglyTypedLanguage", "GenerateSource"];

/// The metadata that decide what is declared.
const METADATA: [&str; 15] = [
    "Access",
    "AsConstants",
    "ClassName",
    "CompileOutputs",
    "EmitFormatMethods",
    "GenerateSource",
    "GrpcServices",
    "OmitGetResourceString",
    "ProtoCompile",
    "Public",
    "PublicClass",
    "StronglyTypedClassName",
    "StronglyTypedFileName",
    "StronglyTypedLanguage",
    "StronglyTypedNamespace",
];

#[derive(Debug)]
pub struct GeneratorSetup {
    /// The assemblies of its `Analyzer` items.
    pub analyzers: Vec<FilePath>,
    /// The referenced projects whose output is an analyzer.
    pub analyzer_projects: Vec<FilePath>,
    pub inputs: Vec<GeneratorInput>,
    /// The other files that its generators are given.
    pub additional_files: Vec<FilePath>,
    pub root_namespace: String,
    /// The build files with a target that adds sources. We run no target.
    pub generating_targets: Vec<FilePath>,
    /// Where the compiler writes its assembly and its PDB.
    pub intermediate_folder: FilePath,
    /// Where the build copies them.
    pub output_folder: FilePath,
    pub embeds_pdb: bool,
    /// Whether it references ASP.NET Core, whose generators come with it.
    pub is_web: bool,
    /// Likewise for Windows Forms.
    pub is_windows_forms: bool,
}

/// A file that is not C#, of which a build makes C#.
#[derive(Debug)]
pub struct GeneratorInput {
    pub item_type: &'static str,
    pub path: FilePath,
    /// Its path within the project, as a link may give it, with `/` separators.
    pub logical_path: String,
    pub metadata: Vec<(String, String)>,
}

/// Resumes while the host lists the folders that wildcards name.
#[derive(Default)]
pub struct SetupFinder {
    items: Items,
}

impl SetupFinder {
    /// `compiled` has the project's references.
    pub fn run(
        &mut self,
        files: &mut Files,
        evaluated: &mut Evaluated,
        compiled: &Items,
        project: &Project,
    ) -> Result<GeneratorSetup, Stop> {
        let mut generating_targets = evaluated.generating_files.clone();
        generating_targets.retain(|file| may_add_names(file, project));
        let mut roots = files.vfs.trace.read.iter().filter_map(|path| files.known_xml(path));
        let has_resource_classes = roots.any(|root| root.descendants().any(asks_for_resource_class));
        // Finding the resources takes a walk of the project's folder, which most projects can do without.
        let types = ["AdditionalFiles", "Analyzer", "Protobuf", "EmbeddedResource"];
        self.items.evaluate(files, evaluated, if has_resource_classes { &types } else { &types[..3] })?;

        let mut inputs = Vec::new();
        if project.path.has_extension(&["csproj"]) {
            let resources = self.items.of("EmbeddedResource").iter().filter(|item| has_class(item));
            inputs.extend(resources.map(|item| input("EmbeddedResource", item, project)));
            inputs.extend(self.items.of("Protobuf").iter().map(|item| input("Protobuf", item, project)));
        }
        let references = compiled.of("ProjectReference").iter();
        let analyzer_projects = references.filter(|it| it.metadata("OutputItemType").eq_ignore_ascii_case("Analyzer"));
        let mut frameworks = compiled.of("FrameworkReference").iter();
        Ok(GeneratorSetup {
            analyzers: self.items.of("Analyzer").iter().map(|item| item.path.clone()).collect(),
            analyzer_projects: analyzer_projects.map(|item| item.path.clone()).collect(),
            inputs,
            additional_files: self.items.of("AdditionalFiles").iter().map(|item| item.path.clone()).collect(),
            root_namespace: evaluated.property("RootNamespace"),
            generating_targets,
            intermediate_folder: intermediate_folder(evaluated, project),
            output_folder: output_folder(evaluated, project),
            embeds_pdb: evaluated.property("DebugType").eq_ignore_ascii_case("embedded"),
            is_windows_forms: evaluated.is_true("UseWindowsForms"),
            is_web: evaluated.is_true("UsingMicrosoftNETSdkWeb")
                || frameworks.any(|item| item.spec.eq_ignore_ascii_case("Microsoft.AspNetCore.App")),
        })
    }
}

fn asks_for_resource_class(element: &Element) -> bool {
    RESOURCE_SWITCHES.iter().any(|name| element.is(name) || element.attribute(name).is_some())
}

/// A package names its build files after itself. We know what those of Grpc.Tools and of the test SDK add.
fn may_add_names(build_file: &FilePath, project: &Project) -> bool {
    !build_file.name().eq_ignore_ascii_case("Google.Protobuf.Tools.targets")
        && project.may_get_names_from(build_file.name())
}

fn has_class(item: &Item) -> bool {
    if !item.path.has_extension(&["resx"]) {
        return false;
    }
    let language = item.metadata("StronglyTypedLanguage");
    if !language.is_empty() {
        return ["CSharp", "C#", "cs"].iter().any(|name| name.eq_ignore_ascii_case(language));
    }
    item.metadata("GenerateSource").eq_ignore_ascii_case("true") && !is_translation(&item.path)
}

/// As `Phrases.de.resx` and `Phrases.pt-BR.resx` are.
fn is_translation(path: &FilePath) -> bool {
    let Some((_, culture)) = path.stem().rsplit_once('.') else { return false };
    let language = culture.split('-').next().unwrap_or("");
    (2..=3).contains(&language.len()) && language.bytes().all(|letter| letter.is_ascii_lowercase())
}

fn input(item_type: &'static str, item: &Item, project: &Project) -> GeneratorInput {
    let logical_path = match item.metadata("Link") {
        "" => item.path.under(&project.path.folder()).unwrap_or(item.path.name()).to_owned(),
        link => link.replace('\\', "/"),
    };
    let given = METADATA.iter().filter(|name| !item.metadata(name).is_empty());
    let metadata = given.map(|&name| (name.to_owned(), item.metadata(name).to_owned())).collect();
    GeneratorInput { item_type, path: item.path.clone(), logical_path, metadata }
}

fn output_folder(evaluated: &Evaluated, project: &Project) -> FilePath {
    let folder = project.path.folder();
    let chosen = evaluated.property("OutputPath");
    let base = evaluated.property("BaseOutputPath");
    let folder = if chosen.is_empty() {
        folder.join(if base.is_empty() { "bin" } else { &base }).join(&evaluated.property("Configuration"))
    } else {
        folder.join(&chosen)
    };
    let framework = evaluated.property("TargetFramework");
    let is_appended = !evaluated.property("AppendTargetFrameworkToOutputPath").eq_ignore_ascii_case("false");
    if is_appended && !folder.name().eq_ignore_ascii_case(&framework) { folder.join(&framework) } else { folder }
}
