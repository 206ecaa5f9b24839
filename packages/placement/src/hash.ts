// The answers of `stable` are a stored format, and they rest on every constant in this file.

export const GOLDEN_RATIO = 0x9e3779b9 | 0;

/** MurmurHash3's finaliser: a one-to-one scramble of 32 bits. */
export function mix(word: number): number {
  const first = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return second ^ (second >>> 16);
}

/** 32 bits from the UTF-16 code units of a text. Two seeds make a 64-bit hash. */
export function hashText(text: string, seed: number): number {
  let state = Math.imul(seed, GOLDEN_RATIO);
  for (let at = 0; at < text.length; at++) {
    state = Math.imul(state ^ text.charCodeAt(at), 0xcc9e2d51);
    state ^= state >>> 15;
  }
  return mix(state ^ text.length);
}

/** A shuffled copy whose order depends on the paths and the seed alone. */
export function inHashOrder<Node extends { path: string }>(
  nodes: readonly Node[],
  seed: number,
): Node[] {
  return nodes
    .map((node) => ({ node, rank: hashText(node.path, seed) }))
    .sort((a, b) => a.rank - b.rank || (a.node.path < b.node.path ? -1 : 1))
    .map(({ node }) => node);
}
