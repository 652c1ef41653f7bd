//! Turns a file's bytes into text, whichever way it was saved.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

pub type CodePage = &'static Encoding;

pub struct Decoded {
    pub text: String,
    /// Set when the bytes were not Unicode and nobody named their code page.
    pub guessed: Option<CodePage>,
    pub scheme: Scheme,
    /// The length of the byte order mark.
    pub mark: usize,
}

#[derive(Clone, Copy)]
pub enum Scheme {
    Utf32 { is_big_endian: bool },
    Other(CodePage),
}

/// Accepts WHATWG labels (`gbk`, `shift_jis`) and Windows numbers (`936`, `cp932`).
pub fn code_page(name: &str) -> Option<CodePage> {
    let name = name.trim().to_ascii_lowercase();
    let label = match name.trim_start_matches("cp").trim_start_matches("windows-") {
        "932" => "shift_jis",
        "936" => "gbk",
        "949" => "euc-kr",
        "950" => "big5",
        "65001" => "utf-8",
        "1200" => "utf-16le",
        "1201" => "utf-16be",
        number if number.parse::<u16>().is_ok() && number != "866" => &format!("windows-{number}"),
        _ => &name,
    };
    Encoding::for_label_no_replacement(label.as_bytes())
}

/// The error is the reason why the bytes are not text.
pub fn decode(mut bytes: Vec<u8>, code_page: Option<CodePage>) -> Result<Decoded, &'static str> {
    let exact = |text, scheme, mark| Ok(Decoded { text, guessed: None, scheme, mark });
    let read_as = |encoding: CodePage, bytes: &[u8], mark| {
        exact(encoding.decode_without_bom_handling(&bytes[mark..]).0.into_owned(), Scheme::Other(encoding), mark)
    };
    match bytes[..] {
        [0xFF, 0xFE, 0, 0, ..] => {
            return exact(utf32(&bytes[4..], u32::from_le_bytes), Scheme::Utf32 { is_big_endian: false }, 4);
        }
        [0, 0, 0xFE, 0xFF, ..] => {
            return exact(utf32(&bytes[4..], u32::from_be_bytes), Scheme::Utf32 { is_big_endian: true }, 4);
        }
        [0xFF, 0xFE, ..] => return read_as(UTF_16LE, &bytes, 2),
        [0xFE, 0xFF, ..] => return read_as(UTF_16BE, &bytes, 2),
        [0xEF, 0xBB, 0xBF, ..] => {
            bytes.drain(..3);
            return exact(lossy_utf8(bytes), Scheme::Other(UTF_8), 3);
        }
        _ => {}
    }
    let head = &bytes[..bytes.len().min(8192)];
    if memchr::memchr(0, head).is_some() {
        if let Some(utf16) = utf16_without_mark(head) {
            return read_as(utf16, &bytes, 0);
        }
        // A lone NUL in a string literal is legal; many control bytes are not source.
        let controls = head.iter().filter(|b| matches!(b, 0..=8 | 14..=25 | 28..=31)).count();
        if controls > 1 + head.len() / 100 {
            return Err("it holds binary data, not text");
        }
    }
    let bytes = match String::from_utf8(bytes) {
        Ok(text) => return exact(text, Scheme::Other(UTF_8), 0),
        Err(error) => error.into_bytes(),
    };
    if let Some(encoding) = declared_in_xml(&bytes).or(code_page) {
        return read_as(encoding, &bytes, 0);
    }
    let guess = if is_damaged_utf8(&bytes) {
        UTF_8
    } else {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&bytes, true);
        detector.guess(None, Utf8Detection::Deny)
    };
    Ok(Decoded { guessed: Some(guess), ..read_as(guess, &bytes, 0)? })
}

fn lossy_utf8(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}

fn utf32(bytes: &[u8], read: fn([u8; 4]) -> u32) -> String {
    let units = bytes.as_chunks::<4>().0.iter();
    units.map(|unit| char::from_u32(read(*unit)).unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

/// Source is mostly ASCII, so in UTF-16 every second byte is mostly zero.
fn utf16_without_mark(head: &[u8]) -> Option<CodePage> {
    let zeros = |parity| head.iter().skip(parity).step_by(2).filter(|&&b| b == 0).count();
    let even = zeros(0);
    let odd = zeros(1);
    let units = head.len() / 2;
    let dominates = |many: usize, few: usize| many * 3 > units && few * 10 < many;
    if dominates(odd, even) {
        Some(UTF_16LE)
    } else if dominates(even, odd) {
        Some(UTF_16BE)
    } else {
        None
    }
}

/// An editor that saves in a code page often leaves `encoding="utf-8"` behind, so Unicode claims are ignored.
fn declared_in_xml(bytes: &[u8]) -> Option<CodePage> {
    let declaration = bytes.strip_prefix(b"<?xml")?.split(|&b| b == b'>').next()?;
    let (_, rest) = std::str::from_utf8(declaration).ok()?.split_once("encoding")?;
    code_page(rest.split(['"', '\'']).nth(1)?).filter(|encoding| !encoding.name().starts_with("UTF"))
}

/// UTF-8 with a few stray bytes pasted in, which a code page would turn wholly into nonsense.
fn is_damaged_utf8(bytes: &[u8]) -> bool {
    let mut valid = 0;
    let mut invalid = 0;
    for chunk in bytes.utf8_chunks() {
        valid += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        invalid += usize::from(!chunk.invalid().is_empty());
    }
    valid >= invalid * 4
}
