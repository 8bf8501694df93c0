use playhead_model::limits::{IMAGE_PIXELS, IMAGE_SIDE};

/// Why a file was refused.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("{0}")]
    Invalid(&'static str),
    #[error("it is over the size limit of {} MiB", .0 >> 20)]
    TooManyBytes(usize),
    #[error("it has {0} by {1} pixels; the limits are {IMAGE_SIDE} a side and {IMAGE_PIXELS} in all")]
    TooManyPixels(u64, u64),
}

pub(crate) fn check_pixels(width: u64, height: u64) -> Result<(), Fault> {
    let fits = width.max(height) <= IMAGE_SIDE && width * height <= IMAGE_PIXELS;
    if fits { Ok(()) } else { Err(Fault::TooManyPixels(width, height)) }
}
