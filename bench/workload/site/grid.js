import { call, onSearch } from "./api.js";

const grid = new window.Tabulator("#app", {
  data: await call("invoices?count=150"),
  height: 560,
  layout: "fitColumns",
  pagination: true,
  paginationSize: 25,
  selectableRows: true,
  columns: ["id", "title", "owner", "email", "state", "amount"].map((field) => ({ field, title: field })),
});
grid.on("rowClick", (_, row) => call(`invoices/${row.getData().id}`));
onSearch(async (text) => grid.setData(await call(`invoices?count=150&q=${text}`)));
