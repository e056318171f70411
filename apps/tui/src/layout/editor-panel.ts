import { targetLabel } from "@pkwn/client";
import type { Panel, Room } from "../dialogs/dialog.ts";
import { choiceLine } from "../dialogs/menu.ts";
import type { Completion } from "../editor/completion.ts";
import { cursorPoint, editorRows } from "../editor/rows.ts";
import { folderName } from "../settings.ts";
import type { State } from "../state.ts";
import { pad, windowStart } from "../text/fit.ts";
import { type Line, span, textWidth } from "../text/line.ts";

/** The prompt's mark, and a column for the cursor after a full row. */
export const EDITOR_MARGIN = 3;
const MAX_EDITOR_ROWS = 12;
const MAX_SUGGESTION_ROWS = 8;
const NARROWEST_DETAIL = 16;

export function editorPanel(state: State, { width, height }: Room): Panel {
  const { buffer, settings, session } = state;
  const rows = editorRows(buffer.text, width - EDITOR_MARGIN);
  const { x, y } = cursorPoint(rows, buffer.cursor);
  const shownRows = Math.min(MAX_EDITOR_ROWS, Math.ceil(height / 2));
  const start = windowStart(y, rows.length, shownRows);
  const lines = rows
    .slice(start, start + shownRows)
    .map((row) => [span(row.start === 0 ? "❯ " : "  ", "cyan"), span(row.text)]);
  return {
    title: [span(targetLabel(settings), "cyan", "bold"), span(` @ ${folderName(settings.cwd)}`)],
    aside: session?.title ? [span(session.title, "dim")] : undefined,
    lines,
    cursor: { x: x + 2, y: y - start },
  };
}

export function completionLines({ suggestions, selected }: Completion, room: Room): Line[] {
  const rows = Math.min(MAX_SUGGESTION_ROWS, Math.floor(room.height / 2));
  const start = windowStart(selected, suggestions.length, rows);
  const column = Math.max(...suggestions.map(({ label }) => textWidth(label))) + 4;
  return suggestions.slice(start, start + rows).map(({ label, detail = "" }, index) => {
    const line = choiceLine({ label: [span(label)] }, room.width, start + index === selected);
    return room.width - column < NARROWEST_DETAIL
      ? line
      : [...pad(line, column), span(detail, "dim")];
  });
}
