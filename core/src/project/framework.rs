//! Target framework monikers and the preprocessor symbols that they imply.

/// Assumed when a project's framework comes from something that we cannot read.
pub const NEWEST: &str = "net10.0";

/// The major version of C# that `latest` stands for.
pub const NEWEST_LANGUAGE: u8 = 14;

/// In order of preference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Family {
    Other,
    Framework,
    Standard,
    Core,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version(pub [u32; 4]);

impl Version {
    /// Ignores a leading `v` and a prerelease or build suffix, as MSBuild's comparisons do.
    pub fn parse(text: &str) -> Option<Version> {
        let text = text.trim().trim_start_matches(['v', 'V']).split(['-', '+']).next()?;
        let mut parts = [0; 4];
        for (index, part) in text.split('.').enumerate() {
            *parts.get_mut(index)? = part.parse().ok()?;
        }
        Some(Version(parts))
    }

    pub const fn of(major: u32, minor: u32, patch: u32) -> Version {
        Version([major, minor, patch, 0])
    }

    /// At least `least` parts, and no trailing zeros beyond them.
    pub fn show(self, least: usize, separator: &str) -> String {
        let significant = self.0.iter().rposition(|&part| part != 0).map_or(0, |at| at + 1);
        self.0[..significant.max(least).min(4)].iter().map(u32::to_string).collect::<Vec<_>>().join(separator)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Framework {
    pub family: Family,
    pub version: Version,
    /// `windows` in `net8.0-windows10.0.19041.0`.
    pub platform: String,
    pub platform_version: Option<Version>,
}

fn split_version(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| c.is_ascii_digit()).unwrap_or(text.len()))
}

fn versions(list: &str) -> impl Iterator<Item = Version> {
    list.split(' ').filter_map(Version::parse)
}

impl Framework {
    pub fn parse(moniker: &str) -> Framework {
        let moniker = moniker.trim().to_ascii_lowercase();
        let (base, platform) = moniker.split_once('-').unwrap_or((&moniker, ""));
        let (name, digits) = split_version(base);
        let dotted = match digits.contains('.') {
            true => digits.to_owned(),
            false => digits.chars().map(String::from).collect::<Vec<_>>().join("."),
        };
        let version = Version::parse(&dotted).unwrap_or_default();
        let family = match name {
            "net" if version.0[0] >= 5 => Family::Core,
            "net" | ".netframework" | ".netframework,version=v" => Family::Framework,
            "netcoreapp" | ".netcoreapp" | ".netcoreapp,version=v" => Family::Core,
            "netstandard" | ".netstandard" | ".netstandard,version=v" => Family::Standard,
            _ => Family::Other,
        };
        let (platform, platform_version) = split_version(if version.0[0] >= 5 { platform } else { "" });
        Framework { family, version, platform: platform.to_owned(), platform_version: Version::parse(platform_version) }
    }

    /// For asking what it can use. Where it names no version of its platform, the SDK picks one that we do not know.
    pub fn of_user(moniker: &str) -> Framework {
        let mut framework = Framework::parse(moniker);
        framework.platform_version.get_or_insert(Version([u32::MAX; 4]));
        framework
    }

