// One caller's conversation, as the AI SDK drives it.
import type { ModelMessage, ToolSet } from "ai";
import { stringifyJson } from "../../core/json.js";
import type { Outcome, Problem } from "../../core/types.js";
import type { EndpointError } from "../../server/errors.js";
import { mayBeRounded } from "../../server/http/body.js";
import { publicError } from "../../server/http/problems.js";
import type { CarrierParts } from "../../server/internals.js";
import type { Requester } from "../../server/sessions/caller.js";
import { randomId } from "../../server/store/digest.js";
import { type Approval, keyOf, type ToolCall } from "./history.js";

const NEVER_ASKED: Problem = {
  code: "confirmation",
  path: "",
  message: "No confirmation was asked for this call in this conversation.",
};

const PREVIEW_CHANGED: Problem = {
  code: "confirmation",
  path: "",
  message:
    "Nothing was done: the details are not those that the visitor approved. " +
    "Make the call again, so that they see the new ones.",
};

const ROUNDED: Problem = {
  code: "too_large",
  path: "",
  message: "A whole number above 9007199254740991 may have lost digits on its way here.",
};

/** Whether a number may have lost digits when the SDK read the arguments with `JSON.parse`. */
function holdsRounded(value: unknown): boolean {
  const isNested = typeof value === "object" && value !== null;
  return isNested ? Object.values(value).some(holdsRounded) : mayBeRounded(value);
}

/** AI SDK 6 tells the model an error's `message`, and 7 its `toString()`. This makes them equal. */
export function withBareMessage(error: Error): Error {
  return Object.defineProperty(error, "toString", { value: () => error.message });
}

export class Conversation {
  constructor(
    readonly parts: CarrierParts,
    readonly requester: Requester,
  ) {}

  /** Checks a call and runs it, asks for its confirmation, or gives its stored outcome. */
  submit(call: ToolCall, before: readonly ModelMessage[]): Promise<Outcome> {
    return this.#withPublicErrors(() => {
      const { parts, requester } = this;
      const body = {
        key: keyOf(parts, call, before),
        name: call.toolName,
        arguments: stringifyJson(call.input),
      };
      return parts.calls.submit(requester, body, () =>
        holdsRounded(call.input) ? ROUNDED : undefined,
      );
    });
  }

  /** Journals a call that must not run. Its own problems, if it has any, come before `problem`. */
  refuse(name: string, text: string, problem: Problem): Promise<Outcome> {
    const body = { key: randomId(), name, arguments: text };
    return this.#withPublicErrors(() =>
      this.parts.calls.submit(this.requester, body, () => problem),
    );
  }

  async confirm({ call, before }: Approval, typed?: object, preview?: string): Promise<Outcome> {
    const { parts, requester } = this;
    const key = keyOf(parts, call, before);
    const outcome = await this.#ifKnown(() =>
      parts.calls.confirmWithTyped(requester, key, typed, preview),
    );
    return outcome ?? this.refuse(call.toolName, stringifyJson(call.input), NEVER_ASKED);
  }

  async decline({ call, before }: Approval): Promise<void> {
    const { parts, requester } = this;
    await this.#ifKnown(() => parts.calls.decline(requester, keyOf(parts, call, before)));
  }

  /**
   * Ends a call that has come back to the visitor with another preview. The SDK asks only once for
   * each call, so the model must make a new one.
   */
  async withdraw({ key, tool }: Outcome): Promise<Outcome> {
    const outcome = await this.#withPublicErrors(() =>
      this.parts.calls.decline(this.requester, key),
    );
    return outcome.status === "declined"
      ? { key, tool, status: "denied", problems: [PREVIEW_CHANGED] }
      : outcome;
  }

  outcome(key: string): Promise<Outcome | undefined> {
    return this.#ifKnown(() => this.parts.calls.outcome(this.requester, key));
  }

  /** Hides an exception's details, since the SDK gives its message to the model and the page. */
  async #withPublicErrors<T>(action: () => Promise<T>): Promise<T> {
    try {
      return await action();
    } catch (error) {
      throw withBareMessage(publicError(this.parts, error));
    }
  }

  #ifKnown(action: () => Promise<Outcome>): Promise<Outcome | undefined> {
    return this.#withPublicErrors(action).catch((error: EndpointError) =>
      error.code === "unknown_call" ? undefined : Promise.reject(error),
    );
  }
}

/** The conversation of each tool that `createToolSet` made. */
export const CONVERSATIONS = new WeakMap<object, Conversation>();

/** The conversation of a tool set, which may hold the application's own tools as well. */
export function conversationOf(tools: ToolSet): Conversation | undefined {
  return Object.values(tools)
    .map((tool) => CONVERSATIONS.get(tool))
    .find(Boolean);
}
