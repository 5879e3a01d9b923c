// Keeps the visitor's answer to a card until its call has an outcome. If the endpoint was down when
// they answered, the next try sends that answer instead of showing the model's values again.
// A card's edits are kept too, for a reload: its `askVisitor` values only in the tab's own storage.
import { sourceText, stringifyJson } from "../core/json.js";
import type { Arguments } from "../core/types.js";
import { parseArguments } from "../core/verdict.js";
import type { Connection } from "./connection.js";
import type { ClientOptions, ConfirmAnswer, ConfirmRequest } from "./types.js";
import { untilAborted } from "./waiting.js";

/** By the call's key. A draft is the edited arguments, less their `askVisitor` values. */
type Stored = Record<string, { answer?: ConfirmAnswer; draft?: Arguments } | undefined>;

/** The `askVisitor` values of the card that was edited last. */
interface Typed {
  key: string;
  values: Arguments;
}

export class Answers {
  /** How many cards are waiting for the visitor in this page. */
  open = 0;
  readonly #connection: Connection;
  readonly #confirm: ClientOptions["confirm"];
  /** The answers that have `askVisitor` values, which last only as long as the page. */
  readonly #unstored = new Map<string, ConfirmAnswer>();

  constructor(connection: Connection, confirm: ClientOptions["confirm"]) {
    this.#connection = connection;
    this.#confirm = confirm;
  }

  /** Returns the visitor's stored answer, unless that was refused. Otherwise it shows the card. */
  async ask(request: ConfirmRequest): Promise<ConfirmAnswer> {
    const { key, problems, signal } = request;
    const isAskedAgain = problems.length > 0 || request.changed || request.codeSentTo;
    if (isAskedAgain) {
      this.forget(key);
    }
    const given = this.find(key);
    if (given !== undefined) {
      return given;
    }
    const draft = this.#read()[key]?.draft;
    const args = draft && { ...draft, ...this.#typed(key) };
    const shown = {
      ...request,
      ...(args && { args, arguments: stringifyJson(args), proposed: request.arguments }),
      keep: (edited: string | object) => {
        if (!signal.aborted && this.find(key) === undefined) {
          this.#keepDraft(request, edited);
        }
      },
    };
    if (isAskedAgain) {
      shown.keep(request.arguments);
    }
    this.open++;
    const asked = (async () => this.#confirm?.(shown))();
    const reply = (await untilAborted(signal, asked).finally(() => this.open--)) ?? false;
    if (signal.aborted) {
      return false;
    }
    // A later try must agree to what was shown now, and not to whatever is offered then.
    const edits = reply === true ? { arguments: shown.arguments } : reply;
    const answer =
      Object(edits).arguments === undefined
        ? false
        : { preview: request.preview?.id, ...Object(edits) };
    this.#keep(request, answer);
    return answer;
  }

  find(key: string): ConfirmAnswer | undefined {
    return this.#unstored.get(key) ?? this.#read()[key]?.answer;
  }

  forget(key: string): void {
    this.#unstored.delete(key);
    if (this.#typed(key)) {
      this.#connection.storage.write("typed", undefined);
    }
    if (this.#read()[key]) {
      this.#write(key, undefined);
    }
  }

  #keep(request: ConfirmRequest, answer: Exclude<ConfirmAnswer, true>): void {
    if (answer && request.tool.askVisitor.length > 0) {
      this.#unstored.set(request.key, answer);
      this.#keepDraft(request, answer.arguments);
    } else {
      this.#write(request.key, { answer });
    }
  }

  /** An edit that is not a JSON object is not kept. Its check says what is wrong with it. */
  #keepDraft({ key, tool }: ConfirmRequest, edited: string | object): void {
    const args = parseArguments(sourceText(edited));
    const part = (isTyped: boolean) =>
      Object.fromEntries(
        Object.entries(args ?? {}).filter(([name]) => tool.askVisitor.includes(name) === isTyped),
      );
    this.#write(key, { draft: args && part(false) });
    // A verification code is never stored.
    if (tool.askVisitor.length > 0 && tool.builtin !== "verify") {
      this.#connection.write("typed", { key, values: part(true) } satisfies Typed);
    }
  }

  #typed(key: string): Arguments | undefined {
    const typed = this.#connection.read<Typed>("typed");
    return typed?.key === key ? typed.values : undefined;
  }

  #read(): Stored {
    return this.#connection.read<Stored>("answers") ?? {};
  }

  #write(key: string, entry: Stored[string]): void {
    this.#connection.write("answers", { ...this.#read(), [key]: entry });
  }
}
