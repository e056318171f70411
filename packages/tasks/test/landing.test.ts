import { execSync } from "node:child_process";
import { chmodSync, existsSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { git, scratchDir, writeFiles } from "@pkwn/testkit";
import { describe, expect, test } from "vitest";
import { commit, fixture, followPrompt, log, read, SLOW } from "./fixture.ts";

const refusal = (code) => ({ name: "ConflictError", code });
const pathsOf = async (home, { id }) => (await home.tasks.diff(id)).files.map(({ path }) => path);

describe("landing", SLOW, () => {
  test("adds one commit to the moved target, runs no hook or filter, and spares the owner's files", async () => {
    const home = await fixture({ files: { "a.txt": "a\n", "notes.txt": "old\n" } });
    const { cwd } = home;
    const ran = join(home.folder, "ran");
    home.agent = (turn) => {
      for (const hook of [
        "post-merge",
        "post-checkout",
        "reference-transaction",
        "post-index-change",
      ]) {
        writeFiles(turn.cwd, { [`hooks/${hook}`]: `#!/bin/sh\ntouch ${ran}\n` });
        chmodSync(join(turn.cwd, "hooks", hook), 0o755);
      }
      return followPrompt(turn);
    };
    const task = await home.run("Change a\nwrite a.txt new\nwrite .gitattributes *.txt filter=own");
    commit(cwd, { "later.txt": "later\n" });
    writeFiles(cwd, { "staged.txt": "staged" });
    git(cwd, "add", "staged.txt");
    writeFiles(cwd, { "notes.txt": "edited\n", "untracked.txt": "mine" });
    git(cwd, "config", "core.hooksPath", "hooks");
    git(cwd, "config", "filter.own.smudge", `touch ${ran}; cat`);

    await expect(home.land({ ...task, commit: "0".repeat(40) })).rejects.toMatchObject(
      refusal("commit_changed"),
    );
    const [landed, again] = await Promise.all([home.land(task), home.land(task)]);
    expect([landed.status, again.status, existsSync(ran)]).toEqual(["landed", "landed", false]);
    expect(log(cwd)).toEqual(["Change a", "By the owner", "Start"]);
    expect([read(cwd, "a.txt"), read(cwd, "notes.txt")]).toEqual(["new\n", "edited\n"]);
    expect(git(cwd, "status", "--porcelain")).toBe(
      " M notes.txt\nA  staged.txt\n?? untracked.txt\n",
    );
    expect(git(cwd, "for-each-ref", "--format=%(refname)")).toBe("refs/heads/main\n");
    await home.report();
    git(cwd, "gc", "--prune=now");
    expect(await pathsOf(home, task)).toContain("a.txt");
  });

  test("is refused while it would overwrite something, and the task stays ready", async () => {
    const home = await fixture({ files: { "a.txt": "a\n", ".gitignore": "secret\n" } });
    const { cwd } = home;
    const task = await home.run(
      "write a.txt new\nwrite .gitignore #\nwrite secret theirs\nwrite dir/b.txt b",
    );
    const refused = async (code, text) => {
      await expect(home.land(task)).rejects.toMatchObject({
        code,
        message: expect.stringContaining(text),
      });
      expect(home.tasks.get(task.id)).toMatchObject({
        status: "ready",
        commit: task.commit,
        error: { code },
      });
    };
    for (const path of ["a.txt", "secret", "dir", "dir/b.txt/inner"]) {
      writeFiles(cwd, { [path]: "mine" });
      await refused("checkout_dirty", path);
      expect(read(cwd, path)).toBe("mine");
      git(cwd, "checkout", ".");
      git(cwd, "clean", "-fdx");
    }

    git(cwd, "bisect", "start");
    git(cwd, "checkout", "--detach");
    await refused("checkout_dirty", "bisect");
    git(cwd, "bisect", "reset");

    git(cwd, "config", "commit.gpgSign", "true");
    git(cwd, "config", "gpg.program", "false");
    await refused("signing_failed", "signed");
    git(cwd, "config", "commit.gpgSign", "false");

    commit(cwd, { "c.txt": "bug" });
    await refused("target_red", "even without");
    git(cwd, "reset", "--hard", "HEAD^");

    git(cwd, "branch", "--move", "main", "trunk");
    await refused("target_gone", "main");
    git(cwd, "branch", "--move", "trunk", "main");

    await home.report();
    renameSync(cwd, `${cwd}-moved`);
    await expect(home.land(task)).rejects.toMatchObject(refusal("repository_gone"));
    renameSync(`${cwd}-moved`, cwd);

    git(cwd, "branch", "-D", task.branch);
    git(cwd, "gc", "--prune=now");
    expect(await home.land(task)).toMatchObject({ status: "landed", error: null });
  });

  test("a conflict and a red check each go back to the agent, and the report names them first", async () => {
    const home = await fixture({ files: { "count.txt": "0\n" } });
    const check = "test ! -e left.txt || test ! -e right.txt";
    const added = [];
    for (const change of [
      "count.txt 1",
      "left.txt l",
      "count.txt 2",
      "other.txt o",
      "right.txt r",
    ]) {
      added.push(await home.add(`write ${change}`, { check, maxRounds: 2 }));
    }
    // Started together, they make the queue run empty once, so there is one report to wait for.
    const [one, left, two, , right] = await Promise.all(added.map(home.settled));
    const report = await home.report();
    expect(report.together).toMatchObject([
      {
        passed: false,
        clashes: [
          { kind: "conflict", taskIds: [two.id, one.id], paths: ["count.txt"] },
          { kind: "check", taskIds: [right.id, left.id] },
        ],
      },
    ]);
    await Promise.all([home.land(one), home.land(left)]);

    home.agent = ({ cwd, text }) => {
      if (text.startsWith("Your change conflicts")) {
        // The first try leaves the markers in.
        const merged = read(cwd, "count.txt");
        writeFiles(cwd, { "count.txt": merged.endsWith("tried") ? "3\n" : `${merged}tried` });
      } else {
        renameSync(join(cwd, "right.txt"), join(cwd, "middle.txt"));
      }
    };
    for (const task of [two, right]) {
      expect((await home.land(task)).status).toBe("queued");
      const again = await home.settled(task);
      expect(again).toMatchObject({
        status: "ready",
        baseCommit: git(home.cwd, "rev-parse", "main").trim(),
      });
      await expect(home.land(task)).rejects.toMatchObject(refusal("commit_changed"));
      await home.land(again);
    }
    expect([read(home.cwd, "count.txt"), read(home.cwd, "middle.txt")]).toEqual(["3\n", "r\n"]);
    expect(log(home.cwd)).toHaveLength(5);
  });

  test("checks again if the target moves during the check", async () => {
    const home = await fixture();
    const task = await home.run("Add b\nwrite b.txt b");
    await home.report();
    home.commands.length = 0;
    home.onStep = (name) => {
      if (name.startsWith("after -c ! grep") && log(home.cwd).length === 1) {
        commit(home.cwd, { "c.txt": "c" });
      }
    };
    await home.land(task);
    expect(home.commands).toHaveLength(2);
    expect(log(home.cwd)).toEqual(["Add b", "By the owner", "Start"]);
  });

  test("what the owner commits to the branch is checked before it can land", async () => {
    const home = await fixture();
    const task = await home.run("write b.txt b");
    git(home.cwd, "checkout", task.branch);
    const own = commit(home.cwd, { "c.txt": "c" });
    await expect(home.land(task)).rejects.toMatchObject(refusal("commit_changed"));
    const checked = await home.settled(task);
    expect(checked.receipt).toMatchObject({ commit: own, check: { passed: true } });

    const replied = await home.reply(task, "write d.txt d");
    expect(git(home.cwd, "rev-parse", "HEAD").trim()).toBe(own);
    expect(replied.branch).not.toBe(task.branch);
    expect(await pathsOf(home, task)).toEqual(["b.txt", "c.txt", "d.txt"]);
  });

  test("a chat that added a task and subscribes to all tasks is told once", async () => {
    const home = await fixture();
    const [own, other] = [1, 2].map((chatId) => ({ kind: "telegram", chatId }));
    const { subscriptions, outbox } = home.store;
    home.store.transaction(() => {
      for (const chat of [own, other]) {
        subscriptions.addStanding(chat, ["dev.pkwn.task.*"], new Date().toISOString());
      }
    });
    await home.land(await home.run("write b.txt b", { notify: [own] }));

    const toldTo = ({ chatId }) =>
      subscriptions
        .list()
        .filter(({ target }) => target.chatId === chatId)
        .flatMap(({ id }) => outbox.list({ subscriptionId: id }))
        .map(({ type }) => type)
        .filter((type) => type !== "dev.pkwn.task.report");
    expect(toldTo(own)).toEqual(["dev.pkwn.task.ready", "dev.pkwn.task.landed"]);
    expect(toldTo(other)).toEqual(toldTo(own));
  });

  test("a pull request needs a remote and gh, and pushes nothing without them", async () => {
    const home = await fixture();
    const task = await home.run("write b.txt b");
    await expect(home.land(task, { pr: true })).rejects.toThrow(/no remote "origin"/);

    const remote = scratchDir();
    git(remote, "init", "--bare");
    git(home.cwd, "remote", "add", "origin", remote);
    const path = home.env.PATH;
    home.env.PATH = scratchDir();
    symlinkSync(
      execSync("command -v git", { encoding: "utf8" }).trim(),
      join(home.env.PATH, "git"),
    );
    await expect(home.land(task, { pr: true })).rejects.toThrow(
      /^No pull request was opened\. gh was not found\. Install it or add its folder to PATH\.$/,
    );
    expect(git(remote, "for-each-ref")).toBe("");

    const bin = scratchDir({
      gh: `#!/bin/sh\n[ "$1" = pr ] || exit 0\nprintf '%s\\n' "$@" > ${home.folder}/asked\ncat >> ${home.folder}/asked\necho https://example.com/o/r/pull/7\n`,
    });
    chmodSync(join(bin, "gh"), 0o755);
    home.env.PATH = `${bin}:${path}`;
    const opened = await home.land(task, { pr: true });
    expect(opened).toMatchObject({
      status: "ready",
      pullRequestUrl: "https://example.com/o/r/pull/7",
    });
    expect(read(home.folder, "asked")).toMatch(/--base=main\n[\s\S]*## Receipt/);

    const changed = await home.reply(task, "write c.txt c");
    await home.land(changed, { pr: true });
    expect(git(remote, "for-each-ref", "--format=%(objectname)")).toBe(`${changed.commit}\n`);
    expect(log(home.cwd)).toEqual(["Start"]);
  });
});

describe("after", SLOW, () => {
  test("a child starts from its parents, shows its own diff, and follows them", async () => {
    const home = await fixture();
    const left = await home.add("Left\nwrite left.txt l");
    const right = await home.add("Right\nwrite right.txt r");
    const check = "test ! -e c.txt || cat left.txt right.txt";
    const child = await home.run("Child\nwrite c.txt c", {
      after: [left.id, right.id],
      check,
      reviewer: "b",
    });
    expect(child.receipt.check.output).toBe("l\nr");
    expect(await pathsOf(home, child)).toEqual(["c.txt"]);
    await expect(home.land(child)).rejects.toMatchObject(refusal("parent_not_landed"));

    const changed = await home.reply(left, "write left.txt better");
    expect((await home.settled(child)).receipt.check.output).toBe("better\nr");
    await home.land(changed);
    await home.land(home.tasks.get(right.id));
    const replayed = await home.settled(child);
    expect(replayed).toMatchObject({ rounds: 1, receipt: { review: { verdict: "approve" } } });
    await home.land(replayed);
    expect(log(home.cwd)).toEqual(["Child", "Right", "Left", "Start"]);
  });

  test("a child needs input when a parent fails or goes, or two clash", async () => {
    const home = await fixture();
    const [one, two, idle] = await Promise.all(
      ["write a.txt 1", "write a.txt 2", "Idle"].map((prompt) => home.add(prompt)),
    );
    const torn = await home.run("write c.txt c", { after: [one.id, two.id] });
    const orphan = await home.run("write d.txt d", { after: [idle.id] });
    expect(torn).toMatchObject({ status: "needs_input", error: { code: "parents_clash" } });
    expect(orphan).toMatchObject({ waitingFor: "decision", error: { code: "parent_failed" } });
    await expect(home.tasks.retry(one.id, { after: [torn.id] })).rejects.toMatchObject({
      code: "after_cycle",
    });

    await home.reply(idle, "write e.txt e");
    expect((await home.settled(orphan)).status).toBe("ready");
    await home.tasks.delete(idle.id);
    expect(home.tasks.get(orphan.id).error.code).toBe("parent_gone");
    const alone = await home.retry(orphan);
    expect(git(home.cwd, "ls-tree", "--name-only", alone.commit)).toBe("a.txt\nd.txt\n");
  });
});

test("work that cannot be committed stays in its workspace", SLOW, async () => {
  const home = await fixture();
  const moved = `${home.cwd}-moved`;
  home.agent = (turn) => {
    renameSync(home.cwd, moved);
    return followPrompt(turn);
  };
  const task = await home.run("write b.txt b");
  expect(task.error.code).toBe("repository_gone");
  expect(task.error.message).toContain(home.turns[0].cwd);
  await expect(home.tasks.delete(task.id)).rejects.toMatchObject(refusal("work_unsaved"));

  rmSync(home.cwd, { recursive: true, force: true });
  renameSync(moved, home.cwd);
  home.agent = () => "Nothing more.";
  expect(await pathsOf(home, await home.retry(task))).toEqual(["b.txt"]);
});
