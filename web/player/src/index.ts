export { Evidence } from "./Evidence";
export { formatTime } from "./model/format";
export { videoTimeOf } from "./model/video";
export { Player } from "./Player";
export type { Frame, Moment, PlayerHandle, PlayerProps, Point, VideoSource } from "./types";
export { holdsFirstFrame } from "./model/outline";
