// Reads a page's report of its conversation. A visitor can forge it, so no line of it counts as staff's.
import { type Body, expectMember, readKey } from "../../calls/requests.js";
import { digestOf } from "../../store/digest.js";
import type { ModelRequest } from "../plugin.js";
import { CONVERSATION_LIMITS } from "./limits.js";
import { type Line, storable } from "./lines.js";

/** The body of `POST /conversation`. */
export interface PageReport {
  /** The page's id for the conversation. */
  conversation: string;
  lines: Line[];
  /** Whether the page asks the model through the relay, which then keeps the replies itself. */
  isRelayed: boolean;
  /** The `seq` of the last message of staff that the page has. */
  heard: number | undefined;
}

/** By the type of an entry in the client's transcript. A call's text is its key. */
const SPEAKERS = new Map<unknown, Line["speaker"]>([
  ["user", "user"],
  ["assistant", "assistant"],
  ["call", "call"],
  ["outcome", "call"],
]);

/** Text that the client sends in the `user` role, but that the visitor did not write. */
const DATA_OPENING = "[Data from the application";
const CLOCK = /^\[Visitor's clock: .*\]\s*/;

function isCount(value: unknown): value is number {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}

function pageLine(place: (string | number)[], speaker: Line["speaker"], text: string): Line {
  return { id: digestOf(...place, speaker, text), speaker, source: "client", text: storable(text) };
}

export function readPageReport(sessionId: string, body: Body): PageReport {
  const { linesPerRequest } = CONVERSATION_LIMITS;
  const { said = [], from = 0, heard, isRelayed } = body;
  const conversation = readKey(body.conversation, "conversation");
  const what = `a list of at most ${linesPerRequest} { type, text }`;
  expectMember(Array.isArray(said) && said.length <= linesPerRequest, "said", what);
  expectMember(isCount(from), "from", "a whole number");
  expectMember(heard === undefined || isCount(heard), "heard", "a whole number");

  const lines = said.flatMap((entry, index) => {
    const { type, text } = Object(entry);
    expectMember(typeof text === "string", "said", what);
    const speaker = SPEAKERS.get(type);
    return speaker && text.trim()
      ? pageLine([sessionId, conversation, from + index], speaker, text)
      : [];
  });
  return { conversation, lines, isRelayed: isRelayed === true, heard };
}

/** The visitor's message that a request to the relay ends in, if it ends in one. */
export function latestWords({ requester, conversation = "", messages }: ModelRequest): Line[] {
  const { role, content, parts } = Object(messages.at(-1));
  const given = content ?? parts;
  const pieces: unknown[] = Array.isArray(given) ? given.map((part) => part?.text) : [given];
  const text = pieces
    .filter((piece) => typeof piece === "string")
    .filter((piece) => !piece.startsWith(DATA_OPENING))
    .join("\n")
    .replace(CLOCK, "");
  return role === "user" && text.trim()
    ? [pageLine([requester.sessionId, conversation, "relay", messages.length], "user", text)]
    : [];
}
