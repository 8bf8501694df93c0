//! Runs npm and Vite on a copy of the sources, so that the checkout is left as it is.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use crate::{Result, folders::files_under};

const SHARED: &[&str] = &["package.json", "package-lock.json", ".npmrc", "tsconfig.base.json"];
const SOURCES: &[&str] = &[
    "recording/src",
    "recording/tsconfig.json",
    "client/src",
    "client/tsconfig.json",
    "player/src",
    "player/tsconfig.json",
    "capture/src",
    "capture/tsconfig.json",
    "sdk/src",
    "sdk/build",
    "sdk/demo",
    "sdk/tsconfig.json",
    "sdk/vite.config.ts",
    "extension/src",
    "extension/build",
    "extension/public",
    "extension/tsconfig.json",
    "extension/vite.config.ts",
    "viewer/src",
    "viewer/tsconfig.json",
    "viewer/index.html",
    "viewer/vite.config.ts",
];

/// What keeps the viewer from being built here.
pub(crate) fn lack() -> Option<String> {
    let lack = match version("node") {
        None => "Node.js was not found".into(),
        Some(node) if !runs_vite(&node) => format!("Node.js {node} is too old"),
        Some(_) if version("npm").is_none() => "npm was not found".into(),
        Some(_) => return None,
    };
    // So that the build after installing it has the viewer.
    println!("cargo::rerun-if-env-changed=PATH");
    for folder in env::split_paths(&env::var_os("PATH").unwrap_or_default()) {
        if folder.is_dir() && ["/usr/bin", "/usr/local/bin"].map(Path::new).contains(&&*folder) {
            println!("cargo::rerun-if-changed={}", folder.display());
        }
    }
    Some(lack)
}

fn version(program: &str) -> Option<String> {
    let output = Command::new(program).arg("--version").output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().trim_start_matches('v').into())
}

fn runs_vite(node: &str) -> bool {
    let numbers: Vec<u32> = node.split('.').map_while(|part| part.parse().ok()).collect();
    matches!(numbers[..], [20, (19..), ..] | [22, (12..), ..] | [(23..), ..])
}

/// Gives the folder of the built files.
pub(crate) fn build(web: &Path, copy: &Path) -> Result<PathBuf> {
    let mut inputs: Vec<_> = SHARED.iter().chain(SOURCES).map(|input| web.join(input)).collect();
    // npm holds the lock file against every package of the workspace.
    for entry in fs::read_dir(web)? {
        inputs.extend(Some(entry?.path().join("package.json")).filter(|manifest| manifest.is_file()));
    }
    for stale in SOURCES.iter().map(|source| copy.join(source)).filter(|path| path.is_dir()) {
        fs::remove_dir_all(stale)?;
    }
    for input in inputs {
        println!("cargo::rerun-if-changed={}", input.display());
        for file in files_under(&input)? {
            let target = copy.join(file.strip_prefix(web)?);
            fs::create_dir_all(target.parent().unwrap_or(copy))?;
            // Not `fs::copy`, which would pass on that a source is read-only.
            fs::write(target, fs::read(file)?)?;
        }
    }
    let (lock, installed) = (fs::read(copy.join("package-lock.json"))?, copy.join("node_modules/.installed"));
    if !fs::read(&installed).is_ok_and(|former| former == lock) {
        npm(copy, &["ci", "--workspace=viewer", "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund"])?;
        fs::write(installed, lock)?;
    }
    npm(copy, &["run", "build", "--workspace=viewer"])?;
    Ok(copy.join("viewer/dist"))
}

fn npm(folder: &Path, arguments: &[&str]) -> Result<()> {
    let output = Command::new("npm").args(arguments).current_dir(folder).env_remove("NODE_ENV").output()?;
    if output.status.success() {
        return Ok(());
    }
    for line in String::from_utf8_lossy(&output.stderr).lines() {
        println!("cargo::warning={line}");
    }
    Err(format!("`npm {}` failed", arguments.join(" ")).into())
}
