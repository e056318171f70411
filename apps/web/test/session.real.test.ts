import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { needingApproval, STALLED, sessionsOf, shell } from "@pkwn/testkit";
import { expect, test } from "vitest";
import { button, chooseFromMenu, editorOf, FILES, openChat, send } from "./chat.ts";
import { checkScreen, SIZES } from "./harness.ts";

const ANSWER = `## The total ignored quantities

\`total\` added each **price** once. It now multiplies by the quantity:

\`\`\`ts
// Prices are in cents, so the sum stays a whole number however long the cart is.
const sum = items.reduce((all, item) => all + item.price * item.quantity, 0);
\`\`\`

| Cart | Before | After |
| --- | --: | --: |
| Two mugs | $9.00 | $18.00 |
| One kettle | $42.00 | $42.00 |

- [x] Fixed the sum
- [ ] Add a test, as in [the guide](https://example.com/testing)`;

const plan = (...statuses: string[]) => ({
  name: "todo",
  input: {
    items: ["Find the cause", "Fix the sum", "Run the tests"].map((text, index) => ({
      text,
      status: statuses[index],
    })),
  },
});

const FIX = {
  name: "edit_file",
  input: { path: "src/cart.ts", old_text: "item.price;", new_text: "item.price * item.quantity;" },
};

test.for(SIZES)("a chat with an image, tools and a steer on a %s", async (size, context) => {
  const { page, vendor, cwd, conversation } = await openChat(context, size);
  await page.getByText("No messages yet").waitFor();
  await checkScreen(page, "session-empty");
  vendor.enqueue(
    {
      reasoning: "**Looking at the cart**\n\nThe total is too low, so quantities may be ignored.",
      toolCalls: [
        plan("in_progress", "pending", "pending"),
        { name: "read_file", input: { path: "src/cart.ts" } },
      ],
    },
    {
      text: "The loop never reads `quantity`. I will fix that, and run the tests.",
      toolCalls: [
        FIX,
        plan("done", "done", "in_progress"),
        shell("seq -f 'ok %g - cart' 12; until [ -f go ]; do sleep 0.1; done; rm go"),
      ],
    },
    ANSWER,
    "Noted.",
  );

  const buffer = await page.screenshot();
  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "a.png", mimeType: "image/png", buffer });
  await button(page, "Remove image 1").waitFor();
  await send(page, "The cart's total is wrong. Fix it.");
  await conversation.getByRole("img", { name: "Image 1" }).waitFor();
  await page.getByRole("log").getByText("ok 12 - cart").waitFor();
  expect(vendor.requests[0].parsed.messages[0].images).toEqual([
    { mediaType: "image/png", data: buffer.toString("base64") },
  ]);

  await send(page, "Keep prices in cents", "Steer");
  await page.getByText("Joins the turn at its next step").waitFor();
  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "b.png", mimeType: "image/png", buffer });
  await button(page, "Remove image 1").waitFor();
  await send(page, "A thought for later", "Queue");
  await page.getByText("Queued for the next turn").waitFor();
  await checkScreen(page, "session-working");
  await button(page, "Take back").last().click();
  await expect.poll(() => editorOf(page).inputValue()).toBe("A thought for later");
  await checkScreen(page, "session-steering");
  await button(page, "Remove image 1").click();

  writeFileSync(join(cwd, "go"), "");
  await button(page, "Fork from here").waitFor();
  expect(vendor.requests).toHaveLength(3);
  expect(vendor.requests[2].raw).toContain("Keep prices in cents");
  await conversation.locator("pre .hljs-keyword", { hasText: "const" }).waitFor();
  await checkScreen(page, "session-answered");

  await conversation.press("Home");
  await expect.poll(() => conversation.evaluate(({ scrollTop }) => scrollTop)).toBe(0);
  await conversation.getByRole("img", { name: "Image 1" }).click();
  await checkScreen(page, "session-image");
  await page.keyboard.press("Escape");

  await button(conversation, /^Read src\/cart.ts/).click();
  await conversation.getByText("let sum = 0;").first().waitFor();
  await button(page, "Latest").waitFor();
  await checkScreen(page, "session-tools");

  await page.getByRole("link", { name: "Changes" }).click();
  await page.getByRole("region", { name: "Changes" }).getByText("item.quantity").waitFor();
  await checkScreen(page, "session-changes");
  expect(vendor.rejections).toEqual([]);
});

