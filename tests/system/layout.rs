//! The direction of dependencies between the packages.

use std::{collections::BTreeMap, fs, path::Path};

use crate::harness::files_under;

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
        ("datafusion", &["query"][..]),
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
    for (package, uses) in
        all.iter().filter(|(name, _)| ["model", "formats", "insights", "redact", "keys", "contract"].contains(&&**name))
    {
        assert!(!uses.iter().any(|name| name == "tokio"), "{package} does no I/O");
    }
}

/// The text of each source file below `folder`, by its path from there.
fn sources(folder: &str) -> BTreeMap<String, String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let files = files_under(&root).into_iter().filter(|path| path.extension().is_some_and(|it| it == "rs"));
    let named =
        files.map(|path| (path.strip_prefix(&root).unwrap().display().to_string(), fs::read_to_string(path).unwrap()));
    let sources: BTreeMap<_, _> = named.filter(|(path, _)| !path.contains("tests")).collect();
    assert!(!sources.is_empty(), "{folder}");
    sources
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric() && it != '_')
}

#[test]
fn the_contract_knows_no_catalog_and_the_query_engine_no_gateway() {
    let (_, uses) = dependencies("crates").into_iter().find(|(name, _)| name == "contract").unwrap();
    let ours: Vec<_> = uses.iter().filter(|name| name.starts_with("playhead-")).collect();
    assert_eq!(ours, ["playhead-insights", "playhead-model"]);
    for (path, text) in sources("services/query/src/sql") {
        assert!(!words(&text).any(|word| ["playhead_gateway", "Code"].contains(&word)), "{path}");
    }
}

#[test]
fn a_service_gets_handles_and_never_the_whole_catalog() {
    for (path, text) in sources("services") {
        let mut imports = text.split("use playhead_catalog::").skip(1).filter_map(|rest| rest.split(';').next());
        assert!(!imports.any(|names| words(names).any(|name| name == "Catalog")), "{path}");
        assert!(!text.contains("playhead_catalog::Catalog"), "{path}");
    }
}

#[test]
fn the_modules_of_formats_import_each_other_in_no_circle() {
    let mut uses = BTreeMap::<String, Vec<String>>::new();
    for (path, text) in sources("crates/formats/src") {
        let imports = text.split("\nuse crate::").skip(1).filter_map(|rest| rest.split(';').next());
        let module = words(&path).next().unwrap();
        uses.entry(module.into())
            .or_default()
            .extend(imports.flat_map(words).filter(|it| *it != module).map(String::from));
    }
    while let Some(leaf) = uses.keys().find(|it| !uses[*it].iter().any(|used| uses.contains_key(used))).cloned() {
        uses.remove(&leaf);
    }
    assert!(uses.is_empty(), "{:?}", uses.keys());
}
