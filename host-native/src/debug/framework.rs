//! Chooses which of a project's frameworks to run.

use std::path::Path;

use sharpscope_core::{Error, ErrorCode};

/// The version of .NET that runs it. `None` for .NET Standard and .NET Framework, which netcoredbg cannot debug.
fn runtime(moniker: &str) -> Option<(u32, u32)> {
    let moniker = moniker.to_ascii_lowercase();
    let version = moniker.strip_prefix("netcoreapp").or(moniker.strip_prefix("net"))?.split('-').next()?;
    let (major, minor) = version.split_once('.')?;
    let version = (major.parse().ok()?, minor.parse().ok()?);
    if version.0 >= 5 || moniker.starts_with("netcoreapp") { Some(version) } else { None }
}

fn is_for_this_system(moniker: &str) -> bool {
    moniker.split_once('-').is_none_or(|(_, platform)| platform.to_ascii_lowercase().starts_with(std::env::consts::OS))
}

/// The versions of the runtimes of an installation, such as `8.0.11`.
pub fn installed(dotnet_root: Option<&Path>) -> Vec<String> {
    let folders = dotnet_root.and_then(|root| std::fs::read_dir(root.join("shared/Microsoft.NETCore.App")).ok());
    folders.into_iter().flatten().flatten().map(|folder| folder.file_name().to_string_lossy().into_owned()).collect()
}

/// `given` is the call's, and `preferred` the server's. Failing both, the newest that can run here.
pub fn choose<'a>(
    all: &'a [String],
    given: Option<&str>,
    preferred: Option<&str>,
    installed: &[String],
) -> Result<&'a str, Error> {
    let named = |name: &str| all.iter().find(|moniker| moniker.eq_ignore_ascii_case(name.trim()));
    let runnable = Vec::from_iter(all.iter().map(String::as_str).filter(|moniker| runtime(moniker).is_some()));
    let refuse = |cause: String| {
        let next = match runnable.is_empty() {
            true => "launch a program for .NET".to_owned(),
            false => format!("pass one of {}", runnable.join(", ")),
        };
        Error::new(ErrorCode::InvalidArgs, cause, next)
    };
    if let Some(given) = given {
        return match named(given) {
            Some(moniker) if runtime(moniker).is_some() => Ok(moniker),
            Some(moniker) => Err(refuse(format!("framework is {moniker}, and netcoredbg debugs only .NET"))),
            None => Err(refuse(format!("the project has no framework \"{given}\""))),
        };
    }
    let rank = |moniker: &&str| {
        let (major, minor) = runtime(moniker).unwrap_or_default();
        let is_installed = installed.iter().any(|version| version.starts_with(&format!("{major}.{minor}.")));
        let is_preferred = preferred.is_some_and(|preferred| moniker.eq_ignore_ascii_case(preferred));
        (is_preferred, is_for_this_system(moniker), is_installed, major, minor)
    };
    let best = runnable.iter().copied().rev().max_by_key(rank);
    best.ok_or_else(|| refuse(format!("the project is for {}, and netcoredbg debugs only .NET", all.join(", "))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_newest_framework_that_can_run_is_the_default() {
        let all = ["net48", "netstandard2.0", "net10.0-android", "net10.0", "net8.0", "net6.0"].map(str::to_owned);
        let installed = ["6.0.1", "8.0.11"].map(str::to_owned);
        let chosen =
            |given, preferred, installed| choose(&all, given, preferred, installed).map_err(|error| error.cause);
        assert_eq!(chosen(None, None, &installed), Ok("net8.0"));
        assert_eq!(chosen(None, None, &[]), Ok("net10.0"));
        assert_eq!(chosen(None, Some("net6.0"), &installed), Ok("net6.0"));
        assert_eq!(chosen(None, Some("net48"), &installed), Ok("net8.0"));
        assert_eq!(chosen(Some("NET10.0"), Some("net6.0"), &installed), Ok("net10.0"));
        assert!(chosen(Some("net48"), None, &installed).unwrap_err().contains("only .NET"));
        assert!(chosen(Some("net7.0"), None, &installed).unwrap_err().contains("no framework"));
        assert!(choose(&all[..2], None, None, &installed).is_err());
    }
}
