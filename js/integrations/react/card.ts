// A client's question to the visitor, as a card that React can draw.
import type { ConfirmAnswer, ConfirmRequest } from "../../client/types.js";
import { parseJson, sourceText } from "../../core/json.js";
import type { Arguments } from "../../core/types.js";
import { chooseText } from "../../wording/local-text.js";
import { formatPreview } from "../../wording/preview.js";
import type { ChatCard } from "./types.js";

type Content = Omit<ConfirmRequest, "key" | "tool" | "outline" | "check" | "signal">;

function argumentsIn(text: string): Arguments | undefined {
  try {
    return parseJson(text) as Arguments;
  } catch {
    return undefined;
  }
}

/** `show` hears of each card, and of `undefined` once the question is answered or withdrawn. */
export function askOnCard(
  request: ConfirmRequest,
  show: (card: ChatCard | undefined) => void,
): Promise<ConfirmAnswer> {
  const { key, tool, signal } = request;
  const language = globalThis.document?.documentElement.lang || "en";
  let isOpen = true;
  let edits = 0;

  return new Promise((resolve) => {
    function answer(given: ConfirmAnswer): void {
      if (isOpen) {
        isOpen = false;
        show(undefined);
        resolve(given);
      }
    }

    async function edit(edited: string | object): Promise<void> {
      const own = ++edits;
      const text = sourceText(edited);
      const verdict = await request.check(text);
      // A slow answer must not replace that of a later edit.
      if (isOpen && own === edits) {
        const { problems, preview, choices = request.choices } = verdict;
        present({ arguments: text, args: argumentsIn(text), problems, preview, choices });
      }
    }

    function present({
      arguments: text,
      args,
      problems,
      preview,
      choices,
      changed,
    }: Content): void {
      show({
        key,
        tool,
        title: chooseText(tool.title, language),
        arguments: text,
        args,
        problems,
        preview,
        lines: preview ? formatPreview(preview, { language }) : [],
        changed,
        choices,
        edit,
        // As an `onClick` it is given an event, which has no `arguments`.
        confirm(given) {
          const confirmed = { arguments: Object(given).arguments ?? text, preview: preview?.id };
          answer(confirmed);
        },
        decline: () => answer(false),
      });
    }

    signal.addEventListener("abort", () => answer(false), { once: true });
    signal.aborted ? answer(false) : present(request);
  });
}
