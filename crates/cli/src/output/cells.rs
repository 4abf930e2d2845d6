//! The text of one CSV cell.

use std::{borrow::Cow, time::Duration};

/// The shortest text that reads back as `value`, with no sign on a zero.
pub fn number(buffer: &mut zmij::Buffer, value: f64) -> &str {
    let text = buffer.format(value + 0.0);
    text.strip_suffix(".0").unwrap_or(text)
}

/// Seconds, exact to the nanosecond.
pub fn seconds(time: Duration) -> String {
    let mut text = format!("{}.{:09}", time.as_secs(), time.subsec_nanos());
    text.truncate(text.trim_end_matches('0').trim_end_matches('.').len());
    text
}

/// Puts an apostrophe before text that a spreadsheet would take for a formula, and quotes about
/// text that would split its row.
///
/// Apostrophes already there are looked past, so that two texts never become the same.
pub fn text(text: &str) -> Cow<'_, str> {
    let bare = text.trim_start_matches(|letter: char| letter == '\'' || letter.is_whitespace());
    let is_formula = bare.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
        && !text.parse().is_ok_and(f64::is_finite);
    let text = if is_formula { format!("'{text}").into() } else { Cow::from(text) };
    if text.bytes().any(|byte| matches!(byte, b',' | b'"' | b'\n' | b'\r')) {
        return format!("\"{}\"", text.replace('"', "\"\"")).into();
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_short_and_exact() {
        for (value, shown) in
            [(13.0, "13"), (-0.0, "0"), (100.0, "100"), (0.1 + 0.2, "0.30000000000000004")]
        {
            assert_eq!(number(&mut zmij::Buffer::new(), value), shown);
        }
        assert_eq!(seconds(Duration::ZERO), "0");
        assert_eq!(seconds(Duration::from_secs(100)), "100");
        assert_eq!(seconds(Duration::new(31_536_000, 10)), "31536000.00000001");
    }

    #[test]
    fn any_text_reads_back_as_one_cell() {
        for cell in ["a,b", "say \"a\"", "two\nlines", " a "] {
            let row = format!("{},end", text(cell));
            let mut reader = csv::Reader::from_reader(row.as_bytes());
            assert_eq!(reader.headers().unwrap(), vec![cell, "end"]);
        }
    }

    #[test]
    fn only_a_formula_gets_an_apostrophe() {
        for formula in ["=1+1", "+a", "-1+1", "@SUM(A1)", " =1", "\t=1", "-inf", "'=1", "-"] {
            assert_eq!(text(formula), format!("'{formula}"));
        }
        for plain in ["gate", "-1", "1", "-1.5", "#2", "a=b", "'tis"] {
            assert_eq!(text(plain), plain);
        }
    }
}
