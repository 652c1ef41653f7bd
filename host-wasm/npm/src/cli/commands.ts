import { messageOf, toSharpscopeError } from '../error.js';
import { Analyzer } from './analyzer.js';
import type { Plan } from './plan.js';
import { type Sdk, serve } from './server.js';

/** A failed call, which is printed with its code. Other errors end the process before any call. */
class CallFailure extends Error {}

/** The command line on the WebAssembly module. Returns the exit code. */
export async function run(words: string[]): Promise<number> {
  process.stdout.on('error', () => {});
  const analyzer = new Analyzer(words);
  // Only the server needs the SDK, but waiting to learn whether this is one would delay its handshake.
  const sdk = import('./sdk.js');
  try {
    return await follow(await analyzer.planned, analyzer, sdk);
  } catch (error) {
    const { cause, next } = toSharpscopeError(error);
    console.error(error instanceof CallFailure ? error.message : `${cause}\nnext: ${next}`);
    return 1;
  } finally {
    analyzer.stop();
  }
}

async function follow(plan: Plan, analyzer: Analyzer, sdk: Promise<Sdk>): Promise<number> {
  switch (plan.kind) {
    case 'exit':
      process.stderr.write(plan.stderr);
      process.stdout.write(plan.stdout);
      return plan.code;
    case 'serve':
      await serve(plan, analyzer, sdk);
      return 0;
    case 'call':
      print(await answer(analyzer, plan.tool, plan.args, plan.isTyped), plan.isTyped);
      return 0;
    case 'report': {
      const { text, passed } = (await answer(analyzer, plan.tool, plan.args, true)) as {
        text: string;
        passed: boolean;
      };
      print(text, false);
      return passed ? 0 : 1;
    }
    case 'doctor':
      await analyzer.load();
      print(await analyzer.doctor(plan.isTyped), plan.isTyped);
      return 0;
  }
}

function print(answer: unknown, isTyped: boolean): void {
  process.stdout.write(`${isTyped ? JSON.stringify(answer, null, 2) : [answer].flat().join('\n')}\n`);
}

async function answer(analyzer: Analyzer, tool: string, args: unknown, isTyped: boolean): Promise<unknown> {
  for (const line of await analyzer.load()) console.error(line);
  return analyzer
    .call(tool, args, isTyped)
    .catch((error: unknown) => Promise.reject(new CallFailure(messageOf(error))));
}
