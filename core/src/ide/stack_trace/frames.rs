//! Finds the frames in a line of text.
//!
//! Every printer writes a dotted name and a list in parentheses. All else varies, with the runtime and its language:
//!
//! ```text
//!    at Shop.Orders.Find(Int32 id) in C:\src\Orders.cs:line 12               .NET
//!   at Shop.Orders.Find (System.Int32 id) [0x00001] in /src/Orders.cs:12     Mono
//! Shop.Orders:Find (int) (at Assets/Orders.cs:12)                            Unity
//!    at async Task<int> Shop.Orders.Find(int id)+(int x) => { }              Ben.Demystifier
//! /src/Orders.cs(12,0): at Shop.Orders.Find(Int32 id)                        xUnit
//! ```
//!
//! So that shape is looked for first. What stands around it then tells a frame from a message that names a method.

use std::ops::Range;

/// No list of parameters is looked for past this, so that a line full of parentheses takes no quadratic time.
const LONGEST_LIST: usize = 4000;

/// What .NET writes for "at" in each of its languages.
const AT_WORDS: &str = "at bei à en in em w v в 在 於 于 場所 위치: konum: bij vid ved kohteessa σε helyen:";

#[derive(Clone, Default, PartialEq)]
pub struct Frame {
    /// From its name to its last parenthesis.
    pub text: String,
    pub name: String,
    /// Between the parentheses. `None` where the printer gives none.
    pub parameters: Option<String>,
    /// The last of what follows a `+`: a method of a state machine, a local function, or without a name a lambda.
    pub suffix: Option<Call>,
    /// The word before the name. Ben.Demystifier writes `new` or `static` for a constructor.
    pub modifier: String,
    pub location: Option<Location>,
}

#[derive(Clone, PartialEq)]
pub struct Call {
    pub name: String,
    pub parameters: String,
}

#[derive(Clone, PartialEq)]
pub struct Location {
    /// With `/`. Only its end is of use, so the words before it may be in it.
    pub path: String,
    pub line: Option<u32>,
}

/// Each with its place in the line.
pub fn frames_in(line: &str) -> Vec<(Range<usize>, Frame)> {
    let calls = calls_in(line);
    let mut frames = Vec::new();
    for (index, (range, frame)) in calls.iter().enumerate() {
        let before = &line[index.checked_sub(1).map_or(0, |previous| calls[previous].0.end)..range.start];
        let after = &line[range.end..calls.get(index + 1).map_or(line.len(), |next| next.0.start)];
        let mut frame = frame.clone();
        let leading = if index == 0 && before.trim_end().ends_with("): at") { location_in(before) } else { None };
        frame.location = frame.location.or_else(|| location_in(after)).or(leading);
        frame.modifier = before.split_whitespace().next_back().unwrap_or("").to_owned();
        let is_introduced = (index == 0 && before.trim().is_empty()) || before.ends_with('!') || follows_at(before);
        if frame.location.is_some() || (is_introduced && ends_frame(after)) {
            frames.push((range.clone(), frame));
        }
    }
    frames
}

fn calls_in(line: &str) -> Vec<(Range<usize>, Frame)> {
    let mut calls = Vec::new();
    let mut floor = 0;
    let mut from = 0;
    while let Some(open) = line[from..].find('(').map(|at| from + at) {
        from = open + 1;
        let head = &line[floor..open];
        let head = head.strip_suffix(' ').unwrap_or(head);
        let name = &head[name_start(head)..];
        let is_in_path = name.starts_with('/') || head[..head.len() - name.len()].ends_with('\\');
        let is_dotted = name.trim_matches(['.', ':']).contains(['.', ':']) && !name.ends_with(['.', ':']);
        if is_in_path || !is_dotted || name.starts_with(|c: char| c.is_ascii_digit()) {
            continue;
        }
        let Some(parameters) = list_at(line, open) else {
            floor = from;
            continue;
        };
        let mut end = open + parameters.len() + 2;
        // `Orders.cs(12,0)` is a position, and `My.App (copy)/` a folder.
        if parameters.starts_with(|c: char| c.is_ascii_digit()) || line[end..].starts_with(['/', '\\']) {
            continue;
        }
        let mut frame = Frame { name: name.to_owned(), ..Frame::default() };
        // Application Insights has the assembly and the place where others have the parameters.
        if parameters.contains("PublicKeyToken=") && !parameters.contains('[') {
            frame.location = location_in(parameters);
        } else {
            frame.parameters = Some(parameters.to_owned());
        }
        while let Some((suffix, length)) = suffix_at(&line[end..]) {
            frame.suffix = Some(suffix);
            end += length;
        }
        let start = floor + head.len() - name.len();
        frame.text = line[start..end].to_owned();
        calls.push((start..end, frame));
        floor = end;
        from = end;
    }
    calls
}

