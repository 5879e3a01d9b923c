// One open card: the arguments as the visitor has edited them, the verdict on those, and when they
// may be confirmed. The widget's form and the React hook both draw it.
import { stringifyJson } from "../../core/json.js";
import type { Choices, Preview, Problem, Verdict } from "../../core/types.js";
import { READING_MS } from "../limits.js";
import type { ConfirmRequest } from "../types.js";
import { onAbort } from "../waiting.js";
import { Observable } from "./observable.js";

export type CardVerdict = Pick<
  Verdict,
  "decision" | "problems" | "preview" | "choices" | "escalation"
>;

/** What a card needs of a client's request, which a page may also make by hand. */
export interface Question
  extends Pick<
    ConfirmRequest,
    | "arguments"
    | "preview"
    | "choices"
    | "escalation"
    | "changed"
    | "proposed"
    | "links"
    | "codeSentTo"
  > {
  tool: { askVisitor?: readonly string[] };
  /** The verdict on edited arguments, at the stage "confirmed". */
  check(argumentsText: string): CardVerdict | Promise<CardVerdict>;
  /** Called with each edit, so that it can outlast a reload. */
  keep?(argumentsText: string): void;
  /** Why an earlier answer was refused. */
  problems?: readonly Problem[];
  /** Withdraws the card, which then answers `false`. */
  signal?: AbortSignal;
}

/** The JSON text that the visitor confirmed and the id of the preview they saw, or `false`. */
export type CardAnswer = { arguments: string; preview?: string } | false;

export interface CardSnapshot {
  /** The JSON text that confirming would send. */
  text: string;
  /** `unchecked` text has not been judged yet. */
  status: "unchecked" | "checking" | "accepted" | "refused" | "closed";
  problems: readonly Problem[];
  preview: Preview | undefined;
  /** The text that `preview` was made for. */
  previewed: string;
  /** Why the preview reads differently: a record `changed`, or an edit `updated` it. */
  news: { cause: "changed" | "updated"; before: Preview | undefined } | undefined;
  /** The preview has just changed, so a press on Confirm is ignored for `READING_MS`. */
  isReading: boolean;
  choices: Choices | undefined;
  escalation: readonly Problem[] | undefined;
}

export interface Edit {
  /** Problems that the core cannot see, such as an input whose text is no number. */
  mistakes?: readonly Problem[];
  /** How long to wait for more typing before the check, which may be a request. */
  pauseMs?: number;
}

const UNCHECKED: Problem = { code: "unchecked", path: "", message: "It could not be checked." };

function hasSameLines(one: Preview | undefined, other: Preview | undefined): boolean {
  return stringifyJson(one?.lines ?? []) === stringifyJson(other?.lines ?? []);
}

export class CardStore<Request extends Question = Question> extends Observable<CardSnapshot> {
  readonly request: Request;
  readonly answer: Promise<CardAnswer>;
  #resolve!: (answer: CardAnswer) => void;
  #mistakes: readonly Problem[] = [];
  /** The check of the present text, while it is under way. */
  #checking: Promise<void> | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(request: Request) {
    const { tool, preview, changed, choices, escalation, problems = [], signal } = request;
    const text = request.arguments.trim();
    const previewed = request.proposed?.trim() ?? text;
    // A preview is made only for arguments that have passed, and asking again costs a request.
    const hasPassed = preview && text === previewed && !problems[0] && !tool.askVisitor?.length;
    super({
      text,
      status: hasPassed ? "accepted" : "unchecked",
      problems,
      preview,
      previewed,
      news: changed && { cause: "changed", before: changed },
      isReading: false,
      choices,
      escalation,
    });
    this.request = request;
    this.answer = new Promise((resolve) => {
      this.#resolve = resolve;
    });
    onAbort(signal, () => this.decline());
    if (changed) {
      this.#allowReading();
    }
    if (text !== previewed) {
      this.check();
    }
  }

  /** Replaces the arguments, and checks them. Without a pause, it resolves once that is done. */
  async edit(text: string, { mistakes = [], pauseMs }: Edit = {}): Promise<void> {
    if (this.snapshot.status === "closed") {
      return;
    }
    this.request.keep?.(text);
    this.#mistakes = mistakes;
    this.#checking = undefined;
    clearTimeout(this.#timer);
    this.set({ text, status: "checking" });
    if (pauseMs) {
      this.#timer = setTimeout(() => this.check(), pauseMs);
    } else {
      await this.check();
    }
  }

  /** Checks the present text, unless that is under way. */
  check(): Promise<void> {
    const { text, status } = this.snapshot;
    clearTimeout(this.#timer);
    if (!this.#checking && status !== "closed") {
      const checking: Promise<void> = (async () => this.request.check(text))()
        .catch((): CardVerdict => ({ decision: "deny", problems: [] }))
        // A slow answer must not replace that of a later edit.
        .then((verdict) => (this.#checking === checking ? this.#applyVerdict(verdict) : undefined));
      this.#checking = checking;
      this.set({ status: status === "unchecked" ? status : "checking" });
    }
    return this.#checking ?? Promise.resolve();
  }

  /**
   * Confirms the present text once it has passed its check, if its preview still reads as `seen`.
   * Otherwise it returns what the visitor must look at. `isPress` is false for the page's own code.
   */
  async confirm(
    seen: Preview | undefined,
    isPress: boolean,
  ): Promise<"problems" | "preview" | undefined> {
    const { text, isReading } = this.snapshot;
    if (isPress && isReading) {
      return "preview";
    }
    if (this.snapshot.status !== "accepted") {
      await this.check();
    }
    const { status, preview } = this.snapshot;
    if (this.snapshot.text !== text || status !== "accepted") {
      return status === "refused" ? "problems" : undefined;
    }
    if (!hasSameLines(seen, preview)) {
      this.#allowReading();
      return "preview";
    }
    this.close({ arguments: text, ...(preview && { preview: preview.id }) });
    return undefined;
  }

  decline(): void {
    this.close(false);
  }

  /** Gives the card's answer. Only the first counts. */
  close(answer: CardAnswer): void {
    this.#checking = undefined;
    clearTimeout(this.#timer);
    this.#resolve(answer);
    this.set({ status: "closed" });
  }

  #applyVerdict(verdict: CardVerdict): void {
    const { request, snapshot } = this;
    const { text } = snapshot;
    const isDenied = verdict.decision === "deny";
    const refusal = verdict.problems.length > 0 ? verdict.problems : [UNCHECKED];
    const problems = [...this.#mistakes, ...(isDenied ? refusal : [])];
    // The server's reasons stand until the values change. They do not block: a retry may pass.
    const earlier = text === request.arguments.trim() ? (request.problems ?? []) : [];
    const preview = this.#mistakes.length === 0 ? verdict.preview : undefined;
    const isNews = preview && !hasSameLines(preview, snapshot.preview);
    this.#checking = undefined;
    this.set({
      status: problems.length === 0 ? "accepted" : "refused",
      problems: [
        ...problems,
        ...earlier.filter(({ code }) => !problems.some((p) => p.code === code)),
      ],
      // A refusal has the choices only as far as the first that was refused, so the rest stay.
      choices: verdict.choices ? { ...snapshot.choices, ...verdict.choices } : snapshot.choices,
      ...(!isDenied && { escalation: verdict.escalation }),
      ...(preview && { preview, previewed: text }),
      ...(isNews && { news: { cause: "updated", before: snapshot.preview } }),
    });
  }

  #allowReading(): void {
    this.set({ isReading: true });
    setTimeout(() => this.set({ isReading: false }), READING_MS);
  }
}
