// For hosts that freeze the process once it has answered, unless they are told of work that goes on.
import type { Calls } from "./calls/calls.js";
import type { Report } from "./config/report.js";
import type { Plugin } from "./plugins/plugin.js";

interface Needs {
  waitUntil(work: Promise<void>): void;
  executors: Plugin[];
  report: Report;
}

/** `calls`, where whatever can start a call keeps the host awake for what follows its answer. */
export function keptAwake(calls: Calls, { waitUntil, executors, report }: Needs): Calls {
  async function finish(answer: Promise<unknown>): Promise<void> {
    await Promise.allSettled([answer]);
    await calls.settled();
    await Promise.all(executors.map((plugin) => plugin.flush?.()));
  }

  function held<Given extends unknown[], Result>(start: (...given: Given) => Promise<Result>) {
    return (...given: Given): Promise<Result> => {
      const answer = start(...given);
      try {
        waitUntil(finish(answer));
      } catch (error) {
        // A framework's hook may throw outside a request. The call has started all the same.
        report(error, "waitUntil");
      }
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
