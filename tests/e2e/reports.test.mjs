import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { test } from 'node:test';
import Ajv from 'ajv';
import { run } from './support/binary.mjs';
import { appWith, csproj, folderWith, GIT } from './support/workspace.mjs';

const require = createRequire(import.meta.url);
const isSarif = new Ajv({ schemaId: 'auto', allErrors: true })
  .addMetaSchema(require('ajv/lib/refs/json-schema-draft-04.json'))
  .compile(require('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json'));

const FAULTY = 'class A { void M() { System.Threading.Thread.Sleep(9); Absent(); } }';

function sarif(command, cwd) {
  const { status, stdout } = run([command, '--format', 'sarif'], { cwd });
  const log = JSON.parse(stdout);
  assert.ok(isSarif(log), JSON.stringify(isSarif.errors));
  return { status, ...log.runs[0] };
}

test('the schema check can fail', () => {
  assert.equal(isSarif({ version: '2.1.0', runs: [{ tool: {} }] }), false);
});

for (const [command, id, column] of [
  ['check', 'CS0103', 56],
  ['lint', 'SSC1012', 46],
]) {
  test(`${command} exits with 1 on a finding, as text and as JSON`, () => {
    const cwd = appWith({ 'A.cs': FAULTY });
    const [text, json] = [run([command], { cwd }), run([command, '--format', 'json'], { cwd })];
    assert.deepEqual([text.status, json.status], [1, 1]);
    assert.match(text.stdout, new RegExp(`^A\\.cs L1:${column} \\w+ ${id}: `, 'm'));
    const [finding, ...others] = JSON.parse(json.stdout).findings.entries;
    assert.deepEqual([finding.id, finding.column, others], [id, column, []]);
  });

  test(`${command} writes valid SARIF, with paths from the repository's root`, () => {
    const root = folderWith({ ...GIT, 'src/App.csproj': csproj(), 'src/a b#.cs': FAULTY });
    const { status, results, tool } = sarif(command, join(root, 'src'));
    assert.deepEqual([status, results.length, results[0].ruleId, tool.driver.rules[0].id], [1, 1, id, id]);
    assert.deepEqual(results[0].locations[0].physicalLocation, {
      artifactLocation: { uri: 'src/a%20b%23.cs', uriBaseId: 'SRCROOT' },
      region: { startLine: 1, startColumn: column },
    });
  });

  test(`${command} exits with 0 on sound code, or on a path without findings`, () => {
    const { status, results } = sarif(command, appWith({ 'A.cs': 'class A { }' }));
    assert.deepEqual([status, results], [0, []]);
    assert.equal(run([command, 'B.cs'], { cwd: appWith({ 'A.cs': FAULTY, 'B.cs': 'class B { }' }) }).status, 0);
  });
}
