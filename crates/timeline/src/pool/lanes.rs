//! Storage for the segments of the awake animators, in the kernel's layout.

use super::kernel::{self, Block, Deadlines, Poses, WIDTH};
use super::push_frugally;
use super::segment::{LONGEST, Segment};
use crate::Pose;
use crate::playback::Cursor;
use bytemuck::Zeroable;
use fearless_simd::{Level, dispatch};

/// In place of a family: the lane has given its animator's final pose.
const RESTING: i32 = i32::MAX;

#[derive(Clone, Debug, Default)]
pub struct Lanes {
    deadlines: Vec<Deadlines>,
    blocks: Vec<Block>,
    poses: Vec<Poses>,
    len: usize,
}

impl Lanes {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn capacity(&self) -> usize {
        self.blocks.capacity() * WIDTH
    }

    pub fn poses(&self) -> &[Pose] {
        &bytemuck::cast_slice(&self.poses)[..self.len]
    }

    pub fn make_room(&mut self, count: usize) {
        while count > self.blocks.len() * WIDTH {
            push_frugally(&mut self.deadlines, Deadlines::zeroed());
            push_frugally(&mut self.blocks, Block::zeroed());
            push_frugally(&mut self.poses, Poses::zeroed());
        }
    }

    /// Adds a lane where there is room. It must be set or expired before the next tick.
    pub fn push(&mut self, pose: Pose) {
        self.poses[self.len / WIDTH].0[self.len % WIDTH] = pose;
        self.len += 1;
    }

    pub fn swap_remove(&mut self, index: usize) {
        self.len -= 1;
        let (from, source) = (self.len / WIDTH, self.len % WIDTH);
        let (to, lane) = (index / WIDTH, index % WIDTH);
        self.deadlines[to].0[lane] = self.deadlines[from].0[source];
        self.poses[to].0[lane] = self.poses[from].0[source];
        macro_rules! copy {
            ($($field:ident),*) => { $(self.blocks[to].$field[lane] = self.blocks[from].$field[source];)* };
        }
        copy!(z_last, rate, family, a, b, centre, reach);
    }

    #[inline(always)]
    pub fn set(&mut self, index: usize, clock: u64, segment: &Segment) {
        let (block, lane) = (&mut self.blocks[index / WIDTH], index % WIDTH);
        self.deadlines[index / WIDTH].0[lane] = (clock as i32).wrapping_add(segment.lasts);
        block.z_last[lane] = segment.z_last;
        block.rate[lane] = segment.rate;
        block.family[lane] = if segment.is_last() { RESTING } else { segment.family as i32 };
        block.a[lane] = segment.a;
        block.b[lane] = segment.b;
        block.centre[lane] = segment.centre;
        block.reach[lane] = segment.reach;
    }

    pub fn expire(&mut self, index: usize, clock: u64) {
        self.deadlines[index / WIDTH].0[index % WIDTH] = (clock as i32).wrapping_sub(1);
        self.blocks[index / WIDTH].family[index % WIDTH] = 0;
    }

    /// Grows to `count` lanes, for which there is room, and has them all run out.
    #[cold]
    pub fn expire_all(&mut self, count: usize, clock: u64) {
        self.len = count;
        (0..count).for_each(|index| self.expire(index, clock));
    }

    /// Has a lane run out at the clock `next`, or come to rest. Its segment is then of no use.
    #[inline]
    pub fn set_deadline(&mut self, index: usize, clock: u64, next: Option<u64>) {
        let Some(next) = next else {
            self.expire(index, clock);
            self.blocks[index / WIDTH].family[index % WIDTH] = RESTING;
            return;
        };
        let lasts = next.saturating_sub(clock).saturating_sub(1).min(LONGEST as u64);
        self.deadlines[index / WIDTH].0[index % WIDTH] = (clock as i32).wrapping_add(lasts as i32);
    }

    pub fn is_resting(&self, index: usize) -> bool {
        self.blocks[index / WIDTH].family[index % WIDTH] == RESTING
    }

    /// Lists, in order, the lanes that ran out in the `step` that led to `clock`.
    pub fn find_expired(&self, level: Level, clock: u64, step: u64, found: &mut Vec<Cursor>) {
        if step > LONGEST as u64 {
            found.extend((0..self.len as u32).map(Cursor::new));
            return;
        }
        // 64 lanes at a time, since the end of each inner loop is a branch that cannot be predicted.
        let (groups, rest) =
            self.deadlines[..self.len.div_ceil(WIDTH)].as_chunks::<{ 64 / WIDTH }>();
        let mut list = |group: usize, mut expired: u64| {
            while expired != 0 {
                let index = 64 * group + expired.trailing_zeros() as usize;
                if index < self.len {
                    found.push(Cursor::new(index as u32));
                }
                expired &= expired - 1;
            }
        };
        dispatch!(level, simd => {
            for (index, group) in groups.iter().enumerate() {
                list(index, kernel::expired(simd, group, clock as i32));
            }
            list(groups.len(), kernel::expired(simd, rest, clock as i32));
        });
    }

    pub fn evaluate(&mut self, level: Level, clock: u64) {
        let blocks = self.blocks[..self.len.div_ceil(WIDTH)].iter().zip(&self.deadlines);
        let work = blocks.zip(&mut self.poses);
        dispatch!(level, simd => {
            for ((block, deadlines), poses) in work {
                let eased = kernel::ease(simd, block, deadlines, clock as i32);
                kernel::write_poses(simd, block, &eased, poses);
            }
        });
    }
}
