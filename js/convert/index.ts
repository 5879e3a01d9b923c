// callgate/convert: turns what people have written into a manifest, in a page or in Node.
import { parseYaml, yamlFaults, yamlToJson } from "../server/config/files/yaml.js";

export type { Conversion } from "./conversion.js";
export { convertToolList } from "./tool-list.js";

/**
 * The JSON text that some YAML stands for, read as a manifest's file is. Throws an error that names
 * the line of the first fault.
 *
 * @example
 * const gate = await createGate(convertYaml(text));
 */
export function convertYaml(text: string): string {
  const tree = parseYaml(text);
  const [fault] = yamlFaults(tree, text);
  if (fault) {
    const line = text.slice(0, fault.offset).split("\n").length;
    throw new SyntaxError(`Line ${line}: ${fault.message}`);
  }
  return yamlToJson(tree);
}
