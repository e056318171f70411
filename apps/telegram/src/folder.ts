import { unmovedFolder } from "@pkwn/protocol/internal";

export function checkUnmoved(cwd: string): void {
  unmovedFolder(cwd, "give /connect a folder's full path");
}
