/** Numbers that stand for texts in a learner, where joining and comparing strings would cost more than the learning. */

/** FNV-1a. */
export function hash(text: string): number {
  let value = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) value = Math.imul(value ^ text.charCodeAt(index), 0x01000193);
  return mix(value, 0);
}

/** Thirty bits stay a small integer, which a Map finds fastest. */
export function mix(first: number, second: number, third?: number): number {
  let value = Math.imul(Math.imul(first + 1, 0x9e3779b1) ^ second, 0x85ebca6b);
  value = Math.imul(value ^ (value >>> 15), 0xc2b2ae35);
  value = (value ^ (value >>> 13)) >>> 2;
  return third === undefined ? value : mix(value, third);
}
