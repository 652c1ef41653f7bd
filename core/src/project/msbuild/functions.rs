//! Static property functions. Those that read a clock or a random number are left out.

use super::expand::{Expander, Group, Value, escape, unescape};
use super::{Stop, file_functions};
use crate::base::{FilePath, limits};
use crate::project::framework::{Framework, Version};

/// `class` and `member` are in lower case. `None` for a function that we do not evaluate.
pub fn call(expander: &mut Expander, class: &str, member: &str, arguments: &[String]) -> Result<Option<Value>, Stop> {
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let folder = expander.state.project.folder();
    let mut above = |start: &FilePath, name| expander.files.vfs.find_above(start, name);
    Ok(match (class, member, &arguments[..]) {
        ("msbuild", "getdirectorynameoffileabove", [start, name]) => {
            let levels = name.split(['/', '\\']).count();
            let holder = above(&folder.join(start), name)?.and_then(|file| file.path.ancestors().nth(levels));
            Some(holder.map(|holder| holder.to_string()).unwrap_or_default().into())
        }
        ("msbuild", "getpathoffileabove", [name, start @ ..]) => {
            let start = start.first().map_or_else(|| expander.file.folder(), |start| folder.join(start));
            Some(above(&start, name)?.map(|file| file.path.to_string()).unwrap_or_default().into())
        }
        ("msbuild", "fileexists", _) => file_functions::on_file(expander, "exists", &arguments)?,
        ("msbuild", "directoryexists", _) => file_functions::on_folder(expander, "exists", &arguments)?,
        ("system.io.file", ..) => file_functions::on_file(expander, member, &arguments)?,
        ("system.io.directory", ..) => file_functions::on_folder(expander, member, &arguments)?,
        ("msbuild", ..) => intrinsic(member, &arguments, &folder, &expander.state.os),
        ("system.io.path", ..) => path(member, &arguments, &folder),
        ("system.string", ..) => string(member, &arguments),
        ("system.text.regularexpressions.regex", ..) => regex(member, &arguments),
        ("system.runtime.interopservices.osplatform", "create", [name]) => Some((*name).into()),
        ("system.runtime.interopservices.osplatform", ..) => Some(member.into()),
        ("system.runtime.interopservices.runtimeinformation", "isosplatform", [os]) => {
            Some(is_os(&expander.state.os, os).into())
        }
        ("system.operatingsystem", "isosplatform", [os]) => Some(is_os(&expander.state.os, os).into()),
        ("system.operatingsystem", _, []) => member.strip_prefix("is").map(|os| is_os(&expander.state.os, os).into()),
        ("system.environment", "getenvironmentvariable", _) => Some("".into()),
        ("system.environment", "newline", []) => Some("\n".into()),
        ("system.version", "parse" | "new", [text]) => Some((*text).into()),
        ("system.version", "new", [_, _, ..]) => Some(arguments.join(".").into()),
        ("system.boolean", "parse", [text]) | ("system.convert", "toboolean", [text]) => {
            Some(text.trim().eq_ignore_ascii_case("true").into())
        }
        ("system.int32" | "system.int64" | "system.double" | "system.decimal", "parse", [text])
        | ("system.convert", "toint32" | "toint64" | "todouble", [text]) => number("parse", text),
        ("system.int32", "maxvalue", []) => Some(i32::MAX.to_string().into()),
        ("system.convert", "tostring", [text]) => Some((*text).into()),
        ("system.math", _, [a]) => number(member, a),
        ("system.math", _, [a, b]) => arithmetic(member, a, b),
        // Methods take these by name, so the name is all that is needed.
        ("system.stringcomparison" | "system.text.regularexpressions.regexoptions", _, []) => {
            Some(member.replace("ignorecase", "IgnoreCase").into())
        }
        ("system.stringsplitoptions", "removeemptyentries", []) => Some("StringSplitOptions.RemoveEmptyEntries".into()),
        _ => None,
    })
}

fn is_os(host: &str, name: &str) -> bool {
    name.eq_ignore_ascii_case(host) || host == "macos" && name.eq_ignore_ascii_case("osx")
}

fn with_trailing_slash(path: &str) -> String {
    if path.is_empty() || path.ends_with(['/', '\\']) { path.to_owned() } else { format!("{path}/") }
}

fn full_path(folder: &FilePath, parts: &[&str]) -> String {
    let full = parts.iter().fold(folder.clone(), |path, part| path.join(part)).to_string();
    if parts.last().is_some_and(|last| last.ends_with(['/', '\\'])) { with_trailing_slash(&full) } else { full }
}

