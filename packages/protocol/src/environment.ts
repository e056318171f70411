/** Environment variables, as in `process.env`. Libraries take them as an argument. */
export type Environment = Readonly<Record<string, string | undefined>>;
