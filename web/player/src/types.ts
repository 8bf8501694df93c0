import type { Recording, RedactionReport } from "@playhead/recording";
import type { ReactNode, Ref } from "react";
import type { Lookups } from "./model/lookups";
import type { Moment, Point, SessionMoment } from "./model/moment";
import type { SessionListing } from "./model/session/plan";
import type { SessionReader } from "./model/session/viewing";

export type Medium = "video" | "replay";

/** What the player showed at one moment, as a PNG. */
export interface Frame {
  image: Blob;
  /** What the picture is of. A video's pixels are not redacted. */
  medium: Medium;
  atMs: number;
  /** In a recording with a video, also if the picture is of its DOM replay. */
  videoTimeMs?: number;
}

/** Where the recording's video is, or why it cannot be shown. */
export type VideoSource = { url: string; durationMs: number } | { unavailable: string };

export interface PlayerHandle {
  /** Pauses there, and opens the event if one is named. */
  show(moment: Moment): void;
  moment(): Moment;
}

/** Each button shows only if its callback is given. A callback that rejects has its message shown. */
export interface PlayerProps {
  recording: Recording;
  /** The recording has only its first events. Its first frame shows, and the player waits to be given all of it. */
  isOpening?: boolean;
  /** Absent before the server has sanitized the recording. */
  redactions?: RedactionReport;
  /** Absent while it is being looked up. */
  video?: VideoSource;
  /** The first that are given are used throughout. */
  lookups?: Lookups;
  points?: Point[];
  /** `seq` wins over `atMs`. Without either, the first frame. */
  initial?: Partial<Moment>;
  /** The stage shows its first frame, or why it has none. */
  onPainted?: () => void;
  onOpenPoint?: (point: Point) => void;
  onSaveFrame?: (frame: Frame) => Promise<void>;
  onAnnotateFrame?: (frame: Frame) => void;
  onCopyLink?: (moment: Moment) => Promise<void>;
  /** The playhead has moved. It is called a few times a second at most. */
  onPlace?: (moment: Moment) => void;
  /** For an editor: laid over the seek bar, whose width is the whole recording. */
  overSeekBar?: ReactNode;
  /** For an editor: laid over the area in which the video is centred and fitted. */
  overVideo?: ReactNode;
  ref?: Ref<PlayerHandle>;
}

/** A frame of a session, with its time on the clock of the recording that it is of. */
export interface SessionFrame extends Frame {
  recordingId: string;
  /** That recording's, as the player read it. */
  redactions: RedactionReport | undefined;
}

export interface SessionPlayerHandle {
  /** Pauses there, and opens the event if one is named. */
  show(moment: SessionMoment): void;
}

export interface SessionPlayerProps {
  /** Give a new one as the session grows. */
  listing: SessionListing;
  /** The first that is given is used throughout. */
  reader: SessionReader;
  /** So are these. */
  lookups?: Lookups;
  initial?: SessionMoment;
  /** Each time is on its recording's clock. */
  points?: (Point & { recordingId: string })[];
  /** Whether the playhead is near the end, where a reader of a running session waits for more. */
  onNearEnd?: (isNear: boolean) => void;
  onOpenPoint?: (point: Point) => void;
  onSaveFrame?: (frame: SessionFrame) => Promise<void>;
  onAnnotateFrame?: (frame: SessionFrame) => void;
  onCopyLink?: (moment: SessionMoment) => Promise<void>;
  /** The playhead has moved. It is called a few times a second at most. */
  onPlace?: (moment: SessionMoment) => void;
  ref?: Ref<SessionPlayerHandle>;
}
