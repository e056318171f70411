import { existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, relative, resolve } from "node:path";
import { isWithin, PkwnError, type ToolContext } from "@pkwn/protocol";
import {
  expandHome,
  isGitFolder,
  lazy,
  projectOf,
  realPathOf,
  unmovedFolder,
} from "@pkwn/protocol/internal";

/** A path that the session may use. */
export interface Target {
  /** With all symlinks resolved. Only this path is ever opened. */
  realPath: string;
  /** As shown to the model: relative to `cwd` if inside it or its repository. */
  name: string;
  /** Whether it is in the session's `$TMPDIR`, which undo does not cover. */
  isTemporary?: boolean;
}

/** One session's view of the disk, for one call. */
export interface Scope {
  /** The working folder's real path. */
  root: string;
  /** The absolute path, with a leading `~` or `$TMPDIR` expanded. */
  expand(path: string): string;
  forReading(path: string): Target;
  forWriting(path: string): Target;
  /** Like `forWriting`, but a link at the end of the path is itself the target. */
  forRemoving(path: string): Target;
  isProtected(realPath: string): boolean;
  /** The protected paths in the working folder, relative to it. */
  protectedInside(): string[];
  nameOf(realPath: string): string;
}

/** Synchronous, so that a call knows its file, and can queue for it, before its first `await`. */
export type PathGuard = (context: ToolContext) => Scope;

/** Real paths, which may be inside a protected folder. */
export interface SessionPaths {
  /** What the session's commands see as `$TMPDIR`. */
  tmp: string;
  /** What the session may read besides its project. `tmp` may also be written if it is among them. */
  own: readonly string[];
}

/** /proc exposes the environment of every process, including the daemon. */
const ALWAYS_PROTECTED = ["/proc"];
const TMPDIR = /^\$(?:TMPDIR|\{TMPDIR(?::-[^}]*)?\})(?=\/|$)/;

export function createPathGuard(
  protectedPaths: readonly string[],
  home?: string,
  pathsOf: (context: ToolContext) => SessionPaths = () => ({ tmp: tmpdir(), own: [] }),
): PathGuard {
  const hiddenPaths = [...ALWAYS_PROTECTED, ...protectedPaths].map((path) => resolve(path));
  // Resolving a missing path is slow, so each is resolved once, on first use.
  const hidden = lazy(() => [...new Set(hiddenPaths.flatMap((path) => [path, realPathOf(path)]))]);

  return (context) => {
    const { cwd, permission } = context;
    if (!existsSync(cwd)) {
      throw new PkwnError("cwd_not_found", `The folder ${cwd} does not exist. Create it again.`);
    }
    const isConfined = permission !== "full";
    const root = isConfined ? unmovedFolder(cwd) : realPathOf(cwd);
    // Most calls name a file in `root`, and need neither of these.
    const project = lazy(() => (permission === "safe" ? root : projectOf(root, home)));
    const paths = lazy(() => pathsOf(context));

    function isOwn(realPath: string): boolean {
      return permission !== "safe" && paths().own.some((folder) => isWithin(folder, realPath));
    }

    function isProtected(realPath: string): boolean {
      return isConfined && hidden().some((path) => isWithin(path, realPath)) && !isOwn(realPath);
    }

    function protectedInside(): string[] {
      const inside = isConfined ? hidden().filter((path) => isWithin(root, path)) : [];
      return inside.map(nameOf);
    }

    function nameOf(realPath: string): string {
      if (realPath.startsWith(`${root}/`)) {
        return realPath.slice(root.length + 1);
      }
      return isWithin(project(), realPath) ? relative(root, realPath) || "." : realPath;
    }

    function expand(path: string): string {
      const spelt = path.replace(TMPDIR, () => paths().tmp);
      return resolve(cwd, home ? expandHome(spelt, home) : spelt);
    }

    function readable(path: string, realPath: string): Target {
      const isInProject = isWithin(root, realPath) || isWithin(project(), realPath);
      if (isConfined && !isInProject && !isOwn(realPath)) {
        const limit =
          project() === root ? `the working folder ${cwd}` : `the repository ${project()}`;
        throw refusal("outside_cwd", `${path} leads outside ${limit}`);
      }
      if (isProtected(realPath)) {
        throw refusal("protected_path", `${path} is protected`);
      }
      return { realPath, name: nameOf(realPath) };
    }

    function writable(path: string, realPath: string): Target {
      const { tmp } = paths();
      const isTemporary = isOwn(realPath) && isWithin(tmp, realPath) && realPath !== tmp;
      if (isConfined && !isWithin(root, realPath) && !isTemporary) {
        throw refusal("outside_cwd", `${path} leads outside the working folder ${cwd}`);
      }
      if (isConfined && !isTemporary && isOwn(realPath)) {
        throw refusal("protected_path", `${path} is protected`);
      }
      if (isConfined && [expand(path), realPath].some(isInGitFolder)) {
        throw refusal("protected_path", `${path} is one of git's own files`);
      }
      return { ...readable(path, realPath), isTemporary };
    }

    return {
      root,
      expand,
      forReading: (path) => readable(path, realPathOf(expand(path))),
      forWriting: (path) => writable(path, realPathOf(expand(path))),
      forRemoving(path): Target {
        const absolute = expand(path);
        return writable(path, join(realPathOf(dirname(absolute)), basename(absolute)));
      },
      isProtected,
      protectedInside,
      nameOf,
    };
  };
}

function refusal(code: string, cause: string): PkwnError {
  return new PkwnError(code, `${cause}. Only a session with full permission can use it.`);
}

/** Hooks and config in a git folder run later with the user's full rights. */
function isInGitFolder(path: string): boolean {
  const isOne = basename(path).toLowerCase() === ".git" || isGitFolder(path);
  return isOne || (dirname(path) !== path && isInGitFolder(dirname(path)));
}
