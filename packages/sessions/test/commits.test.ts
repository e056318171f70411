import { userMessage } from "@pkwn/protocol";
import { StorageError } from "@pkwn/store";
import { untilAborted } from "@pkwn/testkit";
import { expect, test, vi } from "vitest";
import { call, fixture } from "./fixture.ts";

const request = (text) => ({ text, messages: [userMessage(text)], modelMode: {} });

/** The next commit is rolled back, as on a full disk. */
function loseNextCommit({ store }) {
  const transaction = store.transaction.bind(store);
  vi.spyOn(store, "transaction").mockImplementationOnce((work) =>
    transaction(() => {
      work();
      throw new StorageError("storage_full", "The disk is full.");
    }),
  );
}

test("new sessions and their short answers take one commit between them", async () => {
  const home = await fixture();
  const commits = vi.spyOn(home.store, "transaction");

  const receipts = await Promise.all(
    ["one", "two"].map((text) => home.sessions.submitToNew({ cwd: home.cwd }, request(text))),
  );

  const results = await Promise.all(receipts.map((receipt) => home.sessions.result(receipt)));
  expect(results.map(({ text }) => text)).toEqual(["echo one", "echo two"]);
  expect(commits).toHaveBeenCalledTimes(1);
  expect(home.sessions.get(receipts[0].sessionId)).toMatchObject({ title: "one", status: "idle" });
});

test("a new session whose first commit is lost is refused, and later stored as failed", async () => {
  const home = await fixture();
  home.models.a.replies.push(({ signal }) => untilAborted(signal));
  loseNextCommit(home);

  const submitted = home.sessions.submitToNew({ cwd: home.cwd }, request("go"));

  await expect(submitted).rejects.toMatchObject({ code: "storage_full" });
  await expect.poll(() => home.sessions.list().data).toMatchObject([{ status: "idle" }]);
  const [{ id }] = home.sessions.list().data;
  expect(home.types(id)).toEqual(["turn_started", "turn_ended"]);
  expect(home.events(id, "turn_ended")).toMatchObject([{ error: { code: "storage_full" } }]);
  expect(home.sessions.history(id)).toEqual([userMessage("go")]);
  expect(home.errors).toEqual([]);
});

test("a tool does not run when the reply that calls it is lost", async () => {
  const home = await fixture();
  const id = home.create();
  home.models.a.replies.push(() => {
    loseNextCommit(home);
    return [call("c1", "read")];
  });

  expect(await home.ask(id, "go")).toMatchObject({ error: { code: "storage_full" } });
  expect(home.ran).toEqual([]);
  expect(home.sessions.history(id)).toEqual([userMessage("go")]);
});

test("a lost reply's calls leave no results behind", async () => {
  const slowToPrepare = {
    name: "slow",
    description: "slow",
    inputSchema: { type: "object" },
    permission: "safe",
    prepare: (_input, { signal }) => untilAborted(signal),
  };
  const home = await fixture({ equip: () => ({ system: "", tools: [slowToPrepare] }) });
  const id = home.create();
  home.models.a.replies.push(() => {
    loseNextCommit(home);
    return [call("c1", "slow")];
  });

  expect(await home.ask(id, "go")).toMatchObject({ error: { code: "storage_full" } });
  expect(home.sessions.history(id)).toEqual([userMessage("go")]);
  expect(home.types(id)).toEqual(["turn_started", "turn_ended"]);
});

test("a reply that cannot be stored ends its own turn, and no other in its commit", async () => {
  const home = await fixture();
  const [faulty, sound] = [home.create(), home.create({ backend: "b" })];
  const together = Promise.withResolvers();
  const unstorable = [{ type: "text", text: "Hi.", size: 1n }];
  home.models.a.replies.push(() => together.promise.then(() => unstorable));
  home.models.b.replies.push(() => together.promise.then(() => "Fine."));

  const results = Promise.allSettled([home.ask(faulty, "go"), home.ask(sound, "go")]);
  await expect.poll(() => [...home.models.a.replies, ...home.models.b.replies]).toEqual([]);
  together.resolve();

  expect(await results).toMatchObject([
    { value: { outcome: "error" } },
    { value: { outcome: "done", text: "Fine." } },
  ]);
  expect(home.events(faulty, "turn_ended")).toMatchObject([{ outcome: "error" }]);
  expect(home.sessions.history(sound)).toHaveLength(2);
  expect(home.errors).toMatchObject([{ name: "TypeError" }]);
});

test("a new session that cannot be stored is refused, and no other in its commit", async () => {
  const home = await fixture();
  const unstorable = { ...request("one"), modelMode: { maxOutputTokens: 1n } };

  const [refused, taken] = await Promise.allSettled(
    [unstorable, request("two")].map((input) =>
      home.sessions.submitToNew({ cwd: home.cwd }, input),
    ),
  );

  expect([refused.status, taken.status]).toEqual(["rejected", "fulfilled"]);
  expect(await home.sessions.result(taken.value)).toMatchObject({ text: "echo two" });
  expect(home.sessions.list().data).toMatchObject([{ title: "two" }]);
});

test("a call whose result is lost while the model is asked is closed as unknown", async () => {
  const home = await fixture();
  const id = home.create();
  home.models.a.replies.push([call("c1", "read")], ({ signal }) => {
    loseNextCommit(home);
    return untilAborted(signal);
  });

  expect(await home.ask(id, "go")).toMatchObject({ error: { code: "storage_full" } });
  expect(home.ran).toEqual(["c1"]);
  expect(home.sessions.history(id).slice(2)).toMatchObject([
    { callId: "c1", output: expect.stringContaining("Outcome unknown") },
  ]);
});

test("a follower that pauses gets the same events as one that keeps up, each once", async () => {
  const home = await fixture();
  const id = home.create();
  home.models.a.replies.push([call("c1", "read")], [call("c2", "read")], "Done.");
  const receipt = home.send(id, "go");
  const quick = Array.fromAsync(home.sessions.followTurn(receipt));
  const slow = home.sessions.followTurn(receipt);

  const first = await slow.next();
  await home.sessions.result(receipt);
  const rest = await Array.fromAsync(slow);

  expect([first.value, ...rest].flat()).toEqual(home.sessions.events(id));
  expect((await quick).flat()).toEqual(home.sessions.events(id));
});

test("a follower that changes its events changes nothing for the model or another", async () => {
  const home = await fixture();
  const id = home.create();
  home.models.a.replies.push([call("c1", "read", { path: "a.txt" })], "Done.");
  const receipt = home.send(id, "go");
  const other = Array.fromAsync(home.sessions.followTurn(receipt));

  for await (const events of home.sessions.followTurn(receipt)) {
    for (const event of events.filter(({ type }) => type === "tool_call")) {
      event.input.path = "redacted";
    }
  }

  expect(home.models.a.requests[1].messages).toEqual(home.sessions.history(id).slice(0, -1));
  expect((await other).flat()).toStrictEqual(home.sessions.events(id));
});

test("a client's next request finds its session before the mark's own commit", async () => {
  const home = await fixture();
  const { clientHistories } = home.sessions;
  const { messages, digest } = clientHistories.place([userMessage("go")], { scope: "s" });
  const receipt = await home.sessions.submitToNew({ cwd: home.cwd }, request("go"));
  await home.sessions.result(receipt);
  const { content } = clientHistories.answerOf(receipt);

  clientHistories.remember(receipt, digest, content);
  const history = [...messages, { role: "assistant", content }, userMessage("more")];

  expect(clientHistories.place(history, { scope: "s" })).toMatchObject({
    session: { id: receipt.sessionId },
    messages: [userMessage("more")],
  });
});
