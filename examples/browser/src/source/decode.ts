/** Follows the analyzer, so that lines and columns agree. Only a legacy code page is not guessed. */
export function decode(bytes: Uint8Array): string {
  const startsWith = (...mark: number[]) => mark.every((byte, index) => bytes[index] === byte);
  if (startsWith(0xff, 0xfe, 0, 0)) return utf32(bytes, true);
  if (startsWith(0, 0, 0xfe, 0xff)) return utf32(bytes, false);
  if (startsWith(0xff, 0xfe)) return new TextDecoder('utf-16le').decode(bytes);
  if (startsWith(0xfe, 0xff)) return new TextDecoder('utf-16be').decode(bytes);
  if (startsWith(0xef, 0xbb, 0xbf)) return new TextDecoder().decode(bytes);
  const utf16 = utf16WithoutMark(bytes.subarray(0, 8192));
  if (utf16) return new TextDecoder(utf16).decode(bytes);
  const text = new TextDecoder().decode(bytes);
  const invalid = text.match(/\ufffd/g)?.length ?? 0;
  const valid = text.match(/[\u0080-\ufffc]/g)?.length ?? 0;
  return valid >= invalid * 4 ? text : new TextDecoder('windows-1252').decode(bytes);
}

/** Every line end of C# becomes `\n`. */
export function normalizeLineEnds(text: string): string {
  return text.replace(/\r\n?|[\u0085\u2028\u2029]/g, '\n');
}

/** Source is mostly ASCII, so in UTF-16 every second byte is mostly zero. */
function utf16WithoutMark(head: Uint8Array): string | undefined {
  const zeros = (parity: number) => head.filter((byte, index) => byte === 0 && index % 2 === parity).length;
  const dominates = (many: number, few: number) => many * 6 > head.length && few * 10 < many;
  if (dominates(zeros(1), zeros(0))) return 'utf-16le';
  return dominates(zeros(0), zeros(1)) ? 'utf-16be' : undefined;
}

function utf32(bytes: Uint8Array, isLittleEndian: boolean): string {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let text = '';
  for (let at = 4; at + 4 <= bytes.length; at += 4) {
    const point = view.getUint32(at, isLittleEndian);
    text += String.fromCodePoint(point <= 0x10ffff ? point : 0xfffd);
  }
  return text;
}
