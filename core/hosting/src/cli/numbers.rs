//! The values of numeric flags. Scripts may spell a number in any way that JavaScript reads: `1e3`, `0x10`, ` 5.0`.

pub fn seconds(text: &str) -> Result<f64, &'static str> {
    number(text).ok_or("expected a number of seconds, 0 or more")
}

/// One that is too large for this machine counts as the largest.
pub fn count(text: &str) -> Result<usize, &'static str> {
    // A float would round a large one.
    if let Ok(count) = text.parse() {
        return Ok(count);
    }
    match number(text) {
        Some(number) if number.fract() == 0.0 => Ok(number as usize),
        _ => Err("expected a whole number, 0 or more"),
    }
}

fn number(text: &str) -> Option<f64> {
    let text = text.trim().to_ascii_lowercase();
    for (prefix, radix) in [("0x", 16), ("0o", 8), ("0b", 2)] {
        if let Some(digits) = text.strip_prefix(prefix) {
            return u64::from_str_radix(digits, radix).ok().map(|number| number as f64);
        }
    }
    // `abs` turns -0 into 0, which `config` can print as a value.
    text.parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0).map(f64::abs)
}
