// The core in a worker, for a page whose own policy refuses WebAssembly. It holds gates and turns
// and does no I/O but to read the module. worker-engine.ts is the other end.
import { createGate } from "../core/gate.js";
import type { WorkerReply, WorkerRequest } from "./worker-engine.js";

type Methods = Record<string, ((...inputs: unknown[]) => unknown) | undefined>;

const objects = new Map<number, unknown>([[0, { createGate }]]);

async function perform({ id, target, method, inputs }: WorkerRequest): Promise<unknown> {
  const object = objects.get(target) as Methods | undefined;
  if (method === "dispose") {
    objects.delete(target);
  }
  const value = await object?.[method]?.(...inputs);
  if (method === "createGate" || method === "turn") {
    objects.set(id, value);
    return undefined;
  }
  return value;
}

addEventListener("message", async ({ data: request }: MessageEvent<WorkerRequest>) => {
  const { id } = request;
  try {
    postMessage({ id, value: await perform(request) } satisfies WorkerReply);
  } catch (thrown) {
    // Cloning an error would lose all but its message.
    const error = { ...Object(thrown), message: (thrown as Error).message };
    postMessage({ id, error } satisfies WorkerReply);
  }
});
