//! Builds a project, and reads how `dotnet run` would start it.

use std::ffi::OsStr;
use std::path::Path;
use std::time::SystemTime;

use serde_json::{Map, Value};
use sharpscope_core::compiler::Failure;
use sharpscope_core::{Error, ErrorCode};

use super::text::one_line;
use crate::compiler::dialect;
use crate::compiler::dotnet::{Deadline, Dotnet};
use crate::engine::Limit;

const ERRORS_SHOWN: usize = 10;
pub const TARGET_FRAMEWORK: &str = "TargetFramework";

/// Returns the path of its assembly.
pub fn build(
    root: Option<&Path>,
    project: &Path,
    properties: &[(String, String)],
    limit: &Limit,
) -> Result<String, Error> {
    let cannot = |failure: Failure| {
        let code = if matches!(failure, Failure::TimedOut) { ErrorCode::Timeout } else { ErrorCode::Unavailable };
        Error::new(code, format!("the project cannot be built: {failure}"), "build it yourself, and pass its .dll")
    };
    let escaped = |value: &str| value.replace('%', "%25").replace(';', "%3B").replace(',', "%2C").replace('"', "%22");
    let mut flags = Vec::new();
    for (name, value) in properties {
        flags.push(format!("-p:{name}={}", escaped(value)));
        // A restore would impose the framework on every project that this one references.
        if !name.eq_ignore_ascii_case(TARGET_FRAMEWORK) {
            flags.push(format!("-restoreProperty:{name}={}", escaped(value)));
        }
    }
    let fixed = [
        "msbuild",
        "-restore",
        "-t:Build",
        "-nodeReuse:false",
        "-p:UseSharedCompilation=false",
        // With any such flag, the restore ignores those of `-p`.
        "-restoreProperty:UseSharedCompilation=false",
        "-getProperty:TargetPath",
    ];
    let words = fixed.into_iter().chain(flags.iter().map(String::as_str)).map(OsStr::new);
    let arguments = Vec::from_iter(words.chain([project.as_os_str()]));
    let mut dotnet = root.ok_or(Failure::NoSdk).and_then(Dotnet::start).map_err(cannot)?;
    let built =
        dotnet.run(project.parent().unwrap_or(project), &arguments, &Deadline::within(limit)).map_err(cannot)?;
    let lines = || built.output.lines().map(str::trim).filter(|line| !line.is_empty());
    if let Some(assembly) = lines().next_back().filter(|path| built.has_succeeded && Path::new(path).is_file()) {
        let cause = "the project is a library, with no entry point to run";
        let library = || Error::new(ErrorCode::InvalidArgs, cause, "launch a program that uses it");
        let runs = Path::new(assembly).with_extension("runtimeconfig.json").is_file();
        return runs.then(|| assembly.to_owned()).ok_or_else(library);
    }
    let mut said = Vec::from_iter(lines().filter(|line| line.contains(": error ")));
    said.extend(lines().filter(|_| !built.output.contains(": error ")));
    let said = String::from_iter(said.iter().take(ERRORS_SHOWN).map(|line| format!("\n{}", one_line(line, 400))));
    Err(Error::new(
        ErrorCode::InvalidArgs,
        format!("the project does not build:{said}"),
        "mend it, and call debug_launch again",
    ))
}

/// What to run for a file. netcoredbg hands it to `dotnet`, which takes all but an assembly for a command of the SDK.
pub fn assembly(file: String) -> Result<String, Error> {
    let extension = Path::new(&file).extension().and_then(OsStr::to_str).unwrap_or("").to_ascii_lowercase();
    let is_source = dialect::ALL.iter().any(|dialect| dialect.source_extensions().contains(&extension.as_str()));
    if is_source || ["sln", "slnx", "slnf"].contains(&extension.as_str()) {
        let cause = format!("a .{extension} file is no program");
        return Err(Error::new(ErrorCode::InvalidArgs, cause, "pass a project, or the .dll that it builds"));
    }
    // The native launcher lies beside its assembly.
    let beside = format!("{}.dll", file.strip_suffix(".exe").unwrap_or(&file));
    Ok(if Path::new(&beside).is_file() { beside } else { file })
}

/// When the newest symbols beside it were written. A library may be rebuilt without the program that uses it.
pub fn built_at(assembly: &str) -> Option<SystemTime> {
    let files = std::fs::read_dir(Path::new(assembly).parent()?).ok()?.flatten();
    let symbols = files.filter(|file| file.path().extension() == Some(OsStr::new("pdb")));
    symbols.filter_map(|file| file.metadata().ok()?.modified().ok()).max()
}

/// That of the first profile in `launchSettings.json` that runs the project itself.
pub fn environment(launch_settings: &str) -> Result<Map<String, Value>, Error> {
    let mut text = launch_settings.to_owned();
    json_strip_comments::strip(&mut text).ok();
    let settings: Value = serde_json::from_str(&text).map_err(|error| {
        let cause = format!("Properties/launchSettings.json cannot be read: {error}");
        Error::new(ErrorCode::InvalidArgs, cause, "mend it, or pass the project's .dll")
    })?;
    let mut profiles = settings["profiles"].as_object().into_iter().flat_map(Map::values);
    let Some(profile) = profiles.find(|profile| profile["commandName"] == "Project") else { return Ok(Map::new()) };
    let urls = profile.get("applicationUrl").map(|urls| ("ASPNETCORE_URLS".to_owned(), urls.clone()));
    let variables = profile["environmentVariables"].as_object().cloned().unwrap_or_default();
    Ok(urls.into_iter().chain(variables).filter(|(_, value)| value.is_string()).collect())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn the_first_profile_that_runs_the_project_gives_the_environment() {
        let text = r#"{ "profiles": { "iis": { "commandName": "IISExpress" }, // A comment.
            "http": { "commandName": "Project", "applicationUrl": "http://a", "environmentVariables": { "A": "1" } } } }"#;
        assert_eq!(json!(super::environment(text).unwrap()), json!({ "ASPNETCORE_URLS": "http://a", "A": "1" }));
        assert!(super::environment("{").is_err());
    }
}
