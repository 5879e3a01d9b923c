// What a card is asked, and what it answers.

import type { Effect, Title } from "../../core/manifest.js";
import type { Outline } from "../../core/outline.js";
import type { Choices, Preview, Problem, Verdict } from "../../core/types.js";

export type CardVerdict = Pick<
  Verdict,
  "decision" | "problems" | "preview" | "choices" | "escalation"
>;

/** What a card needs. The request that a client gives its `confirm` callback is one. */
export interface CardRequest {
  tool: {
    name: string;
    inputSchema: unknown;
    title?: Title;
    effect?: Effect;
    builtin?: string;
    askVisitor?: readonly string[];
  };
  outline?(): Outline | Promise<Outline>;
  /** The checked JSON text. */
  arguments: string;
  preview?: Preview | undefined;
  choices?: Choices | undefined;
  /** The rules that will send the call to staff once it is confirmed. */
  escalation?: readonly Problem[] | undefined;
  /** The preview that was confirmed before it changed. */
  changed?: Preview | undefined;
  /** Hears of each edit, so that it can outlast a reload. */
  keep?(argumentsText: string): void;
  /** The text that `preview` is for, when `arguments` is an edit that was kept. */
  proposed?: string | undefined;
  /** The verdict on edited arguments, at the stage "confirmed". */
  check(argumentsText: string): CardVerdict | Promise<CardVerdict>;
  /** Why an earlier answer was refused. */
  problems?: readonly Problem[];
  /** Withdraws the card, which then answers `false`. */
  signal?: AbortSignal;
}

/** The JSON text that the visitor confirmed and the id of the preview they saw, or `false`. */
export type CardAnswer = { arguments: string; preview?: string } | false;
