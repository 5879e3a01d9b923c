// Opens a conversation that version 0.2.0 or earlier stored, whose phase was a set of flags.
import type { MutableState, Phase, TurnJob } from "./state.js";

export interface FlatState
  extends Pick<MutableState, "id" | "transcript" | "waiting">,
    Omit<MutableState["model"], "edition">,
    Omit<MutableState["reply"], "declined">,
    Pick<MutableState["staff"], "isOpen" | "isHeld"> {
  revision?: string;
  pending?: { jobs: TurnJob[]; isStopped?: boolean } | null;
  isOwed?: boolean;
  retryFrom?: number | null;
  wasRefused?: boolean;
  declined?: string[];
  inherited?: string[];
  told?: number;
  heard?: number;
}

function phaseOf({ pending, isOwed, wasRefused, retryFrom }: FlatState): Phase {
  if (pending) {
    return { name: pending.isStopped ? "dropping" : "calling", jobs: pending.jobs };
  }
  if (isOwed || wasRefused) {
    return { name: isOwed ? "answering" : "refused" };
  }
  return typeof retryFrom === "number"
    ? { name: "cut", historyLength: retryFrom }
    : { name: "idle" };
}

export function upgrade(old: FlatState): MutableState {
  const { id, transcript, waiting, inherited = [], history, format, inbox, exchangeStart } = old;
  const { turns, declined = [], isStopped, hasFragment, isOpen, isHeld } = old;
  return {
    id,
    phase: phaseOf(old),
    transcript,
    model: { history, format, edition: old.revision, inbox, exchangeStart },
    reply: { turns, declined, isStopped, hasFragment },
    waiting,
    inherited,
    staff: { sent: old.told, received: old.heard, isOpen, isHeld },
  };
}