fn intrinsic(member: &str, arguments: &[&str], folder: &FilePath, os: &str) -> Option<Value> {
    let parts = |rest: &[&str]| rest.first().and_then(|count| count.parse().ok()).unwrap_or(2);
    Some(match (member, arguments) {
        ("valueordefault", [value, default]) => (if value.is_empty() { *default } else { *value }).into(),
        ("escape", [text]) => Value::Raw(escape(text)),
        ("unescape", [text]) => Value::Raw(unescape(text)),
        ("ensuretrailingslash", [path]) => with_trailing_slash(path).into(),
        ("normalizepath", _) => full_path(folder, arguments).into(),
        ("normalizedirectory", _) => with_trailing_slash(&full_path(folder, arguments)).into(),
        ("makerelative", [base, path]) => {
            let base = folder.join(base);
            let relative = base.join(path).relative_to(&base);
            (if path.ends_with(['/', '\\']) { with_trailing_slash(&relative) } else { relative }).into()
        }
        ("isosplatform", [name]) => is_os(os, name).into(),
        ("isosunixlike", []) => (os != "windows").into(),
        ("isosbsdlike" | "isrunningfromvisualstudio", []) => false.into(),
        ("arefeaturesenabled", [_]) => true.into(),
        ("getregistryvalue" | "getregistryvaluefromview", _) => "".into(),
        ("bitwisenot", [value]) => (!value.trim().parse::<i32>().ok()?).to_string().into(),
        ("substringbyasciichars", [text, start, length]) => {
            text.chars().skip(start.parse().ok()?).take(length.parse().ok()?).collect::<String>().into()
        }
        ("filtertargetframeworks", [monikers, filter]) => {
            let is_alike = |a: Framework, b: Framework| a.family == b.family && a.version == b.version;
            let is_wanted = |moniker: &&str| {
                filter.split(';').any(|wanted| is_alike(Framework::parse(moniker), Framework::parse(wanted)))
            };
            Value::Raw(monikers.split(';').filter(is_wanted).map(escape).collect::<Vec<_>>().join(";"))
        }
        ("istargetframeworkcompatible", [project, library]) => {
            (!project.is_empty() && Framework::parse(project).can_use(&Framework::parse(library))).into()
        }
        // An unquoted empty property leaves its argument out.
        ("istargetframeworkcompatible", [_]) => false.into(),
        ("gettargetframeworkidentifier" | "gettargetplatformidentifier", []) => "".into(),
        ("gettargetframeworkidentifier", [moniker]) => Framework::parse(moniker).identifier().into(),
        ("gettargetplatformidentifier", [moniker]) => Framework::parse(moniker).platform.into(),
        ("gettargetframeworkversion", [moniker, rest @ ..]) => {
            Framework::parse(moniker).version.show(parts(rest), ".").into()
        }
        ("gettargetplatformversion", [moniker, rest @ ..]) => {
            Framework::parse(moniker).platform_version.unwrap_or_default().show(parts(rest), ".").into()
        }
        (_, [a, b]) if member.starts_with("version") => {
            let order = Version::parse(a)?.cmp(&Version::parse(b)?);
            match &member["version".len()..] {
                "equals" => order.is_eq(),
                "notequals" => order.is_ne(),
                "greaterthan" => order.is_gt(),
                "greaterthanorequals" => order.is_ge(),
                "lessthan" => order.is_lt(),
                "lessthanorequals" => order.is_le(),
                _ => return None,
            }
            .into()
        }
        (_, [a, b]) => arithmetic(member, a, b)?,
        _ => return None,
    })
}

fn number(member: &str, text: &str) -> Option<Value> {
    let number: f64 = text.trim().parse().ok()?;
    let result = match member {
        "parse" => number,
        "abs" => number.abs(),
        "floor" => number.floor(),
        "ceiling" => number.ceil(),
        "truncate" => number.trunc(),
        "round" => number.round_ties_even(),
        _ => return None,
    };
    Some(result.to_string().into())
}

fn arithmetic(member: &str, a: &str, b: &str) -> Option<Value> {
    let are_whole = !a.contains('.') && !b.contains('.');
    let (a, b): (f64, f64) = (a.trim().parse().ok()?, b.trim().parse().ok()?);
    let result = match member {
        "add" => a + b,
        "subtract" => a - b,
        "multiply" => a * b,
        "divide" if are_whole => (a / b).trunc(),
        "divide" => a / b,
        "modulo" => a % b,
        "max" => a.max(b),
        "min" => a.min(b),
        "bitwiseor" => (a as i64 | b as i64) as f64,
        "bitwiseand" => (a as i64 & b as i64) as f64,
        "bitwisexor" => (a as i64 ^ b as i64) as f64,
        "leftshift" => f64::from((a as i32).wrapping_shl(b as u32)),
        "rightshift" => f64::from((a as i32).wrapping_shr(b as u32)),
        "pow" => a.powf(b),
        _ => return None,
    };
    Some(result.to_string().into())
}

