//! Fuzzes the reader of object lists, in both of their formats.

#![no_main]

use libfuzzer_sys::fuzz_target;
use motile_map::{EditError, Map, ObjectList, generate};
use std::sync::LazyLock;

static YARD: LazyLock<Map> = LazyLock::new(|| Map::read(&generate::yard().to_bytes()).unwrap());

fuzz_target!(|bytes: &[u8]| {
    let Ok(list) = ObjectList::read(bytes) else { return };
    assert!(list.objects.is_sorted_by_key(|(line, _)| line));
    for problem in &list.problems {
        assert!(problem.message.bytes().all(|byte| byte == b' ' || byte.is_ascii_graphic()));
        assert!((1..=bytes.len()).contains(&(problem.line as usize)));
    }
    let mut map = YARD.clone();
    for (_, object) in &list.objects {
        assert!(matches!(map.add_object(object), Ok(_) | Err(EditError::UnknownModel(_))));
    }
    list.removals.iter().for_each(|(_, removal)| _ = map.remove_buildings(removal));
});
