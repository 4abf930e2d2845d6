//! The readers of Pawn source and of MTA maps.

use crate::support::{object, seeded};
use encoding_rs::{SHIFT_JIS, WINDOWS_1251};
use motile_map::{ListError, MAX_LIST_BYTES, Map, ObjectList, Removal};
use proptest::prelude::*;

const PAWN: &str = r#"// Ворота
new tmpobjid;
tmpobjid = CreateDynamicObject(980, 2495.5, -1687.25, 13.5, 0.0, -10.0, 90.0, -1, -1, -1, 300.00, 300.00); // 表
SetDynamicObjectMaterialText(tmpobjid, 0, "a \"CreateObject(1, 2, 3, 4, 5, 6, 7)\" /*", 90);
RemoveBuildingForPlayer(playerid, -1, 10.0, 20.0, 30.0, 0.25);
"#;

const MTA: &str = r#"<map edf:definitions="editor_main"> <!-- Ворота <object model="1"/> -->
    <vehicle id="R&D" model="411" posX="1" posY="2" posZ="3"/><object model="2" collisions="false"/>
    <object id="a > b" rotZ='90' model="980" posX="2495.5" posY="-1687.25" posZ="1.35e1" rotY="-10"></object>

    <removeWorldObject radius="0.25" model="-1" lodModel="0" posX="10" posY="20" posZ="30"/>
</map>"#;

fn read(text: &str) -> ObjectList {
    ObjectList::read(text.as_bytes()).unwrap()
}

fn problems(list: &ObjectList) -> Vec<String> {
    list.problems.iter().map(ToString::to_string).collect()
}

fn models(list: &ObjectList) -> Vec<i32> {
    list.objects.iter().map(|(_, object)| object.model).collect()
}

#[test]
fn both_formats_read_alike_in_any_encoding_and_with_any_line_ending() {
    let gate = object(980, [2495.5, -1687.25, 13.5], [0.0, -10.0, 90.0]);
    let removal = Removal { model: None, center: [10.0, 20.0, 30.0].into(), radius: 0.25 };
    for (text, ending) in
        [PAWN, MTA].into_iter().flat_map(|it| ["\n", "\r\n", "\r"].map(|end| (it, end)))
    {
        let text = text.replace('\n', ending);
        let marked = format!("\u{feff}{text}");
        for bytes in [
            text.clone().into_bytes(),
            marked.clone().into_bytes(),
            WINDOWS_1251.encode(&text).0.into(),
            SHIFT_JIS.encode(&text).0.into(),
            text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        ] {
            let list = ObjectList::read(&bytes).unwrap();
            assert_eq!(problems(&list), [""; 0]);
            assert_eq!((list.objects, list.removals), (vec![(3, gate)], vec![(5, removal)]));
        }
    }
}

#[test]
fn a_call_may_be_spelled_in_many_ways() {
    for text in [
        "CreateObject(980,1,-2,3,0,0,90)",
        "CreateObject(980,1,-2,3,0,0,90,300);",
        "\tgate[i++]=CreateObject ( 980 , +1.0 , - 2.0 , Float:3.0 , .0 , -0.0 , 9.0e+1 ) ;",
        "CreateObject(0x3D4, /* x */ 1.0f,\n// y, z\n(-2.0), \\\n3.0,\u{a0}0., 0_0, 90.0)",
        "if (x == '\"') Tag(CreateDynamicObjectEx(980, 1.0, -2.0, 3.0, 0.0, 0.0, 90.0, 9.0, 9.0, {1, 2}));",
        "CreateDynamicObject(980, 1.0, -2.0, 3.0, 0.0, 0.0, 90.0, .worldid = World(a, b));",
        "CA_CreateDynamicObject_SC(980, 1, -2, 3, 0, 0, 90, -1, -1, -1, 300, 300);",
        "print(\"unclosed);\nCreateObject(980, 1.0, -2.0, 3.0, 0.0, 0.0, 90.0);",
    ] {
        let list = read(text);
        assert_eq!(problems(&list), [""; 0], "{text}");
        assert_eq!(list.objects[0].1, object(980, [1.0, -2.0, 3.0], [0.0, 0.0, 90.0]), "{text}");
    }
}

#[test]
fn what_the_compiler_would_not_call_is_not_read() {
    let text = "// @1\n/* @2\n*/ @3\n#define GATE \\\n  @4\n#if 0 // old\n@5\n#if A\n#else\n@6\n#endif\n\
        #else\n@7\n#endif\nMy@8\n#include <a> /*\n@9 */\n#if defined B\n@10\n#endif\n\
        native CreateObject(modelid, Float:x);\n#define CreateObject CreateDynamicObject\n";
    let call = |text: String, id| {
        text.replace(&format!("@{id}"), &format!("CreateObject({id},0,0,0,0,0,0);"))
    };
    let list = read(&(1..=10).rev().fold(text.into(), call));
    assert_eq!((models(&list), problems(&list)), (vec![3, 7, 10], vec![]));
}

