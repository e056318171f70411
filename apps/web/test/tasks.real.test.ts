import { readFileSync } from "node:fs";
import { join } from "node:path";
import { git, startWebServer } from "@pkwn/testkit";
import { expect, test } from "vitest";
import { checkScreen, openConsole, SIZES } from "./harness.ts";
import {
  addTask,
  invoicesRepo,
  NOT_FOUND,
  SKIPS_A_TEST,
  untilStatus,
  writing,
} from "./invoices.ts";

const button = (within, name) => within.getByRole("button", { name, exact: true });
const link = (within, name) => within.getByRole("link", { name });
const group = (page, name) => page.getByRole("region", { name, exact: true });
const subjects = (cwd) => git(cwd, "log", "--format=%s").trim().split("\n");

test.for(SIZES)(
  "comments on lines, gets a new round and lands it, on a %s",
  async (size, context) => {
    const { page, pkwn } = await openConsole(context, { size });
    const cwd = invoicesRepo();
    const task = await addTask(pkwn, cwd, NOT_FOUND);

    await link(group(page, "Ready to land"), NOT_FOUND.title).click();
    await page.getByText("The check passed").click();
    await page.getByText("14 tests passed").waitFor();
    await checkScreen(page, "task-receipt");

    await link(page, /^src\/ ?routes\.js/).click();
    await page.getByText("throw new NotFoundError").click();
    await page.keyboard.type("Log the id too");
    await checkScreen(page, "task-commenting");
    await button(page, "Add to reply").click();
    await button(page, "Comment on removed line 13").click();
    await page.keyboard.type("Was this used elsewhere?");

    // Even the comment that is still being typed survives.
    await page.reload();
    await page.getByText("Log the id too").waitFor();
    await button(page, "Land").click();
    await page.getByText("You have not sent your reply").waitFor();
    await button(page, "Not now").click();
    await button(page, "Reply · 2 comments").click();
    await page.getByLabel("Anything else?").fill("Nearly there");
    await checkScreen(page, "task-reply");
    await button(page, "Send reply").click();

    await page.getByLabel("Since my reply").check();
    await page.getByText("- src/routes.js:12: Log the id too").waitFor();
    await page.getByText(/routes.js:23: .*you removed.*findInvoice.* Was this used/).waitFor();
    expect(await page.getByLabel("Go to file").locator("option").count()).toBe(1);
    await checkScreen(page, "task-since-reply");

    await link(page, "Conversation").click();
    await page.getByText("Nearly there").first().waitFor();
    await checkScreen(page, "task-conversation");

    await untilStatus(pkwn, task, "ready");
    await button(page, "Land").click();
    await button(page.getByRole("dialog"), "Land").click();
    await page.getByText("Landed “").waitFor();
    expect(readFileSync(join(cwd, "src/routes.js"), "utf8")).toContain("requireInvoice");
    expect(subjects(cwd)).toEqual([NOT_FOUND.title, "Start"]);
  },
);

