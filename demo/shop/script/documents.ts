import type { Script } from "../../model/types.js";

/** `script`, but a question that it would note as unanswered is first sought in the documents. */
export function withDocuments(script: Script): Script {
  return (scene) => {
    const [answer] = scene.answers;
    if (answer?.name === "documents") {
      const [best] = Object(answer.result).passages ?? [];
      return best ? { text: best.text } : script({ ...scene, turn: 0, answers: [] });
    }
    const step = script(scene);
    const [call] = step.calls ?? [];
    return call?.name === "unanswered"
      ? { calls: [{ name: "documents", arguments: { query: Object(call.arguments).question } }] }
      : step;
  };
}
