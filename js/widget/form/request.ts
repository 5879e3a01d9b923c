// The types of `<callgate-confirm>.confirm`.
import type { Question } from "../../client/store/card.js";
import type { Effect, Title } from "../../core/manifest.js";
import type { Outline } from "../../core/outline.js";

export type { CardAnswer } from "../../client/store/card.js";

/** What a card needs. The request that a client gives its `confirm` callback is one. */
export interface CardRequest extends Question {
  tool: {
    name: string;
    inputSchema: unknown;
    title?: Title;
    effect?: Effect;
    builtin?: string;
    askVisitor?: readonly string[];
  };
  outline?(): Outline | Promise<Outline>;
}
