import { isSlipFor } from "../typeNames";
import { spellTag, type TagStyle } from "./tagStyle";

/** The tags that a malformed one may stand for: with a type of the file if one is near, and else with its own. */
export function respellings(label: string, style: TagStyle, types: readonly string[]): string[] {
  const plain = label.normalize("NFKC");
  const [, prefix, sign, rest] = /^([bimelsu])([-_–—:. ]*)(\p{L}.*)$/iu.exec(plain) ?? [];
  const [, start, suffix] = /^(.+?)[-_–—:. ]+([bimelsu])$/i.exec(plain) ?? [];
  const asWritten = (type: string): string | undefined => types.find((one) => one.toLowerCase() === type.toLowerCase());
  const tag = (letter: string, type: string): string => spellTag(letter.toUpperCase(), type, style);
  const whole = asWritten(plain);
  if (whole) return [tag("B", whole), tag("I", whole)];
  if (prefix && (sign || meantType(rest!, types))) return [tag(prefix, meantType(rest!, types) ?? rest!)];
  if (suffix) return [tag(suffix, meantType(start!, types) ?? start!)];
  const type = meantType(plain, types) ?? plain;
  return /^\p{L}{2,}$/u.test(plain) ? [tag("B", type), tag("I", type)] : [];
}

function meantType(typed: string, types: readonly string[]): string | undefined {
  return types.find((type) => type === typed) ?? types.find((type) => isSlipFor(typed, type));
}
