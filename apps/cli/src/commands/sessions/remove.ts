import { InputError } from "@pkwn/protocol";
import { counted } from "@pkwn/protocol/internal";
import type { Command } from "commander";
import { ID_HELP, wholeNumber } from "../../arguments.ts";
import { connect, connectTo } from "../../connect.ts";
import { print } from "../../output/streams.ts";

export function addRemoveCommands(sessions: Command): void {
  sessions.command("rm").description("delete a session").argument("<id>", ID_HELP).action(remove);
  sessions
    .command("prune")
    .description("delete the sessions that match every filter and have no work under way")
    .option("--origin <origin>", "made by cli, tui, api, schedule, …")
    .option("--older-than <days>", "not used for this many days", wholeNumber)
    .action(prune);
}

async function remove(id: string): Promise<void> {
  const { client, session } = await connectTo(id);
  await client.sessions.delete(session.id);
  print(`Deleted ${session.id}.`);
}

async function prune({
  origin,
  olderThan,
}: {
  origin?: string;
  olderThan?: number;
}): Promise<void> {
  if (origin === undefined && olderThan === undefined) {
    throw new InputError(
      "invalid_request",
      "Say what to prune with --origin, --older-than or both.",
    );
  }
  const { deleted } = await connect().sessions.prune({ origin, olderThanDays: olderThan });
  print(`Deleted ${counted(deleted, "session")}.`);
}
