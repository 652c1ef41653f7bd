import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { after, describe, test } from 'node:test';
import { binary, environment, output, run } from './support/binary.mjs';
import { open } from './support/client.mjs';
import { needs } from './support/outside.mjs';
import { everything, NO_FEEDS, processesUsing, root, trusting, until } from './support/trust.mjs';
import { csproj, folderWith, lines, slnx, write } from './support/workspace.mjs';

const tools = process.env.FSHARP_TOOLS;
const ALL = ['--toolsets', 'all'];

const fsproj = (files, items = '', frameworks = undefined) =>
  csproj({ frameworks, items: files.map((file) => `<Compile Include="${file}" />`).join('') + items });
const reference = (path) => `<ProjectReference Include="../${path}" />`;

const TYPES = lines(
  'module Types',
  'type Person = { Name: string }',
  'type Pet(name: string) =',
  '    member _.Name = name',
  '    member _.Feed(grams: int) = grams',
  '    member _.Feed(food: string, grams: int) = grams',
  'type Size = Small | Large of int',
  'let people = [ { Name = "Ann" } ]',
  'let pets = [ Pet "Rex" ]',
  'let twice f x = f (f x)',
  'let (|Even|Odd|) n = if n % 2 = 0 then Even else Odd',
  'type Person with member it.Initial = 1',
  '',
);
const USES = lines(
  'module Uses',
  'open Types',
  'let names = "😀" :: (people |> List.map (fun it -> it.Name))',
  'let calls = pets |> List.map (fun it -> it.Name)',
  'let meals = pets |> List.map (fun it -> it.Feed("fish", 2) + it.Feed(1))',
  'let hours = [ Clock() ] |> List.map (fun it -> it.Hour)',
  'let large = [ Large 1 ] |> List.filter (fun it -> it.IsLarge)',
  'let sum first =',
  '    let second = 2',
  '    first + second',
  'let initial = people.Head.Initial',
  '',
);
const LONE = { ...NO_FEEDS, 'Lib.fsproj': fsproj(['Types.fs']), 'Types.fs': TYPES };
const MIXED = {
  ...NO_FEEDS,
  'All.slnx': slnx('Base/Base.csproj', 'Lib/Lib.fsproj', 'Rules/Rules.fsproj', 'Bad/Bad.fsproj', 'App/App.csproj'),
  'Base/Base.csproj': csproj(),
  'Base/Clock.cs': 'public class Clock { public int Hour => 1; int Tick() => Tick(); }',
  'Lib/Lib.fsproj': fsproj(['Types.fs']),
  'Lib/Types.fs': TYPES,
  'Rules/Rules.fsproj': fsproj(['Usés 中.fs'], reference('Lib/Lib.fsproj') + reference('Base/Base.csproj')),
  'Rules/Usés 中.fs': USES,
  'Bad/Bad.fsproj': fsproj(
    ['Bad.fs'],
    `${reference('Lib/Lib.fsproj')}<PackageReference Include="No.Such.Package" Version="1.0.0" />`,
  ),
  'Bad/Bad.fs': 'module Bad\n',
  'App/App.csproj': csproj({ items: reference('Lib/Lib.fsproj') }),
  'App/App.cs': 'class App { string A() => new Types.Pet("a").Name; Types.Size B() => Types.Size.NewLarge(1); }',
};
const PATH = 'Rules/Usés 中.fs';
const CURSOR = { path: 'Types.fs', line: 10, column: 1 };

const joined = async (server, tool, args) => (await server.call(tool, args)).join('\n');

/** Each use as `File.fs 3:7`, with its `?`, and then the notes. */
async function uses(server, symbol) {
  const [, ...blocks] = await server.call('find_references', { symbol });
  const ofFile = ([path, ...rows]) => rows.map((row) => `${path.split('/').at(-1)} ${row.match(/L(\S+)/)[1]}`);
  return blocks.flatMap((block) => (block.startsWith('...') ? [block] : ofFile(block.split('\n'))));
}

function languageServerIn(temporary) {
  const command = (id) => (existsSync(`/proc/${id}`) ? readFileSync(`/proc/${id}/cmdline`, 'utf8') : '');
  return Number(processesUsing(temporary).find((id) => command(id).includes('fsautocomplete.dll')));
}

