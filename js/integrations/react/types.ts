// What useCallgate gives. docs/react.md explains it.
import type { ConfirmRequest, Standing } from "../../client/types.js";
import type { Choices, Outcome, Preview, Problem } from "../../core/types.js";
import type { WordedLine } from "../../wording/preview.js";

export interface ChatMessage {
  /** Stays the same while the text grows, so it suits a `key`. */
  id: number;
  /** `staff` is a person on the site's team, whose text is plain. */
  role: "user" | "assistant" | "staff";
  text: string;
  /** That person's name, if it may be shown. */
  by?: string;
}

export interface ChatCall {
  key: string;
  tool: string;
  /** `preparing` while the model writes the call. */
  status: "preparing" | Outcome["status"];
  outcome?: Outcome;
  /** The `id` of the message that it follows. A write that did not happen follows the whole reply. */
  after: number;
  /** The tool's `view`, in the page's language and formats. */
  view?: WordedLine[] | undefined;
  /** For a write that has ended: when, what was agreed to, and the owner's reason for a refusal. */
  receipt?: { at: string | undefined; lines: WordedLine[]; reason: string } | undefined;
}

/** A call that waits for the visitor. It never changes: an edit gives a new card. */
export interface ChatCard
  extends Pick<ConfirmRequest, "key" | "tool" | "arguments" | "args" | "problems" | "codeSentTo"> {
  /** The tool's title, in the page's language. */
  title: string;
  preview: Preview | undefined;
  /** The preview's lines, in the page's language and formats. */
  lines: WordedLine[];
  /** The preview that the visitor had confirmed, if the call came back because that changed. */
  changed: Preview | undefined;
  choices: Choices | undefined;
  /** The rules that will send the call to staff once it is confirmed. */
  escalation: readonly Problem[] | undefined;
  /** Checks other arguments, and replaces the card with theirs. Nothing runs. */
  edit(edited: string | object): Promise<void>;
  /** Confirms the latest edit, or other arguments. Nothing runs unless the preview is this card's. */
  confirm(answer?: { arguments?: string | object } | object): void;
  decline(): void;
}

export interface ChatState extends Standing {
  messages: readonly ChatMessage[];
  calls: readonly ChatCall[];
  card: ChatCard | undefined;
  /** `waiting` is for the visitor's answer to the card. */
  status: "connecting" | "ready" | "replying" | "waiting" | "stopped" | "error";
  /** A `ClientError`, `LoadError` or `ManifestError`. Its message is not meant for the visitor. */
  error: Error | undefined;
  /** The text of `setDraft`, which this tab keeps. A message that could not be sent comes back here. */
  draft: string;
  /** The visitor has verified an email address. */
  isGuest: boolean;
  /** Whether a link in the model's reply may work. Show any other as text. */
  mayLink(address: string): boolean;
}

export interface ChatActions {
  /** Resolves when the reply has ended. It declines a waiting card, and cuts a reply short. */
  send(text: string): Promise<void>;
  setDraft(text: string): void;
  stop(): void;
  /** Goes on after an error or a stop. */
  retry(): Promise<void>;
  /** Forgets the conversation. */
  reset(): Promise<void>;
  /** Ends a verified guest's session, and with it the conversation. */
  signOut(): Promise<void>;
}
