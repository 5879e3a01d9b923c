// What `gate.httpResponse` takes and gives.
import type { CheckContext } from "./types.js";

/** A service's response, with header names in lower case. */
export interface HttpResponse {
  status: number;
  headers: Record<string, string>;
  body: string;
}

/** The call that a response answers. */
export interface HttpCall extends Pick<CheckContext, "user" | "audience"> {
  arguments: string | object;
  /** Its verdict's `values`. */
  values?: object | undefined;
  /** A rule asked for the record, so a 404 gives null and a first page is not enough. */
  isLookup?: boolean | undefined;
}

export interface HttpMeaning {
  status: "done" | "failed" | "unknown";
  /** The untrimmed result of a call that is done. */
  value: unknown;
  /** Why the service refused, for the model. */
  refusal?: string;
  /** What the owner must be told. */
  fault?: string;
}
