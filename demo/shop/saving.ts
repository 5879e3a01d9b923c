// Keeps the shop's orders and diary in a file, as a real shop keeps them in its own database.
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { data } from "./orders.js";

/** Loads `file` if it is there, and writes it after each change from now on. */
export function keepDataIn(file: string): void {
  if (existsSync(file)) {
    Object.assign(data, JSON.parse(readFileSync(file, "utf8")));
  }
  data.save = () => {
    // A stop in the middle of a write leaves the earlier file whole.
    writeFileSync(`${file}-new`, JSON.stringify(data));
    renameSync(`${file}-new`, file);
  };
}
