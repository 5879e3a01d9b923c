// The `callgate/console` entry, for Node.
export { createConsole, type StaffConsole } from "./console.js";
export type { ConsoleOptions } from "./options.js";
