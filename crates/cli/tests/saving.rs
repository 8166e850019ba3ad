//! Saves that are cut off half way, by a limit on the size of files.
#![cfg(all(test, unix))]

use std::process::Command;

#[test]
fn a_crash_or_a_full_disk_leaves_the_old_file_whole() {
    // Passing the limit ends the process. If that signal is ignored, the write fails as on a full disk.
    for (preamble, code) in [("ulimit -c 0", None), ("trap '' XFSZ", Some(1))] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("mine.ron");
        std::fs::write(&path, "(about: \"old\")").unwrap();
        let script = format!("{preamble}; ulimit -f 1; exec \"$0\" save lamps --sun-size 1 --out mine.ron");
        let mut shell = Command::new("sh");
        let output =
            shell.args(["-c", &script, env!("CARGO_BIN_EXE_shadowlab")]).current_dir(&folder).output().unwrap();
        assert_eq!(output.status.code(), code, "{output:?}");
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "(about: \"old\")");
        assert!(code.is_none() || String::from_utf8_lossy(&output.stderr).contains("mine.ron"), "{output:?}");
    }
}
