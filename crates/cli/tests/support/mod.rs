//! Running the binary.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

/// The exit code, standard output and standard error.
pub fn run(folder: &Path, line: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_shadowlab"));
    let output = command
        .args(line.split_whitespace())
        .current_dir(folder)
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .output()
        .unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

pub fn json(folder: &Path, line: &str) -> Value {
    let (code, out, errors) = run(folder, &format!("{line} --json"));
    assert_eq!(code, 0, "{errors}");
    serde_json::from_str(&out).unwrap()
}

pub const VIEW: &str = "shapes --size 96x64 --eye -3,5,8 --target 0,0,0 --fov 45 --sun -0.5,-0.7,0.3 --sun-size 0";
