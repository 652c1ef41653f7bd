use std::ffi::OsStr;
use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sharpscope_core::Options;

use super::*;
use crate::watch::Freshness;

/// Its working folder is `/here`. A path that ends in a separator is a folder.
#[derive(Default)]
struct Imagined {
    /// Empty for Linux.
    os: &'static str,
    variables: &'static [(&'static str, &'static str)],
    paths: &'static [&'static str],
    links: &'static [(&'static str, &'static str)],
    texts: &'static [(&'static str, &'static str)],
}

impl Machine for Imagined {
    fn os(&self) -> String {
        if self.os.is_empty() { "linux" } else { self.os }.to_owned()
    }

    fn variable(&self, name: &str) -> Option<OsString> {
        self.variables.iter().find(|(known, _)| *known == name).map(|(_, value)| value.into())
    }

    fn home_folder(&self) -> Option<OsString> {
        Some(if self.os == "windows" { r"C:\me" } else { "/me" }.into())
    }

    fn absolute(&self, path: &OsStr) -> String {
        if let Some((_, target)) = self.links.iter().find(|(link, _)| path == *link) {
            return target.to_string();
        }
        match path.to_str().unwrap() {
            "" => panic!("the path is empty"),
            "." => "/here".to_owned(),
            path if path.starts_with(['/', 'C']) => path.to_owned(),
            path => format!("/here/{path}"),
        }
    }

    fn exists(&self, path: &OsStr) -> bool {
        self.paths.iter().any(|known| path == known.trim_end_matches(['/', '\\']))
    }

    fn is_folder(&self, path: &OsStr) -> bool {
        self.paths.iter().any(|known| known.strip_suffix(['/', '\\']) == path.to_str())
    }

    fn read(&self, path: &OsStr) -> Option<Vec<u8>> {
        self.texts.iter().find(|(known, _)| path == *known).map(|(_, text)| text.as_bytes().to_vec())
    }

    fn split_paths(&self, list: &OsStr) -> Vec<OsString> {
        list.to_str().unwrap().split(if self.os == "windows" { ';' } else { ':' }).map(Into::into).collect()
    }
}

fn with(variables: &'static [(&'static str, &'static str)]) -> Imagined {
    Imagined { variables, ..Imagined::default() }
}

/// `''` is an empty word.
fn try_on(machine: &Imagined, line: &str) -> Result<Invocation, Exit> {
    parse(line.split_whitespace().map(|word| word.replace("''", "").into()).collect(), machine)
}

fn parsed(line: &str) -> Invocation {
    try_on(&Imagined::default(), line).unwrap()
}

fn options_on(machine: &Imagined, line: &str) -> Options {
    try_on(machine, line).unwrap().flags.options(&[], machine)
}

fn options(line: &str) -> Options {
    options_on(&Imagined::default(), line)
}

fn usage_on(machine: &Imagined, line: &str) -> clap::Error {
    match try_on(machine, line) {
        Err(Exit::Usage(usage)) => usage,
        _ => panic!("{line} is accepted"),
    }
}

fn usage(line: &str) -> clap::Error {
    usage_on(&Imagined::default(), line)
}

#[test]
fn flags_stand_on_either_side_of_the_command() {
    assert_eq!(parsed("--json doctor").task, Task::Doctor { json: true });
    assert_eq!(parsed("-p doctor tools").task, Task::Tools { json: false });
    assert_eq!(parsed("--solution doctor").task, Task::Serve);
    assert_eq!(parsed("-- doctor").task, Task::Doctor { json: false });
    assert_eq!(parsed("--format json check").task, parsed("check --format=json").task);
    assert_eq!(options("--property A=1 doctor --property B=2").properties, ["A=1", "B=2"]);
}

#[test]
fn of_a_repeated_flag_the_last_counts() {
    assert_eq!(options("--framework a doctor --framework b --json --json").framework.unwrap(), "b");
    assert_eq!(options("-p a --project b --poll --poll").workspace, "/here/b");
}

#[test]
fn json_is_ignored_where_there_is_one_format_and_refused_where_there_are_several() {
    assert_eq!(parsed("--json").task, Task::Serve);
    assert_eq!(parsed("config codex --json").task, Task::Config(Client::Codex));
    assert_eq!(usage("check --json").exit_code(), 2);
}

