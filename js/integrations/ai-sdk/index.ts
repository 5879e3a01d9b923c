// The `callgate/ai-sdk` entry: an endpoint's tools for `streamText` and `generateText`.
export { toolApproval } from "./approval.js";
export { lateOutcomes } from "./late-outcomes.js";
export { repairToolCall } from "./repair.js";
export { createToolSet, type ToolSetOptions } from "./tool-set.js";
