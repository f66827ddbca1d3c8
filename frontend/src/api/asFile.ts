/** Options for a request whose body is a file, or text, as it is. */
export const asFile = (
  content: Blob | string,
): { body: string; bodySerializer: () => BodyInit; headers: Record<string, string> } => ({
  body: "",
  bodySerializer: () => content,
  headers: { "Content-Type": "application/octet-stream" },
});