fn path(member: &str, arguments: &[&str], folder: &FilePath) -> Option<Value> {
    let split = |path: &str| {
        let (parent, name) = path.rsplit_once(['/', '\\']).unwrap_or(("", path));
        let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
        [parent, stem, extension].map(str::to_owned)
    };
    Some(match (member, arguments) {
        ("combine" | "join", _) => {
            let first = arguments.iter().rposition(|part| member == "combine" && FilePath::is_absolute(part));
            let parts = arguments[first.unwrap_or(0)..].iter().filter(|part| !part.is_empty());
            parts.fold(String::new(), |path, part| with_trailing_slash(&path) + part).into()
        }
        ("getfullpath", [path]) => full_path(folder, &[path]).into(),
        ("getfullpath", [path, base]) => full_path(folder, &[base, path]).into(),
        ("getdirectoryname", [path]) => split(path)[0].as_str().into(),
        ("getfilename", [path]) => split(path)[1..].concat().into(),
        ("getfilenamewithoutextension", [path]) => split(path)[1].as_str().into(),
        ("getextension", [path]) => split(path)[2].as_str().into(),
        ("hasextension", [path]) => (split(path)[2].len() > 1).into(),
        ("changeextension", [path, extension]) => {
            let without = &path[..path.len() - split(path)[2].len()];
            format!("{without}.{}", extension.trim_start_matches('.')).into()
        }
        ("getrelativepath", [base, path]) => folder.join(path).relative_to(&folder.join(base)).into(),
        ("trimendingdirectoryseparator", [path]) => path.strip_suffix(['/', '\\']).unwrap_or(path).into(),
        ("ispathrooted" | "ispathfullyqualified", [path]) => FilePath::is_absolute(path).into(),
        ("directoryseparatorchar" | "altdirectoryseparatorchar", []) => "/".into(),
        _ => return None,
    })
}

fn string(member: &str, arguments: &[&str]) -> Option<Value> {
    Some(match (member, arguments) {
        ("empty", []) | ("copy" | "new", []) => "".into(),
        ("copy" | "new", [text]) => (*text).into(),
        ("concat", _) => arguments.concat().into(),
        ("join", [separator, rest @ ..]) => rest.join(separator).into(),
        ("isnullorempty", _) => arguments.iter().all(|text| text.is_empty()).into(),
        ("isnullorwhitespace", _) => arguments.iter().all(|text| text.trim().is_empty()).into(),
        ("equals", [a, b]) => (a == b).into(),
        ("equals", [a, b, mode]) => (a == b || mode.contains("IgnoreCase") && a.eq_ignore_ascii_case(b)).into(),
        ("compare" | "compareordinal", [a, b]) if a == b => "0".into(),
        ("compare", [a, b, mode]) if a == b || mode.contains("IgnoreCase") && a.eq_ignore_ascii_case(b) => "0".into(),
        ("format", [format, values @ ..]) => {
            let mut pieces = format.split('{');
            let mut text = pieces.next()?.to_owned();
            for piece in pieces {
                if text.len() > limits::PROPERTY_BYTES {
                    return None;
                }
                let (index, after) = piece.split_once('}')?;
                text.extend([*values.get(index.parse::<usize>().ok()?)?, after]);
            }
            text.into()
        }
        _ => return None,
    })
}

fn regex(member: &str, arguments: &[&str]) -> Option<Value> {
    if let ("escape", [text]) = (member, arguments) {
        return Some(::regex::escape(text).into());
    }
    let [text, pattern, rest @ ..] = arguments else { return None };
    let ignores_case = rest.last().is_some_and(|option| option.contains("IgnoreCase"));
    let regex = crate::base::pattern::compile(&format!("{}{pattern}", if ignores_case { "(?i)" } else { "" })).ok()?;
    Some(match (member, rest) {
        ("ismatch", _) => regex.is_match(*text).ok()?.into(),
        ("match", _) => {
            let captures = regex.captures(*text).ok()?;
            let group = |(index, name): (usize, Option<&str>)| Group {
                name: name.map(str::to_owned),
                text: captures.as_ref().and_then(|found| found.get(index)).map(|found| found.as_str().to_owned()),
            };
            Value::Match(regex.capture_names().enumerate().map(group).collect())
        }
        ("split", _) => {
            let pieces: Result<Vec<&str>, _> = regex.split(text).collect();
            Value::List(pieces.ok()?.into_iter().map(str::to_owned).collect())
        }
        ("replace", [with, ..]) if text.len().saturating_mul(with.len()) <= limits::EXPANSION_BYTES / 16 => {
            // In .NET, `$1_` is group 1 and an underscore.
            let with = ::regex::Regex::new(r"\$(\d+)").ok()?.replace_all(with, "$${$1}");
            regex.try_replacen(text, 0, &*with).ok()?.into_owned().into()
        }
        _ => return None,
    })
}
