// POST /calls/{key}/preview: checks an edit on a card. It runs nothing, and the call goes on waiting.
import { type Finding, findingOf } from "../../core/life.js";
import { EndpointError } from "../errors.js";
import type { Requester } from "../sessions/caller.js";
import { check, prepare } from "./check.js";
import { isPending, proposalOf, readEdit } from "./confirm.js";
import type { CallContext } from "./context.js";
import { countGuess, guessable } from "./guesses.js";
import { isOverdue } from "./lapse.js";
import { keepRefusal, stepOf } from "./record.js";
import { journalAttempt } from "./refusals.js";
import { callByKey } from "./repeats.js";
import type { Body } from "./requests.js";

export async function preview(
  context: CallContext,
  requester: Requester,
  key: string,
  body: Body,
): Promise<Finding> {
  const { store, gate } = context;
  const { call } = await callByKey(store.db, requester, key);
  if (!isPending(call) || call.work.confirmBy !== "visitor" || isOverdue(call.row)) {
    throw new EndpointError(409, "not_waiting", "This call does not wait for the visitor.");
  }
  const { id, tool } = call.row;
  const proposal = { ...proposalOf(call, readEdit(requester, body)), reveal: true };
  const checked = await check(context, store.db, await prepare(context, proposal));
  const { verdict } = checked;

  if (checked.problems.length > 0 || call.work.refusal || guessable(context, tool).length > 0) {
    await store.write(async (transaction) => {
      const isGuess = await countGuess(context, transaction.db, call.row, requester, checked);
      const finding = findingOf(verdict, checked.problems);
      const step = stepOf(gate, call, { type: "edited", verdict: finding });
      await keepRefusal(transaction.db, id, step);
      if (step.entry && isGuess) {
        await journalAttempt(context, transaction, requester, call, step.entry, proposal.arguments);
      }
    });
  }
  const { problems } = checked;
  if (problems.length === 0) {
    return findingOf(verdict);
  }
  // Past the cap on guesses, choices would show that this one was right.
  const choices = problems === verdict.problems ? verdict.choices : undefined;
  return { decision: "deny", arguments: verdict.arguments, problems, choices };
}
