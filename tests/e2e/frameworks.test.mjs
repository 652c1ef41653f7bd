import assert from 'node:assert/strict';
import { test } from 'node:test';
import { doctor } from './support/binary.mjs';
import { assertSameItems, NO_MATCH, open, signatures, typesIn } from './support/client.mjs';
import { appWith, csproj, lines } from './support/workspace.mjs';

const orGreater = (prefix, versions) => versions.split(' ').map((version) => `${prefix}${version}_OR_GREATER`);
const project = (frameworks, flags) => doctor(appWith({}, csproj({ frameworks })), flags).projects[0];

for (const [framework, symbols] of Object.entries({
  'net8.0': [
    'NET',
    'NET8_0',
    'NETCOREAPP',
    ...orGreater('NET', '5_0 6_0 7_0 8_0'),
    ...orGreater('NETCOREAPP', '1_0 1_1 2_0 2_1 2_2 3_0 3_1'),
  ],
  'netstandard2.0': ['NETSTANDARD', 'NETSTANDARD2_0', ...orGreater('NETSTANDARD', '1_0 1_1 1_2 1_3 1_4 1_5 1_6 2_0')],
  net462: ['NETFRAMEWORK', 'NET462', ...orGreater('NET', '20 30 35 40 45 451 452 46 461 462')],
})) {
  test(`${framework} has its implicit symbols`, () => {
    assertSameItems(project(framework).defines, ['DEBUG', 'TRACE', ...symbols]);
  });
}

test('--configuration Release swaps DEBUG for RELEASE', () => {
  const { defines } = project('net8.0', ['--configuration', 'Release']);
  assertSameItems(
    defines.filter((symbol) => !symbol.startsWith('NET')),
    ['RELEASE', 'TRACE'],
  );
});

for (const [frameworks, newest] of [
  ['net48;net10.0;net8.0;netstandard2.1', 'net10.0'],
  ['net48;netstandard2.0;netstandard1.3', 'netstandard2.0'],
  ['net462;net48', 'net48'],
]) {
  test(`the newest of ${frameworks} is ${newest}`, () => {
    const loaded = project(frameworks);
    assert.equal(loaded.framework, newest);
    assertSameItems(loaded.frameworks, frameworks.split(';'));
  });
}

const multi = appWith(
  {
    'A.cs': lines('class Everywhere { }', '#if NET', 'class Modern { }', '#else', 'class Legacy { }', '#endif'),
    'Shim.cs': 'class Shim { }',
  },
  csproj({
    frameworks: 'net48;net8.0;net10.0',
    items: `<Compile Remove="Shim.cs" Condition="'$(TargetFramework)' != 'net48'" />`,
  }),
);

test('a type is listed once, under the newest framework or the one asked for', async (t) => {
  assert.deepEqual(signatures(await typesIn(t, multi)), ['class Everywhere', 'class Modern']);
  const legacy = await typesIn(t, multi, { flags: ['--framework', 'net48'] });
  assert.deepEqual(signatures(legacy), ['class Everywhere', 'class Legacy', 'class Shim']);
});

test('a miss says so when the name occurs in code that is switched off, and only then', async (t) => {
  const server = await open(t, multi);
  const answer = await server.text('get_class_documentation', { typeDeclaration: 'class Legacy' });
  assert.match(answer, /^\(no match\)\n(.*\n)*\.\.\. \[switched off: .*A\.cs/);
  assert.match(
    (await server.call('find_inheritance', { typeDeclaration: 'class Legacy' })).at(-1),
    /^\.\.\. \[switched off: /,
  );
  assert.deepEqual(await server.call('find_inheritance', { typeDeclaration: 'Zzzzqq' }), [NO_MATCH]);
});
