export function parseTags(text: string): Record<string, string> {
  const tags = text.split(",").filter((tag) => tag.trim());
  const pairs = tags.map((tag) => {
    const [name = "", ...value] = tag.split("=");
    if (!name.trim() || value.length === 0) throw new Error(`The tag "${tag.trim()}" must be like release=4.2.`);
    return [name.trim(), value.join("=").trim()];
  });
  return Object.fromEntries(pairs);
}
