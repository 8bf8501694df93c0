// A trading board: a long table whose cells and rows change in every frame, with logs and requests.

export const FRAMES = 400;
export const FRAMES_PER_REQUEST = 10;
const ROWS = 500;
const CELLS_PER_FRAME = 40;
const ROWS_PER_FRAME = 3;

export const BUSY_PAGE = `<!doctype html><title>A busy page</title>
<style>
  table { table-layout: fixed; width: 100%; font: 13px sans-serif }
  .up { color: green } .down { color: crimson }
</style>
<input aria-label="Filter"><button>Refresh</button><table><tbody></tbody></table>
<script>
  const board = document.querySelector("tbody");
  let seed = 1;
  const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
  function addRow() {
    const row = board.insertRow(0);
    row.insertCell().append(Object.assign(document.createElement("a"), { href: "/share/" + seed, text: "Share " + seed }));
    for (let cell = 0; cell < 5; cell++) row.insertCell().append((random(1e5) / 100).toFixed(2));
  }
  for (let row = 0; row < ${ROWS}; row++) addRow();

  async function work() {
    for (let frame = 0; frame < ${FRAMES}; frame++) {
      for (let change = 0; change < ${CELLS_PER_FRAME}; change++) {
        const cell = board.rows[random(${ROWS})].cells[1 + random(5)];
        cell.firstChild.data = (random(1e5) / 100).toFixed(2);
        cell.className = random(2) ? "up" : "down";
      }
      for (let change = 0; change < ${ROWS_PER_FRAME}; change++) {
        board.deleteRow(-1);
        addRow();
      }
      if (frame % ${FRAMES_PER_REQUEST} === 0) console.log("prices", await (await fetch("/prices?at=" + frame)).json());
      await new Promise(requestAnimationFrame);
    }
  }
</script>`;
