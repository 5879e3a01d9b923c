import type { Builtin, ResolvedTool } from "../../../core/manifest.js";
import type { Runner } from "../../calls/runner.js";
import type { Services } from "../../services.js";
import { keptCall } from "../kept-call.js";
import type { Plugin, Recall } from "../plugin.js";
import { forgetEndedSessions, recallFacts, rememberFact } from "./facts.js";
import { fileInInbox } from "./inbox.js";

function storingRunner(
  tool: ResolvedTool,
  builtin: Exclude<Builtin, "documents" | "verify">,
): Runner {
  return {
    async transact(call, { db }) {
      const kept = keptCall(tool, call);
      if (builtin === "remember") {
        await rememberFact(db, kept, call.args);
      } else {
        await fileInInbox(db, builtin, kept, call.args);
      }
      return { recorded: true };
    },
  };
}

/** The relay gives remembered facts to the model itself. Without `hasRelay`, the page must. */
export function builtinsPlugin({ gate, store }: Services, hasRelay: boolean): Plugin {
  const remembers = gate.manifest.tools.some((tool) => tool.builtin === "remember");
  const recall: Recall | undefined = remembers
    ? (owner, before) => recallFacts(store.db, owner, before)
    : undefined;

  return {
    runner: (tool) =>
      tool.builtin && tool.builtin !== "documents" && tool.builtin !== "verify"
        ? storingRunner(tool, tool.builtin)
        : undefined,
    recall,
    async describe(requester) {
      const memory = hasRelay ? undefined : await recall?.(requester, Date.now() + 1);
      return memory?.length ? { memory } : {};
    },
    tidy: () => store.write(({ db }) => forgetEndedSessions(db)),
  };
}
