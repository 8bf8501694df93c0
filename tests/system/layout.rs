//! The direction of dependencies between the packages.

use std::{fs, path::Path};

fn dependencies(folder: &str) -> Vec<(String, Vec<String>)> {
    let packages = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap().map(Result::unwrap);
    let read = |package: fs::DirEntry| {
        let manifest: toml::Table = fs::read_to_string(package.path().join("Cargo.toml")).unwrap().parse().unwrap();
        (
            package.file_name().into_string().unwrap(),
            manifest["dependencies"].as_table().unwrap().keys().cloned().collect(),
        )
    };
    packages.map(read).collect()
}

#[test]
fn no_package_but_the_binary_depends_on_a_service() {
    let services: Vec<_> = dependencies("services").into_iter().map(|(name, _)| format!("playhead-{name}")).collect();
    for (package, uses) in [dependencies("crates"), dependencies("services")].concat() {
        assert!(!uses.iter().any(|name| services.contains(name)), "{package}: {uses:?}");
    }
}

#[test]
fn each_back_end_library_has_its_own_users() {
    let all = [dependencies("crates"), dependencies("services")].concat();
    for (library, wanted) in [
        ("datafusion", &["indexer"][..]),
        ("rdkafka", &["log"]),
        ("parquet", &["lake"]),
        ("sqlx", &["catalog"]),
        ("rusqlite", &["sqlite"]),
    ] {
        let mut users: Vec<_> =
            all.iter().filter(|(_, uses)| uses.iter().any(|name| name == library)).map(|(name, _)| name).collect();
        users.sort();
        assert_eq!(users, wanted, "{library}");
    }
    for (package, uses) in all.iter().filter(|(name, _)| ["model", "formats", "redact"].contains(&&**name)) {
        assert!(!uses.iter().any(|name| name == "tokio"), "{package} does no I/O");
    }
}
