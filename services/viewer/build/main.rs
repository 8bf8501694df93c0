//! Builds `web/viewer` and lists its files for `include!`. Without Node.js the list is empty, and a reason is given.

mod folders;
mod node;

use std::{
    env,
    error::Error,
    fs,
    path::{Path, PathBuf},
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const SWITCH: &str = "PLAYHEAD_BUILD_VIEWER";

fn main() -> Result<()> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    // The script runs in its package's folder.
    let web = Path::new("../../web");
    println!("cargo::rerun-if-env-changed={SWITCH}");
    let lack = match env::var(SWITCH).as_deref() {
        Ok("no") => Some(format!("{SWITCH} was set to no")),
        Ok("yes") => match node::lack() {
            Some(lack) => return Err(format!("{SWITCH} is yes, but {lack}").into()),
            None => None,
        },
        Ok("") | Err(_) => node::lack(),
        Ok(other) => return Err(format!("{SWITCH} takes yes or no, not {other}").into()),
    };
    let mut table = String::new();
    match &lack {
        Some(lack) => println!("cargo::warning=the viewer is left out: {lack}"),
        None => match node::build(web, &out.join("web")) {
            Ok(dist) => {
                for file in folders::files_under(&dist)? {
                    let name = file.strip_prefix(&dist)?.to_string_lossy().into_owned();
                    table += &format!("({name:?}, include_bytes!({file:?})),\n");
                }
            }
            Err(error) => println!("cargo::error=the viewer did not build: {error}. {SWITCH}=no leaves it out"),
        },
    }
    println!("cargo::rustc-env=VIEWER_LACK={}", lack.unwrap_or_default());
    Ok(fs::write(out.join("files.rs"), format!("&[\n{table}]"))?)
}