test.for(SIZES)("answers a night's work from the inbox, on a %s", async (size, context) => {
  const { page, pkwn } = await openConsole(context, { size });
  const cwd = invoicesRepo();
  await addTask(pkwn, cwd, SKIPS_A_TEST);
  const failing = await addTask(pkwn, cwd, {
    title: "Move the totals to integer cents",
    prompt: "write src/totals.js BROKEN",
    maxRounds: 1,
  });
  const chat = await pkwn.api("/v1/sessions", { json: { cwd, title: "Prepare the release" } });
  const message = { text: "unconfined touch approved.txt", approvals: "ask" };
  await pkwn.api(`/v1/sessions/${chat.id}/messages?wait=0`, { json: message });

  await link(page, "New").click();
  const backlog =
    "- Describe the tax rules\n- [x] Old work\n- List the currencies\n- ask Which date format? ISO | Local";
  await page.getByLabel("What should change?").fill(backlog);
  await page.getByText("Skipped as done").waitFor();
  await page.getByText("The task starts from").waitFor();
  await checkScreen(page, "new-backlog");
  await button(page, "Add 3 tasks").click();

  await page.getByText("3 ready · 1 failed · 1 waiting for you", { exact: true }).waitFor();
  await checkScreen(page, "inbox");
  await button(page, "Allow").click();
  // When a card leaves, the next is disabled for a moment, and a click under way would be lost.
  await page.getByRole("article", { name: "Approval" }).waitFor({ state: "detached" });
  await button(page, "ISO").click();
  await group(page, "Needs you").waitFor({ state: "detached" });
  await expect.poll(() => git(cwd, "status", "--short")).toBe("?? approved.txt\n");

  await page.getByText("The ready tasks pass the check together.").waitFor();
  await checkScreen(page, "inbox-report");
  await button(page, "Land 3 clean tasks").click();
  await checkScreen(page, "land-all");
  await button(page, "Land 3 tasks").click();
  await expect.poll(() => subjects(cwd), { timeout: 120_000 }).toHaveLength(4);
  expect(subjects(cwd)).not.toContain(SKIPS_A_TEST.title);

  await link(page, SKIPS_A_TEST.title).click();
  await page.getByText("The check passed").waitFor();
  await checkScreen(page, "task-flagged");
  await link(page, /^Changes/).click();
  await page.getByText("test.skip").waitFor();
  expect(await page.getByText("pdfkit").count()).toBe(0);
  await page.getByRole("button", { name: "package-lock.json" }).click();
  await page.getByText("pdfkit").waitFor();
  await button(page, "More actions").click();
  await page.getByRole("menuitem", { name: "Cancel task" }).click();
  await button(page, "Cancel task").click();
  await button(page, "Retry").waitFor();

  await page.goto(`${pkwn.url}/tasks/${failing.id}`);
  await page.getByText("The check failed with exit code 1").waitFor();
  await checkScreen(page, "task-failed");
  await button(page, "More actions").click();
  await page.getByRole("menuitem", { name: "Retry with changes" }).click();
  await page.getByLabel("Check", { exact: true }).fill("true");
  await checkScreen(page, "task-retry");
  await button(page.getByRole("dialog"), "Retry").click();
  await page.getByText("The check passed").waitFor();
});

test("Land all lands only the commits that it showed", async (context) => {
  const { page, pkwn, allowErrors } = await openConsole(context, { size: "phone" });
  const cwd = invoicesRepo();
  const changed = await addTask(pkwn, cwd, { prompt: "First" });
  const kept = await addTask(pkwn, cwd, { prompt: "Second" });
  await button(page, "Land all").click();

  await pkwn.api(`/v1/tasks/${changed.id}/reply`, { json: { text: "write unseen.txt surprise" } });
  await untilStatus(pkwn, changed, "ready");
  allowErrors(/status of 409/);
  await button(page, "Land 2 tasks").click();
  await page.getByText("“First” did not land.").waitFor();
  await untilStatus(pkwn, kept, "landed");
  expect(subjects(cwd)).toEqual(["Second", "Start"]);
});

test("a reply whose answer is lost arrives once, and the task is deleted", async (context) => {
  const { page, pkwn, allowErrors } = await openConsole(context, { size: "phone" });
  const cwd = invoicesRepo();
  const task = await addTask(pkwn, cwd, { prompt: "First" });
  await link(group(page, "Ready to land"), "First").click();
  await link(page, /^Changes/).click();
  await button(page, "Comment on line 1").click();
  await page.keyboard.type("Say more");
  await button(page, "Add to reply").click();

  allowErrors(/ERR_FAILED/);
  const held = Promise.withResolvers();
  async function loseAnswer(route) {
    await route.fetch();
    await held.promise;
    await route.abort();
  }
  await page.route("**/reply", loseAnswer, { times: 1 });
  await button(page, "Reply · 1 comment").click();
  await button(page, "Send reply").click();
  // What is typed now would be cleared with the draft.
  await expect.poll(() => page.getByLabel("Anything else?").isEditable()).toBe(false);
  held.resolve();
  await page.getByText("pkwn cannot be reached").waitFor();
  const { commit, rounds } = await untilStatus(pkwn, task, "ready");
  expect(rounds).toBe(2);

  await page.reload();
  await button(page, "Reply · 1 comment").click();
  await button(page, "Send reply").click();
  await page.getByText("Reply sent").waitFor();
  expect(await untilStatus(pkwn, task, "ready")).toMatchObject({ commit, rounds });

  await button(page, "More actions").click();
  await page.getByRole("menuitem", { name: "Delete task" }).click();
  await button(page, "Delete").click();
  await page.getByText("Nothing needs you").waitFor();
  expect((await pkwn.api("/v1/tasks")).data).toEqual([]);
  await expect.poll(() => git(cwd, "rev-parse", task.branch).trim()).toBe(commit);
});

