import { call, onSearch } from "./api.js";

const editor = new window.Quill("#app", { theme: "snow" });
const open = async (text) => {
  const lines = await call(`notes?count=20&q=${text}`);
  editor.setText(lines.map(({ title, owner }) => `${owner}: ${title}.`).join("\n"));
};
await open("");
onSearch(open);

let changes = 0;
editor.on("text-change", () => ++changes % 25 === 0 && call("notes/draft", editor.getContents()));
