/** Notifications turn `[label](command:…)` into a link, and a file's name or a corpus's text must never become one. */
export function withoutLinks(message: string): string {
  return message.replaceAll("](", "] (");
}
