//! The instance members that property functions call on strings, arrays and versions.

use super::expand::{Group, Value};
use crate::base::limits;
use crate::project::framework::Version;

/// `member` is in lower case, and empty for an indexer.
pub fn call(receiver: &Value, member: &str, arguments: &[String]) -> Option<Value> {
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    match receiver {
        Value::Text(text) | Value::Raw(text) => on_string(text, member, &arguments),
        Value::List(texts) => match (member, &arguments[..]) {
            ("" | "getvalue", [index]) => texts.get(index.parse::<usize>().ok()?).map(|text| text.as_str().into()),
            ("length", []) => Some(texts.len().to_string().into()),
            _ => None,
        },
        Value::Match(groups) => on_match(groups, member, &arguments),
    }
}

fn on_match(groups: &[Group], member: &str, arguments: &[&str]) -> Option<Value> {
    let whole = groups.first()?.text.as_deref();
    Some(match (member, arguments) {
        ("groups", []) => Value::Match(groups.to_vec()),
        ("" | "get_item", [key]) => {
            let by_name = || groups.iter().find(|group| group.name.as_deref() == Some(*key));
            let group = key.parse().ok().and_then(|index: usize| groups.get(index)).or_else(by_name);
            Value::Match(vec![group.cloned().unwrap_or(Group { name: None, text: None })])
        }
        ("success", []) => whole.is_some().into(),
        ("value", []) => whole.unwrap_or("").into(),
        _ => return on_string(whole.unwrap_or(""), member, arguments),
    })
}

fn on_string(text: &str, member: &str, arguments: &[&str]) -> Option<Value> {
    let number = |argument: &str| argument.trim().parse::<usize>().ok();
    let letters = |from: usize, count: usize| text.chars().skip(from).take(count).collect::<String>();
    let is_listed =
        |c: char| if arguments.is_empty() { c.is_whitespace() } else { arguments.iter().any(|a| a.contains(c)) };
    let version_part = |index: usize| Some(Version::parse(text)?.0[index].to_string());
    Some(match (member, arguments) {
        ("length" | "get_length", []) => text.chars().count().to_string().into(),
        ("tostring", []) => text.into(),
        ("tostring", [zeros]) if zeros.bytes().all(|digit| digit == b'0') && zeros.len() > 1 => {
            let digits = text.parse::<u64>().ok()?.to_string();
            ("0".repeat(zeros.len().saturating_sub(digits.len())) + &digits).into()
        }
        ("tostring", [parts]) => text.split('.').take(number(parts)?).collect::<Vec<_>>().join(".").into(),
        ("tolower" | "tolowerinvariant", []) => text.to_lowercase().into(),
        ("toupper" | "toupperinvariant", []) => text.to_uppercase().into(),
        ("trim", _) => text.trim_matches(is_listed).into(),
        ("trimstart", _) => text.trim_start_matches(is_listed).into(),
        ("trimend", _) => text.trim_end_matches(is_listed).into(),
        ("replace", [old, new]) if !old.is_empty() => {
            // One past the limit is enough for the caller to refuse it.
            text.replacen(old, new, limits::PROPERTY_BYTES / new.len().max(1) + 1).into()
        }
        ("substring", [from]) => letters(number(from)?, usize::MAX).into(),
        ("substring", [from, count]) => letters(number(from)?, number(count)?).into(),
        ("" | "get_chars", [index]) => letters(number(index)?, 1).into(),
        ("remove", [from]) => letters(0, number(from)?).into(),
        ("remove", [from, count]) => {
            (letters(0, number(from)?) + &letters(number(from)?.checked_add(number(count)?)?, usize::MAX)).into()
        }
        ("insert", [at, new]) => (letters(0, number(at)?) + new + &letters(number(at)?, usize::MAX)).into(),
        ("padleft" | "padright", [width, fill @ ..]) => {
            let missing = number(width)?.saturating_sub(text.chars().count()).min(limits::PROPERTY_BYTES + 1);
            let padding = fill.first().and_then(|fill| fill.chars().next()).unwrap_or(' ').to_string().repeat(missing);
            (if member == "padleft" { padding + text } else { text.to_owned() + &padding }).into()
        }
        ("split", _) => {
            let (options, separators): (Vec<&str>, Vec<&str>) =
                arguments.iter().partition(|a| a.contains("SplitOptions"));
            let drops_empty = options.iter().any(|option| option.contains("RemoveEmptyEntries"));
            let pieces =
                text.split(|c| if separators.is_empty() { c == ' ' } else { separators.iter().any(|s| s.contains(c)) });
            Value::List(pieces.filter(|piece| !(drops_empty && piece.is_empty())).map(str::to_owned).collect())
        }
        ("major", []) => version_part(0)?.into(),
        ("minor", []) => version_part(1)?.into(),
        ("build", []) => version_part(2)?.into(),
        ("revision", []) => version_part(3)?.into(),
        // A folder that `Directory.GetParent` gave is kept as its path.
        ("fullname", []) => text.into(),
        ("name", []) => text.rsplit('/').next()?.into(),
        ("parent", []) => text.rsplit_once('/')?.0.into(),
        (_, [other]) => compare(text, member, other)?,
        (_, [other, mode]) if mode.contains("IgnoreCase") => {
            compare(&text.to_lowercase(), member, &other.to_lowercase())?
        }
        (_, [other, mode]) if number(mode).is_none() => compare(text, member, other)?,
        _ => return None,
    })
}

fn compare(text: &str, member: &str, other: &str) -> Option<Value> {
    let position = |at: Option<usize>| at.map_or("-1".to_owned(), |at| text[..at].chars().count().to_string());
    Some(match member {
        "equals" => (text == other).into(),
        "contains" => text.contains(other).into(),
        "startswith" => text.starts_with(other).into(),
        "endswith" => text.ends_with(other).into(),
        "indexof" => position(text.find(other)).into(),
        "lastindexof" => position(text.rfind(other)).into(),
        "indexofany" => position(text.find(|c| other.contains(c))).into(),
        "compareto" => {
            let versions = Version::parse(text).zip(Version::parse(other));
            (versions.map_or_else(|| text.cmp(other), |(a, b)| a.cmp(&b)) as i32).to_string().into()
        }
        _ => return None,
    })
}
