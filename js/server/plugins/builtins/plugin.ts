import type { Builtin, ResolvedTool } from "../../../core/manifest.js";
import type { Arguments } from "../../../core/types.js";
import type { Runner } from "../../calls/runner.js";
import type { Services } from "../../services.js";
import type { KeptCall } from "../../store/tables.js";
import { keptCall } from "../kept-call.js";
import type { Plugin, Recall } from "../plugin.js";
import { forgetEndedSessions, recallFacts, rememberFact } from "./facts.js";
import { fileInInbox } from "./inbox.js";

/** A built-in's one text property. A manifest may replace the schema, and then it is all the JSON. */
function mainText(call: KeptCall, args: Arguments, property: string): string {
  const value = args[property];
  return typeof value === "string" ? value : call.arguments;
}

function storingRunner(
  tool: ResolvedTool,
  builtin: Exclude<Builtin, "documents" | "verify">,
): Runner {
  return {
    async transact(call, { db }) {
      const kept = keptCall(tool, call);
      if (builtin === "remember") {
        await rememberFact(db, kept, mainText(kept, call.args, "fact"));
      } else {
        await fileInInbox(db, builtin, kept, mainText(kept, call.args, "question"));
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
