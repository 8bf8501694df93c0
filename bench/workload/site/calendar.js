import { call, onSearch } from "./api.js";

const DAY_MS = 86_400_000;

const calendar = new window.FullCalendar.Calendar(document.querySelector("#app"), {
  height: 620,
  headerToolbar: { left: "prev,next", center: "title", right: "dayGridMonth,timeGridWeek,listMonth" },
  events: async ({ start }) =>
    (await call("meetings?count=40")).map(({ id, title, day }) => ({ id, title, start: +start + day * DAY_MS })),
  eventClick: ({ event }) => call(`meetings/${event.id}`),
});
calendar.render();
onSearch(() => calendar.refetchEvents());
