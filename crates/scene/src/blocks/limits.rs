//! Bounds on how many objects and connections a scene has, checked before any is made.

use super::builders::Builder;
use crate::mistakes::{Log, Note};
use crate::{Connection, Object, memory};

/// Beside the object itself: its name, once in its batch and once among the ids, and their indices.
const BYTES_A_NAME: usize = 80;

/// Each is tried with every object, and cut by every other when it is drawn.
pub const MOST_PLANES: usize = 10_000;

#[derive(Clone, Copy)]
pub struct Limits {
    /// Written and built ones together.
    pub objects: usize,
    pub connections: usize,
    /// The objects of builders.
    pub built: usize,
}

impl Limits {
    /// A cloth of 2048 × 2048 fits, as does a lattice of 128 × 128 × 128.
    pub const USUAL: Self = Self { objects: 5_000_000, connections: 20_000_000, built: usize::MAX };

    /// Whether the builders may add their parts to so many written ones. Reports the first that may
    /// not.
    pub fn allow(self, builders: &[Builder], written: [usize; 2], log: &mut Log) -> bool {
        let ([mut objects, mut connections], mut built) = (written, 0_usize);
        for builder in builders {
            built = built.saturating_add(builder.count());
            objects = objects.saturating_add(builder.count());
            connections = connections.saturating_add(builder.connection_count());
            let excess = [
                (built, self.built, "built objects"),
                (objects, self.objects, "objects"),
                (connections, self.connections, "connections"),
            ];
            if let Some((count, most, what)) = excess.into_iter().find(|it| it.0 > it.1) {
                // The product of three counts may not fit in a word.
                let count = if count == usize::MAX { "too many".into() } else { count.to_string() };
                let keyword = builder.keyword;
                log.add(builder.span, || {
                    Note::new(format!("with this `{keyword}` the scene has {count} {what}"))
                        .help(format!("it may have {most} in all; lower a `count`"))
                });
                return false;
            }
        }
        let bytes =
            objects * (size_of::<Object>() + BYTES_A_NAME) + connections * size_of::<Connection>();
        let largest = builders.iter().max_by_key(|builder| builder.count());
        let Some((builder, need)) = largest.and_then(|it| Some((it, memory::shortage(bytes)?)))
        else {
            return true;
        };
        log.add(builder.span, || {
            Note::new(format!("to build the scene takes {need}")).help("lower a `count`")
        });
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::blocks::read;

    const SMALL: Limits = Limits { objects: 30, connections: 200, built: 28 };
    const PAIR: &str = "object { id { a } } object { id { b } }\n";
    const LINK: &str = "connection { connect { a b } }\n";
    /// 27 objects, with 54 edges and 72 diagonals.
    const CUBE: &str = "lattice { size { 1 1 1 } count { 3 3 3 } }\n";

    /// The line and the words of the only mistake.
    fn refusal(text: &str) -> Option<(usize, String)> {
        let error = read(text, SMALL).err()?;
        assert_eq!(error.count(), 1, "{error}");
        Some((error.mistakes()[0].line(), error.mistakes()[0].to_string()))
    }

    #[test]
    fn written_blocks_reach_each_limit_and_no_further() {
        assert_eq!(refusal(&"object { }\n".repeat(30)), None);
        assert_eq!(refusal(&(PAIR.to_owned() + &LINK.repeat(200))), None);
        // What refers to a block past the limit is no further mistake.
        let objects = "object { }\n".repeat(40) + PAIR + LINK;
        assert_eq!(refusal(&objects), Some((31, "a scene has at most 30 objects".into())));
        let links = PAIR.to_owned() + &LINK.repeat(210);
        assert_eq!(refusal(&links), Some((202, "a scene has at most 200 connections".into())));
    }

    #[test]
    fn built_parts_count_with_the_written_ones() {
        let full = format!("{CUBE}{PAIR}object {{ }}{}", LINK.repeat(200 - 126));
        assert_eq!(refusal(&full), None);
        for (more, total) in [("object { }", "31 objects"), (LINK, "201 connections")] {
            let words = format!("with this `lattice` the scene has {total}");
            assert_eq!(refusal(&format!("{full}{more}")), Some((1, words)));
        }
        let built = format!("{CUBE}cloud {{ radius {{ 1 }} count {{ 2 }} }}");
        let words = "with this `cloud` the scene has 29 built objects";
        assert_eq!(refusal(&built), Some((2, words.into())));
    }
}
