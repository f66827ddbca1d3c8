/** Reads lines of OLD=NEW. A line may start with `--map`, as copied from the command line. */
export function pairs(typed: string): Record<string, string> {
  const lines = typed.split("\n").filter((line) => line.trim());
  return Object.fromEntries(
    lines.map((line) => {
      const found = /^(?:\s*--map\s)?\s*(.+?)\s*=\s*(\S.*?)\s*$/.exec(line);
      if (!found) throw new Error(`Write “${line}” as OLD=NEW.`);
      return [found[1]!, found[2]!];
    }),
  );
}

export const pairLines = (mapping: Record<string, string>): string =>
  Object.entries(mapping)
    .map((pair) => pair.join("="))
    .join("\n");
