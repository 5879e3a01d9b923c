// For hosts that freeze the process once it has answered, unless they are told of work that goes on.
import type { Calls } from "./calls/calls.js";
import type { Report } from "./config/report.js";
import type { Plugin } from "./plugins/plugin.js";

type Hook = (work: Promise<void>) => void;

/** A framework's hook may throw outside a request. The work has started all the same. */
export function guardedHook(waitUntil: Hook, report: Report): Hook {
  return (work) => {
    try {
      waitUntil(work);
    } catch (error) {
      report(error, "waitUntil");
    }
  };
}

/** `calls`, where whatever can start a call keeps the host awake for what follows its answer. */
export function keptAwake(calls: Calls, executors: Plugin[], waitUntil: Hook): Calls {
  async function finish(answer: Promise<unknown>): Promise<void> {
    await Promise.allSettled([answer]);
    await calls.settled();
    await Promise.all(executors.map((plugin) => plugin.flush?.()));
  }

  function held<Given extends unknown[], Result>(start: (...given: Given) => Promise<Result>) {
    return (...given: Given): Promise<Result> => {
      const answer = start(...given);
      waitUntil(finish(answer));
      return answer;
    };
  }

  return {
    ...calls,
    submit: held(calls.submit),
    confirm: held(calls.confirm),
    confirmWithTyped: held(calls.confirmWithTyped),
    staff: { ...calls.staff, approve: held(calls.staff.approve) },
  };
}
