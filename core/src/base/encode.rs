//! Edits a file in its own encoding. Bytes outside the edits are copied, so even damaged ones are kept.

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

use super::decode::{CodePage, Decoded, Scheme, decode};
use super::{Span, TextEdits};

/// `decoded` is what [`decode`] made of `bytes`. The error is why the file cannot take the edits.
pub fn splice(
    bytes: &[u8],
    decoded: &Decoded,
    edits: &TextEdits,
    code_page: Option<CodePage>,
) -> Result<Vec<u8>, String> {
    let bounds = edits.all().iter().flat_map(|edit| [edit.span.start, edit.span.end]);
    let bounds = byte_offsets(&bytes[decoded.mark..], decoded, bounds.collect());
    let mut spliced = Vec::with_capacity(bytes.len());
    let mut kept = 0;
    for (edit, bounds) in edits.all().iter().zip(bounds.chunks(2)) {
        spliced.extend(bytes.get(kept..decoded.mark + bounds[0]).unwrap_or_default());
        encode(&edit.text, decoded.scheme, &mut spliced)?;
        kept = decoded.mark + bounds[1];
    }
    spliced.extend(bytes.get(kept..).unwrap_or_default());
    // Other bytes can make a guess at the code page come out differently.
    match decode(spliced.clone(), code_page) {
        Ok(again) if again.text == edits.apply(&decoded.text) => Ok(spliced),
        Ok(_) => Err("it would be read in another encoding afterwards".to_owned()),
        Err(reason) => Err(format!("afterwards {reason}")),
    }
}

pub fn encode(text: &str, scheme: Scheme, bytes: &mut Vec<u8>) -> Result<(), String> {
    match scheme {
        Scheme::Utf32 { is_big_endian } => {
            let spell = if is_big_endian { u32::to_be_bytes } else { u32::to_le_bytes };
            text.chars().for_each(|letter| bytes.extend(spell(letter.into())));
        }
        Scheme::Other(encoding) if encoding == UTF_16LE || encoding == UTF_16BE => {
            let spell = if encoding == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes };
            text.encode_utf16().for_each(|unit| bytes.extend(spell(unit)));
        }
        Scheme::Other(encoding) => {
            // Some letters are written as look-alikes without a complaint.
            let holds = |text: &str| encoding.decode_without_bom_handling(&encoding.encode(text).0).0 == text;
            if let Some(letter) = text.chars().find(|letter| !holds(letter.encode_utf8(&mut [0; 4]))) {
                return Err(format!("its code page, {}, cannot hold \"{letter}\"", encoding.name()));
            }
            bytes.extend(&*encoding.encode(text).0);
        }
    }
    Ok(())
}

/// For each of the ascending offsets in the text, the offset in `bytes`, which start after any byte order mark.
fn byte_offsets(bytes: &[u8], decoded: &Decoded, offsets: Vec<u32>) -> Vec<usize> {
    let by_units = |count: fn(&str) -> usize| {
        let mut text_at = 0;
        let mut byte_at = 0;
        let advance = |&offset: &u32| {
            byte_at += count(Span::new(std::mem::replace(&mut text_at, offset), offset).of(&decoded.text));
            byte_at
        };
        offsets.iter().map(advance).collect()
    };
    match decoded.scheme {
        Scheme::Utf32 { .. } => by_units(|text| 4 * text.chars().count()),
        Scheme::Other(it) if it == UTF_16LE || it == UTF_16BE => by_units(|text| 2 * text.encode_utf16().count()),
        Scheme::Other(it) if it == UTF_8 && bytes == decoded.text.as_bytes() => by_units(str::len),
        Scheme::Other(encoding) => {
            let mut decoder = encoding.new_decoder_without_bom_handling();
            let mut output = [0; 32];
            let mut text_at = 0;
            let mut byte_at = 0;
            let advance = |&offset: &u32| {
                while text_at < offset as usize && byte_at < bytes.len() {
                    text_at += decoder.decode_to_utf8(&bytes[byte_at..=byte_at], &mut output, false).2;
                    byte_at += 1;
                }
                // A damaged sequence comes out only together with the letter after it.
                let overshoot = Span::new(offset, text_at as u32).of(&decoded.text).chars().count();
                byte_at.saturating_sub(overshoot)
            };
            offsets.iter().map(advance).collect()
        }
    }
}