#[test]
fn numbers_have_several_spellings() {
    for text in ["1000", "+1000", "1e3", "1000.0", "0x3E8"] {
        assert_eq!(options(&format!("--max-chars {text}")).max_chars, Some(1000), "{text}");
    }
    for text in ["1.5", "-1", "''", "inf", "NaN", "0x", "ten"] {
        assert_eq!(usage(&format!("--max-chars={text}")).exit_code(), 2, "{text}");
    }
    assert_eq!(options("--cache-size 1e30").cache_mb, Some(usize::MAX));
    assert_eq!(parsed("--timeout .5").flags.timeout(), Some(Duration::from_millis(500)));
    assert_eq!(parsed("--timeout 0").flags.timeout(), None);
    assert!(parsed("--timeout 1e300").flags.timeout().is_some());
}

#[test]
fn a_variable_stands_in_for_a_flag_that_is_not_given() {
    let machine = with(&[("SHARPSCOPE_PROPERTY", "A=1"), ("SHARPSCOPE_FRAMEWORK", "-x"), ("SHARPSCOPE_POLL", "yes")]);
    assert_eq!(options_on(&machine, "call x -- {}").properties, ["A=1"]);
    assert_eq!(options_on(&machine, "").framework.unwrap(), "-x");
    assert_eq!(options_on(&machine, "doctor --property B=2").properties, ["B=2"]);
    assert_eq!(try_on(&machine, "").unwrap().flags.freshness(), Freshness::Poll);
}

#[test]
fn an_empty_or_false_variable_is_not_set() {
    let machine = with(&[
        ("SHARPSCOPE_WORKSPACE", ""),
        ("SHARPSCOPE_TIMEOUT", ""),
        ("SHARPSCOPE_TRUST", "Off"),
        ("SHARPSCOPE_SANDBOX", ""),
        ("SHARPSCOPE_FSAC_ARGS", ""),
    ]);
    let flags = try_on(&machine, "").unwrap().flags;
    assert_eq!(flags.native_only(), None);
    // It still overrides FSAC_ARGS.
    assert_eq!(flags.to_arguments(&machine), ["--fsac-args", ""]);
}

#[test]
fn a_wrong_variable_is_refused_unless_the_flag_replaces_it() {
    let machine = with(&[("SHARPSCOPE_TIMEOUT", "soon")]);
    assert!(usage_on(&machine, "doctor").to_string().contains("'soon' for '--timeout"));
    assert!(try_on(&machine, "doctor --timeout 1").is_ok());
    assert!(usage_on(&machine, "--help").to_string().contains("[env: SHARPSCOPE_TIMEOUT=soon]"));
}

#[test]
fn an_empty_entry_allows_no_folder() {
    assert_eq!(options_on(&with(&[("SHARPSCOPE_ALLOW_PATH", "/a::b:")]), "").allow_paths, ["/a", "/here/b"]);
    assert_eq!(options("--allow-path ''").allow_paths, [""; 0]);
    assert_eq!(options("--workspace ''").workspace, "/here");
}

#[test]
fn help_and_version_answer_wherever_they_stand() {
    let whole = usage("--help").to_string();
    for line in ["help", "help bogus", "bogus --help", "--help call", "--timeout x --help"] {
        assert_eq!(usage(line).to_string(), whole, "{line}");
    }
    for line in ["help call", "call --help", "--poll help call"] {
        assert!(usage(line).to_string().contains("Usage: sharpscope call"), "{line}");
    }
    assert_eq!(usage("doctor -V").to_string(), format!("sharpscope {}\n", env!("CARGO_PKG_VERSION")));
    assert_eq!(parsed("--fsac-args --version").flags.fsac_args.unwrap(), "--version");
}

#[test]
fn check_counts_only_errors_and_switches_on_its_own_toolset() {
    let arguments = json!({ "severity": "error", "path": "/here/src", "format": "text", "limit": 0 });
    assert_eq!(parsed("check src").task, Task::Report { tool: "check", arguments });
    assert_eq!(options("lint --toolsets browse").toolsets, ["analyze"]);
}

#[test]
fn config_repeats_every_flag() {
    let machine = Imagined::default();
    for Variable { flag, .. } in variables(&machine) {
        let name = format!("--{}", flag.get_long().unwrap());
        let line = if flag.get_action().takes_values() { format!("{name} 7") } else { name.clone() };
        assert_eq!(parsed(&line).flags.to_arguments(&machine).first(), Some(&name));
    }
}

