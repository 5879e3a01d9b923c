// The stored conversation, and every change that can be made to it. Other files only read a
// `State`, and pass these changes to `Conversation.edit`.
//
//   idle ──> calling ──> answering ──> idle | calling | cut | refused
//               └──> dropping ──┘
//
// Each turn of the model leads to idle, calling or cut, whichever phase it began in.
import type { Outcome } from "../../core/types.js";
import { toVerdict } from "../../core/verdict.js";
import type { Format, Message, UserInput } from "../../core/wire-types.js";
import { hasEnded, type Job } from "../calls/job.js";
import type { Session } from "../connection.js";
import { newKey } from "../storage.js";
import type { StaffMessage, TranscriptEntry } from "../types.js";

/** A call of the model's last turn. */
export interface TurnJob extends Job {
  /** The provider's id for the call. */
  id: string;
  /** The call was denied for a reason that no other call can change. It is not checked again. */
  isRefused: boolean;
  outcome?: Outcome;
}

/** A call that the model was told is pending. */
export interface WaitingJob extends Job {
  /** The call repeats another waiting one. The model hears only of that one's end. */
  isRepeat: boolean;
  /** The call was made in an earlier session, and only its tool is known. */
  isInherited?: boolean;
}

export type Phase =
  /** The model has answered everything in the history. */
  | { name: "idle" }
  /** The last turn's calls lack results. After a stop they are dropped: declined, if not begun. */
  | { name: "calling" | "dropping"; jobs: TurnJob[] }
  /** The history ends in something that the model has yet to answer. */
  | { name: "answering" }
  /** The answer was cut short. `historyLength` is the history's length without it. */
  | { name: "cut"; historyLength: number }
  /** The provider refused the latest message, which was left out. */
  | { name: "refused" };

export interface MutableState {
  id: string;
  phase: Phase;
  /** What the visitor saw. A call holds its place as `call` until it has an outcome. */
  transcript: (TranscriptEntry | { type: "call"; outcome: { key: string } })[];
  /** What the model is sent. */
  model: {
    /** The provider's own messages, with the format and the session's edition that they suit. */
    history: Message[];
    format?: Format | undefined;
    edition?: string | undefined;
    /** What the next request adds to the history. */
    inbox: UserInput[];
    /** Where in the transcript the calls of the history's last exchange begin. */
    exchangeStart?: number | undefined;
  };
  /** The reply to the visitor's last message. */
  reply: {
    turns: number;
    /** The identities of the calls that were declined during it. */
    declined: string[];
    /** The model is not asked again until the visitor writes or retries. */
    isStopped?: boolean | undefined;
    /** The model's last text broke off. It is removed from the transcript when the model retries. */
    hasFragment?: boolean | undefined;
  };
  waiting: WaitingJob[];
  /** The keys of the session's inherited calls that have been taken into `waiting`. */
  inherited: string[];
  staff: {
    /** How many transcript entries the endpoint has, once it keeps this conversation. */
    sent?: number | undefined;
    /** The number of the last message from staff. */
    received?: number | undefined;
    /** These two are described at `Standing`. */
    isOpen?: boolean | undefined;
    isHeld?: boolean | undefined;
  };
}

export type State = { readonly [Key in keyof MutableState]: Readonly<MutableState[Key]> };

export type Change = (state: MutableState) => void;

export function newState(): MutableState {
  return {
    id: newKey(),
    phase: { name: "idle" },
    transcript: [],
    model: { history: [], inbox: [] },
    reply: { turns: 0, declined: [] },
    waiting: [],
    inherited: [],
    staff: {},
  };
}

/** Whether there are calls to settle, or something that the model has yet to answer. */
export function hasWork({ manifest }: Session, { phase, model, reply }: State): boolean {
  // The model's answer to a late outcome counts against the turns of the visitor's last message.
  // Otherwise each answer could start another background call, without end.
  const hasNews = model.inbox.length > 0 && reply.turns < manifest.limits.turnsPerMessage;
  return "jobs" in phase || (!reply.isStopped && (phase.name === "answering" || hasNews));
}

/** Whether this is text from the user's side. Two formats also put results in user messages. */
function isUserText(message: Message | undefined): boolean {
  const { role, content, parts } = Object(message);
  return role === "user" && typeof (content ?? parts?.[0]?.text) === "string";
}

