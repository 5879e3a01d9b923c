// What the guides that use `callgate serve` share.
import { randomBytes } from "node:crypto";
import { startProvider } from "../support/providers.js";

export const newSecret = () => randomBytes(32).toString("hex");

/** Names a stand-in model in the project's environment. It makes `calls` in turn, and says "Done." */
export async function useModel(t, project, calls) {
  const replies = calls.map(([name, args]) => ({ calls: [{ name, arguments: args }] }));
  const provider = await startProvider("openai-chat", replies);
  t.after(provider.close);
  Object.assign(project.env, {
    CALLGATE_MODEL_FORMAT: "openai-chat",
    CALLGATE_MODEL_URL: provider.url,
    CALLGATE_MODEL_NAME: "test",
  });
  return {
    /** What the model has been told of each call. */
    told: () =>
      provider.requests
        .at(-1)
        .body.messages.filter(({ role }) => role === "tool")
        .map(({ content }) => JSON.parse(content)),
  };
}

/** Opens the widget, sends a message, confirms one card and waits for the model's last word. */
export async function confirmInWidget(page) {
  await page.locator("[part=launcher]").click();
  await page.getByRole("textbox").fill("Yes, please.");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Confirm" }).click();
  await page.getByText("Done.", { exact: true }).first().waitFor();
}
