//! JSON messages behind a `Content-Length` header, as language servers and debug adapters exchange them.

use std::io::{self, BufRead, ErrorKind, Read, Write};

use serde_json::Value;

const MOST_BODY_BYTES: u64 = 256 << 20;
const MOST_HEADER_BYTES: u64 = 8 << 10;

fn malformed(cause: String) -> io::Error {
    io::Error::new(ErrorKind::InvalidData, cause)
}

/// `None` if the stream ends between two messages.
pub fn read(stream: &mut impl BufRead) -> io::Result<Option<Value>> {
    let Some(length) = read_header(stream)? else { return Ok(None) };
    if length > MOST_BODY_BYTES {
        return Err(malformed(format!("a message has {length} bytes, and the limit is {MOST_BODY_BYTES}")));
    }
    // The buffer grows with what arrives, not with what the header claims.
    let mut body = Vec::new();
    if (stream.take(length).read_to_end(&mut body)? as u64) < length {
        return Err(ErrorKind::UnexpectedEof.into());
    }
    serde_json::from_slice(&body).map(Some).map_err(|error| malformed(format!("a message is not JSON: {error}")))
}

fn read_header(stream: &mut impl BufRead) -> io::Result<Option<u64>> {
    let (mut header, mut length) = (stream.take(MOST_HEADER_BYTES), None);
    loop {
        let mut line = Vec::new();
        if header.read_until(b'\n', &mut line)? == 0 {
            return match header.limit() {
                MOST_HEADER_BYTES => Ok(None),
                0 => Err(malformed(format!("a header is longer than {MOST_HEADER_BYTES} bytes"))),
                _ => Err(ErrorKind::UnexpectedEof.into()),
            };
        }
        let line = String::from_utf8_lossy(line.trim_ascii());
        match line.split_once(':') {
            Some((name, value)) if name.eq_ignore_ascii_case("Content-Length") => length = value.trim().parse().ok(),
            Some(_) => {}
            None if line.is_empty() => {
                return length.map(Some).ok_or_else(|| malformed("a header has no valid Content-Length".to_owned()));
            }
            None => return Err(malformed(format!("a header was expected, not \"{line:.200}\""))),
        }
    }
}

pub fn write(stream: &mut impl Write, message: &Value) -> io::Result<()> {
    let body = message.to_string();
    stream.write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())?;
    stream.flush()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn messages_come_back_one_by_one() {
        let mut bytes = b"content-length:2\nContent-Type: a\r\n\r\n{}".to_vec();
        write(&mut bytes, &json!(["é中"])).unwrap();
        let mut stream = &bytes[..];
        assert_eq!([(); 3].map(|()| read(&mut stream).unwrap()), [Some(json!({})), Some(json!(["é中"])), None]);
    }

    #[test]
    fn each_fault_is_named() {
        let endless = "A: b\r\n".repeat(2000);
        for (text, cause) in [
            ("Welcome!\n", "not \"Welcome!\""),
            ("Content-Length: -1\r\n\r\n", "no valid Content-Length"),
            ("Content-Length: 99999999999\r\n\r\n", "the limit is"),
            ("Content-Length: 1\r\n\r\n{", "not JSON"),
            ("Content-Length: 3\r\n\r\n{}", "end of file"),
            ("Content-Length: 3\r\n", "end of file"),
            (&endless, "longer than"),
        ] {
            let error = read(&mut text.as_bytes()).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
