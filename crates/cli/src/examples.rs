//! The example scenes that are built in.

/// The name and the text of each, in order of name. `build.rs` makes the list.
#[cfg_attr(not(feature = "viewer"), allow(dead_code))]
pub const EXAMPLES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/examples.rs"));

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;

    #[test]
    fn every_example_is_built_in() {
        let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples")).unwrap();
        let mut files: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
        files.retain(|path| path.extension().is_some_and(|ending| ending == "scene"));
        files.sort();
        assert!(!files.is_empty() && files.len() == EXAMPLES.len());
        for (file, (name, text)) in files.iter().zip(EXAMPLES) {
            assert_eq!(file.file_stem().unwrap(), *name);
            assert_eq!(fs::read_to_string(file).unwrap(), *text);
        }
    }
}
