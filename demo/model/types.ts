// What a script is given, and what it answers.

export type Language = "en" | "fr";

/** A call's outcome, as the model receives it. */
export interface Answer {
  name: string;
  status: string;
  /** "staff" if it was they who declined it, or let it expire. */
  confirmBy?: string;
  result?: unknown;
  problems?: { code: string; path: string; message: string }[];
}

/** The conversation, as far as a script needs it. */
export interface Scene {
  /** The visitor's last message, and those before it, oldest first. */
  text: string;
  earlier: string[];
  /** What the model itself last said before that message. */
  asked: string;
  language: Language;
  /** How many turns the model has taken since that message. */
  turn: number;
  /** The answers to its last turn's calls, or the late outcomes that it has just been given. */
  answers: Answer[];
}

/** One turn of the model. */
export interface Step {
  text?: string;
  /** Arguments given as text are sent as they are, even if they are not JSON. */
  calls?: { name: string; arguments: object | string }[];
  /** Ends with `finish_reason: "length"`, as when the token cap is reached. */
  cutOff?: boolean;
}

export type Script = (scene: Scene) => Step;
