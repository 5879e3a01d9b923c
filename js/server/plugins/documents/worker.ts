// The worker thread of reader.ts. It answers each file with its passages, or with why it has none.
import { parentPort } from "node:worker_threads";
import { type DocumentFile, passagesOf } from "./passages.js";

parentPort?.on("message", async (file: DocumentFile) => {
  parentPort?.postMessage(await passagesOf(file).catch((error) => String(error.message)));
});
