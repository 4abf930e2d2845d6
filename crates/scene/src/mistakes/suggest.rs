//! Guesses what a misspelt word was meant to be.

use super::quoted;

/// An edit distance costs the product of two lengths, so long words get no guess.
const LONGEST_WORD: usize = 64;
/// Keeps a guess quick among a million ids.
const MOST_COMPARED: usize = 20_000;

/// The first of the candidates that are the fewest slips away, if that is one in three letters or
/// less. Letter case is no slip, and a word cut short is one.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if word.len() > LONGEST_WORD {
        return None;
    }
    let word = word.to_lowercase();
    let allowed = (word.chars().count() / 3).min(3);
    let slips = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        if allowed > 0 && candidate.len() > word.len() && candidate.starts_with(&word) {
            return Some(1);
        }
        let is_close = candidate.chars().count().abs_diff(word.chars().count()) <= allowed;
        is_close.then(|| strsim::osa_distance(&word, &candidate)).filter(|&slips| slips <= allowed)
    };
    let candidates = candidates.into_iter().take(MOST_COMPARED);
    let scored = candidates.filter(|it| it.len() <= LONGEST_WORD);
    let scored = scored.filter_map(|candidate| Some((slips(candidate)?, candidate)));
    scored.min_by_key(|&(slips, _)| slips).map(|(_, candidate)| candidate)
}

pub fn did_you_mean(guess: &str) -> String {
    format!("did you mean {}?", quoted(guess))
}

/// Where a keyword goes that people look for in another block, and that a guess would mislead on.
pub fn right_place(block: &str, word: &str) -> Option<String> {
    let is_playback =
        ["loop", "pingpong", "easeback", "backward"].iter().any(|it| it.eq_ignore_ascii_case(word));
    (block == "animation" && is_playback).then(|| "it goes beside the object's `play`".into())
}

#[cfg(test)]
mod tests {
    use super::nearest;

    #[test]
    fn only_a_near_word_is_suggested() {
        let words = ["id", "position", "pingpong", "color", "play"];
        for (word, guess) in [
            ("psoition", Some("position")),
            ("pos", Some("position")),
            ("ping_pong", Some("pingpong")),
            ("colour", Some("color")),
            ("ID", Some("id")),
            ("it", None),
            ("weight", None),
        ] {
            assert_eq!(nearest(word, words), guess, "{word}");
        }
    }
}
