import assert from 'node:assert/strict';
import { chmodSync, copyFileSync, cpSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { before, describe, test } from 'node:test';
import { apiCompat } from '../apicompat/apicompat.mjs';
import { agreement, ofAssemblies, ofRevisions } from '../apicompat/compare.mjs';
import { open } from './support/client.mjs';
import { needsSdk } from './support/csc.mjs';
import { commit, NEEDS_GIT } from './support/git.mjs';
import { buildApi, cartWorkspace, fixture } from './support/libraries.mjs';
import { trusting } from './support/trust.mjs';
import { appWith, csproj, folderWith, GIT, lines, slnx, write } from './support/workspace.mjs';

const ANALYZE = ['--toolsets', 'analyze'];
const WITH_GIT = { flags: ANALYZE, env: { PATH: process.env.PATH } };

describe('compare_api and ApiCompat', needsSdk(), () => {
  let assemblies;
  let theirs;
  before(() => {
    assemblies = buildApi(folderWith()).map((file) => [file]);
    theirs = apiCompat(...assemblies);
  });

  function assertAgreement(ours) {
    const { both, onlyTheirs, onlyOurs } = agreement(theirs, ours);
    assert.deepEqual({ onlyTheirs, onlyOurs }, { onlyTheirs: [], onlyOurs: [] });
    const rules = [...new Set(both.map((line) => Number(line.slice(2, 6))))].sort((a, b) => a - b);
    assert.deepEqual(rules, [1, 2, 5, 6, 7, 8, 9, 10, 11, 12, 17, 18, 19, 21]);
  }

  test('agree on two assemblies', () => assertAgreement(ofAssemblies(...assemblies)));

  test('agree on the two revisions that those were built from', NEEDS_GIT, () => {
    const root = commit(appWith({ 'Api.cs': fixture('api/Before.cs') }));
    write(root, { 'Api.cs': fixture('api/After.cs') });
    const ofSource = ofRevisions(commit(root), 'HEAD~1', 'HEAD');
    assertAgreement(ofSource);
    const breaks = (all) => all.filter(({ effect }) => effect === 'breaking').map(({ id, rule }) => [id, rule]);
    assert.deepEqual(breaks(ofSource), breaks(ofAssemblies(...assemblies)));
  });
});

describe('compare_api on revisions', NEEDS_GIT, () => {
  const ask = async (t, root, question) => (await open(t, root, WITH_GIT)).text('compare_api', question);

  test('compares each framework with the one that its users get now', async (t) => {
    const source = (condition) => lines('public class A {', `#if ${condition}`, 'public int Size;', '#endif', '}');
    const root = commit(appWith({ 'A.cs': source('true') }, csproj({ frameworks: 'net10.0;net8.0;net45' })));
    write(root, { 'A.cs': source('NET'), 'App.csproj': csproj({ frameworks: 'net10.0;netstandard2.0' }) });
    assert.equal(
      await ask(t, root, { before: 'HEAD' }),
      lines(
        'from HEAD to the working tree : 2 breaking, 0 compatible, 0 added',
        'breaking in App :',
        '  assembly App  // can no longer be used from net45',
        '  A: int Size  // no longer exists [CP0002] (net8.0 only)',
      ),
    );
  });

  test('follows a type to another project, and leaves programs out', async (t) => {
    const root = folderWith({
      'All.slnx': slnx('Old/Old.csproj', 'New/New.csproj', 'Tool/Tool.csproj'),
      'Old/Old.csproj': csproj({ items: '<ProjectReference Include="../New/New.csproj" />' }),
      'Old/A.cs': 'public class Forwarded { public int Gone; } public class Stranded { }',
      'New/New.csproj': csproj(),
      'Tool/Tool.csproj': csproj({ properties: '<OutputType>Exe</OutputType>' }),
      'Tool/A.cs': 'public class Options { }',
    });
    write(commit(root), {
      'Old/A.cs': '[assembly: System.Runtime.CompilerServices.TypeForwardedTo(typeof(Forwarded))]',
      'New/A.cs': 'public class Forwarded { } public class Stranded { }',
      'Tool/A.cs': '',
    });
    assert.equal(
      await ask(t, root, { before: 'HEAD' }),
      lines(
        'from HEAD to the working tree : 2 breaking, 1 compatible, 0 added',
        'breaking in Old :',
        '  Forwarded: int Gone  // no longer exists [CP0002]',
        '  class Stranded  // has moved to New with no forwarder [CP0001]',
        'compatible in Old :',
        '  class Forwarded  // is forwarded to New',
      ),
    );
    assert.match(await ask(t, root, { before: 'HEAD', project: 'Tool' }), /class Options {2}\/\/ no longer exists/);
  });

  test('doubts what a missing base could explain, and ignores how a file is saved', async (t) => {
    const saved = (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le');
    const root = commit(appWith({ 'A.cs': 'public class A : Absent {\npublic void M() { }\npublic void N() { } }' }));
    write(root, { 'A.cs': saved('public class A : Absent {\n\tpublic void N() { } }') });
    const blocks = await (await open(t, root, WITH_GIT)).call('compare_api', { before: 'HEAD' });
    assert.match(blocks[0], /1 breaking, 0 compatible, 0 added\n.*\n {2}\? A: void M\(\) /);
    assert.match(blocks[1], /bases were not found.*Absent/);
  });

  test('finds nothing where nothing has changed, whatever a record declares itself', async (t) => {
    const record =
      'public record A(int X) { public virtual bool Equals(A? that) => true; public sealed override string ToString() => ""; }';
    const partial =
      'public partial struct B { public B() { } public partial void M(int a); public partial void M(int b) { } }';
    const root = commit(appWith({ 'A.cs': lines(record, partial) }));
    assert.match(await ask(t, root, { before: 'HEAD' }), /: 0 breaking, 0 compatible, 0 added$/);
  });

  test('does not take a body that #if switches off for a default implementation', async (t) => {
    const members = ['int M()', 'int P'].map(
      (it, at) => `${it}\n#if NEVER\n=> 0;\n#else\n${at ? '{ get; }' : ';'}\n#endif`,
    );
    const root = commit(appWith({ 'A.cs': 'public interface I { int M() => 0; int P => 0; }' }));
    write(root, { 'A.cs': lines('public interface I {', ...members, '}') });
    assert.equal((await ask(t, root, { before: 'HEAD' })).match(/has become abstract/g).length, 2);
  });

  test('tells an F# record from the module of its name', async (t) => {
    const source = (fields) =>
      lines(
        'namespace N',
        `type A = { ${fields} }`,
        'module A =',
        '    let size (a: A) = 1',
        'type B(count: int) = class end',
      );
    const project = csproj({ items: '<Compile Include="A.fs" />' });
    const root = commit(folderWith({ 'App.fsproj': project, 'A.fs': source('X: int; Y: int') }));
    assert.match(await ask(t, root, { before: 'HEAD' }), /: 0 breaking, 0 compatible, 0 added$/);
    write(root, { 'A.fs': source('X: int') });
    const text = await ask(t, root, { before: 'HEAD' });
    assert.match(text, /Y: int {2}\/\/ no longer exists/);
    assert.doesNotMatch(text, /size|Deconstruct/);
  });

  test('names what is wrong with a question', async (t) => {
    const server = await open(t, commit(appWith({ 'A.cs': '', 'Text.dll': 'text' })), WITH_GIT);
    const error = (code, question) => server.error(code, 'compare_api', question);
    assert.match(await error('not_found', { before: 'v9' }), /no revision v9/);
    assert.match(await error('not_found', { before: 'HEAD', project: 'Absent' }), /neither side/);
    assert.match(await error('invalid_args', { before: 'HEAD..HEAD' }), /is a range/);
    assert.match(await error('invalid_args', { before: 'Text.dll', after: 'Text.dll' }), /not a portable executable/);
    await error('outside_workspace', { before: '../Old.dll', after: 'Text.dll' });
  });
});

describe('get_library_source', needsSdk(), () => {
  const OLD_BUILD = 'cache/acme.cart/1.0.0/lib/net8.0';
  let built;
  before(() => {
    built = cartWorkspace();
  });

  function workspace() {
    const root = folderWith(GIT);
    cpSync(built, root, { recursive: true });
    return root;
  }
  const sourceOf = (server, symbol) => server.text('get_library_source', { symbol });
  const total = (server) => sourceOf(server, 'Linked/User.cs:4:Total');

  test('shows a file on disk only while it is the one that was compiled', async (t) => {
    const root = workspace();
    const server = await open(t, root, { flags: ANALYZE });
    write(root, { 'vendor/Totals.cs': fixture('cart/Totals.cs').replaceAll('\n', '\r\n') });
    assert.match(await total(server), /on disk : vendor\/Totals.cs L7\n.*\npublic decimal Total\(\) => items.Sum/);
    write(root, { 'vendor/Totals.cs': fixture('cart/Totals.cs').replace('Sum', 'Max') });
    const stale = await total(server);
    assert.match(stale, /differs from the one that was compiled/);
    assert.doesNotMatch(stale, /Max/);
  });

  test('says what is wrong with a PDB', async (t) => {
    const root = workspace();
    const server = await open(t, root, { flags: ANALYZE });
    const pdb = join(root, OLD_BUILD, 'Acme.Cart.pdb');
    write(root, { [`${OLD_BUILD}/Acme.Cart.pdb`]: readFileSync(pdb).subarray(0, 100) });
    assert.match(await total(server), /Acme.Cart.pdb cannot be read: it is truncated or damaged/);
    copyFileSync(join(built, OLD_BUILD, 'Acme.Cart.pdb'), pdb);
    copyFileSync(join(root, 'cache/acme.cart/2.0.0/ref/net8.0/Acme.Cart.dll'), join(root, OLD_BUILD, 'Acme.Cart.dll'));
    assert.match(await total(server), /Acme.Cart.pdb is of another build/);
    rmSync(pdb);
    assert.match(await total(server), /Acme.Cart.dll has no PDB/);
  });

  /** A stand-in for ILSpy's tool, which no registry here has. It notes its arguments, and runs `script`. */
  function withDecompiler(script) {
    const folder = folderWith({ ilspycmd: `#!/bin/sh\nprintf '%s\\n' "$@" >> "$0.log"\n${script}\n` });
    chmodSync(join(folder, 'ilspycmd'), 0o755);
    const { env, flags } = trusting(ANALYZE);
    const log = () => readFileSync(join(folder, 'ilspycmd.log'), 'utf8').trim().split('\n');
    return { env: { ...env, PATH: `${folder}:${env.PATH}` }, flags, log };
  }

  test('decompiles under --trust what has no source, and cuts the member out', async (t) => {
    const root = workspace();
    const made =
      'namespace Acme; public class Cart { public void Add(string item) { B(); } public void Add(Item item) { A(); } }';
    const decompiler = withDecompiler(`echo '${made}'`);
    const server = await open(t, root, decompiler);
    const text = await sourceOf(server, 'Linked/User.cs:3:Add');
    assert.match(text, /SourceLink : https:\/\/example.org\/acme\/1f3c\/vendor\/Cart.cs\n/);
    assert.match(text, /\ndecompiled : cache\/.*Acme.Cart.dll\npublic void Add\(Item item\) \{ A\(\); \}$/);
    assert.match(await sourceOf(server, 'Embedded/User.cs:3:Add'), /embedded : /);
    const words = decompiler.log();
    assert.deepEqual(words.slice(0, 4), ['--disable-updatecheck', '--type', 'Acme.Cart', '--referencepath']);
    assert.deepEqual(
      words.filter((word) => word.endsWith('.dll')),
      [join(root, OLD_BUILD, 'Acme.Cart.dll')],
    );
  });

  test("decompiles the class library from the runtime's assembly, behind its forwarders", async (t) => {
    const made = 'namespace System.Collections.Generic; public class List<T> { public void Clear() { Wipe(); } }';
    const decompiler = withDecompiler(`echo '${made}'`);
    const text = await sourceOf(await open(t, workspace(), decompiler), 'M:System.Collections.Generic.List`1.Clear');
    assert.match(text, /decompiled : .*System.Private.CoreLib.dll\npublic void Clear\(\) \{ Wipe\(\); \}$/);
    assert.equal(decompiler.log()[2], 'System.Collections.Generic.List`1');
  });

  test('starts no decompiler without --trust, and reports one that fails or is absent', async (t) => {
    const root = workspace();
    const decompiler = withDecompiler('echo "Could not find type" >&2; exit 70');
    const add = async (settings) => sourceOf(await open(t, root, settings), 'Linked/User.cs:3:Add');
    assert.match(await add({ env: decompiler.env, flags: ANALYZE }), /decompiling needs --trust/);
    assert.throws(decompiler.log, /ENOENT/);
    assert.match(await add(decompiler), /ilspycmd failed: Could not find type\n/);
    assert.match(await add(trusting(ANALYZE)), /ilspycmd is not on PATH/);
  });
});
