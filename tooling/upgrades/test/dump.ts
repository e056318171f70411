import Sqlite from "better-sqlite3";

/** SQL that gives an empty database of the same schema this one's rows, search index included. */
export function dumpRows(path) {
  const database = new Sqlite(path, { readonly: true });
  const column = (sql, ...values) =>
    database
      .prepare(sql)
      .pluck()
      .all(...values);
  // The counters come last, as an insert moves them.
  const tables = column(
    `SELECT name FROM pragma_table_list WHERE type IN ('table', 'shadow') AND name NOT LIKE '%_schema'
     ORDER BY name = 'sqlite_sequence', name`,
  );
  const statements = tables.flatMap((table) => {
    const names = column("SELECT name FROM pragma_table_info(?)", table);
    const values = names.map((name) => `quote("${name}")`).join(" || ', ' || ");
    const rows = column(`SELECT ${values} FROM ${table}`);
    return [`DELETE FROM ${table};`, ...rows.map((row) => `INSERT INTO ${table} VALUES (${row});`)];
  });
  database.close();
  return `PRAGMA foreign_keys = OFF;\n${statements.join("\n")}\n`;
}