/// Where the name that ends the text begins. Within brackets it may hold anything.
fn name_start(text: &str) -> usize {
    let mut depth = 0;
    for (at, letter) in text.char_indices().rev() {
        match letter {
            // `--->` and `=>` close nothing.
            '>' if text[..at].ends_with(['-', '=']) => return at + 1,
            '>' | ']' => depth += 1,
            '<' | '[' if depth > 0 => depth -= 1,
            _ if text.len() - at > LONGEST_LIST => return text.len(),
            _ if depth > 0 || letter.is_alphanumeric() || "_.+/:`$|@-'".contains(letter) => {}
            _ => return at + letter.len_utf8(),
        }
    }
    if depth > 0 { text.len() } else { 0 }
}

/// What the parenthesis at `open` and its partner enclose.
fn list_at(text: &str, open: usize) -> Option<&str> {
    let mut depth = 0;
    for (at, byte) in text.bytes().enumerate().skip(open).take(LONGEST_LIST) {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        if depth == 0 {
            return Some(&text[open + 1..at]);
        }
    }
    None
}

/// `+MoveNext()`, `+Local(int x)` or `+(int x) => { }`, and its length.
fn suffix_at(text: &str) -> Option<(Call, usize)> {
    let open = text.strip_prefix('+')?.find('(')? + 1;
    let name = &text[1..open];
    if name_start(name) > 0 {
        return None;
    }
    let parameters = list_at(text, open)?;
    let rest = &text[open + parameters.len() + 2..];
    let rest = rest.strip_prefix(" => { }").unwrap_or(rest);
    Some((Call { name: name.to_owned(), parameters: parameters.to_owned() }, text.len() - rest.len()))
}

fn follows_at(before: &str) -> bool {
    let before = before.trim_end();
    let (rest, word) = before.rsplit_once([' ', '\t', '"', '>']).unwrap_or(("", before));
    // Some of the words are English too, as in "failed in Orders.Find()".
    let starts_frame = !rest.ends_with(char::is_alphabetic) || word == "at" || word.ends_with(':');
    let is_at = AT_WORDS.split(' ').any(|at| at == word) && starts_frame;
    // Ben.Demystifier puts modifiers and the return type in between.
    is_at || before.trim_start().starts_with("at ") || before.contains("  at ")
}

/// Whether no sentence goes on after it.
fn ends_frame(after: &str) -> bool {
    let word = after.split_whitespace().next().unwrap_or("");
    after.starts_with("  ") || !word.starts_with(char::is_alphabetic) || matches!(word, "at" | "x" | "in" | "Line")
}

/// The first file name that a line number follows, or that ends the text: `A.cs:line 3`, `A.cs:3`, `A.cs(3,0)`, `A.cs`.
fn location_in(text: &str) -> Option<Location> {
    for (dot, _) in text.match_indices('.') {
        let rest = text[dot + 1..].trim_start_matches(|c: char| c.is_ascii_alphabetic());
        let path = &text[..text.len() - rest.len()];
        if !crate::lang::is_source(&crate::base::FilePath::new(&format!("/a{}", &path[dot..]))) {
            continue;
        }
        let line = line_number(rest);
        if line.is_some() || rest.trim().is_empty() {
            // A missing line is printed as 0, and a hidden one as 0xFEEFEE.
            let line = line.filter(|line| (1..0xFE_EFEE).contains(line));
            return Some(Location { path: path.replace('\\', "/"), line });
        }
    }
    None
}

fn line_number(after_path: &str) -> Option<u32> {
    const LONGEST_WORD: usize = 24;
    let rest = after_path.strip_prefix([':', '(', ',', '：'])?;
    let start = rest.bytes().take(LONGEST_WORD).position(|byte| byte.is_ascii_digit())?;
    rest[start..].split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}
