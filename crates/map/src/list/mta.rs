//! Reads the XML that the map editor of Multi Theft Auto saves.

use super::entries::{Entry, Lines, ListError, ObjectList, parse_number};
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

const OBJECT: [&str; 7] = ["model", "posX", "posY", "posZ", "rotX", "rotY", "rotZ"];
const REMOVAL: [&str; 5] = ["model", "posX", "posY", "posZ", "radius"];

pub(super) fn read(text: &str) -> Result<ObjectList, ListError> {
    let (mut list, mut lines) = (ObjectList::default(), Lines::new(text));
    let mut reader = Reader::from_str(text);
    // People paste pieces of maps together, and write `&` in names.
    let config = reader.config_mut();
    (config.check_end_names, config.allow_unmatched_ends) = (false, true);
    config.allow_dangling_amp = true;
    loop {
        let line = lines.at(reader.buffer_position() as usize);
        match reader.read_event() {
            Ok(Event::Start(element) | Event::Empty(element)) => match entry(&element) {
                Ok(Some(entry)) => list.add(line, entry)?,
                Ok(None) => {}
                Err(message) => list.report(line, message),
            },
            Ok(Event::Eof) => return Ok(list),
            Ok(_) => {}
            Err(_) => {
                list.report(line, "the XML is broken here, so the rest is left out");
                return Ok(list);
            }
        }
    }
}

fn entry(element: &BytesStart) -> Result<Option<Entry>, String> {
    let name = element.name().into_inner();
    // A tag that lacks its `>` or a quote swallows the next one.
    if element.windows(8).any(|text| text == b"<object " || text == b"<removeW") {
        return Err("this tag is not closed, so it and the next are left out".into());
    }
    Ok(match name {
        b"object" if find(element, "collisions", |value| value == "false") == Some(true) => None,
        b"object" => Some(Entry::Object(numbers(element, OBJECT)?)),
        b"removeWorldObject" => Some(Entry::Removal(numbers(element, REMOVAL)?)),
        _ => None,
    })
}

fn numbers<const N: usize>(element: &BytesStart, names: [&str; N]) -> Result<[f64; N], String> {
    let mut numbers = [0.0; N];
    for (number, name) in numbers.iter_mut().zip(names) {
        match find(element, name, parse_number) {
            Some(Some(value)) => *number = value,
            Some(None) => return Err(format!("the attribute `{name}` is not a number")),
            None if name.starts_with("rot") => {}
            None => return Err(format!("the attribute `{name}` is missing")),
        }
    }
    Ok(numbers)
}

fn find<T>(element: &BytesStart, name: &str, read: impl Fn(&str) -> T) -> Option<T> {
    // The check for repeated names takes quadratic time.
    let mut attributes = element.html_attributes();
    let mut valid = attributes.with_checks(false).map_while(Result::ok);
    let attribute = valid.find(|it| it.key.as_ref().eq_ignore_ascii_case(name.as_bytes()))?;
    Some(read(String::from_utf8_lossy(&attribute.value).trim()))
}
