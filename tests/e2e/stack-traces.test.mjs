// The traces of a program that really runs. The runtime's own line numbers say which member each frame is.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { before, describe, test } from 'node:test';
import { open } from './support/client.mjs';
import { copyOf, dotnetEnvironment } from './support/debugger.mjs';
import { needs } from './support/outside.mjs';
import { write } from './support/workspace.mjs';

const FIXTURE = 'tests/fixtures/failing';
const SDK = needs('a .NET SDK in DOTNET_ROOT', process.env.DOTNET_ROOT);

function tracesOf(configuration) {
  // Without tiers the code is optimized at once, so that frames are inlined as in a program that has run for long.
  const env = { ...dotnetEnvironment(), DOTNET_TieredCompilation: '0' };
  const options = { cwd: copyOf(FIXTURE), env, encoding: 'utf8' };
  const dotnet = (...words) => execFileSync(join(process.env.DOTNET_ROOT, 'dotnet'), words, options);
  dotnet('build', '-c', configuration, '--disable-build-servers');
  return dotnet(`bin/${configuration}/net10.0/Failing.dll`).split('\n=====\n');
}

/** The program's own frames, in the order of an answer: an exception's before those of the one inside it. */
function ownFrames(trace) {
  const sections = trace
    .split('---> (Inner Exception')
    .flatMap((part) => part.split('End of inner exception').reverse());
  const lines = sections.flatMap((section) => section.split('\n').filter((line, at, all) => line !== all[at - 1]));
  return lines
    .filter((line) => /^ +at (Failing|Program)\./.test(line))
    .map((text) => {
      const [, file, line] = /(\w+\.cs):line (\d+)/.exec(text) ?? [];
      return { text, file, line: Number(line) };
    });
}

