// A transcript is paragraphs. Each starts with `# a comment` or with `> tool {arguments}`, which its answer follows:
// `<` starts a text block, `!` starts an error's block, and `|` continues either.
import { PATIENCE_MS } from '../../e2e/support/binary.mjs';
import { asServerHas } from '../../e2e/support/emulator.mjs';

const CALL = /^> (\S+) (.*)$/;

export const toolsIn = (transcript) => transcript.split('\n').flatMap((line) => CALL.exec(line)?.[1] ?? []);

/** Makes the transcript's calls, and returns it with this server's answers. */
export async function replay(transcript, server, folder) {
  const root = asServerHas(folder);
  const paragraphs = [];
  let cursor;
  let snapshot;
  for (const line of transcript.split('\n')) {
    if (line.startsWith('#')) paragraphs.push(line);
    const [, name, json] = CALL.exec(line) ?? [];
    if (!name) continue;
    const args = JSON.parse(
      json.replaceAll('$ROOT', root).replaceAll('$CURSOR', cursor).replaceAll('$SNAPSHOT', snapshot),
    );
    const { content, isError } = await server.client.callTool({ name, arguments: args }, { timeout: PATIENCE_MS });
    cursor = /cursor : (\S+)$/m.exec(content.map(({ text }) => text).join('\n'))?.[1];
    snapshot = /^snapshot : (\S+)$/m.exec(content.at(-1)?.text)?.[1] ?? snapshot;
    paragraphs.push([line, ...content.map(({ text }) => block(isError ? '!' : '<', text, root))].join('\n'));
  }
  return `${paragraphs.join('\n\n')}\n`;
}

function block(mark, text, root) {
  return text
    .replaceAll(root, () => '$ROOT')
    .replace(/^(reloaded : true) \(\d+ ms\)$/m, '$1 (N ms)')
    .replace(/^other instance : .*\n/gm, '')
    .replace(/^(host|memory) : .*$/gm, '$1 : N')
    .replace(/(?![\t\n])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (unseen) => `<U+${unseen.codePointAt(0).toString(16)}>`)
    .split('\n')
    .map((line, index) => `${index === 0 ? mark : '|'}${line && ' '}${line}`)
    .join('\n');
}
