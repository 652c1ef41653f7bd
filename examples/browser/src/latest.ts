import { causeOf, sentence } from './format';

/**
 * One panel's questions. Only the answer to the latest is shown, and a question that is overtaken while it waits is
 * never asked, so a held arrow key does not pile up work for the analysis.
 */
export class Latest {
  readonly #onFailure: (cause: string) => void;
  #turn = 0;
  #queue = Promise.resolve();

  constructor(onFailure: (cause: string) => void) {
    this.#onFailure = onFailure;
  }

  ask<T>(question: () => Promise<T>, show: (answer: T) => void): void {
    const turn = ++this.#turn;
    this.#queue = this.#queue.then(async () => {
      if (turn !== this.#turn) return;
      try {
        const answer = await question();
        if (turn === this.#turn) show(answer);
      } catch (error) {
        if (turn === this.#turn) this.#onFailure(sentence(causeOf(error)));
      }
    });
  }

  cancel(): void {
    this.#turn++;
  }
}
