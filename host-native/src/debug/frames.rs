//! Stacks as their authors would write them.

use super::index::Index;
use super::protocol::Frame;
use super::text::{counted, one_line};

/// Of the library's frames at the top of a stack, which say what the thread is doing.
const LEADING_SHOWN: usize = 3;

/// Splits at the dots that no angle bracket encloses.
fn segments(name: &str) -> Vec<&str> {
    let mut depth = 0;
    let is_separator = |c| {
        depth += i32::from(c == '<') - i32::from(c == '>');
        c == '.' && depth == 0
    };
    name.split(is_separator).collect()
}

/// What the compiler made the segment from: `<Find>d__2` from `Find`, `<<Main>$>b__0_0` from a lambda in `Main`.
fn origin(segment: &str) -> Option<String> {
    let (mut rest, mut suffixes) = (segment, String::new());
    while let Some(inside) = rest.strip_prefix('<') {
        let mut depth = 1;
        let end = inside.find(|c| {
            depth += i32::from(c == '<') - i32::from(c == '>');
            depth == 0
        })?;
        let kind = &inside[end + 1..];
        match kind.strip_prefix("g__") {
            Some(local) => suffixes.insert_str(0, &format!(".{}", local.split('|').next().unwrap_or(local))),
            None if kind.starts_with("b__") => suffixes.insert_str(0, ".lambda"),
            None => {}
        }
        rest = &inside[..end];
    }
    // The class that holds a closure has no name inside its brackets.
    (!rest.is_empty() || segment.is_empty()).then(|| format!("{rest}{suffixes}"))
}

impl Frame {
    fn method(&self) -> &str {
        self.name.split('(').next().unwrap_or(&self.name)
    }

    /// Of an async method or an iterator.
    pub fn is_state_machine(&self) -> bool {
        matches!(segments(self.method())[..], [.., class, "MoveNext"] if class.starts_with('<'))
    }

    /// A lambda or a local function. Some compilers name each after its line, as in `find@12`.
    pub fn is_nested(&self) -> bool {
        self.is_nested_in_csharp() || self.method().contains('@')
    }

    pub fn is_nested_in_csharp(&self) -> bool {
        self.method().contains(">b__") || self.method().contains(">g__")
    }

    pub fn written_name(&self) -> String {
        let mut all = segments(self.method());
        all.truncate(all.len() - usize::from(self.is_state_machine()));
        let name = Vec::from_iter(all.into_iter().filter_map(origin)).join(".");
        one_line(&format!("{name}{}", &self.name[self.method().len()..]), 300)
    }

    pub fn describe(&self, index: &Index, is_raw: bool) -> String {
        let name = if is_raw { one_line(&self.name, 600) } else { self.written_name() };
        let place = self.path().map(|path| format!(" at {}", index.place(path, self.line)));
        format!("frame {} : {name}{}", self.id, place.unwrap_or_default())
    }
}

/// The frames that are calls in progress, and whether the last of them went on after an `await`. What lies below such a
/// frame did not call it: it is the work that finished and woke it.
pub fn callers(stack: &[Frame]) -> (&[Frame], bool) {
    let is_woken = |pair: &[Frame]| {
        pair[0].is_state_machine()
            && ["AsyncStateMachineBox", "ExecutionContext.Run"].iter().any(|it| pair[1].name.contains(it))
    };
    stack.windows(2).position(is_woken).map_or((stack, false), |at| (&stack[..=at], true))
}

/// Those with source, after the first few without.
pub fn shown(stack: &[Frame]) -> Vec<&Frame> {
    let calls = callers(stack).0;
    let leading = calls.iter().take_while(|frame| frame.path().is_none()).take(LEADING_SHOWN);
    leading.chain(calls.iter().filter(|frame| frame.path().is_some())).collect()
}

/// Says what [`shown`] leaves out.
pub fn hidden_note(stack: &[Frame]) -> Option<String> {
    let hidden = stack.len() - shown(stack).len();
    let woken = if callers(stack).1 {
        "; the outermost went on after an await, so its callers are not on the stack"
    } else {
        ""
    };
    (hidden > 0).then(|| format!("... [hidden: {}{woken}]", counted(hidden, "other frame")))
}

/// The innermost frame with source, else the top one.
pub fn focus(stack: &[Frame]) -> Option<&Frame> {
    callers(stack).0.iter().find(|frame| frame.path().is_some()).or(stack.first())
}

/// The lines around the frame's, which is marked.
pub fn source(index: &Index, frame: &Frame) -> Vec<String> {
    const AROUND: u32 = 3;
    let lines = frame.path().map(|path| index.lines(path)).unwrap_or_default();
    let near = (1u32..).zip(lines).filter(|(number, _)| number.abs_diff(frame.line) <= AROUND);
    let mark = |number| if number == frame.line { '>' } else { ' ' };
    near.map(|(number, text)| format!("{} L{number}: {}", mark(number), one_line(&text, 200)).trim_end().to_owned())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_the_compiler_made_is_named_after_what_was_written() {
        for (raw, written) in [
            ("A.B.Find()", "A.B.Find()"),
            ("A.B.<Find>d__2.MoveNext()", "A.B.Find()"),
            ("A.B<A.C>.<Find>d__2<A.D>.MoveNext()", "A.B<A.C>.Find()"),
            ("A.B.<>c__DisplayClass2_0.<Find>b__0()", "A.B.Find.lambda()"),
            ("Program.<>c.<<<Main>$>b__0_0>d.MoveNext()", "Program.Main.lambda()"),
            ("A.B.<<Find>g__Local|17_1>d.MoveNext()", "A.B.Find.Local()"),
            ("A.Reader.MoveNext()", "A.Reader.MoveNext()"),
            ("A.B.Find(Int32 id)", "A.B.Find(Int32 id)"),
            ("[Native Frames]", "[Native Frames]"),
        ] {
            assert_eq!(Frame { name: raw.to_owned(), ..Frame::default() }.written_name(), written);
        }
    }
}
