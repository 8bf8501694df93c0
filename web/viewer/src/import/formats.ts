export const FORMATS = "rrweb, HAR, Playwright trace or Recording files, PostHog exports or Sentry replay segments";
