// The provider's format, and the core's reading of a response in it.
import type { Turn } from "../../core/turn.js";
import type { CheckContext } from "../../core/types.js";
import type { Format, TurnResult } from "../../core/wire-types.js";
import type { Connection } from "../connection.js";
import type { Remote } from "../engine.js";
import { ClientError } from "../errors.js";
import { REFUSALS } from "../http.js";

/** The format that the model speaks. Throws if there is no model. */
export function dialectOf({ options, session }: Connection): { format: Format; strict: boolean } {
  const { model, format = "openai-chat", modelOptions } = options;
  const dialect = model ? { format, strict: modelOptions?.strict ?? false } : session.model;
  if (!dialect) {
    throw new ClientError("model", "To chat, give the endpoint or the client a `model`.");
  }
  return dialect;
}

/** The error for a turn that the provider refused for what it was sent, if this is one. */
export function refusalIn(result: TurnResult): ClientError | undefined {
  const code = REFUSALS.get(result.code);
  return code && new ClientError(code, result.error as string);
}

export async function startTurn(
  connection: Connection,
  context?: CheckContext,
): Promise<Remote<Turn>> {
  const { format } = dialectOf(connection);
  return (await connection.session.gate.turn(format, context)) as Remote<Turn>;
}
