//! gzip and zstd, with a bound on what they may expand to.

use std::io::Read;

use bytes::Bytes;
use playhead_model::{Fault, Invalid};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compression {
    Gzip,
    Zstd,
}

impl Compression {
    /// By the first bytes.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        match bytes {
            [0x1f, 0x8b, ..] => Some(Self::Gzip),
            [0x28, 0xb5, 0x2f, 0xfd, ..] => Some(Self::Zstd),
            _ => None,
        }
    }

    /// Stops as soon as the output passes `limit`.
    pub fn decompress(self, bytes: &[u8], limit: usize) -> Result<Vec<u8>, Invalid> {
        let mut plain = Vec::with_capacity(self.stated_size(bytes).unwrap_or_default().min(limit) + 1);
        let mut read = |decoder: &mut dyn Read| decoder.take(limit as u64 + 1).read_to_end(&mut plain);
        let (name, outcome) = match self {
            Self::Gzip => ("gzip", read(&mut flate2::bufread::MultiGzDecoder::new(bytes))),
            Self::Zstd => ("zstd", zstd::Decoder::with_buffer(bytes).and_then(|mut decoder| read(&mut decoder))),
        };
        if outcome.is_err() {
            let problem = format!("the {name} data is damaged or cut off, {} bytes into its content", plain.len());
            return Err(Invalid { fault: Fault::Syntax, ..Invalid::value(problem) });
        }
        if plain.len() > limit {
            return Err(too_large(limit));
        }
        Ok(plain)
    }

    /// Only a hint: the sender chose it.
    pub fn stated_size(self, bytes: &[u8]) -> Option<usize> {
        match self {
            Self::Gzip => Some(u32::from_le_bytes(*bytes.last_chunk()?) as usize),
            Self::Zstd => zstd::zstd_safe::get_frame_content_size(bytes).ok()??.try_into().ok(),
        }
    }
}

/// A file without the compression that tools put around it.
pub fn unpacked(mut file: Bytes, limit: usize) -> Result<Bytes, Invalid> {
    // A `.gz` file may have been compressed again, by a tool and for transport.
    const LAYERS: usize = 3;
    let mut left = limit;
    for _ in 0..LAYERS {
        let Some(compression) = Compression::of(&file) else { break };
        let plain = compression.decompress(&file, left).map_err(|invalid| match invalid.fault {
            Fault::Size => too_large(limit),
            _ => invalid,
        })?;
        left -= plain.len();
        file = plain.into();
    }
    Ok(file)
}

fn too_large(limit: usize) -> Invalid {
    Invalid::too_large("the content, once decompressed,", limit)
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    fn samples(plain: &[u8]) -> [Vec<u8>; 2] {
        let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        gzip.write_all(plain).unwrap();
        [gzip.finish().unwrap(), zstd::encode_all(plain, 1).unwrap()]
    }

    #[test]
    fn the_limit_is_exact() {
        for packed in samples(&[7; 5000]) {
            let compression = Compression::of(&packed).unwrap();
            assert_eq!(compression.decompress(&packed, 5000).unwrap(), [7; 5000]);
            assert_eq!(compression.decompress(&packed, 4999).unwrap_err().fault, Fault::Size);
        }
    }

    #[test]
    fn joined_members_are_all_read_and_a_cut_one_is_refused() {
        for packed in samples(b"half") {
            let compression = Compression::of(&packed).unwrap();
            assert_eq!(compression.decompress(&packed.repeat(2), 100).unwrap(), b"halfhalf");
            let error = compression.decompress(&packed[..packed.len() - 2], 100).unwrap_err();
            assert!(error.to_string().contains("cut off"), "{error}");
        }
    }
}
