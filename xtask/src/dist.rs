//! The archive that a scripter unpacks.

use crate::target;
use anyhow::Result;
use flate2::{Compression, write::GzEncoder};
use std::path::PathBuf;
use xshell::Shell;

const ARCHIVE: &str = "dist/ObjectAnimator-linux-x86.tar.gz";

pub fn write_archive(shell: &Shell) -> Result<()> {
    target::set_up(shell)?;
    let mut files: Vec<(PathBuf, PathBuf)> = vec![
        (target::build_plugin(shell)?, "plugins/ObjectAnimator.so".into()),
        ("pawn/object_animator.inc".into(), "pawno/include/object_animator.inc".into()),
        ("pawn/README.md".into(), "README.md".into()),
        ("LICENSE".into(), "LICENSE".into()),
    ];
    let examples = [shell.read_dir("pawn/examples")?, shell.read_dir("pawn/examples/scriptfiles")?];
    for example in
        examples.concat().into_iter().filter(|file| file.extension().is_some_and(|it| it != "amx"))
    {
        let name = example.strip_prefix(shell.current_dir().join("pawn"))?.to_owned();
        files.push((example, name));
    }

    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::best()));
    archive.mode(tar::HeaderMode::Deterministic);
    for (source, name) in files {
        archive.append_path_with_name(
            shell.current_dir().join(source),
            PathBuf::from("ObjectAnimator").join(name),
        )?;
    }
    shell.write_file(ARCHIVE, archive.into_inner()?.finish()?)?;
    println!("Wrote {ARCHIVE}");
    Ok(())
}