test("a task is added, commented on and landed by keyboard alone", async (context) => {
  const { page, pkwn } = await openConsole(context, { size: "desktop" });
  const cwd = invoicesRepo();
  await pkwn.api("/v1/sessions", { json: { cwd } });
  const { keyboard } = page;
  async function tabTo(locator) {
    await locator.waitFor();
    for (let presses = 0; !(await locator.evaluate((node) => node.matches(":focus"))); presses++) {
      expect(presses).toBeLessThan(30);
      await keyboard.press("Tab");
    }
  }

  await page.getByText("Nothing needs you").waitFor();
  await keyboard.press("?");
  await checkScreen(page, "shortcuts");
  await keyboard.press("Escape");
  await keyboard.press("c");
  await page.getByText("The task starts from").waitFor();
  await keyboard.type("Explain the check");
  await keyboard.press("Control+Enter");
  await page.getByText("The check passed").waitFor();

  await keyboard.type("gi");
  await page.getByText("No task is open").waitFor();
  await keyboard.press("j");
  await page.getByText("The check passed").waitFor();
  await tabTo(button(page, "More actions"));
  await keyboard.press("Enter");
  await page.locator("[role=menu]:focus-within").waitFor();
  await keyboard.press("Escape");
  await page.getByRole("menu").waitFor({ state: "detached" });
  await keyboard.press("2");
  await tabTo(button(page, "Comment on line 1"));
  await keyboard.press("ArrowDown");
  await keyboard.press("ArrowDown");
  await keyboard.press("Enter");
  await keyboard.type("Say more");
  await keyboard.press("Control+Enter");
  await keyboard.press("r");
  await keyboard.press("Control+Enter");
  await page.getByText("explain-the-check.md:3: Say more").waitFor();

  await button(page, "Land").waitFor();
  await keyboard.press("l");
  await keyboard.press("Enter");
  await page.getByText("Landed “").waitFor();
  expect(subjects(cwd)).toEqual(["Explain the check", "Start"]);
});

test("markup in a title, a file name, a diff or a check's output stays text", async (context) => {
  const { page, pkwn } = await openConsole(context, { size: "phone" });
  const elsewhere = await startWebServer((response) => response.end());
  const markup = `<img src="${elsewhere.url}/x" onerror="window.ran=1"><script>window.ran=1</script>`;
  const markdown = `![x](${elsewhere.url}/y) [x](javascript:window.ran=1)`;
  const name = `<img src=x onerror=window.ran=1>&#?%${"long".repeat(30)}\u202e\n.html`;
  await addTask(pkwn, invoicesRepo(), {
    title: markup,
    prompt: writing({
      [name]: `${markup}\n${markdown}\nif (admin\u202e) \x1b[2J\n--- a/other\n@@ -1 +1 @@`,
    }),
    check: `echo '${markup}'`,
  });
  async function expectInert(screen) {
    await checkScreen(page, screen);
    expect(await page.locator("main :is(img, script), a[href^=javascript]").count()).toBe(0);
    expect(await page.evaluate(() => window.ran)).toBeUndefined();
    expect(elsewhere.requests).toEqual([]);
  }

  await link(group(page, "Ready to land"), markup).waitFor();
  await expectInert("hostile-inbox");
  await link(page, markup).click();
  await page.getByText("The check passed").click();
  await expectInert("hostile-receipt");
  await link(page, "\ufffd␊.html").click();
  await page.getByText("if (admin\ufffd) ␛[2J").waitFor();
  const lines = await group(page, "Changes").locator("code").allTextContents();
  expect(lines.slice(0, 2)).toEqual([markup, markdown]);
  expect(lines.slice(3)).toEqual(["--- a/other", "@@ -1 +1 @@ no newline at end of file"]);
  await expectInert("hostile-diff");
});

