/** A repeatable source of choices for property tests (xorshift32). */
export function seeded(seed) {
  let state = Math.imul(seed, 0x9e3779b1) || 1;
  const below = (limit) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return Math.floor(((state >>> 0) / 2 ** 32) * limit);
  };
  return {
    below,
    chance: (probability) => below(1000) < probability * 1000,
    pick: (choices) => choices[below(choices.length)],
    some: (most, make) => Array.from({ length: below(most + 1) }, make),
  };
}
