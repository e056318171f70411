import type { Environment } from "@pkwn/protocol";

/** Holds one tag for each supervisor above a process, so that any of them can find it. */
const TAGS_VARIABLE = "PKWN_PROCESS_TAGS";

const TAGS_ENTRY = new RegExp(`(?:^|[\\0 ])${TAGS_VARIABLE}=([\\w,-]+)`, "g");

export function withTag(env: Environment, tag: string): Environment {
  // biome-ignore lint/style/noProcessEnv: this is ancestry, which must outlast a cleared `env`.
  const inherited = [process.env[TAGS_VARIABLE], env[TAGS_VARIABLE]];
  const tags = new Set([...inherited.flatMap((list) => (list ? list.split(",") : [])), tag]);
  return { ...env, [TAGS_VARIABLE]: [...tags].join(",") };
}

/** The tags in an environment as the system prints it. */
export function tagsIn(environment: string): string[] {
  return [...environment.matchAll(TAGS_ENTRY)].flatMap(([, list = ""]) => list.split(","));
}