test('without --trust the answers are the built-in ones, and what needs the compiler is refused', async (t) => {
  const server = await open(t, folderWith(MIXED), { flags: ALL });
  assert.deepEqual(await uses(server, 'Clock.Hour'), ['Usés 中.fs 6:51?']);
  assert.match(await server.error('untrusted', 'format_file', { path: PATH }), /next: .*--trust/);
  await server.call('transaction_start');
  assert.match(await server.error('untrusted', 'rename_symbol', { symbol: 'twice', newName: 'double' }), /--trust/);
  const hour = { symbol: 'Clock.Hour', newName: 'Time' };
  assert.match(await server.error('ambiguous', 'rename_symbol', hour), /^Rules\/Usés 中\.fs L6:51\? /m);
  assert.match(await joined(server, 'rename_symbol', { ...hour, force: true }), /left as they are:\nRules\/Usés/);
  assert.match(
    await joined(server, 'rename_symbol', { symbol: 'Clock', newName: 'Watch' }),
    /modified Rules\/Usés 中\.fs\nnote : the F# compiler has not checked this/,
  );
});

test('a namespace is renamed in the F# files that declare it', async (t) => {
  const files = { 'A.fs': 'namespace Shop.Rules\ntype A = int\n', 'B.fs': 'module Shop.Rules.B\nopen Shop.Rules\n' };
  const server = await open(t, folderWith({ 'Lib.fsproj': fsproj(['A.fs', 'B.fs']), ...files }), { flags: ALL });
  await server.call('transaction_start');
  await server.call('rename_symbol', { symbol: 'namespace Shop.Rules', newName: 'Laws' });
  assert.deepEqual((await joined(server, 'transaction_preview')).match(/^\+\w.*/gm), [
    '+namespace Shop.Laws',
    '+module Shop.Laws.B',
    '+open Shop.Laws',
  ]);
});

test('its absence is unavailable, with the remedy', async (t) => {
  const folder = folderWith(LONE);
  const remedy = /fsautocomplete is not found: .*not on PATH[\s\S]*dotnet tool install --global fsautocomplete/;
  const server = await open(t, folder, { flags: ['--trust', ...ALL] });
  assert.match(await server.error('unavailable', 'get_completions', CURSOR), remedy);
  assert.match(await joined(server, 'find_references', { symbol: 'Person.Name' }), /L8:18 write/);
  for (const tool of ['find_references', 'get_symbol', 'server_status']) {
    assert.match(await joined(server, tool, tool === 'server_status' ? {} : { symbol: 'twice' }), remedy);
  }
  await server.call('transaction_start');
  assert.match(await server.error('unavailable', 'rename_symbol', { symbol: 'twice', newName: 'double' }), remedy);
  assert.match(output(['doctor'], { cwd: folder }), remedy);
});

test('a flag comes before its variable, that before FSAC_COMMAND, and that before PATH', () => {
  const [cwd, bin] = [folderWith(LONE), folderWith({ flag: '', ours: '', theirs: '', fsautocomplete: '' })];
  const found = (env, ...flags) =>
    output(['doctor', ...flags], { cwd, env: { PATH: bin, ...env } }).match(/^language server : .*\/(\w+)$/m)[1];
  const both = { FSAC_COMMAND: 'theirs', SHARPSCOPE_FSAC_COMMAND: join(bin, 'ours') };
  assert.deepEqual(
    [found(both, '--fsac-command', 'flag'), found(both), found({ FSAC_COMMAND: 'theirs' }), found({})],
    ['flag', 'ours', 'theirs', 'fsautocomplete'],
  );
  assert.match(run(['doctor', '--sandbox', '--fsac-args', '--verbose'], { cwd }).stderr, /drop them or --sandbox/);
});

