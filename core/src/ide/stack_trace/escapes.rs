//! Undoes what a log, a report or a terminal has done to the text of a trace.

/// Text that JSON was put into JSON for is common. Deeper than this is not.
const MOST_LAYERS: usize = 3;

/// Each is in an escaped trace, and in no Windows path: `C:\new\Users.cs` has a `\n`, too.
const SIGNS_OF_JSON: [&str; 12] = [
    "\\r\\n", "\\n ", "\\n\\t", ")\\n", "\\nat ", "\\n-", "\\n\"", "\\u003C", "\\u003c", "\\u003E", "\\u003e",
    "\\u0060",
];

/// Of XML, HTML and syslog.
const ENTITIES: [(&str, &str); 13] = [
    ("\u{feff}", ""),
    ("&lt;", "<"),
    ("&gt;", ">"),
    ("&nbsp;", " "),
    ("&#xD;", ""),
    ("&#xA;", "\n"),
    ("&#13;", ""),
    ("&#10;", "\n"),
    ("&#x2B;", "+"),
    ("&amp;", "&"),
    ("#015", ""),
    ("#012", "\n"),
    ("\u{a0}", " "),
];

pub fn unescaped(text: &str) -> String {
    let mut plain = String::new();
    for line in text.split(['\n', '\r']) {
        let mut line = line.to_owned();
        for _ in 0..MOST_LAYERS {
            if SIGNS_OF_JSON.iter().any(|sign| line.contains(sign)) {
                line = without_backslashes(&line);
            }
        }
        plain += &line;
        plain.push('\n');
    }
    for (entity, meaning) in ENTITIES {
        plain = plain.replace(entity, meaning);
    }
    without_colors(&plain)
}

fn without_backslashes(line: &str) -> String {
    let mut plain = String::new();
    let mut rest = line;
    while let Some((before, after)) = rest.split_once('\\') {
        plain += before;
        let (meaning, length) = match after.as_bytes().first() {
            Some(b'n') => ('\n', 1),
            Some(b'r' | b't') => (' ', 1),
            Some(&mark @ (b'\\' | b'/' | b'"')) => (char::from(mark), 1),
            Some(b'u') => {
                let code = after.get(1..5).and_then(|digits| u32::from_str_radix(digits, 16).ok());
                code.and_then(char::from_u32).map_or(('\\', 0), |letter| (letter, 5))
            }
            _ => ('\\', 0),
        };
        plain.push(meaning);
        rest = &after[length..];
    }
    plain + rest
}

fn without_colors(text: &str) -> String {
    let mut pieces = text.split("\u{1b}[");
    let mut plain = pieces.next().unwrap_or("").to_owned();
    for piece in pieces {
        let after_numbers = piece.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        plain += after_numbers.strip_prefix('m').unwrap_or(after_numbers);
    }
    plain
}
