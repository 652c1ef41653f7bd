//! Values as their users think of them. netcoredbg shows a list's private fields, and of a date only its type.
//! All is read from fields: running the program's code can fail or hang, depending on where its thread stands.

use jiff::SignedDuration;
use jiff::civil::DateTime;
use sharpscope_core::Error;

use super::adapter::Adapter;
use super::protocol::Variable;
use super::variables::children;

const TICKS_PER_SECOND: i64 = 10_000_000;
/// The fields that hold a collection's content are among its first.
const COLLECTION_FIELDS: usize = 6;

type Format = fn(&Adapter, &[Variable]) -> Option<String>;

/// With the number of their fields.
const SIMPLE: [(&str, usize, Format); 4] = [
    ("{System.Guid}", 11, |_, fields| guid(fields)),
    ("{System.DateTime}", 1, |_, fields| date(fields, 0)),
    ("{System.DateTimeOffset}", 2, date_with_offset),
    ("{System.TimeSpan}", 1, |_, fields| Some(format!("{:#}", duration(number(fields, "_ticks")? as i64)))),
];

fn field<'a>(fields: &'a [Variable], name: &str) -> Option<&'a Variable> {
    fields.iter().find(|field| field.name == name)
}

fn number(fields: &[Variable], name: &str) -> Option<i128> {
    field(fields, name)?.value.parse().ok()
}

fn guid(fields: &[Variable]) -> Option<String> {
    let bytes = |names: &str| -> Option<String> {
        names.chars().map(|name| Some(format!("{:02x}", number(fields, &format!("_{name}"))? as u8))).collect()
    };
    let (a, b, c) = (number(fields, "_a")? as u32, number(fields, "_b")? as u16, number(fields, "_c")? as u16);
    Some(format!("{a:08x}-{b:04x}-{c:04x}-{}-{}", bytes("de")?, bytes("fghijk")?))
}

fn duration(ticks: i64) -> SignedDuration {
    SignedDuration::new(ticks / TICKS_PER_SECOND, (ticks % TICKS_PER_SECOND * 100) as i32)
}

/// The two highest bits are its kind, and the others the ticks since the year 1.
fn date(fields: &[Variable], minutes_later: i64) -> Option<String> {
    let data = number(fields, "_dateData")? as u64;
    let ticks = (data << 2 >> 2) as i64 + minutes_later * 60 * TICKS_PER_SECOND;
    let date = DateTime::constant(1, 1, 1, 0, 0, 0, 0).checked_add(duration(ticks)).ok()?;
    Some(format!("{date}{}", ["", "Z", " local", " local"][(data >> 62) as usize]))
}

fn date_with_offset(adapter: &Adapter, fields: &[Variable]) -> Option<String> {
    let minutes = i64::from(number(fields, "_offsetMinutes")? as i16);
    let date = date(&children(adapter, field(fields, "_dateTime")?.variables_reference, Some(1)).ok()?, minutes)?;
    Some(format!("{date}{}{:02}:{:02}", if minutes < 0 { '-' } else { '+' }, minutes.abs() / 60, minutes.abs() % 60))
}

/// Whether [`text`] says all about it.
pub fn is_simple(variable: &Variable) -> bool {
    SIMPLE.iter().any(|(value, ..)| *value == variable.value)
}

pub fn text(adapter: &Adapter, variable: &Variable) -> String {
    let read = |&(_, count, format): &(&str, usize, Format)| {
        format(adapter, &children(adapter, variable.variables_reference, Some(count)).ok()?)
    };
    SIMPLE.iter().find(|(value, ..)| *value == variable.value).and_then(read).unwrap_or_else(|| variable.value.clone())
}

/// What netcoredbg gets when it reads an indexer as a property, or picks the wrong overload.
pub fn is_failed_call(variable: &Variable) -> bool {
    variable.value == "{System.Reflection.TargetParameterCountException}"
}

/// The first elements of a collection, else the members that say something. Also how many there are.
pub fn inside(adapter: &Adapter, variable: &Variable, most: usize) -> Result<(Vec<Variable>, usize), Error> {
    if let Some(elements) = elements(adapter, variable, most) {
        return elements;
    }
    // One more than is shown tells whether there are more.
    let mut members = children(adapter, variable.variables_reference, Some(most + 1))?;
    let (fetched, is_exception) = (members.len(), field(&members, "_HResult").is_some());
    let unfetched = if fetched > most { variable.named_variables.unwrap_or(0).saturating_sub(fetched) } else { 0 };
    members.retain(|member| !is_noise(member, is_exception));
    let total = members.len() + unfetched;
    Ok((members, total))
}

fn is_noise(member: &Variable, is_of_exception: bool) -> bool {
    let name = member.name.as_str();
    let is_plumbing = name.starts_with('_') || name.starts_with("Serialization") || name == "HasBeenThrown";
    ["Static members", "EqualityContract"].contains(&name)
        || name.starts_with("System.Collections.")
        || is_failed_call(member)
        || (is_of_exception && is_plumbing)
}

/// `None` if it is no list, dictionary or set with the fields that we know.
fn elements(adapter: &Adapter, variable: &Variable, most: usize) -> Option<Result<(Vec<Variable>, usize), Error>> {
    let generic = variable.value.strip_prefix("{System.Collections.Generic.").filter(|it| it.ends_with(">}"))?;
    let kind = generic.split('<').next().filter(|kind| ["List", "Dictionary", "HashSet"].contains(kind))?;
    let fields = children(adapter, variable.variables_reference, Some(COLLECTION_FIELDS)).ok()?;
    let (array, used) = if kind == "List" { ("_items", "_size") } else { ("_entries", "_count") };
    let (array, used) = (field(&fields, array)?.variables_reference, usize::try_from(number(&fields, used)?).ok()?);
    let free = usize::try_from(number(&fields, "_freeCount").unwrap_or(0)).ok()?;
    let count = used.saturating_sub(free);
    let read = || {
        let slots = children(adapter, array, Some(used.min(most + free.min(most))))?;
        let mut elements = Vec::new();
        for slot in slots {
            elements.extend(if kind == "List" { Some(slot) } else { hashed(adapter, &slot, elements.len())? });
        }
        let none = Variable { name: "Count".to_owned(), value: "0".to_owned(), ..Variable::default() };
        Ok((if count == 0 { vec![none] } else { elements }, count))
    };
    Some(read())
}

/// What a slot of a dictionary or a set holds, unless that has been removed.
fn hashed(adapter: &Adapter, slot: &Variable, position: usize) -> Result<Option<Variable>, Error> {
    let mut fields = children(adapter, slot.variables_reference, None)?;
    let is_used = number(&fields, "next").or(number(&fields, "Next")).is_some_and(|next| next >= -1);
    let name = format!("[{}]", field(&fields, "key").map_or(position.to_string(), |key| text(adapter, key)));
    fields.retain(|field| is_used && field.name.eq_ignore_ascii_case("value"));
    Ok(fields.pop().map(|value| Variable { name, ..value }))
}
