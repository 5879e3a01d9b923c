// JSON Pointers, by which problems, choices and results name a value.

/** The pointer of a member or item of the value at `parent`. The whole value is at "". */
export function pointerTo(parent: string, step: string): string {
  return `${parent}/${step.replaceAll("~", "~0").replaceAll("/", "~1")}`;
}

/** The names and indexes along a pointer. */
export function stepsOf(pointer: string): string[] {
  const steps = pointer.split("/").slice(1);
  return steps.map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
}
