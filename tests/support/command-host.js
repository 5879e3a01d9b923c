// Runs the built command again and again in this one process, which takes a tenth of the time of
// starting it afresh. command.js sends it one command line at a time.
import { pathToFileURL } from "node:url";

const environment = { ...process.env };
let runs = 0;

/** Keeps what is written to a stream, in place of sending it. */
function capture(stream) {
  const chunks = [];
  stream.removeAllListeners("error");
  stream.write = (chunk, ...rest) => {
    chunks.push(Buffer.from(chunk));
    process.nextTick(() => rest.findLast((given) => typeof given === "function")?.());
    return true;
  };
  return () => Buffer.concat(chunks).toString();
}

process.on("message", async ({ args, cwd }) => {
  process.chdir(cwd);
  process.env = { ...environment };
  process.argv = [process.execPath, ...args];
  const [out, errors] = [process.stdout, process.stderr].map(capture);
  process.exit = (code) => process.send({ code, out: out(), errors: errors() });
  // A new address makes Node evaluate the entry again. What it imports stays loaded.
  await import(`${pathToFileURL(args[0])}?run=${++runs}`);
});
process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));