test.for(SIZES)("approving, answering and stopping on a %s", async (size, context) => {
  const { page, vendor, cwd, conversation } = await openChat(context, size);
  vendor.enqueue(
    needingApproval("touch published"),
    {
      toolCalls: [
        { name: "ask_user", input: { question: "Which tag?", options: ["next", "latest"] } },
      ],
    },
    { toolCalls: [{ name: "spawn_subagent", input: { task: "Check the changelog" } }] },
    "The changelog is **complete**.",
    STALLED,
  );
  await editorOf(page).fill("Publish it");
  await page.keyboard.press("Control+Enter");

  await page.getByRole("article", { name: "Approval" }).waitFor();
  await checkScreen(page, "session-approval");
  expect(existsSync(join(cwd, "published"))).toBe(false);
  await button(page, "Always allow").press("Enter");
  await page.getByRole("article", { name: "Question" }).waitFor();
  expect(existsSync(join(cwd, "published"))).toBe(true);
  await checkScreen(page, "session-question");
  // Answers are disabled for a moment after the last one, and `press` does not wait for that.
  await expect.poll(() => button(page, "next").isEnabled()).toBe(true);
  await button(page, "next").press("Enter");

  await conversation.getByText("Working on it").waitFor();
  expect(vendor.requests[2].parsed.toolResults[0].output).toContain("next");
  expect(await conversation.getByText("Which tag?").count()).toBe(1);
  await button(page, "Stop").click();
  await button(page, "Continue").waitFor();
  await checkScreen(page, "session-stopped");

  vendor.enqueue({ fail: "bad_key" }, "Published.");
  await button(page, "Continue").click();
  await button(page, "Change the model").waitFor();
  await checkScreen(page, "session-failed");
  await button(page, "Try again").click();
  await conversation.getByText("Published.", { exact: true }).waitFor();

  await page.getByRole("link", { name: "Open the subagent's session" }).click();
  await conversation.getByText("The changelog is complete.").waitFor();

  await page.goto(new URL("/settings/approvals", page.url()).href);
  await page.getByText("touch published").waitFor();
  await checkScreen(page, "settings-approvals");
  await button(page, "Forget").click();
  await page.getByText("Nothing is always allowed").waitFor();
});

test.for(SIZES)("settings, undo, fork, rename and delete on a %s", async (size, context) => {
  const { page, pkwn, vendor, cwd, id, conversation } = await openChat(context, size);
  vendor.enqueue("Hello.", { toolCalls: [FIX] }, "Fixed.");
  await send(page, "Hi");
  await button(page, "Fork from here").waitFor();
  await send(page, "Fix the cart");
  await button(page, "Fork from here").nth(1).waitFor();

  await chooseFromMenu(page, "Undo the last turn");
  await checkScreen(page, "session-undo");
  await button(page, "Undo").click();
  await conversation.getByText("Undone").waitFor();
  expect(readFileSync(join(cwd, "src/cart.ts"), "utf8")).toBe(FILES["src/cart.ts"]);

  await button(page, /^Model and permission/).click();
  await page.getByRole("combobox", { name: /^Model/ }).selectOption("mock:default");
  await page.getByRole("combobox", { name: "Permission" }).selectOption("safe");
  await checkScreen(page, "session-settings");
  await button(page, "Save").click();
  await button(page, /Safe · mock/).waitFor();
  expect(await pkwn.api(`/v1/sessions/${id}`)).toMatchObject({
    backend: "mock",
    permission: "safe",
  });

  await button(page, "Fork from here").click();
  await page.waitForURL((url) => !url.pathname.includes(id));
  await conversation.getByText("Hello.").waitFor();
  await chooseFromMenu(page, "Rename");
  await page.getByRole("textbox", { name: "Title" }).fill("A second try");
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "A second try" }).waitFor();

  await chooseFromMenu(page, "Delete");
  await button(page.getByRole("dialog"), "Delete").click();
  await page.waitForURL("**/sessions");
  expect(await sessionsOf(pkwn)).toMatchObject([{ id }]);
});

