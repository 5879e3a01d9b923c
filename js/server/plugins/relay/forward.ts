// One request to the provider. It stops when the page leaves, the time is up or the endpoint closes.

import { FIXED } from "../../config/limits.js";
import type { ModelOptions } from "../../config/options.js";
import { EndpointError } from "../../errors.js";
import { type Answer, UNBUFFERED } from "../../http/route.js";
import { prefixOf } from "../../journal/text.js";
import type { RelayNeeds } from "./needs.js";
import type { Provider } from "./provider.js";

interface Forwarding {
  model: ModelOptions;
  provider: Provider;
  body: string;
  /** The page's request. It is held, since its signal stops following once it is collected. */
  page: Request;
  /** Called once, when the request is over. */
  release(): void;
}

/** A provider's error may quote the key or the prompt, so only the owner is told what it said. */
async function refusal(needs: RelayNeeds, model: ModelOptions, response: Response): Promise<never> {
  const first = await response.body?.getReader().read();
  const said = new TextDecoder().decode(first?.value);
  const safe = model.apiKey ? said.replaceAll(model.apiKey.trim(), "[key]") : said;
  const { status } = response;
  needs.report(
    new Error(`The provider answered ${status}: ${prefixOf(safe, FIXED.errorBytes)}`),
    "model",
  );
  if (status === 429) {
    const seconds = Number(response.headers.get("retry-after"));
    const waitMs = seconds > 0 && Number.isFinite(seconds) ? seconds * 1000 : 5000;
    throw new EndpointError(429, "busy", "The model's provider is busy.", waitMs);
  }
  throw new EndpointError(502, "model_error", `The model's provider answered ${status}.`);
}

export async function forward(needs: RelayNeeds, forwarding: Forwarding): Promise<Answer> {
  const { model, provider, body, page, release } = forwarding;
  const controller = new AbortController();
  const { signal } = controller;
  const stop = () => controller.abort();
  let isLate = false;
  const timer = setTimeout(() => {
    isLate = true;
    needs.report(new Error("The provider took longer than limits.modelTimeoutMs."), "model");
    stop();
  }, needs.limits.modelTimeoutMs);

  const { url, headers } = provider;
  // A redirect would take the key to another host.
  const request = new Request(url, { method: "POST", headers, body, signal, redirect: "error" });
  const stopped = new Promise<never>((_, reject) => {
    signal.addEventListener("abort", () => {
      clearTimeout(timer);
      page.signal.removeEventListener("abort", stop);
      needs.closing.removeEventListener("abort", stop);
      release();
      reject(new Error(`The request to ${new URL(request.url).host} was stopped.`));
    });
  });
  stopped.catch(() => {});
  page.signal.addEventListener("abort", stop);
  needs.closing.addEventListener("abort", stop);
  if (page.signal.aborted) {
    stop();
  }

  try {
    signal.throwIfAborted();
    const response = await Promise.race([(model.fetch ?? fetch)(request), stopped]);
    if (!response.ok || !response.body) {
      return await Promise.race([refusal(needs, model, response), stopped]);
    }
    // Piping cancels the provider's stream on abort, and ends when the page cancels its own.
    const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
    response.body.pipeTo(writable, { signal }).then(stop, stop);
    const isJson = response.headers.get("content-type")?.includes("application/json");
    return {
      type: isJson ? "application/json" : "text/event-stream",
      body: readable,
      headers: UNBUFFERED,
    };
  } catch (error) {
    const isExpected = signal.aborted || error instanceof EndpointError;
    stop();
    if (!isExpected) {
      needs.report(error, "model");
    }
    throw error instanceof EndpointError
      ? error
      : new EndpointError(
          isLate ? 504 : 502,
          "model_error",
          "The model's provider gave no answer.",
        );
  }
}