test('a position or a path that is wrong is named', async (t) => {
  const server = await open(t, folderWith(MIXED), { flags: ALL });
  const complete = (code, path, line, column) => server.error(code, 'get_completions', { path, line, column });
  assert.match(await complete('invalid_args', 'App/App.csproj', 1, 1), /not an F# file/);
  assert.match(await complete('not_found', PATH, 0, 1), /no line 0/);
  assert.match(await complete('not_found', PATH, 1, 13), /no column 13; it ends at 12/);
});

const hasAll = root && existsSync(join(root, 'sdk')) && tools && existsSync(join(tools, 'fsautocomplete'));

describe('the real fsautocomplete', needs('a .NET SDK, and fsautocomplete in FSHARP_TOOLS', hasAll), async () => {
  const withServer = (flags) => trusting(['--fsac-command', join(tools, 'fsautocomplete'), ...flags]);
  const [folder, bin] = [folderWith(MIXED), folderWith()];
  const [before, settings] = [everything(folder), withServer([...ALL, '--timeout', '0'])];
  const server = await open({ after }, folder, { ...settings, env: { ...settings.env, PATH: `${bin}:/usr/bin:/bin` } });
  const text = (tool, args) => joined(server, tool, args);
  /** An editor tool waits for the load. */
  const loaded = () => server.call('get_signature_help', { path: PATH, line: 1, column: 1 });
  const addedLines = async () => (await text('transaction_preview')).match(/^\+(?!\+\+).*/gm).map((it) => it.slice(1));
  const rename = async (symbol, newName, force) => {
    const expectedSnapshot = (await server.call('get_symbol', { symbol: 'Clock' })).at(-1);
    return { symbol, newName, force, expectedSnapshot };
  };

  test('does not start for C#, and the built-in answer says that it loads', async () => {
    assert.deepEqual(await uses(server, 'Clock.Tick'), ['Clock.cs 1:58']);
    assert.deepEqual(readdirSync(settings.temporary), []);
    assert.deepEqual(await uses(server, 'Person.Name'), [
      'Types.fs 8:18',
      'Usés 中.fs 3:55?',
      'Usés 中.fs 4:44?',
      '... [built-in answer for F#: fsautocomplete is still loading; call again in a moment]',
    ]);
  });

  test('proves or drops each possible use, of F# and of C#', async () => {
    await loaded();
    assert.deepEqual(await uses(server, 'Person.Name'), ['Types.fs 8:18', 'Usés 中.fs 3:55']);
    assert.deepEqual(await uses(server, 'Pet.Name'), ['App.cs 1:46', 'Usés 中.fs 4:44']);
    assert.deepEqual(await uses(server, 'Pet.Feed(int)'), ['Usés 中.fs 5:65']);
    assert.deepEqual(await uses(server, 'Clock.Hour'), ['Usés 中.fs 6:51']);
  });

  test('gives inferred signatures', async () => {
    const answer = await text('get_symbol', { symbol: ['twice', `${PATH}:8:first`] });
    assert.deepEqual(answer.match(/^inferred : .*/gm), [
      "inferred : val twice: f: ('a -> 'a) -> x: 'a -> 'a",
      'inferred : val first: int',
    ]);
  });

  test('completes, and shows overloads', async () => {
    const typed = { path: PATH, line: 12, column: 1, typed: 'let more = pets.Head.' };
    assert.deepEqual(await server.call('get_completions', { ...typed, typed: `${typed.typed}fe` }), [
      'method Feed: Types.Pet.Feed',
    ]);
    assert.match(await text('get_completions', { ...typed, limit: 2 }), /showing 2 of 6 completions\] cursor : /);
    assert.deepEqual(await server.call('get_signature_help', { path: PATH, line: 5, column: 57 }), [
      'member Pet.Feed: food: string * grams: int -> int  // fits best\nparameter : grams',
      'member Pet.Feed: grams: int -> int',
    ]);
    assert.match(await server.error('unavailable', 'format_file', { path: PATH }), /next: .*install .*fantomas/);
  });

  test('follows an edit to a file that others depend on, and offers fixes as diffs', async () => {
    write(folder, { 'Lib/Types.fs': TYPES.replace('let pets = [ Pet "Rex" ]', 'let pets = people') });
    assert.deepEqual(await uses(server, 'Person.Name'), ['Types.fs 8:18', 'Usés 中.fs 3:55', 'Usés 中.fs 4:44']);
    write(folder, { 'Lib/Types.fs': TYPES, [PATH]: USES.replace('(people', '(peple') });
    // Nothing is known of the receiver, so the use stays possible.
    assert.deepEqual(await uses(server, 'Person.Name'), ['Types.fs 8:18', 'Usés 中.fs 3:54?']);
    assert.match(
      await text('get_code_actions', { path: PATH, line: 3 }),
      /^Replace with 'people'\n--- a\/Rules\/Usés 中\.fs\n[\s\S]*^\+let names = "😀" :: \(people \|>/m,
    );
    write(folder, { [PATH]: USES });
  });

  test('a project that it cannot load keeps its possible uses, and is named', async () => {
    write(folder, { 'Bad/Bad.fs': 'module Bad\nlet names = Types.pets |> List.map (fun it -> it.Name)\n' });
    const found = await uses(server, 'Person.Name');
    assert.deepEqual(found.slice(0, -1), ['Bad.fs 2:50?', 'Types.fs 8:18', 'Usés 中.fs 3:55']);
    assert.match(found.at(-1), /could not load Bad: the restore failed: NU1101.*No\.Such\.Package/);
    await server.call('transaction_start');
    const refusal = await server.error('ambiguous', 'rename_symbol', await rename('Person.Name', 'Title'));
    assert.match(refusal, /^Bad\/Bad\.fs L2:50\? .*\nnot checked: fsautocomplete could not load Bad/m);
    await server.call('transaction_rollback');
    write(folder, { 'Bad/Bad.fs': MIXED['Bad/Bad.fs'] });
  });

  test('refuses a rename that collides, or that changes what a name means', async () => {
    await server.call('transaction_start');
    const refusal = async (...args) => server.error('conflict', 'rename_symbol', await rename(...args));
    assert.match(await refusal('twice', 'pets'), /FS0037 at Lib\/Types\.fs L10/);
    assert.match(await refusal(`${PATH}:9:second`, 'first'), /first at Rules\/Usés 中\.fs L10 would come to mean/);
    assert.match(await refusal('twice', 'people', true), /FS0037/);
    await server.call('transaction_rollback');
  });

  test('renames in both languages, on top of the staged text', async () => {
    await server.call('transaction_start');
    await server.call('rename_symbol', await rename('Pet.Name', 'Nick'));
    await server.call('rename_symbol', await rename('Size.Large', 'Huge'));
    await server.call('rename_symbol', await rename('Lib/Types.fs:12:Initial', 'Letter'));
    await server.call('rename_symbol', await rename('Even', 'Paired'));
    await server.call('rename_symbol', await rename(`${PATH}:9:second`, 'val'));
    await server.call('rename_symbol', await rename('Clock.Hour', 'Time'));
    assert.deepEqual(await addedLines(), [
      'class App { string A() => new Types.Pet("a").Nick; Types.Size B() => Types.Size.NewHuge(1); }',
      'public class Clock { public int Time => 1; int Tick() => Tick(); }',
      '    member _.Nick = name',
      'type Size = Small | Huge of int',
      'let (|Paired|Odd|) n = if n % 2 = 0 then Paired else Odd',
      'type Person with member it.Letter = 1',
      'let calls = pets |> List.map (fun it -> it.Nick)',
      'let hours = [ Clock() ] |> List.map (fun it -> it.Time)',
      'let large = [ Huge 1 ] |> List.filter (fun it -> it.IsHuge)',
      '    let ``val`` = 2',
      '    first + ``val``',
      'let initial = people.Head.Letter',
    ]);
    assert.deepEqual(await uses(server, 'Pet.Nick'), ['App.cs 1:46', 'Usés 中.fs 4:44']);
    await server.call('transaction_commit');
    assert.deepEqual(await uses(server, 'Clock.Time'), ['Usés 中.fs 6:51']);
    assert.deepEqual(everything(folder), before);
  });

  test('its death fails the call that it was answering', async () => {
    const [id, typed] = [languageServerIn(settings.temporary), ' '.repeat(30_000)];
    const parent = readFileSync(`/proc/${id}/status`, 'utf8').match(/^PPid:\s+(\d+)/m)[1];
    const written = () => Number(readFileSync(`/proc/${parent}/io`, 'utf8').match(/^wchar: (\d+)/m)[1]);
    const enough = written() + typed.length;
    process.kill(id, 'SIGSTOP');
    const failing = server.error('unavailable', 'get_completions', { path: PATH, line: 1, column: 1, typed });
    await until(() => written() > enough);
    process.kill(id, 'SIGKILL');
    assert.match(await failing, /fsautocomplete has ended.*\nnext: call again/);
  });

  test('the next call starts it anew, and it formats with Fantomas', async () => {
    symlinkSync(join(tools, 'fantomas'), join(bin, 'fantomas'));
    write(folder, { [PATH]: 'module Uses\r\n\r\nlet one=1\r\n' });
    assert.deepEqual(await server.call('format_file', { path: PATH }), [
      `--- a/${PATH}\n+++ b/${PATH}`,
      '@@ -1,3 +1,3 @@\n module Uses\n \n-let one=1\n+let one = 1',
    ]);
    write(folder, { [PATH]: 'module Uses\n\nlet one = 1\n' });
    assert.equal(await server.text('format_file', { path: PATH }), `${PATH} needs no change`);
  });

  test('follows a change to a project, and ends when another solution is opened', async () => {
    write(folder, {
      'Lib/More.fs': 'module More\nlet names = Types.people |> List.map (fun it -> it.Name)\n',
      'Lib/Lib.fsproj': fsproj(['Types.fs', 'More.fs']),
    });
    await loaded();
    assert.deepEqual(await uses(server, 'Person.Name'), ['More.fs 2:52', 'Types.fs 8:18']);
    await server.call('switch_solution', { path: 'Base/Base.csproj' });
    await until(() => !languageServerIn(settings.temporary));
    await server.close();
    await until(() => readdirSync(settings.temporary).length === 0 && processesUsing(settings.temporary).length === 0);
  });

  test('a single call waits for it, under the framework that is analysed', () => {
    const source = lines('module Types', '#if !WINDOWS', 'let twice x = x + 1', '#endif');
    const project = fsproj(['Types.fs'], '', 'net10.0-windows;net10.0');
    const { flags, env } = withServer(['--framework', 'net10.0']);
    const cwd = folderWith({ ...LONE, 'Lib.fsproj': project, 'Types.fs': source });
    const answer = output(['call', 'get_symbol', '{"symbol": "twice"}', ...flags], { cwd, env });
    assert.match(answer, /^inferred : val twice: x: int -> int$/m);
  });

  test('a server that is killed takes it along', async () => {
    const { flags, env, temporary } = withServer([]);
    const options = { cwd: folderWith(LONE), env: environment(env), stdio: 'ignore' };
    const child = spawn(binary, ['call', 'get_symbol', '{"symbol": "twice"}', ...flags], options);
    await until(() => languageServerIn(temporary));
    // A stopped process does not notice that its input has closed.
    process.kill(languageServerIn(temporary), 'SIGSTOP');
    child.kill('SIGKILL');
    await once(child, 'exit');
    await until(() => processesUsing(temporary).length === 0 && readdirSync(temporary).length === 0);
  });

  test('a program that fails, speaks no LSP or never answers is named', async (t) => {
    const script = join(folderWith(), 'fsac');
    const become = (body) => {
      write('/', { [script]: `#!/bin/sh\n${body}\n` });
      chmodSync(script, 0o755);
    };
    const mock = trusting([...ALL, '--timeout', '0', '--fsac-command', script, '--fsac-args', '-x "a b"']);
    const server = await open(t, folderWith(LONE), mock);
    become('echo "no runtime for $1,$2" >&2; exit 3');
    assert.match(await server.error('unavailable', 'get_completions', CURSOR), /has ended.*: no runtime for -x,a b\n/);
    assert.match(await joined(server, 'get_symbol', { symbol: 'twice' }), /built-in answer for F#: .*has ended/);
    await server.call('reload_solution');
    become('echo Hello; exec sleep 600');
    assert.match(await server.error('unavailable', 'get_completions', CURSOR), /does not speak LSP: .*"Hello"/);
    become('exec sleep 600');
    const { flags, env } = trusting([...ALL, '--timeout', '4', '--fsac-command', script]);
    const late = run(['call', 'get_completions', JSON.stringify(CURSOR), ...flags], { cwd: folderWith(LONE), env });
    assert.match(late.stderr, /^timeout: fsautocomplete is still loading/);
  });
});
