export { Evidence } from "./Evidence";
export { formatTime } from "./model/format";
export { videoTimeOf } from "./model/video";
export { Player } from "./Player";
export type { Moment, Point } from "./model/moment";
export type { Frame, PlayerHandle, PlayerProps, VideoSource } from "./types";
export { holdsFirstFrame } from "./model/outline";
