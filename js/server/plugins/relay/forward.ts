// One turn on its way from the provider to the page. The core reads it as it passes, and it stops
// when the page leaves, the provider falls silent, the time is up or the endpoint closes.
import type { Turn } from "../../../core/turn.js";
import type { TurnResult } from "../../../core/wire-types.js";
import { EndpointError } from "../../errors.js";
import { type Answer, UNBUFFERED } from "../../http/route.js";
import { ProviderError, publicFailure, unfinished } from "./failure.js";
import type { RelayNeeds } from "./needs.js";
import { chunksOf, type Prompt, type Provider } from "./provider.js";

export interface Ending {
  /** Undefined if the provider never began. */
  reply: TurnResult | undefined;
  /** Whether the model may have been at work when the request was broken off. */
  wasAborted: boolean;
}

interface Forwarding {
  provider: Provider;
  prompt: Prompt;
  /** The page's request. It is kept here, since its signal stops working once it is collected. */
  page: Request;
  /** Called once, when the request is over and before the page knows it. */
  onEnd(ending: Ending): void;
}

interface Deadline {
  /** Its reason is a `ProviderError` if the provider was too slow. */
  signal: AbortSignal;
  /** Restarts the `modelSilenceMs` timer. */
  restartSilence(): void;
  stop(): void;
}

function deadlineOf({ limits, closing }: RelayNeeds, page: Request): Deadline {
  const controller = new AbortController();
  const stop = () => controller.abort();
  const after = (limit: "modelSilenceMs" | "modelTimeoutMs") =>
    setTimeout(() => {
      controller.abort(new ProviderError(`The provider took longer than limits.${limit}.`));
    }, limits[limit]);
  const silence = after("modelSilenceMs");
  const whole = after("modelTimeoutMs");

  controller.signal.addEventListener("abort", () => {
    clearTimeout(silence);
    clearTimeout(whole);
    page.signal.removeEventListener("abort", stop);
    closing.removeEventListener("abort", stop);
  });
  page.signal.addEventListener("abort", stop);
  closing.addEventListener("abort", stop);
  if (page.signal.aborted || closing.aborted) {
    stop();
  }
  return { signal: controller.signal, restartSilence: () => silence.refresh(), stop };
}

/** An error event that every format's reader understands, with none of the provider's words. */
function errorEvent({ code, message }: EndpointError, isJson: boolean): string {
  const data = JSON.stringify({ type: "error", error: { type: code, code, message } });
  return isJson ? data : `\nevent: error\ndata: ${data}\n\n`;
}

/** Passes on the body, and answers whether the core let all of it through. */
async function pass(
  response: Response,
  turn: Turn,
  deadline: Deadline,
  send: (text: string) => void,
): Promise<boolean> {
  for await (const chunk of chunksOf(response, deadline.signal)) {
    deadline.restartSilence();
    const { text, isWithheld } = turn.relay(chunk);
    send(text);
    if (isWithheld) {
      return false;
    }
  }
  const { text, isWithheld } = turn.relay();
  send(text);
  return !isWithheld;
}

function streamOf(
  { gate, report }: RelayNeeds,
  { provider: { model }, prompt, onEnd }: Forwarding,
  response: Response,
  deadline: Deadline,
): Answer {
  const isJson = response.headers.get("content-type")?.includes("application/json") ?? false;
  const turn = gate.turn(model.format, { audience: prompt.audience });
  const { signal } = deadline;
  let isCancelled = false;

  // This does not wait for the page to read, so a slow page is never taken for a silent provider.
  async function start(page: ReadableStreamDefaultController<Uint8Array>): Promise<void> {
    function send(text: string): void {
      if (text && !isCancelled) {
        page.enqueue(Buffer.from(text));
      }
    }

    let broken: unknown;
    const isWhole = await pass(response, turn, deadline, send).catch((cause) => {
      const dropped = "The connection to the provider dropped in the middle of its reply.";
      broken = signal.aborted ? signal.reason : new ProviderError(dropped, { cause });
      return false;
    });
    deadline.stop();
    const reply = turn.end();
    const wasAborted = broken !== undefined && reply.status !== "complete";
    onEnd({ reply, wasAborted });

    if (reply.status !== "complete") {
      const failure = broken instanceof ProviderError ? broken : unfinished(model, reply);
      // A visitor who leaves is no failure, and neither is closing.
      if (!broken || failure === broken) {
        report(failure, "model");
      }
      if (!isWhole) {
        send(errorEvent(publicFailure(failure), isJson));
      }
    }
    if (!isCancelled) {
      page.close();
    }
  }

  function cancel(): void {
    isCancelled = true;
    deadline.stop();
  }

  return {
    type: isJson ? "application/json" : "text/event-stream",
    body: new ReadableStream({ start, cancel }),
    headers: UNBUFFERED,
  };
}

export async function forward(needs: RelayNeeds, forwarding: Forwarding): Promise<Answer> {
  const { provider, prompt, page, onEnd } = forwarding;
  const deadline = deadlineOf(needs, page);
  const { signal } = deadline;
  try {
    const response = await provider.send(prompt, signal);
    deadline.restartSilence();
    return streamOf(needs, forwarding, response, deadline);
  } catch (error) {
    const wasAborted = signal.aborted;
    const failure = wasAborted ? signal.reason : error;
    deadline.stop();
    onEnd({ reply: undefined, wasAborted });
    if (failure instanceof ProviderError) {
      needs.report(failure, "model");
    }
    if (wasAborted) {
      const status = failure instanceof ProviderError ? 504 : 502;
      throw new EndpointError(status, "model_error", "The model's provider gave no answer.");
    }
    throw failure instanceof ProviderError ? publicFailure(failure) : failure;
  }
}
