// The framing of the Debug Adapter Protocol.

export function onMessages(stream, handle) {
  let buffer = Buffer.alloc(0);
  stream.on('data', (chunk) => {
    buffer = Buffer.concat([buffer, chunk]);
    for (let end = buffer.indexOf('\r\n\r\n'); end >= 0; end = buffer.indexOf('\r\n\r\n')) {
      const last = end + 4 + Number(/\d+/.exec(buffer.subarray(0, end)));
      if (buffer.length < last) return;
      handle(JSON.parse(buffer.subarray(end + 4, last)));
      buffer = buffer.subarray(last);
    }
  });
}

export function send(stream, message) {
  const body = JSON.stringify(message);
  stream.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
}
