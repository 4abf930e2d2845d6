//! A build without the `viewer` feature.

use crate::Folder;
use predicates::str::contains;

#[test]
fn drawing_is_refused_with_the_reason() {
    let folder = Folder::new();
    for args in
        ["view", "run gate.scene -o a.png", "run gate.scene -o a.gif", "run gate.scene -o a.mp4"]
    {
        folder.motile(args).code(1).stderr(contains("built without its `viewer` feature"));
    }
    folder.motile("run gate.scene -o a.glb").success();
    assert_eq!(folder.names(), ["a.glb", "gate.scene"]);
}
