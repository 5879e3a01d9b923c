// Problems in the playground's own documents, each with a button that leads to its place.
import { button, type Child, element } from "../dom.js";
import { inEnglish } from "../problems.js";
import { labelled, type Tone } from "../show.js";
import { words } from "../text/language.js";
import type { Editor } from "./editor.js";
import type { Note } from "./reading.js";

export function placeButton(editor: Editor, { line, column }: Note): Child {
  if (line === undefined || column === undefined) {
    return undefined;
  }
  const node = button(() => editor.goTo({ line, column }), words.playground.place(line, column));
  node.className = "place";
  return node;
}

export function showPlaced(editor: Editor, label: string, notes: Note[], tone: Tone): Child {
  const items = notes.map((note) => {
    const place =
      placeButton(editor, note) ?? element("code", "", `${note.code} ${note.path}`.trim());
    return element("li", "", place, " ", inEnglish(note.message));
  });
  return notes.length > 0 && labelled(label, element("ul", `problems ${tone}`, ...items));
}
