/** Throws on a key that is not known, so that a misspelt option is never silently ignored. */
export function refuseUnknownKeys(subject: string, given: object, known: readonly string[]): void {
  for (const key in given) {
    if (!known.includes(key)) {
      throw new TypeError(`Unknown key "${key}" in ${subject}. The keys are: ${known.join(", ")}.`);
    }
  }
}

export function expect(holds: unknown, what: string): asserts holds {
  if (!holds) {
    throw new TypeError(`Expected ${what}.`);
  }
}

export function isOptional(value: unknown, type: string): boolean {
  return value === undefined || typeof value === type;
}