/** Where each exchange begins: what the user's side said, and then all that answered it. */
export function exchangeStarts(history: Message[]): number[] {
  return [...history.keys()].filter(
    (at) => isUserText(history[at]) && !isUserText(history[at - 1]),
  );
}

/** Adds the calls that an earlier session left waiting, each only once. */
export function inherit(state: MutableState, { inherited = [], token }: Session): void {
  for (const { key, tool } of inherited.filter(({ key }) => !state.inherited.includes(key))) {
    const verdict = toVerdict({ decision: "confirm", tool, run: "server", effect: "write" });
    const job = { key, token, name: tool, arguments: "", strict: false, verdict, isSent: true };
    state.inherited.push(key);
    state.waiting.push({ ...job, checkedAt: Date.now(), isRepeat: false, isInherited: true });
  }
}

function dropCalls({ phase }: MutableState): void {
  if (phase.name === "calling") {
    phase.name = "dropping";
  }
}

/** Puts an outcome in its call's place in the transcript, or at the end if the call has none. */
function putOutcome({ transcript }: MutableState, given: Outcome): void {
  // What only the card shows is not stored, since it can be made from what the visitor typed.
  const { preview: _preview, choices: _choices, escalation: _escalation, ...outcome } = given;
  const at = transcript.findIndex(
    (entry) => "outcome" in entry && entry.outcome.key === outcome.key,
  );
  transcript[at < 0 ? transcript.length : at] = { type: "outcome", outcome };
}

/** Keeps the model from asking for the same call again before the visitor has written. */
function noteDeclined({ reply }: MutableState, { identity }: Job): void {
  if (identity) {
    reply.declined.push(identity);
  }
}

// What the visitor does.

/** With `keepsCalls`, a card that is open stays open. */
export function visitorWrote(text: string, keepsCalls = false): Change {
  return (state) => {
    state.transcript.push({ type: "user", text });
    state.model.inbox.push({ text });
    state.reply = { turns: 0, declined: [] };
    if (state.phase.name === "cut") {
      state.phase = { name: "idle" };
    } else if (!keepsCalls) {
      dropCalls(state);
    }
  };
}

export function stopped(session: Session): Change {
  return (state) => {
    state.reply.isStopped ||= hasWork(session, state);
    dropCalls(state);
  };
}

export const retried: Change = (state) => {
  state.reply.isStopped = false;
  if (state.phase.name === "cut") {
    state.model.history.length = state.phase.historyLength;
    state.reply.turns = 0;
    state.phase = { name: "answering" };
  }
};

/** Empties the conversation. Waiting writes and staff's state carry over. */
export const restarted: Change = (state) => {
  const { waiting, inherited, staff } = state;
  Object.assign(state, newState(), {
    waiting: waiting.filter((job) => job.verdict.effect !== "read" && !job.isRepeat),
    inherited,
    staff: { ...staff, sent: undefined },
  });
};

// What the model does.

/** `isFragment` is false for text that the visitor stopped, which a retry leaves in place. */
export function modelWrote(text: string, isFragment: boolean): Change {
  return (state) => {
    state.transcript.push({ type: "assistant", text });
    state.reply.hasFragment = isFragment;
  };
}

export const fragmentDropped: Change = (state) => {
  const at = state.transcript.findLastIndex(({ type }) => type === "assistant");
  state.transcript = state.transcript.filter((_, index) => index !== at);
  state.reply.hasFragment = false;
  state.staff.sent &&= state.transcript.length;
};

interface EndedTurn extends Pick<MutableState["model"], "format" | "edition"> {
  /** What the model was sent. */
  sent: Message[];
  /** How many entries of the inbox that included. */
  inputs: number;
  answer: Message[];
  jobs: TurnJob[];
  isCutShort: boolean;
  hasText: boolean;
  isStopped: boolean;
}

