import { actionPlugin } from "./actions/plugin.js";
import { handlerPlugin } from "./handlers/handlers.js";
import type { PluginFactory } from "./plugin.js";

/** The first plugin to offer a runner for a tool runs it. */
export const PLUGINS: PluginFactory[] = [handlerPlugin, actionPlugin];
