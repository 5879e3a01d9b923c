// Keeps the visitor's answer to a card until its call has an outcome. If the endpoint was down when
// they answered, the next try sends that answer instead of showing the model's values again.
// A card's edits are kept too, for a reload.
import { parseJson, sourceText, stringifyJson } from "../core/json.js";
import type { Arguments } from "../core/types.js";
import type { Link } from "./link.js";
import type { ClientOptions, ConfirmAnswer, ConfirmRequest } from "./types.js";

/** By the call's key. A draft is an answer less its `askVisitor` values, which are never stored. */
type Stored = Record<string, { answer?: ConfirmAnswer; draft?: Arguments } | undefined>;

function withoutTyped(answer: ConfirmAnswer, typed: readonly string[]): Arguments | undefined {
  try {
    const values = Object.entries(parseJson(sourceText(Object(answer).arguments)) as Arguments);
    return Object.fromEntries(values.filter(([name]) => !typed.includes(name)));
  } catch {
    // The answer is not JSON, and its check will say so.
    return undefined;
  }
}

export class Answers {
  readonly #link: Link;
  readonly #confirm: ClientOptions["confirm"];
  /** The answers that have `askVisitor` values, which last only as long as the page. */
  readonly #unstored = new Map<string, ConfirmAnswer>();

  constructor(link: Link, confirm: ClientOptions["confirm"]) {
    this.#link = link;
    this.#confirm = confirm;
  }

  /** The answer that the visitor has already given, unless it was refused; or else their next. */
  async ask(request: ConfirmRequest): Promise<ConfirmAnswer> {
    const { key, problems, signal } = request;
    if (problems.length > 0 || request.changed) {
      this.forget(key);
    }
    const given = this.find(key);
    if (given !== undefined) {
      return given;
    }
    const args = this.#read()[key]?.draft;
    const shown = {
      ...request,
      ...(args && { args, arguments: stringifyJson(args), proposed: request.arguments }),
      keep: (edited: string | object) => {
        if (!signal.aborted && this.find(key) === undefined) {
          this.#write(key, { draft: withoutTyped({ arguments: edited }, request.tool.askVisitor) });
        }
      },
    };
    const reply = (await this.#confirm?.(shown)) ?? false;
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
    if (this.#read()[key]) {
      this.#write(key, undefined);
    }
  }

  #keep({ key, tool }: ConfirmRequest, answer: ConfirmAnswer): void {
    if (answer && tool.askVisitor.length > 0) {
      this.#unstored.set(key, answer);
      this.#write(key, { draft: withoutTyped(answer, tool.askVisitor) });
    } else {
      this.#write(key, { answer });
    }
  }

  #read(): Stored {
    const { store, session } = this.#link;
    return store.read<Stored>("answers", session.token) ?? {};
  }

  #write(key: string, entry: Stored[string]): void {
    const { store, session } = this.#link;
    store.write("answers", { ...this.#read(), [key]: entry }, session.token);
  }
}