    pub fn identifier(&self) -> &'static str {
        match self.family {
            Family::Core => ".NETCoreApp",
            Family::Standard => ".NETStandard",
            Family::Framework => ".NETFramework",
            Family::Other => "",
        }
    }

    /// Whether a project for `self` can reference a library for `library`.
    pub fn can_use(&self, library: &Framework) -> bool {
        if self.family == library.family {
            let same_platform = library.platform.is_empty()
                || library.platform == self.platform && library.platform_version <= self.platform_version;
            return library.version <= self.version && same_platform;
        }
        let standard = match (self.family, self.version.0) {
            (Family::Core, [(3..), ..]) => Version::of(2, 1, 0),
            (Family::Core, [2, ..]) => Version::of(2, 0, 0),
            (Family::Core, _) => Version::of(1, 6, 0),
            (Family::Framework, [4, (7..), ..] | [4, 6, (1..), _]) => Version::of(2, 0, 0),
            (Family::Framework, [4, 6, ..]) => Version::of(1, 3, 0),
            (Family::Framework, [4, 5, (1..), _]) => Version::of(1, 2, 0),
            (Family::Framework, [4, 5, ..]) => Version::of(1, 1, 0),
            _ => return false,
        };
        library.family == Family::Standard && library.version <= standard
    }

    /// The major version of C# under a `LangVersion`, which may be empty.
    pub fn language_version(&self, setting: &str) -> u8 {
        let major = match (Version::parse(setting.to_ascii_lowercase().trim_start_matches("iso-")), self.family) {
            (Some(chosen), _) => chosen.0[0],
            (None, Family::Core) if setting.is_empty() => match self.version.0[0] {
                ..3 => 7,
                3 => 8,
                major => major.saturating_add(4),
            },
            (None, Family::Standard) if setting.is_empty() && self.version >= Version::of(2, 1, 0) => 8,
            (None, Family::Standard | Family::Framework) if setting.is_empty() => 7,
            _ => return NEWEST_LANGUAGE,
        };
        major.min(NEWEST_LANGUAGE.into()) as u8
    }

    pub fn symbols(&self) -> Vec<String> {
        let family = |name: &str, prefix: &str, separator: &str, known: &str| {
            let mut symbols = vec![name.to_owned(), format!("{prefix}{}", self.version.show(2, separator))];
            symbols.extend(or_greater(prefix, separator, 2, versions(known), self.version));
            symbols
        };
        const CORE_APPS: &str = "1.0 1.1 2.0 2.1 2.2 3.0 3.1";
        match self.family {
            Family::Other => Vec::new(),
            Family::Standard => family("NETSTANDARD", "NETSTANDARD", "_", "1.0 1.1 1.2 1.3 1.4 1.5 1.6 2.0 2.1"),
            Family::Framework => {
                let known = "2.0 3.0 3.5 4.0 4.5 4.5.1 4.5.2 4.6 4.6.1 4.6.2 4.7 4.7.1 4.7.2 4.8 4.8.1";
                family("NETFRAMEWORK", "NET", "", known)
            }
            Family::Core if self.version.0[0] < 5 => family("NETCOREAPP", "NETCOREAPP", "_", CORE_APPS),
            Family::Core => {
                let mut symbols = family("NET", "NET", "_", "");
                symbols.push("NETCOREAPP".to_owned());
                let majors = (5..100).map(|major| Version::of(major, 0, 0));
                symbols.extend(or_greater("NET", "_", 2, majors, self.version));
                symbols.extend(or_greater("NETCOREAPP", "_", 2, versions(CORE_APPS), self.version));
                symbols.extend(self.platform_symbols());
                symbols
            }
        }
    }

    fn platform_symbols(&self) -> Vec<String> {
        let name = self.platform.to_ascii_uppercase();
        let default = match name.as_str() {
            "" => return Vec::new(),
            "WINDOWS" => Some(Version::of(7, 0, 0)),
            "BROWSER" => Some(Version::of(1, 0, 0)),
            _ => None,
        };
        let Some(version) = self.platform_version.or(default) else { return vec![name] };
        let parts = if version.0[2] > 0 { 4 } else { 2 };
        let mut symbols = vec![name.clone(), format!("{name}{}", version.show(parts, "_"))];
        if name == "WINDOWS" {
            let builds = "10.0.17763 10.0.18362 10.0.19041 10.0.20348 10.0.22000 10.0.22621 10.0.26100";
            symbols.extend(or_greater(&name, "_", 4, versions(builds), version));
            symbols.extend(or_greater(&name, "_", 2, versions("7.0 8.0"), version));
        } else {
            symbols.extend(or_greater(&name, "_", parts, [version].into_iter(), version));
        }
        symbols
    }
}

fn or_greater(
    prefix: &str,
    separator: &str,
    parts: usize,
    known: impl Iterator<Item = Version>,
    own: Version,
) -> Vec<String> {
    known
        .filter(|&version| version <= own)
        .map(|v| format!("{prefix}{}_OR_GREATER", v.show(parts, separator)))
        .collect()
}

/// The wanted framework if it is there, else the newest; among equals, the first.
pub fn choose<'a>(monikers: &'a [String], wanted: Option<&str>) -> Option<&'a String> {
    monikers.iter().rev().max_by_key(|moniker| {
        let framework = Framework::parse(moniker);
        (wanted.is_some_and(|wanted| wanted.eq_ignore_ascii_case(moniker)), framework.family, framework.version)
    })
}

/// As NuGet chooses among the frameworks that a library is built for, each given by its moniker. Failing all else, .NET
/// may use what was built for .NET Framework.
pub fn nearest<'a, T>(target: &str, choices: impl Iterator<Item = (&'a str, T)>) -> Option<T> {
    let target = Framework::of_user(target);
    let usable = choices.map(|(moniker, choice)| (Framework::parse(moniker), choice)).filter(|(framework, _)| {
        target.can_use(framework) || framework.family == Family::Framework && target.family != Family::Framework
    });
    let best = usable.max_by_key(|(framework, _)| {
        let Framework { family, version, platform, platform_version } = framework;
        (*family == target.family, *family, *version, !platform.is_empty(), *platform_version)
    });
    best.map(|(_, choice)| choice)
}