#[test]
fn config_names_a_command_that_outlasts_a_cache_and_an_update() {
    let command = |machine: &Imagined, program: &str, line: &str| {
        let flags = try_on(machine, line).unwrap().flags;
        let json: Value =
            serde_json::from_str(&Client::Claude.configuration(program, None, &flags, machine).text).unwrap();
        let server = &json["mcpServers"]["sharpscope"];
        let words = [&server["command"]].into_iter().chain(server["args"].as_array().unwrap());
        Vec::from_iter(words.map(|word| word.as_str().unwrap())).join(" ").replace(env!("CARGO_PKG_VERSION"), "V")
    };
    let unix = Imagined { paths: &["/me/tools/sharpscope"], ..Imagined::default() };
    assert_eq!(command(&unix, "/me/.npm/_npx/1f/sharpscope", "--trust"), "npx -y sharpscope@V --trust");
    assert_eq!(command(&unix, "/me/tools/.store/sharpscope/1/sharpscope", ""), "/me/tools/sharpscope");
    let shims = &[r"C:\tools\sharpscope.cmd", r"C:\my tools\sharpscope.cmd"];
    let windows = Imagined { os: "windows", paths: shims, ..Imagined::default() };
    assert_eq!(command(&windows, r"C:\my tools\.store\1\s.exe", ""), r"cmd /c call C:\my tools\sharpscope.cmd");
    assert_eq!(command(&windows, r"C:\_npx\1f\s.exe", "--trust"), "cmd /c npx -y sharpscope@V --trust");
    assert_eq!(command(&windows, r"C:\tools\.store\1\s.exe", ""), r"cmd /c C:\tools\sharpscope.cmd");
    assert_eq!(command(&windows, r"C:\_npx\1f\s.exe", r"--workspace C:\R&D"), r"C:\_npx\1f\s.exe --workspace C:\R&D");
}

