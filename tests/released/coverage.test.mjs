// @ts-check
// The record itself: it must put every argument to work, or an argument that is ignored would go unnoticed.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { isDeepStrictEqual } from 'node:util';
import { releasedTools, TOOLSETS } from './support/catalogue.mjs';
import { paragraphsOf, recorded } from './support/record.mjs';
import { TRANSCRIPTS } from './support/transcripts.mjs';

const calls = TRANSCRIPTS.flatMap((file) => paragraphsOf(recorded(file))).flatMap((paragraph) => {
  const [, tool, json, answer] = /^> (\S+) (.*)\n([\s\S]*)/.exec(paragraph) ?? [];
  return tool ? [{ tool, args: JSON.parse(json), answer, succeeded: answer.startsWith('<') }] : [];
});

for (const toolset of TOOLSETS) {
  test(`the transcripts use every argument of ${toolset}`, () => {
    const idle = [];
    for (const [tool, facts] of Object.entries(releasedTools(toolset))) {
      const own = calls.filter((call) => call.tool === tool);
      if (!own.some((call) => call.succeeded)) idle.push(tool);
      for (const name of Object.keys(facts.arguments)) {
        const uses = own.filter((call) => name in call.args);
        const isAccepted = uses.some((call) => call.succeeded);
        /** @param {(typeof calls)[number]} use */
        const changesTheAnswer = ({ args: { [name]: _, ...others }, answer }) =>
          own.some((twin) => isDeepStrictEqual(twin.args, others) && twin.answer !== answer);
        // What a step does with an argument shows in the answers that follow it.
        const needsTwin = facts.annotations.readOnlyHint && !facts.required.includes(name);
        if (!isAccepted || (needsTwin && !uses.some(changesTheAnswer))) idle.push(`${tool}.${name}`);
      }
    }
    assert.deepEqual(idle, []);
  });
}