test("a second tap does not approve the request that slides under it", async (context) => {
  const { page, pkwn } = await openConsole(context, { size: "phone" });
  for (const text of ["unconfined echo first", "unconfined echo second"]) {
    const { id } = await pkwn.api("/v1/sessions", { json: { cwd: pkwn.cwd } });
    await pkwn.api(`/v1/sessions/${id}/messages?wait=0`, { json: { text, approvals: "ask" } });
  }
  const cards = page.getByRole("article", { name: "Approval" });
  await cards.nth(1).waitFor();

  // In the page, so that the second tap follows at once however busy the machine is.
  await button(cards.first(), "Allow").evaluate(async (allow) => {
    const { x, y } = allow.getBoundingClientRect();
    allow.click();
    while (allow.isConnected) {
      await new Promise(requestAnimationFrame);
    }
    document.elementFromPoint(x + 20, y + 20).click();
  });
  await button(cards, "Deny").click();
  await page.getByLabel("What to do instead").fill("Leave it");
  await checkScreen(page, "approval-deny");
  await button(cards, "Deny").click();
  await cards.waitFor({ state: "detached" });
});

test("a second tap does not answer the question that slides under it", async (context) => {
  const { page, pkwn } = await openConsole(context, { size: "phone" });
  for (const text of ["ask Ship it? Yes | No", "ask Drop it? Yes | No"]) {
    const { id } = await pkwn.api("/v1/sessions", { json: { cwd: pkwn.cwd } });
    await pkwn.api(`/v1/sessions/${id}/messages?wait=0`, { json: { text, questions: "ask" } });
  }
  const cards = page.getByRole("article", { name: "Question" });
  await cards.nth(1).waitFor();

  const isNextDisabled = await button(cards.first(), "Yes").evaluate(async (yes) => {
    const { x, y } = yes.getBoundingClientRect();
    yes.click();
    while (yes.isConnected) {
      await new Promise(requestAnimationFrame);
    }
    return document.elementFromPoint(x + 20, y + 20).closest("button").disabled;
  });
  expect(isNextDisabled).toBe(true);
  await button(cards, "No").click();
  await cards.waitFor({ state: "detached" });
});

test("Land all leaves a task that clashes, and one that builds on another", async (context) => {
  const { page, pkwn } = await openConsole(context, { size: "phone" });
  await page.setViewportSize({ width: 360, height: 740 });
  const cwd = invoicesRepo();
  const euro = await addTask(pkwn, cwd, { title: "Bill in euros", prompt: "write currency EUR" });
  await addTask(pkwn, cwd, { title: "Bill in dollars", prompt: "write currency USD" });
  await addTask(pkwn, cwd, { prompt: "Explain the euro", after: [euro.id] });

  await page.getByText("3 ready", { exact: true }).waitFor();
  await page
    .getByRole("article")
    .getByText("“Bill in dollars” conflicts with “Bill in euros”")
    .waitFor();
  await checkScreen(page, "inbox-clash");
  await button(page, "Land 1 clean task").click();
  await button(page.getByRole("dialog"), "Land").click();
  await untilStatus(pkwn, euro, "landed");
  expect(subjects(cwd)).toEqual(["Bill in euros", "Start"]);
});

// Its screenshot is the manual's.
test("a desktop shows a task beside the inbox, which keeps its state", async (context) => {
  const { page, pkwn } = await openConsole(context, { size: "desktop" });
  const cwd = invoicesRepo();
  for (const fields of [
    SKIPS_A_TEST,
    { prompt: "Document the tax rules" },
    NOT_FOUND,
    {
      title: "Send reminders for overdue invoices",
      prompt: "ask How long after the due date? 3 days | 7 days | 14 days",
    },
  ]) {
    await addTask(pkwn, cwd, fields);
  }
  await page.getByText("3 ready · 1 waiting for you", { exact: true }).waitFor();
  await page.getByText("The ready tasks pass the check together.").waitFor();
  const answer = await page.getByLabel("Your answer").elementHandle();

  await link(page, NOT_FOUND.title).click();
  await link(page, /^Changes/).click();
  await page.getByText("throw new NotFoundError").click();
  await page.keyboard.type("Log the account too, so that we can see who guesses ids.");
  await button(page, "Add to reply").click();
  await page.mouse.move(0, 0);
  await checkScreen(page, "review");
  expect(await answer.evaluate((field) => field.isConnected)).toBe(true);
});
