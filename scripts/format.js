// Formats every source file, and applies the linter's safe fixes.
import { format } from "./lib/format.js";

format({ fix: true });
