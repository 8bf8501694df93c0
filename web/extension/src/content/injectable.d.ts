// build/injectable.ts makes these.

declare module "*/content/main?injectable" {
  const run: typeof import("./main").run;
  export default run;
}

declare module "*/content/recorder?injectable" {
  const run: typeof import("./recorder").run;
  export default run;
}
