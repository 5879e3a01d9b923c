// Flags that outlive a page load, so that the element knows whether to fetch the rest at once.
// The conversation itself is the client's to keep.

const AREAS = {
  /** The bubble is open. */
  open: "sessionStorage",
  /** A message is being written. */
  writing: "sessionStorage",
  /** A message has been sent. */
  used: "localStorage",
  /** Staff may write. */
  awaited: "localStorage",
} as const;

type Flag = keyof typeof AREAS;

const keyOf = (chat: Element, flag: Flag) =>
  `callgate-chat:${flag}:${chat.getAttribute("endpoint") ?? chat.id}`;

export function readFlag(chat: Element, flag: Flag): boolean {
  try {
    return window[AREAS[flag]].getItem(keyOf(chat, flag)) !== null;
  } catch {
    return false;
  }
}

export function writeFlag(chat: Element, flag: Flag, isSet: boolean): void {
  try {
    const area = window[AREAS[flag]];
    if (isSet) {
      area.setItem(keyOf(chat, flag), "");
    } else {
      area.removeItem(keyOf(chat, flag));
    }
  } catch {
    // Storage is blocked or full. The chat works, and only forgets.
  }
}
