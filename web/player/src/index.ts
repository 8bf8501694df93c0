export { Evidence } from "./Evidence";
export { formatTime } from "./model/format";
export { Player } from "./Player";
export type { Frame, Moment, PlayerHandle, PlayerProps, Point, VideoSource } from "./types";