#[test]
fn dotnet_is_found_through_a_link_on_path() {
    let unix = Imagined {
        variables: &[("DOTNET_ROOT", "/runtime"), ("PATH", "/bin:/usr/bin/")],
        paths: &["/usr/bin/dotnet", "/opt/dotnet/sdk/"],
        links: &[("/usr/bin/dotnet", "/opt/dotnet/dotnet")],
        ..Imagined::default()
    };
    assert_eq!(options_on(&unix, "").dotnet_root.unwrap(), "/opt/dotnet");
    assert_eq!(options_on(&unix, "--no-sdk").dotnet_root, None);
    let windows = Imagined {
        variables: &[("PATH", r"C:\bin;C:\dotnet")],
        paths: &[r"C:\dotnet\dotnet.exe", r"C:\dotnet\sdk\"],
        os: "windows",
        ..Imagined::default()
    };
    assert_eq!(options_on(&windows, "").dotnet_root.unwrap(), r"C:\dotnet");
    assert_eq!(options_on(&windows, "").package_cache.unwrap(), r"C:\me\.nuget\packages");
}

#[test]
fn with_a_bare_environment_dotnet_is_found_where_installers_put_it() {
    let root_on = |os, paths| options_on(&Imagined { os, paths, ..Imagined::default() }, "").dotnet_root;
    assert_eq!(root_on("linux", &[]), None);
    assert_eq!(root_on("linux", &["/usr/lib/dotnet/sdk/", "/me/.dotnet/sdk/"]).unwrap(), "/usr/lib/dotnet");
    assert_eq!(root_on("linux", &["/usr/lib/dotnet/shared/", "/me/.dotnet/sdk/"]).unwrap(), "/me/.dotnet");
    assert_eq!(root_on("macos", &["/usr/local/share/dotnet/sdk/"]).unwrap(), "/usr/local/share/dotnet");
    let homebrew = &["/opt/homebrew/opt/", "/opt/homebrew/opt/dotnet@8/libexec/sdk/"];
    assert_eq!(root_on("macos", homebrew).unwrap(), "/opt/homebrew/opt/dotnet@8/libexec");
    assert_eq!(root_on("windows", &[r"C:\Program Files\dotnet\sdk\"]).unwrap(), r"C:\Program Files\dotnet");

    let registered = Imagined {
        paths: &["/srv/net/sdk/", "/usr/share/dotnet/sdk/"],
        texts: &[("/etc/dotnet/install_location", "/srv/net\n")],
        ..Imagined::default()
    };
    let options = options_on(&registered, "");
    assert_eq!(options.dotnet_root.unwrap(), "/srv/net");
    assert_eq!(options.other_dotnet_roots, ["/usr/share/dotnet"]);
}

#[test]
fn a_wrapper_on_path_leads_to_its_installation() {
    let machine = Imagined {
        variables: &[("PATH", "/brew/bin")],
        paths: &["/brew/bin/dotnet", "/brew/Cellar/dotnet/10/libexec/sdk/"],
        links: &[("/brew/bin/dotnet", "/brew/Cellar/dotnet/10/bin/dotnet")],
        ..Imagined::default()
    };
    assert_eq!(options_on(&machine, "").dotnet_root.unwrap(), "/brew/Cellar/dotnet/10/libexec");
}

#[test]
fn windows_has_reference_assemblies_and_its_own_place_for_nuget_config() {
    let machine = Imagined {
        os: "windows",
        variables: &[("DRIVE", "C:")],
        paths: &[r"C:\Program Files (x86)\Reference Assemblies\Microsoft\Framework\.NETFramework\"],
        texts: &[(
            r"C:\me\AppData\Roaming\NuGet\NuGet.Config",
            r"<configuration><config><add key='globalPackagesFolder' value='%DRIVE%\p' /></config></configuration>",
        )],
        ..Imagined::default()
    };
    let options = options_on(&machine, "");
    assert_eq!(options.framework_assemblies.unwrap() + "\\", machine.paths[0]);
    assert_eq!(options.package_cache.unwrap(), r"C:\p");
    assert!(options.follow_nuget_config);
    assert_eq!(options_on(&machine, "--no-sdk").framework_assemblies, None);
}

#[test]
fn config_passes_on_only_the_variables_that_make_a_difference() {
    let printed = |machine: &Imagined, line: &str| {
        let Invocation { task: Task::Config(client), flags } = try_on(machine, line).unwrap() else { panic!() };
        client.configuration("s", None, &flags, machine).text
    };
    let paths = &["/usr/lib/dotnet/sdk/", "/own/sdk/"];
    let usual = Imagined { variables: &[("DOTNET_ROOT", "/usr/lib/dotnet")], paths, ..Imagined::default() };
    assert!(printed(&usual, "config codex A.sln").ends_with(r#"args = ["--workspace","/here/A.sln"]"#));

    let variables = &[("DOTNET_ROOT", "/own"), ("NUGET_PACKAGES", "p"), ("PATH", "/tools")];
    let own = Imagined { variables, paths, ..Imagined::default() };
    assert!(printed(&own, "config codex").ends_with(r#"env = { DOTNET_ROOT = "/own", NUGET_PACKAGES = "/here/p" }"#));
    assert!(printed(&own, "config codex --no-sdk --trust").ends_with(r#"env = { PATH = "/tools" }"#));
    let json: Value = serde_json::from_str(&printed(&own, "config vscode")).unwrap();
    assert_eq!(json["servers"]["sharpscope"]["env"], json!({ "DOTNET_ROOT": "/own", "NUGET_PACKAGES": "/here/p" }));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_words_are_read_or_refused(
        words in prop::collection::vec("call|check|config|help|--|-|-p|-h|--json|--timeout|--max-chars|--allow-path|-?[0-9e.x]{0,4}|.{0,3}", 0..6),
    ) {
        let machine = with(&[("SHARPSCOPE_POLL", "1")]);
        match parse(words.into_iter().map(Into::into).collect(), &machine) {
            Ok(Invocation { flags, .. }) => {
                // What `config` prints must start a server with the same flags.
                let printed = flags.to_arguments(&machine);
                let again = parse(printed.iter().map(Into::into).collect(), &machine).unwrap().flags;
                prop_assert_eq!(again.timeout(), flags.timeout());
                prop_assert_eq!(again.to_arguments(&machine), printed);
            }
            Err(Exit::Usage(usage)) => prop_assert!(!usage.to_string().is_empty()),
            Err(Exit::Failed(error)) => prop_assert_eq!(error.code, ErrorCode::InvalidArgs),
        }
    }
}
