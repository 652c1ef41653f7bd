/** Test options for a test that needs something from outside: a loud skip without it, and a failure under CI. */
export function needs(what, present) {
  if (present) return {};
  if (process.env.CI === 'true') throw new Error(`CI must provide ${what}`);
  console.error(`SKIPPED: this suite needs ${what}`);
  return { skip: `needs ${what}` };
}
