// A long list that changes in every frame, nearly all of it hidden. The browser has little to lay out or paint, so
// the main thread's time goes to the changes and to recording them. They stay below the SDK's throttle.

export const FRAMES = 600;
const ROWS = 1000;
const VISIBLE_ROWS = 5;
const CELLS_PER_FRAME = 40;
const ROWS_PER_FRAME = 3;

export const CHANGING_PAGE = `<!doctype html><title>A changing page</title><link rel="icon" href="data:,">
<style>
  section { contain: strict; height: 120px }
  .up { color: green } .down { color: crimson }
</style>
<input type="password" aria-label="Password"><section id="first"></section><section id="rest" hidden></section>
<script>
  let seed = 1;
  const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
  const price = () => (random(1e5) / 100).toFixed(2);
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const rows = [];
  function addRow(section) {
    const row = element("div");
    row.append(element("a", { href: "/share/" + seed, text: "Share " + seed }));
    for (let cell = 0; cell < 5; cell++) row.append(element("span", { textContent: price() }));
    section.prepend(row);
    rows.push(row);
  }
  for (let row = 0; row < ${ROWS}; row++) addRow(row < ${VISIBLE_ROWS} ? first : rest);

  async function work() {
    for (let frame = 0; frame < ${FRAMES}; frame++) {
      for (let change = 0; change < ${CELLS_PER_FRAME}; change++) {
        const cell = rows[random(${ROWS})].children[1 + random(5)];
        cell.firstChild.data = price();
        cell.className = random(2) ? "up" : "down";
      }
      for (let change = 0; change < ${ROWS_PER_FRAME}; change++) {
        rows.splice(${VISIBLE_ROWS}, 1)[0].remove();
        addRow(rest);
      }
      await new Promise(requestAnimationFrame);
    }
  }
</script>`;
