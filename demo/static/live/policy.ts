// The part of the manifest that is behind the call on show.
import type { Gate } from "callgate";
import { byId, element } from "../dom.js";
import { yamlLines } from "../yaml.js";
import { manifest } from "./shop.js";

/** Shows one tool, with `keys` first and marked. For a name that no tool has, it lists them all. */
export function showPolicy(gate: Gate, [name, ...keys]: string[]): void {
  const names = gate.manifest.tools.map((tool) => tool.name);
  const block = element("pre", "code");
  const tool: Record<string, unknown> | undefined = manifest.tools[names.indexOf(name ?? "")];
  if (tool) {
    const { name: _, ...policy } = tool;
    const part = (isMarked: boolean) =>
      Object.fromEntries(Object.entries(policy).filter(([key]) => keys.includes(key) === isMarked));
    block.append(
      ...yamlLines({ name }, "  ", "- "),
      element("mark", "", ...yamlLines(part(true), "  ")),
      ...yamlLines(part(false), "  "),
    );
  } else {
    block.append(...names.map((each) => `- name: ${each}  # …\n`));
  }
  block.prepend(element("span", "literal", "tools:\n"));
  byId("policy").replaceChildren(block);
  byId("policy").scrollTop = 0;
}
