// Gets a call into the core and its verdict out, by the cheapest way that the call allows.
import { checkContext, contextText } from "./context.js";
import type { Handle } from "./handle.js";
import { parseJson, sourceText } from "./json.js";
import type { ResolvedManifest } from "./manifest.js";
import type { Call, CheckContext, Verdict } from "./types.js";
import { toVerdict, type VerdictData } from "./verdict.js";

/** A tool that one audience may call and whose verdict needs no context. */
interface Shortcut {
  index: number;
  /** The verdict of a call with no problem and no repair. */
  passed: VerdictData;
}

// The flags of `checkTool` in wasm/gate_bindings.cpp.
const CONFIRMED = 1;
const STRICT = 2;

/** Audiences are few. This only keeps a caller who invents them from filling the memory. */
const MAX_CACHED_AUDIENCES = 64;
/** More than any name with its known affixes. */
const MAX_NAME_LENGTH = 256;

function failedCheck(name: string, text: string, cause: unknown): Verdict {
  const reason = cause instanceof Error ? ` (${cause.name})` : "";
  const message = `The call could not be checked${reason}, so it was refused.`;
  const problems = [{ code: "check_failed", path: "", message }];
  return toVerdict(
    { decision: "deny", tool: name, run: "server", effect: "write", problems },
    text,
  );
}

export class Checker {
  readonly #handle: Handle;
  readonly #limits: ResolvedManifest["limits"];
  readonly #shortcuts = new Map<string | undefined, Map<string, Shortcut>>();
  #lastAudience: string | undefined;
  #lastShortcuts: Map<string, Shortcut> | undefined;

  constructor(handle: Handle, limits: ResolvedManifest["limits"]) {
    this.#handle = handle;
    this.#limits = limits;
  }

  check(call: Call, context: CheckContext | undefined): Verdict {
    const gate = this.#handle.address;
    let flags = 0;
    if (context !== undefined) {
      checkContext(context);
      flags = (context.stage === "confirmed" ? CONFIRMED : 0) | (context.strict ? STRICT : 0);
    }
    const name = typeof call?.name === "string" ? call.name : "";
    let text = call?.arguments;
    if (typeof text !== "string") {
      const { argumentBytes, depth } = this.#limits;
      try {
        text = text === undefined ? "" : sourceText(text, argumentBytes, depth);
      } catch (error) {
        return failedCheck(name, "", error);
      }
    }

    const { core } = this.#handle;
    const shortcut = context?.usage ? undefined : this.#shortcutsOf(context?.audience).get(name);
    const length = shortcut ? core.sendShort(text) : -1;
    if (!shortcut || length < 0) {
      return this.#checkInFull(name, text, contextText(context));
    }
    try {
      const hasReply = core.bindings.checkTool(gate, shortcut.index, flags, length);
      const data = hasReply ? (parseJson(core.takeReply()) as VerdictData) : shortcut.passed;
      return toVerdict(data, text);
    } catch (error) {
      core.recover();
      return failedCheck(name, text, error);
    }
  }

  #checkInFull(name: string, text: string, context: string): Verdict {
    const { core, address } = this.#handle;
    const shortName = name.slice(0, MAX_NAME_LENGTH);
    // One unit past the limit is enough for the core to refuse the rest unread.
    const inputs = [shortName, text.slice(0, this.#limits.argumentBytes + 1), context];
    try {
      return toVerdict(
        core.ask(inputs, (bindings) => bindings.check(address)),
        text,
      );
    } catch (error) {
      return failedCheck(shortName, text, error);
    }
  }

  #shortcutsOf(audience: string | undefined): Map<string, Shortcut> {
    if (this.#lastShortcuts === undefined || audience !== this.#lastAudience) {
      this.#lastShortcuts = this.#shortcuts.get(audience) ?? this.#findShortcuts(audience);
      this.#lastAudience = audience;
    }
    return this.#lastShortcuts;
  }

  #findShortcuts(audience: string | undefined): Map<string, Shortcut> {
    const { core, address } = this.#handle;
    const found = core.ask<[number, VerdictData][]>([JSON.stringify({ audience })], (bindings) =>
      bindings.contextFreeTools(address),
    );
    const shortcuts = new Map<string, Shortcut>();
    for (const [index, { decision, tool, run, effect, confirmBy }] of found) {
      shortcuts.set(tool, { index, passed: { decision, tool, run, effect, confirmBy } });
    }
    if (this.#shortcuts.size >= MAX_CACHED_AUDIENCES) {
      this.#shortcuts.clear();
    }
    this.#shortcuts.set(audience, shortcuts);
    return shortcuts;
  }
}
