//! Writes the rows of one frame: the time, an id and some numbers in each.
//!
//! Turning numbers into text is most of the time of a large run, so it is shared among threads.

use super::cells;
use rayon::prelude::*;
use std::io::{self, Write};

/// The rows that one thread takes at a time: a few tenths of a millisecond.
const JOB: usize = 1024;
/// The rows that are held at once.
const LOT: usize = 16 * JOB;

pub type Row<'a, const N: usize> = (Option<&'a str>, [f64; N]);

pub fn write<'a, const N: usize>(
    out: &mut impl Write,
    time: &str,
    mut rows: impl Iterator<Item = Row<'a, N>>,
) -> io::Result<()> {
    let mut lot = Vec::new();
    loop {
        lot.clear();
        lot.extend(rows.by_ref().take(LOT));
        if lot.len() > JOB && rayon::current_num_threads() > 1 {
            let texts: Vec<_> = lot.par_chunks(JOB).map(|job| text(time, job)).collect();
            texts.iter().try_for_each(|text| out.write_all(text))?;
        } else {
            lot.chunks(JOB).try_for_each(|job| out.write_all(&text(time, job)))?;
        }
        if lot.len() < LOT {
            return Ok(());
        }
    }
}

fn text<const N: usize>(time: &str, rows: &[Row<N>]) -> Vec<u8> {
    let (mut text, mut buffer) = (Vec::with_capacity(rows.len() * 20 * N), zmij::Buffer::new());
    for (id, numbers) in rows {
        text.extend_from_slice(time.as_bytes());
        if let Some(id) = id {
            text.push(b',');
            text.extend_from_slice(cells::text(id).as_bytes());
        }
        for &number in numbers {
            if number == 0.0 {
                text.extend_from_slice(b",0");
            } else {
                text.push(b',');
                text.extend_from_slice(cells::number(&mut buffer, number).as_bytes());
            }
        }
        text.push(b'\n');
    }
    text
}
