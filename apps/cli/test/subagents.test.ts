import { ofType, startPkwn, startVendor } from "@pkwn/testkit";
import { expect, test } from "vitest";
import { clientOf, storedEvents } from "./daemon-api.ts";
import { json, output } from "./helpers.ts";

const delegate = (role, backend) => ({
  name: "delegate",
  input: { role, backend, task: `Be the ${role}` },
});
const joinResults = ({ toolResults }) => toolResults.map((result) => result.output).join(" + ");

test("a codex lead delegates to a gemini planner and a claude tester at once", async () => {
  // Neither answers until both have been asked, so the run ends only if they overlap.
  const asked = [Promise.withResolvers(), Promise.withResolvers()];
  const meet = (index) => async (request) => {
    asked[index].resolve();
    await asked[1 - index].promise;
    return request.system.split(".")[0];
  };
  const calls = [delegate("planner", "gemini"), delegate("tester", "claude")];
  const vendors = [
    await startVendor("codex", { replies: [{ toolCalls: calls }, joinResults] }),
    await startVendor("gemini", { replies: [meet(0)] }),
    await startVendor("claude", { replies: [meet(1)] }),
  ];
  const pkwn = await startPkwn({ vendors });
  const client = clientOf(pkwn);

  const { subject, data } = await json(pkwn, "run", "--backend", "codex", "Lead");

  expect(data.summary).toBe("Your role is planner + Your role is tester");
  const started = ofType(await storedEvents(client, subject), "subagent_started");
  expect(
    await Promise.all(started.map((each) => client.sessions.get(each.childSessionId))),
  ).toMatchObject([
    { parentSessionId: subject, role: "planner", backend: "gemini", permission: "safe" },
    { parentSessionId: subject, role: "tester", backend: "claude", permission: "edit" },
  ]);
  expect(await output(pkwn, "transcript", started[0].childSessionId)).toMatch(
    /> Be the planner\nYour role is planner/,
  );
  expect(await output(pkwn, "transcript", subject)).toContain(started[1].childSessionId);
  expect(await client.roles.list()).toHaveLength(6);
  expect(vendors.flatMap((vendor) => vendor.rejections)).toEqual([]);
});

test("children finish when their backend takes one request at a time", async () => {
  const spawn = (task) => ({ name: "spawn_subagent", input: { task } });
  const vendor = await startVendor("claude", {
    replies: [{ toolCalls: [spawn("a"), spawn("b"), spawn("c")] }],
    respond: (request) => (request.step === 0 ? request.prompt : joinResults(request)),
  });
  const config = { backends: { claude: { maxConcurrency: 1 } } };
  const pkwn = await startPkwn({ vendors: [vendor], config });

  expect((await json(pkwn, "run", "Lead")).data.summary).toBe("a + b + c");
});
