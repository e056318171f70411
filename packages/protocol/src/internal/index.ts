// Helpers that pkwn's own packages share. They are not for embedders, and may change in any release.

export {
  describeDrift,
  describeRestart,
  digestOfConfig,
  digestOfKey,
  LOADED_FILE,
  type LoadedState,
  loadedStateOf,
} from "./drift.ts";
export {
  DRIVER_CAPABILITIES,
  type DriverCapabilities,
  type SessionOperation,
} from "./driver-capabilities.ts";
export {
  gitDirNamedBy,
  isGitFolder,
  mainCheckoutOf,
  mainFolderOf,
  nearestDotGit,
  ownGitFolder,
  readGitFile,
} from "./git-folder.ts";
export { emptyFolderOf, expandHome, expandPath, homeOf } from "./home.ts";
export { keyReused } from "./idempotency.ts";
export { imageTypeOf } from "./image-type.ts";
export { readJsonRpcFrames } from "./json-rpc-frames.ts";
export { lazy } from "./lazy.ts";
export { foldersDownTo, type Note, readNote } from "./notes.ts";
export { plainError } from "./plain-error.ts";
export { type Git, withPlainGit } from "./plain-git.ts";
export * from "./portable.ts";
export { createPrivateFile, replacePrivateFile } from "./private-files.ts";
export { linkTarget, realPathOf, unmovedFolder } from "./real-path.ts";
export { holdsHome, projectOf, queryGit, repositoryRoot } from "./repository.ts";
export { type GitInput, type GitResult, runGit } from "./run-git.ts";
export { resolveRef } from "./schema-variants.ts";
export { type StopCause, stopOutcomeOf } from "./stop-cause.ts";
export { readLines, tailOf } from "./streams.ts";
export { hasCode } from "./system-errors.ts";
export {
  estimateTextTokens,
  TOKENS_PER_IMAGE,
  TOKENS_PER_PAGE,
  type TokenEstimator,
  tokenEstimator,
} from "./token-estimate.ts";
export { describeUnknownKeys, fitArguments, refuseUnknownKeys } from "./tool-arguments.ts";