function framesIn(blocks) {
  const range = (start, end) => [Number(start), Number(end ?? start)];
  return blocks
    .filter((block) => /^ {2}(?!outside)/.test(block))
    .map((block) => {
      const [head] = block.split('\n');
      const [, doubt, file, start, end] = /^ {2}(\? )?(\S+) L(\d+)-(\d+)/.exec(head);
      const part = /\[(\? )?(lambda|query clause|local function \w+|initializer of \w+) L(\d+)(?:-(\d+))?/.exec(head);
      const accessor = /\[(?:get|set|add|remove) L(\d+)(?:-(\d+))?/.exec(head);
      const lines = part ? range(part[3], part[4]) : accessor ? range(accessor[1], accessor[2]) : range(start, end);
      return { block, file, lines, part: part?.[2] ?? '', isProved: !doubt && !part?.[1] };
    });
}

function isRight(frame, { text, file, line }, moved) {
  const local = /g__(\w+)/.exec(text)?.[1];
  const kind = local ? `local function ${local}` : text.includes('>b__') ? 'lambda|query clause' : '|initializer.*';
  if (!new RegExp(`^(${kind})$`).test(frame.part)) return false;
  // What the compiler supplies has no line, such as the entry point that waits for top-level statements.
  if (text.includes('Program.<Main>(')) return frame.block.includes('(top level)');
  // Nor has an iterator's `Dispose`, as in `Numbers()+System.IDisposable.Dispose()`.
  if (!file) return frame.block.includes(` ${/(\w+)\(\)\+/.exec(text)?.[1]}()`);
  return frame.file === file && frame.lines[0] <= moved(file, line) && moved(file, line) <= frame.lines[1];
}

/** Edits a copy of the fixture. `before` gives what is put in front of a line. Returns where each line has gone. */
function edit(root, before) {
  const places = {};
  for (const file of readdirSync(root).filter((name) => name.endsWith('.cs'))) {
    const old = readFileSync(join(root, file), 'utf8').split('\n');
    const edited = [];
    places[file] = old.map((line, at) => edited.push(...before(line, at, old), line));
    write(root, { [file]: edited.join('\n') });
  }
  return (file, line) => places[file][line - 1];
}

const unedited = () => [];
const withoutLines = (trace) => trace.replace(/ in \S+:line \d+/g, '');
const shifted = (count) => (_, at) => (at === 0 ? Array(count).fill('// A new line.') : []);
/** It changes the numbers in the names of state machines and lambdas too. */
const withNewMembers = (_, at, all) =>
  all[at - 1] === '{' && /\b(class|struct)\b/.test(all[at - 2])
    ? ['    static System.Action Added()', '    {', '        return () => { };', '    }', '']
    : [];
const fromWindows = (trace) => trace.replace(/ in \S+\/(\w+\.cs)/g, ' in C:\\new\\repo\\$1').replaceAll('\n', '\r\n');

const CASES = {
  'as printed': [unedited],
  'without lines': [unedited, withoutLines],
  'from a JSON log on Windows': [
    unedited,
    (trace) => JSON.stringify({ level: 'Error', exception: fromWindows(trace) }),
  ],
  'after one new line': [shifted(1)],
  'after seven new lines': [shifted(7)],
  'after new members': [withNewMembers],
  'after new members, without lines': [withNewMembers, withoutLines],
};

for (const configuration of ['Debug', 'Release']) {
  describe(`the traces of a ${configuration} build`, SDK, () => {
    let traces;
    before(() => {
      traces = tracesOf(configuration);
    });

    for (const [name, [before, pasted = (trace) => trace]] of Object.entries(CASES)) {
      test(name, async (t) => {
        const root = copyOf(FIXTURE);
        const moved = edit(root, before);
        const server = await open(t, root, { flags: ['--toolsets', 'analyze'] });
        const all = [];
        for (const trace of traces) {
          const expected = ownFrames(trace);
          const blocks = await server.call('resolve_stack_trace', { text: pasted(trace), limit: 0 });
          const frames = framesIn(blocks);
          assert.equal(frames.length, expected.length, `${trace}\n${blocks.join('\n')}`);
          all.push(...frames.map((frame, at) => ({ ...frame, expected: expected[at] })));
        }
        const wrong = all.filter((frame) => !isRight(frame, frame.expected, moved));
        const doubted = all.filter((frame) => !frame.isProved);
        const members = doubted.filter((frame) => frame.block.startsWith('  ?')).length;
        t.diagnostic(`${traces.length} traces, ${all.length} frames, ${wrong.length} wrong`);
        t.diagnostic(`? on ${members} members, and on ${doubted.length - members} more lambdas`);
        // Two overloads have equal lambdas. With their callers inlined and their numbers and lines moved, nothing tells.
        const cannotTell = configuration === 'Release' && before === withNewMembers;
        const hasRightRival = ({ block, expected }) =>
          [...block.matchAll(/\n +or (\S+) L(\d+)-(\d+)/g)].some(([, file, start, end]) =>
            isRight({ file, lines: [Number(start), Number(end)], part: 'lambda' }, expected, moved),
          );
        assert.deepEqual(
          wrong
            .filter((frame) => !(cannotTell && frame.expected.text.includes('<Overloaded>') && hasRightRival(frame)))
            .map((frame) => `${frame.expected.text}\n${frame.block}`),
          [],
        );
        assert.ok(all.length > 150);
        if (name === 'as printed') {
          // Optimized code loses frames and lines, which are what tells a member's lambdas apart.
          const complaint = configuration === 'Debug' ? /^ {2}\?|\[\? |is stale|may be off/ : /^ {2}\?|is stale/;
          const complaints = all.filter((frame) => complaint.test(frame.block));
          assert.deepEqual(
            complaints.map((frame) => `${frame.expected.text}\n${frame.block}`),
            [],
          );
        }
      });
    }

    test('trace_exceptions foresees each exception in the members that it really left', async (t) => {
      const server = await open(t, copyOf(FIXTURE), { env: dotnetEnvironment(), flags: ['--toolsets', 'analyze'] });
      const left = new Set();
      for (const text of traces) {
        let exception;
        for (const block of await server.call('resolve_stack_trace', { text, limit: 0 })) {
          exception = /^(?:-+> )?System\.(?:\w+\.)*(\w+Exception)/.exec(block)?.[1] ?? exception;
          // A lambda or a local function is no member to ask about.
          const member = /^ {2}(\S+ L\d+-\d+ Failing: .*?)( \[(?:get|set|add|\d).*)?$/.exec(block.split('\n')[0])?.[1];
          if (member && !/ \[(\? )?(lambda|local|query|initializer)/.test(member)) left.add(`${exception}\n${member}`);
        }
      }
      const missed = [];
      let excused = 0;
      for (const [exception, symbol] of [...left].map((pair) => pair.split('\n'))) {
        const answer = (await server.call('trace_exceptions', { symbol, limit: 0 })).join('\n');
        if (new RegExp(`^(\\? )?${exception}\\b`, 'm').test(answer)) continue;
        if (answer.includes('[not followed, tasks that come from elsewhere')) excused++;
        else missed.push(`${exception} from ${symbol}\n${answer}`);
      }
      t.diagnostic(`${left.size} members, ${missed.length} missed, ${excused} in a task from elsewhere`);
      assert.ok(left.size > 10);
      assert.deepEqual(missed, []);
    });
  });
}