#[test]
fn an_entry_that_cannot_be_read_is_reported_by_line_and_the_rest_are_kept() {
    let list = read(
        "CreateObject(GATE, 1.0, 2.0, 3.0, 0.0, 0.0, 0.0);
         CreateObject(1, 1.0, 2.0, 3.0 + 0.5, 0.0, 0.0, 0.0);
         CreateObject(2, 1.0, 2.0, 3.0);
         CreateObject(3, 1.0, 2.0, 3.0, 0.0, 0.0, 0.0
         CreateObject(-1004, 1.0, 2.0, 3.0, 0.0, 0.0, 0.0);
         CreateObject(5, 10,5, 20,25, 3, 0, 0, 0);
         CreateObject(6,10,5,20,25,3,0,0,0,0,0,90,0);
         CreateObject(7.5, 1.0, 2.0, 3.0, 0.0, 0.0, 0.0);
         CreateObject(8, 1.0e9, 2.0, 3.0, 0.0, 0.0, 0.0);
         CreateObject(9, 1.0, 2.0, 3.0, NaN, 0.0, 0.0);
         RemoveBuildingForPlayer(playerid, 1, 1.0, 2.0, 3.0, -1.0);
         /* CreateObject(10, 1.0, 2.0, 3.0, 0.0, 0.0, 0.0);",
    );
    assert_eq!(models(&list), [-1004]);
    let expected = [
        "line 1: CreateObject: the argument `model` is not a plain number",
        "line 2: CreateObject: the argument `z` is not a plain number",
        "line 3: CreateObject: the argument `rx` is missing",
        "line 4: CreateObject: the closing bracket is missing",
        "line 6: CreateObject: the numbers seem to have decimal commas; use points",
        "line 7: CreateObject: the numbers seem to have decimal commas; use points",
        "line 8: the model must be a whole number",
        "line 9: the position is beyond 1000000 m",
        "line 10: CreateObject: the argument `rx` is not a plain number",
        "line 11: the radius is negative",
        "line 12: this comment or `#if` never ends, so the rest is left out",
    ];
    assert_eq!(problems(&list), expected);
}

#[test]
fn an_mta_element_that_cannot_be_read_is_reported_by_line() {
    let list = read(
        r#"<object model="1" posX="1,5" posY="0" posZ="0"/>
           <object model="2" posX="0" posY="0"/>
           <object model="3" posX="0" posY="0" posZ="0"/></map>
           <object model="4" posX="0" posY="0" posZ="0"
           <object model="5" posX="0" posY="0" posZ="0"/>
           <object model="6" posX="0" po"#,
    );
    assert_eq!(models(&list), [3]);
    let expected = [
        "line 1: the attribute `posX` is not a number",
        "line 2: the attribute `posZ` is missing",
        "line 4: this tag is not closed, so it and the next are left out",
        "line 6: the XML is broken here, so the rest is left out",
    ];
    assert_eq!(problems(&list), expected);
}

#[test]
fn a_list_past_a_limit_is_refused() {
    let refusal = |text: String| ObjectList::read(text.as_bytes()).unwrap_err();
    assert_eq!(refusal(" ".repeat(MAX_LIST_BYTES + 1)), ListError::TooLarge);
    assert_eq!(refusal("cadf\x02\0\x01\0\x08".into()), ListError::NotText);
    let objects = "CreateObject(1,0,0,0,0,0,0);".repeat(Map::MAX_OBJECTS + 1);
    assert_eq!(refusal(objects), ListError::TooManyObjects);
    assert_eq!(refusal("CA_RemoveBuilding(1,0,0,0,1);".repeat(10_001)), ListError::TooManyRemovals);
}

#[test]
fn deep_nesting_and_endless_faults_take_little_memory() {
    for piece in ["CreateObject(", "(", "#if 0\n", "#", "'", "/*", "<a>", "<object/>", "<", "<a b="]
    {
        let text = piece.repeat(200_000);
        let used = allocation_counter::measure(|| assert!(read(&text).problems.len() <= 100));
        assert!(used.bytes_max < 8 * text.len() as u64, "{piece}: {used:?}");
    }
    assert_eq!(read(&"CreateObject();".repeat(150)).more_problems, 50);
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn numbers_survive_any_spacing(
        model in 0..20_000_u16,
        numbers in prop::array::uniform6(-3000.0..3000.0_f64),
        gaps in prop::collection::vec("( |\t|\r\n|/\\*,\\*/|//;\n){0,2}", 16),
    ) {
        let mut words = vec!["CreateObject".into(), "(".into(), model.to_string()];
        words.extend(numbers.iter().flat_map(|number| [",".into(), number.to_string()]));
        let text = String::from_iter(words.iter().zip(&gaps).map(|(word, gap)| format!("{word}{gap}")));
        let [x, y, z, angles @ ..] = numbers;
        prop_assert_eq!(read(&(text + ")")).objects, [(1, object(model, [x, y, z], angles))]);
    }

    #[test]
    fn a_damaged_list_gives_only_usable_entries(
        is_mta: bool,
        damage in prop::collection::vec(any::<(usize, u8)>(), 1..12),
    ) {
        let mut bytes = Vec::from(if is_mta { MTA } else { PAWN });
        for (offset, byte) in damage {
            let offset = offset % bytes.len();
            bytes[offset] = byte;
        }
        let Ok(list) = ObjectList::read(&bytes) else { return Ok(()) };
        prop_assert!(list.objects.iter().all(|(_, it)| it.position.is_finite() && it.angles.is_finite()));
        prop_assert!(list.problems.is_sorted_by_key(|problem| problem.line));
        prop_assert!(list.problems.iter().all(|problem| problem.message.is_ascii()));
    }
}
