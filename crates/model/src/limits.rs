//! The limits of the wire contract.

pub const KIB: usize = 1 << 10;
pub const MIB: usize = 1 << 20;

pub const JSON_DEPTH: usize = 256;
pub const JSON_KEY_LENGTH: usize = 200;
pub const JSON_NODES: usize = 100_000;
pub const SNAPSHOT_NODES: usize = 500_000;
/// Of any value that is read whole, such as an imported event. Reading takes some 30 bytes for each.
pub const PART_NODES: usize = 4_000_000;
/// Of an imported event, and of a line of a trace.
pub const PART_BYTES: usize = 64 * MIB;
/// Of JSON inside a string, such as a response's body.
pub const NESTED_NODES: usize = 2_000_000;

pub const URL_LENGTH: usize = 4096;
pub const COVERAGE_ENTRIES: usize = 100;
pub const VIDEO_SEGMENTS: usize = 100;
pub const TAGS: usize = 50;
pub const RECORDINGS_PER_THREAD: usize = 100;
pub const THREAD_BODY_LENGTH: usize = 12_000;
pub const THREAD_CONTEXT_BYTES: usize = MIB;
/// Of replies, and of notes.
pub const COMMENTS_PER_THREAD: usize = 1000;
/// Earlier versions count too.
pub const ASSETS_PER_THREAD: usize = 500;
pub const ARCHIVES_PER_THREAD: usize = 20;
pub const ANNOTATIONS_PER_THREAD: usize = 100;

/// What the stylesheets that an upload sends only once add when they are spelled out.
pub const REPEATED_STYLE_BYTES: usize = 64 * MIB;
/// Of a release's stylesheet, font or image.
pub const PAGE_ASSET_BYTES: usize = 8 * MIB;
pub const SOURCE_MAP_BYTES: usize = 40 * MIB;

pub const ASSERTIONS_PER_RUN: usize = 100;
pub const RUNS_COMPARED: usize = 100;

pub const VIDEO_BYTES: usize = 40 * MIB;
pub const IMAGE_BYTES: usize = 10 * MIB;
/// Encoding an image again can make it larger than it came.
pub const STORED_IMAGE_BYTES: usize = 16 * MIB;
pub const IMAGE_SIDE: u64 = 12_000;
pub const IMAGE_PIXELS: u64 = 40_000_000;
pub const RECTS_PER_IMAGE: usize = 20_000;
pub const MARKS: usize = 200;
/// Of all images together, as JSON, since each read of the thread holds them.
pub const MARK_BYTES_PER_THREAD: usize = 32 * MIB;
pub const POINTS_PER_MARK: usize = 2000;
pub const POINT_BODY_LENGTH: usize = 4000;

pub const ARCHIVE_BYTES: usize = 256 * MIB;
pub const ARCHIVE_FILES: usize = 2000;
pub const ARCHIVE_CHUNKS: usize = 4000;
pub const CHUNK_BYTES: usize = 2 * MIB;
/// Before it is compressed.
pub const BUNDLE_BYTES: usize = 512 * MIB;

/// How large one recording may be.
#[derive(Clone, Copy, Debug)]
pub struct RecordingLimits {
    pub duration_ms: u32,
    pub events: usize,
    /// As compact JSON.
    pub bytes: usize,
    /// Of all events together.
    pub nodes: usize,
    /// Whether the lower limits on an event's nodes and key lengths apply. The tools that write imported files know nothing of them.
    pub bounds_json: bool,
    pub takes_run_events: bool,
}

impl RecordingLimits {
    pub const UPLOAD: Self = Self {
        duration_ms: 300_000,
        events: 50_000,
        bytes: 16 * MIB,
        nodes: 8 * MIB,
        bounds_json: true,
        takes_run_events: false,
    };
    pub const IMPORT: Self = Self {
        duration_ms: 24 * 3_600_000,
        events: 1_000_000,
        bytes: 256 * MIB,
        nodes: 25_000_000,
        bounds_json: false,
        takes_run_events: true,
    };
}

/// Of a file that is imported. Indentation and UTF-16 make a file larger than the recording in it.
pub const IMPORT_FILE_BYTES: usize = 2 * RecordingLimits::IMPORT.bytes;
