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
