const LONGEST_QUOTE = 60;

/** A user's text for a message: short, on one line, and with invisible characters spelled out. */
export function quote(text: string): string {
  const short = text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text;
  return `"${short.replace(/(?! )[\p{C}\p{Z}]/gu, spell)}"`;
}

function spell(character: string): string {
  const escape = { "\t": "\\t", "\n": "\\n", "\r": "\\r" }[character];
  return escape ?? `<U+${character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, "0")}>`;
}

export function counted(count: number, singular: string, plural = `${singular}s`): string {
  return `${count < 1000 ? count : count.toLocaleString("en-US")} ${count === 1 ? singular : plural}`;
}
