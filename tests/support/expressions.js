// One tool, "act", whose expressions read a record as `r`.
import { createGate } from "callgate";

/** `keys` are the tool's. `outputSchema` describes the record, and `top` is added to the manifest. */
export function gateOver(keys, { outputSchema, ...top } = {}) {
  const find = { name: "find", description: "A record.", effect: "read", audiences: [] };
  const act = { name: "act", description: "Acts.", confirm: "none", inputSchema: {}, ...keys };
  return createGate({
    let: { r: "lookup('find', {})" },
    tools: [act, { ...find, inputSchema: {}, outputSchema }],
    ...top,
  });
}

export const ruleOf = (require, more) => ({ require, message: "No.", ...more });

export const checkOn = (gate, record, { args = {}, ...context } = {}) =>
  gate.check({ name: "act", arguments: args }, { lookup: () => record, ...context });

/** true, false, or the message of the fault. */
export async function answerOf(require, record, { outputSchema, ...context } = {}) {
  const gate = await gateOver({ rules: [ruleOf(require)] }, { outputSchema });
  const { decision, faults } = checkOn(gate, record, context);
  gate.dispose();
  return faults?.[0].message ?? decision === "allow";
}

export const object = (properties, required = []) => ({ type: "object", properties, required });
