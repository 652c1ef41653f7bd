/**
 * The places that were visited, behind the browser's Back and Forward. The browser's history may be stored or synced,
 * so it gets only a key for each, and no name from the user's files.
 */
export class Trail<Visit> {
  readonly #visits = new Map<string, Visit>();
  #count = 0;

  constructor(onReturn: (visit: Visit) => void) {
    history.scrollRestoration = 'manual';
    addEventListener('popstate', ({ state }) => {
      const visit = this.#visits.get(state);
      if (visit) onReturn(visit);
    });
  }

  /** The entries of an earlier solution stay in the history, and lead nowhere. */
  clear(): void {
    this.#visits.clear();
  }

  add(visit: Visit): void {
    // The start of the page tells these keys from those of before a reload.
    const key = `${performance.timeOrigin}-${++this.#count}`;
    if (this.#visits.size === 0) history.replaceState(key, '');
    else history.pushState(key, '');
    this.#visits.set(key, visit);
  }

  replace(visit: Visit): void {
    this.#visits.set(history.state, visit);
  }
}
