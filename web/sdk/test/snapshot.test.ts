// A snapshot is read over many tasks, and the page may change in any way between two of them.

import { expect, test } from "vitest";
import { flush, prepare, replayed, useBrowser } from "./harness/browser";

useBrowser();

/** The tree under `main`, with shadow roots, and without the comments that a replay leaves out. */
const OUTLINE = `(page) => {
  const outline = (node) => {
    if (node.nodeType !== 1) return node.nodeType === 3 ? node.data : "";
    const shadow = node.shadowRoot ? "{" + [...node.shadowRoot.childNodes].map(outline).join("") + "}" : "";
    return "\\n<" + node.id + " " + node.title + shadow + [...node.childNodes].map(outline).join("") + ">";
  };
  return outline(page.querySelector("main"));
}`;

/** Its clock races, so that the SDK's every task reads only a few nodes. Between the tasks, it changes at random. */
const restlessPage = (seed: number) => `<main></main><script>
  let seed = ${seed}, count = 0, now = 0;
  performance.now = () => (now += 0.5);
  const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
  const pick = (list) => list[random(list.length)];
  const parents = [document.querySelector("main")], nodes = [];
  const holds = (node, other) => other && (node === other || holds(node, other.parentNode ?? other.host));
  const place = (node, parent = pick(parents)) => {
    if (!holds(node, parent)) parent.insertBefore(node, pick([...parent.childNodes, null]));
  };
  const add = () => {
    const kind = random(10), name = "n" + count++;
    const node = kind < 6 ? document.createElement("div") : kind < 9 ? new Text(name) : new Comment(name);
    node.id = name;
    place(node);
    nodes.push(node);
    if (kind < 6) parents.push(node);
    if (random(40) === 0 && kind < 6) parents.push(node.attachShadow({ mode: "open" }));
  };
  const edit = (node) => (node.nodeType === 1 ? (node.title = "t" + count++) : (node.data = "d" + count++));
  // rrweb itself loses track of a node that moves from one tree to another.
  const move = (node, parent) => node.getRootNode() === parent.getRootNode() && place(node, parent);
  const changes = [add, add, () => move(pick(nodes), pick(parents)), () => pick(nodes.slice(100)).remove(), () => edit(pick(nodes))];
  while (count < 600) add();
  window.changing = setInterval(() => pick(changes)(), 1);
</script>`;

test.each([1, 2, 3, 4, 5, 6])(
  "the snapshot and the changes that came while it was read give the page, with seed %i",
  async (seed) => {
    const { mock, page, url, errors } = await prepare(restlessPage(seed * 7919));
    await page.goto(url);
    await expect.poll(() => mock.snapshots().length).toBe(1);
    await page.evaluate("clearInterval(changing)");
    await flush(page);

    const first = mock.segments.find(({ events }) => events.some(({ data }) => data.type === 2));
    expect(first.events.filter(({ data }) => data.type === 3).length).toBeGreaterThan(0);
    const { result } = await replayed(mock.data("replay"), OUTLINE);
    expect(result).toBe(await page.evaluate(`(${OUTLINE})(document)`));
    expect(errors).toEqual([]);
  },
);

test("a large snapshot is masked piece by piece, and stays whole", async () => {
  const rows = Array.from({ length: 1500 }, (_, row) => `<p title="Row ${row}">Row <b>${row}</b></p>`).join("");
  const { mock, page, url } = await prepare(`<style>p { color: teal }</style><main>${rows}</main>`, {
    attributes: "data-mask-text",
  });
  await page.goto(url);
  await expect.poll(() => mock.snapshots().length).toBe(1);
  const read = "(page) => [page.querySelectorAll('p > b').length, page.querySelector('p:last-child').outerHTML]";
  expect((await replayed(mock.data("replay"), read)).result).toEqual([1500, '<p title="*** ****">*** <b>****</b></p>']);
  expect(mock.text).toContain("color: teal");
  expect(mock.text).not.toContain("Row");
});
