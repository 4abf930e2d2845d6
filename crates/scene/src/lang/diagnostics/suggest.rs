//! "Did you mean" suggestions for misspelt keywords and ids.

use crate::escape::quoted;

/// An edit distance costs the product of two lengths, so long words get no suggestion.
const MAX_WORD_BYTES: usize = 64;
/// Keeps a suggestion fast among a million ids.
const MAX_CANDIDATES: usize = 20_000;

/// The first candidate with the smallest edit distance from `word`, if that is at most one edit for
/// every three letters, and at most three.
///
/// The distance is the optimal string alignment (restricted Damerau–Levenshtein) distance, ignoring
/// case. A word that is a prefix of a candidate counts as one edit away from it.
pub fn closest_match<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    if word.len() > MAX_WORD_BYTES {
        return None;
    }
    let word = word.to_lowercase();
    let max_distance = (word.chars().count() / 3).min(3);
    let distance = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        if max_distance > 0 && candidate.len() > word.len() && candidate.starts_with(&word) {
            return Some(1);
        }
        let is_close = candidate.chars().count().abs_diff(word.chars().count()) <= max_distance;
        is_close
            .then(|| strsim::osa_distance(&word, &candidate))
            .filter(|&distance| distance <= max_distance)
    };
    let candidates = candidates.into_iter().take(MAX_CANDIDATES);
    let scored = candidates.filter(|it| it.len() <= MAX_WORD_BYTES);
    let scored = scored.filter_map(|candidate| Some((distance(candidate)?, candidate)));
    scored.min_by_key(|&(distance, _)| distance).map(|(_, candidate)| candidate)
}

pub fn did_you_mean(suggestion: &str) -> String {
    format!("did you mean {}?", quoted(suggestion))
}

/// Help for keywords that people often put in the wrong block, where a spelling suggestion would
/// mislead them.
pub fn misplaced_keyword_help(block: &str, word: &str) -> Option<String> {
    let has_shape = matches!(block, "object" | "template object" | "objects" | "piece");
    let has_contact = has_shape || matches!(block, "plane" | "global");
    let is_joint = matches!(block, "joint" | "template joint");
    let is_connection = matches!(block, "connection" | "template connection");
    let help = match (block, word.to_ascii_lowercase().as_str()) {
        ("animation", "loop" | "pingpong" | "easeback" | "backward") => {
            "it goes beside the object's `play`"
        }
        ("" | "graphics", "box" | "cylinder" | "capsule" | "hull") => {
            "it goes in an `object`, which is then drawn with that shape"
        }
        ("", "sphere" | "ball") => "a sphere is written as `object { radius { 0.5 } }`",
        ("", "cube" | "cuboid") => "a box is written as `object { box { 2 1 0.5 } }`",
        ("", "piece") => "it goes in an `object`, beside the object's other pieces",
        (
            "piece",
            "mass" | "density" | "hollow" | "solid" | "bounce" | "friction" | "rolling" | "k"
            | "damp",
        ) => "it goes in the object, and applies to all its pieces",
        ("piece", "piece") => "pieces do not nest; put them side by side in the object",
        (_, "sphere" | "ball") if has_shape => "a sphere is written as `radius { 0.5 }`",
        (_, "cube" | "cuboid" | "size") if has_shape => "a box is written as `box { 2 1 0.5 }`",
        (_, "cone" | "wedge" | "pyramid") if has_shape => "give its corners in a `hull`",
        (_, "shape" | "collider") if has_shape => {
            "write the shape by itself: `radius`, `box`, `cylinder`, `capsule` or `hull`"
        }
        (_, "length" | "height" | "width") if has_shape => {
            "sizes go in the shape, as in `box { 2 1 0.5 }` or `cylinder { 0.1 2 }`"
        }
        (_, "hoop" | "ring" | "tube") if has_shape => {
            "a hoop is a `cylinder` in an object that has `hollow { true }`"
        }
        (_, "rotation" | "angle") if has_shape => "it is called `orientation`",
        (_, "static") if has_shape => "it is called `fixed`",
        (_, "mesh" | "model") if has_shape => "a scene has no meshes; use a `hull`, or `piece`s",
        ("plane", "orientation" | "rotation") => {
            "tilt a plane with `up`, as in `up { 0.5 0 0.866 }`"
        }
        ("plane", "size" | "box") => {
            "a plane is infinite; for a table or a ramp, use an `object` with a `box` and \
             `fixed { true }`"
        }
        (_, "restitution" | "elasticity" | "bounciness") if has_contact => "it is called `bounce`",
        ("", "hinge" | "slider" | "weld") => {
            "it is a `type` of joint, as in `joint { connect { a b } type { hinge } }`"
        }
        ("", "rod" | "spring" | "string" | "pulley") => {
            "it is a `connection`, with `rigid`, `k`, `rope` or `over`"
        }
        (_, "hinge" | "slider" | "ball" | "weld") if is_joint => {
            "it is written as `type { hinge }`"
        }
        (_, "position" | "pivot" | "anchor") if is_joint => "it is called `at`",
        (_, "strength" | "torque" | "force") if is_joint => {
            "a motor's limit is written as `motor { speed { 360 } strength { 50 } }`"
        }
        (_, "servo") if is_joint => "a servo is written as `play { ... }`, with an animation's id",
        (_, "range" | "cone") if is_joint => "it is called `limit`",
        ("motor", "torque" | "force") => "it is called `strength`",
        (_, "rod") if is_connection => "a rod is written as `rigid { true }`",
        (_, "pulley") if is_connection => "a pulley is written as `over { x y z }`",
        (_, "at" | "anchor") if is_connection => "tie its two ends with `from` and `to`",
        (_, "type" | "axis" | "limit" | "motor") if is_connection => "it goes in a `joint`",
        _ => return None,
    };
    Some(help.into())
}

/// Help for a keyword that people repeat on purpose.
pub fn repeated_keyword_help(keyword: &str) -> Option<String> {
    let is_shape = matches!(keyword, "box" | "cylinder" | "capsule" | "hull");
    is_shape.then(|| "keep one, or put each in a `piece` of its own to join them".into())
}

#[cfg(test)]
mod tests {
    use super::closest_match;

    #[test]
    fn only_a_near_word_is_suggested() {
        let words = ["id", "position", "pingpong", "color", "play"];
        for (word, suggestion) in [
            ("psoition", Some("position")),
            ("pos", Some("position")),
            ("ping_pong", Some("pingpong")),
            ("colour", Some("color")),
            ("ID", Some("id")),
            ("it", None),
            ("weight", None),
        ] {
            assert_eq!(closest_match(word, words), suggestion, "{word}");
        }
    }
}
