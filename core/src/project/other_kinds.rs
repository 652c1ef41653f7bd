//! Projects that hold no .NET code: containers, JavaScript, databases, installers and native C++. Leaving one out hides
//! no declaration and no use, so it is no gap.

use super::Files;
use crate::base::FilePath;
use crate::vfs::Poll;

const EXTENSIONS: &[&str] = &[
    "ccproj",
    "dbproj",
    "dcproj",
    "deployproj",
    "dtproj",
    "esproj",
    "jsproj",
    "modelproj",
    "njsproj",
    "nuproj",
    "pssproj",
    "pyproj",
    "rptproj",
    "sfproj",
    "shfbproj",
    "smproj",
    "sqlproj",
    "vcxitems",
    "vdproj",
    "wapproj",
    "wixproj",
];

pub fn holds_no_dotnet_code(files: &mut Files, project: &FilePath) -> Poll<bool> {
    if !project.has_extension(&["vcxproj"]) {
        return Ok(project.has_extension(EXTENSIONS));
    }
    // C++/CLI declares and uses .NET types like any other language.
    let Some(file) = files.vfs.find_file(project)? else { return Ok(true) };
    let Ok(root) = files.xml(&file)? else { return Ok(true) };
    let mut settings = root.descendants().filter(|element| element.is("CLRSupport"));
    Ok(settings.all(|setting| ["", "false"].iter().any(|off| setting.text.trim().eq_ignore_ascii_case(off))))
}