test.for(SIZES)("hostile text runs and fetches nothing on a %s", async (size, context) => {
  const { page, vendor, cwd, conversation } = await openChat(context, size);
  const markup = `<img src=/leak onerror="window.ran=1"><script>window.ran=1</script>`;
  const hostile = [
    markup,
    "[Press me](javascript:window.ran=1)",
    "![Chart](https://leak.invalid/leak.png) ![Own](/leak)",
    "<style>body { display: none }</style>",
    `\`\`\`html\n${markup}\n\`\`\``,
    "a".repeat(400),
  ].join("\n\n");
  const path = "<img src=leak onerror=window.ran=1>.md";
  writeFileSync(join(cwd, "page.html"), hostile);
  const requested: string[] = [];
  page.on("request", (request) => requested.push(request.url()));
  vendor.enqueue(
    {
      toolCalls: [shell("cat page.html"), { name: "write_file", input: { path, content: markup } }],
    },
    hostile,
  );

  await send(page, markup);
  await button(page, "Fork from here").waitFor();
  await conversation.getByText("Press me", { exact: true }).click();
  await checkScreen(page, "session-hostile");
  await conversation.press("Home");
  await expect.poll(() => conversation.evaluate(({ scrollTop }) => scrollTop)).toBe(0);
  await button(conversation, /^Run cat/).click();
  await conversation.locator("pre", { hasText: "javascript:window.ran" }).waitFor();
  expect(await conversation.locator("img, script, style, a[href^=javascript]").count()).toBe(0);
  await page.getByRole("link", { name: "Changes" }).click();
  await page.getByRole("region", { name: "Changes" }).getByText(path).waitFor();

  expect(await page.evaluate("window.ran")).toBeUndefined();
  expect(requested.filter((url) => url.includes("leak"))).toEqual([]);
});

test("a turn of large outputs, and a command left running", async (context) => {
  const { page, pkwn, vendor, id, conversation } = await openChat(context, "phone");
  await page.setViewportSize({ width: 360, height: 1200 });
  const flood =
    "printf '\\033[32mgreen\\033[0m\\n50%%\\r100%%\\n'; seq -f 'line %g of the log' 3000";
  vendor.enqueue(
    ...Array.from({ length: 14 }, () => ({ toolCalls: [shell(flood)] })),
    { toolCalls: [shell("sleep 600", { background: true })] },
    "Started.",
  );
  await pkwn.api(`/v1/sessions/${id}/messages`, { json: { text: "Build it all" } });
  await page.reload();
  await conversation.getByText("Build it all").waitFor();

  await button(conversation, /^Run printf/)
    .last()
    .click();
  await conversation.getByText("line 3000 of the log").waitFor();
  await checkScreen(page, "session-large");
  await button(page, "End sleep 600").click();
  await button(page, "End sleep 600").waitFor({ state: "detached" });
  expect((await pkwn.api("/v1/processes")).data).toMatchObject([{ status: "ended" }]);
});

test("reading back while an answer streams", async (context) => {
  const { page, vendor, conversation } = await openChat(context, "desktop");
  const text = Array.from({ length: 5000 }, (_, index) => `Paragraph ${index}.\n\n`);
  vendor.enqueue({ text, deltaDelayMs: 40 });
  const scrolled = () =>
    conversation.evaluate((box) => ({
      top: box.scrollTop,
      left: box.scrollHeight - box.scrollTop - box.clientHeight,
    }));
  await send(page, "Write a lot");
  await expect.poll(async () => (await scrolled()).top).toBeGreaterThan(1000);

  await conversation.hover();
  await page.mouse.wheel(0, -400);
  await button(page, "Latest").waitFor();
  await expect.poll(async () => (await scrolled()).left).toBeGreaterThan(800);
  const { top } = await scrolled();
  await expect.poll(async () => (await scrolled()).left).toBeGreaterThan(1400);
  expect((await scrolled()).top).toBe(top);

  await button(page, "Latest").click();
  await expect.poll(async () => (await scrolled()).left).toBeLessThan(2);
});
