//! Which bytes of a database file are unused. The layout is that of <https://www.sqlite.org/fileformat2.html>.

use std::{iter, ops::Range};

pub(crate) const HEADER_BYTES: usize = 100;
/// Other pages start with a page's number. Below twice this many pages, its first byte is no b-tree page's type.
const MOST_PAGES: usize = 1 << 24;
const PAGES_PER_READ: usize = 64;

pub(crate) struct Header {
    pub(crate) page_bytes: usize,
    pages: usize,
    first_free_list: usize,
}

impl Header {
    /// `None` if the file is too large, or has the pointer maps of `auto_vacuum`, which start as b-tree pages do.
    pub(crate) fn read(bytes: &[u8; HEADER_BYTES]) -> Option<Self> {
        let number = |at: usize| big_endian(&bytes[at..at + 4]);
        let header = Self { page_bytes: big_endian(&bytes[16..18]), pages: number(28), first_free_list: number(32) };
        (header.page_bytes >= 512 && header.pages < MOST_PAGES && number(52) == 0).then_some(header)
    }
}

/// Of a b-tree page: the gap before its cells, and the blocks that are free among them. Any other page has none.
pub(crate) fn unused(page: &[u8], is_first: bool) -> impl Iterator<Item = Range<usize>> {
    let start = if is_first { HEADER_BYTES } else { 0 };
    let number = |at: usize| page.get(at..at + 2).map_or(0, big_endian);
    let header_bytes = match page[start] {
        2 | 5 => Some(12),
        10 | 13 => Some(8),
        _ => None,
    };
    let gap = header_bytes.map(|bytes| start + bytes + 2 * number(start + 3)..number(start + 5));
    let first_block = header_bytes.map(|_| number(start + 1)).filter(|at| *at > 0);
    let blocks = iter::successors(first_block, move |at| Some(number(*at)).filter(|next| next > at));
    let ranges = gap.into_iter().chain(blocks.map(move |at| at + 4..at + number(at + 2)));
    ranges.filter(|range| range.start < range.end && range.end <= page.len())
}

/// False also for a file whose pages cannot be told apart. `read` fills a buffer from an offset.
pub(crate) fn is_blank<E>(read: impl Fn(&mut [u8], usize) -> Result<(), E>) -> Result<bool, E> {
    let mut header = [0; HEADER_BYTES];
    read(&mut header, 0)?;
    let Some(header) = Header::read(&header) else { return Ok(false) };
    let mut pages = vec![0; header.page_bytes * PAGES_PER_READ];
    for first in (0..header.pages).step_by(PAGES_PER_READ) {
        read(&mut pages, first * header.page_bytes)?;
        let has_remnant = |(page, place): (&[u8], usize)| unused(page, place == 0).any(|it| !is_zero(&page[it]));
        if pages.chunks(header.page_bytes).zip(first..header.pages).any(has_remnant) {
            return Ok(false);
        }
    }
    are_free_pages_blank(&header, read)
}

/// Each page of their list has the number of the next one, a count, and the numbers of so many free pages.
fn are_free_pages_blank<E>(header: &Header, read: impl Fn(&mut [u8], usize) -> Result<(), E>) -> Result<bool, E> {
    let (mut page, mut next) = (vec![0; header.page_bytes], header.first_free_list);
    // A damaged list may run in a circle.
    for _ in 0..header.pages {
        let Some(place) = next.checked_sub(1) else { return Ok(true) };
        read(&mut page, place * header.page_bytes)?;
        let numbers: Vec<_> = page.chunks(4).map(big_endian).collect();
        if numbers.iter().any(|number| *number > header.pages) {
            return Ok(false);
        }
        for free in numbers[2..].iter().take(numbers[1]) {
            read(&mut page, free.saturating_sub(1) * header.page_bytes)?;
            if !is_zero(&page) {
                return Ok(false);
            }
        }
        next = numbers[0];
    }
    Ok(false)
}

fn big_endian(bytes: &[u8]) -> usize {
    bytes.iter().fold(0, |number, byte| number << 8 | usize::from(*byte))
}

/// Without an early end, the compiler takes many bytes at a time.
fn is_zero(bytes: &[u8]) -> bool {
    bytes.iter().fold(0, |all, byte| all | byte) == 0
}