export function turnEnded(turn: EndedTurn): Change {
  const { sent, inputs, answer, jobs, format, edition, isCutShort } = turn;
  return (state) => {
    const { model, reply, transcript } = state;
    Object.assign(model, { history: [...sent, ...answer], format, edition });
    if (inputs > 0) {
      model.inbox.splice(0, inputs);
      model.exchangeStart = transcript.length;
    }
    reply.turns++;
    reply.hasFragment = isCutShort && turn.hasText;
    reply.isStopped &&= jobs.length > 0;
    transcript.push(...jobs.map(({ key }) => ({ type: "call", outcome: { key } }) as const));
    if (jobs.length > 0) {
      state.phase = { name: turn.isStopped ? "dropping" : "calling", jobs };
    } else {
      state.phase = isCutShort ? { name: "cut", historyLength: sent.length } : { name: "idle" };
    }
  };
}

export const outOfTurns: Change = (state) => {
  state.phase = { name: "idle" };
};

/**
 * Drops the latest exchange, which the provider has refused, or it would refuse every later request
 * too. The model still learns how each call ended, so that it repeats none.
 */
export const providerRefused: Change = (state) => {
  const { model, reply, transcript } = state;
  const outcomes = model.inbox.flatMap((input) => ("data" in input ? [input.data] : []));
  if (state.phase.name === "answering") {
    model.history.length = exchangeStarts(model.history).at(-1) ?? 0;
    const calls = transcript.slice(model.exchangeStart);
    outcomes.unshift(...calls.flatMap((entry) => ("outcome" in entry ? entry.outcome : [])));
  }
  model.inbox = outcomes.map((outcome) => {
    const { tool, status } = Object(outcome);
    return { label: "outcome of an earlier call", data: { tool, status } };
  });
  Object.assign(reply, { isStopped: true, hasFragment: false });
  state.phase = { name: "refused" };
};

// What becomes of calls.

export function jobChanged(job: TurnJob): Change {
  return ({ phase }) => {
    if ("jobs" in phase) {
      phase.jobs = phase.jobs.map((kept) => (kept.key === job.key ? job : kept));
    }
  };
}

export function cardShown(outcome: Outcome): Change {
  return (state) => putOutcome(state, outcome);
}

/** `job.outcome` is what the model will be told, which may be that the call is pending. */
export function jobAnswered(job: TurnJob & { outcome: Outcome }, isDropped: boolean): Change {
  const { outcome, ...waiting } = job;
  return (state) => {
    // When a write repeats an open one, the endpoint answers with that one's key.
    putOutcome(state, { ...outcome, key: job.key });
    if (!hasEnded(outcome)) {
      const isRepeat = state.waiting.some(({ key }) => key === outcome.key);
      state.waiting.push({ ...waiting, isRepeat });
    } else if (outcome.status === "declined" && !isDropped) {
      noteDeclined(state, job);
    }
    jobChanged(job)(state);
  };
}

export function resultsAdded(results: Message[]): Change {
  return (state) => {
    state.model.history.push(...results);
    state.phase = { name: "answering" };
  };
}

export function waitEnded(job: WaitingJob, outcome: Outcome): Change {
  const { tool, status, confirmBy, result, problems, edited, view } = outcome;
  const data = {
    tool,
    arguments: (edited && outcome.arguments) || job.verdict.arguments || undefined,
    argumentsChangedByVisitor: edited,
    status,
    confirmBy,
    result,
    problems,
    shownToVisitor: view && true,
  };
  return (state) => {
    state.waiting = state.waiting.filter(({ key }) => key !== job.key);
    putOutcome(state, outcome);
    if (!job.isRepeat) {
      state.model.inbox.push({ label: "outcome of a pending call", data });
    }
    if (status === "declined") {
      noteDeclined(state, job);
    }
  };
}

// What staff do.

export function staffChanged(change: MutableState["staff"]): Change {
  return (state) => {
    const { staff, reply, transcript } = state;
    const lastWords = transcript.findLast((entry) => "text" in entry);
    if (staff.isHeld && !change.isHeld && lastWords?.type === "user") {
      // Staff have handed back a question that nobody answered, so the model does.
      reply.isStopped = false;
    }
    Object.assign(staff, change);
  };
}

export function staffWrote(session: Session, number: number, message: StaffMessage): Change {
  const { type: _type, ...data } = message;
  return (state) => {
    // A person's message is for the visitor to answer, and not for the model.
    state.reply.isStopped ||= !hasWork(session, state);
    state.staff.received = number;
    state.staff.sent ??= 0;
    state.transcript.push(message);
    state.model.inbox.push({ label: "what a person on our team told the visitor", data });
  };
}
