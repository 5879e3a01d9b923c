// A call as the visitor's card shows it: the same labels, choices and formats, and the same preview.

import { stringifyJson } from "../core/json.js";
import type { ResolvedTool } from "../core/manifest.js";
import { pointerTo } from "../core/pointer.js";
import type { Choices, Preview } from "../core/types.js";
import { MASK } from "../server/journal/entry.js";
import { type Piece, readPiece } from "../widget/form/piece.js";
import { itemSchemas, plainText, type Shape, Shapes } from "../widget/form/shape.js";
import { Language } from "../wording/language.js";
import { type MakeElement, renderLines } from "../wording/lines.js";
import { formatPreview, formatValue } from "../wording/preview.js";
import { Wording } from "../wording/tool.js";
import { type Content, type Html, html } from "./html.js";
import { argumentList, fields, foreign, showValue } from "./parts.js";
import type { StaffView, View } from "./view.js";

interface Context {
  view: StaffView;
  wording: Wording;
  shapes: Shapes;
  choices: Choices;
}

function wordingOf({ site, language }: View, tool: ResolvedTool): Wording {
  return new Wording(tool, new Language(language), site.labels);
}

function readerOf({ site, words }: View) {
  return { language: words.locale, timeZone: site.timeZone };
}

/** A tool's title in the reader's language, if it is still in the manifest. */
export function toolTitle(view: View, name: string): string | undefined {
  const tool = view.site.desk.gate.tool(name);
  return tool && wordingOf(view, tool).name();
}

export function toolHeading(view: View, name: string): Html {
  const title = toolTitle(view, name);
  return title ? html`${title} <code class="muted">${name}</code>` : html`<code>${name}</code>`;
}

function showText({ view, wording }: Context, shape: Shape, text: string): Html {
  const { format } = shape.keywords;
  if (format === "date-time") {
    return showValue(view, formatValue(text, { type: "timestamp" }, readerOf(view)));
  }
  const day = new Date(format === "date" ? `${text}T00:00:00Z` : Number.NaN);
  if (!Number.isNaN(day.getTime())) {
    return foreign(day.toLocaleString(view.words.locale, { dateStyle: "full", timeZone: "UTC" }));
  }
  return showValue(view, (shape.choices && wording.choice(text)) ?? text);
}

function showScalar(context: Context, shape: Shape, piece: Piece, pattern: string): Content {
  const { language } = context.wording;
  const offered = context.choices[pattern] ?? context.choices[pattern.replace(/\/\*$/, "")];
  const chosen = offered?.find(({ value }) => stringifyJson(value) === plainText(piece));
  const label = language.choose(chosen?.label);
  if (label) {
    return html`${foreign(label)} <span class="muted">${showValue(context.view, chosen?.value)}</span>`;
  }
  const title = shape.choices?.find((choice) => choice.text === plainText(piece))?.title;
  if (title !== undefined) {
    return foreign(context.wording.choice(String(JSON.parse(piece.text))) ?? title);
  }
  if (piece.kind === "string") {
    return showText(context, shape, JSON.parse(piece.text));
  }
  if (piece.kind === "number") {
    // Only the decimal sign changes, so that no digit is rounded away.
    return piece.text.replace(".", language.number(0.5).charAt(1));
  }
  const answer = piece.text === "true" ? "card.yes" : "card.no";
  return language.say(piece.kind === "boolean" ? answer : "card.none");
}

/** `pattern` is the value's pointer with `*` for each item, which is how labels name a field. */
function showPiece(context: Context, shape: Shape, piece: Piece, pattern: string): Content {
  const { shapes, wording } = context;
  const children = [...piece.children];
  if (children.length === 0) {
    return showScalar(context, shape, piece, pattern);
  }
  if (piece.kind === "array") {
    const items = children.map(([, item], index) => {
      const itemShape = shapes.describe(itemSchemas(shape, index), item);
      return html`<li>${showPiece(context, itemShape, item, `${pattern}/*`)}</li>`;
    });
    return html`<ol class="items">${items}</ol>`;
  }
  return fields(
    children.map(([name, member]) => {
      const memberShape = shapes.describe(shape.properties.get(name) ?? [], member);
      const place = pointerTo(pattern, name);
      return [
        foreign(wording.field(place, name, memberShape.keywords.title)),
        showPiece(context, memberShape, member, place),
      ];
    }),
  );
}

/** `text` is arguments that passed the core's check. A tool that is gone has only their names. */
export function callFields(
  view: StaffView,
  name: string,
  text: string,
  choices: Choices = {},
): Content {
  const tool = view.site.desk.gate.tool(name);
  const piece = readPiece(text);
  if (!tool || piece.kind !== "object") {
    return argumentList(view, text);
  }
  const shapes = new Shapes();
  const context = { view, shapes, choices, wording: wordingOf(view, tool) };
  const shape = shapes.describe([view.site.desk.gate.outline(name)], piece);
  return piece.children.size > 0 && showPiece(context, shape, piece, "");
}

export function previewLines(view: StaffView, preview: Pick<Preview, "lines">): Html {
  const element: MakeElement<Html> = (tag, attributes, ...children) => {
    const pairs = Object.entries(attributes).map(
      ([name, value]) => value && html` ${name}="${String(value)}"`,
    );
    const content = children.map((child) => (child === MASK ? showValue(view, child) : child));
    return html`<${tag}${pairs}>${content}</${tag}>`;
  };
  const lines = renderLines(element, formatPreview(preview, readerOf(view)));
  return html`<section class="inset preview">${lines}</section>`;
}
