//! Settings, the first start, and what a server says when it cannot start.

use std::{net::TcpListener, os::unix::fs::PermissionsExt, process::Command};

use serde_json::json;

use crate::{harness::*, samples};

fn serve(server: &Server, arguments: &[&str]) -> Command {
    let mut command = server.command(&["serve"]);
    command.env("PLAYHEAD_LISTEN", "127.0.0.1:0").args(arguments);
    command
}

/// Bound and not listening, so that it refuses connections and no other test can take it.
fn closed_port() -> (tokio::net::TcpSocket, String) {
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let address = socket.local_addr().unwrap().to_string();
    (socket, address)
}

#[tokio::test]
async fn the_first_start_makes_keys_that_only_their_owner_can_read() {
    let mut server = Server::stopped(BackEnds::Embedded).await;
    server.env.retain(|(name, _)| *name != "PLAYHEAD_ADMIN_KEY");
    // As a mounted volume is there before the server.
    std::fs::create_dir_all(server.data()).unwrap();
    std::fs::set_permissions(server.data(), std::fs::Permissions::from_mode(0o755)).unwrap();
    server.restart(&[]).await;
    let mode = |name| server.data().join(name).metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!([mode(""), mode("admin.key"), mode("master-keys.json")], [0o700, 0o600, 0o600]);
    let listed = server.command(&["project", "list", "--json"]).env_remove("PLAYHEAD_ADMIN_KEY").output().unwrap();
    assert_eq!(json_lines(&listed.stdout)[0]["name"], "default");
    let key = std::fs::read_to_string(server.data().join("admin.key")).unwrap();
    assert_eq!(server.files_holding(key.trim()), [server.data().join("admin.key")]);
}

#[tokio::test]
async fn each_obstacle_is_named_with_its_remedy() {
    let server = Server::start().await;
    let (taken, (_socket, closed)) = (TcpListener::bind("127.0.0.1:0").unwrap(), closed_port());
    let elsewhere = |arguments: &[&str]| serve(&server, &[&["--data", "other"], arguments].concat());
    fails(&mut serve(&server, &[]), 1, &["another server", &server.url, "--data"]);
    fails(&mut elsewhere(&["--listen", &taken.local_addr().unwrap().to_string()]), 1, &["in use", "--listen"]);
    fails(
        &mut elsewhere(&["--kafka-brokers", &closed]),
        1,
        &["Kafka is unavailable", &closed, "PLAYHEAD_KAFKA_BROKERS"],
    );
    let refused = fails(
        &mut elsewhere(&["--catalog-url", &format!("postgres://me:walnut@{closed}/x")]),
        1,
        &["refused", "PLAYHEAD_CATALOG_URL"],
    );
    assert!(!text(&refused.stderr).contains("walnut"));
    fails(&mut elsewhere(&["--store-url", "ftp://127.0.0.1/x"]), 1, &["PLAYHEAD_STORE_URL"]);
    fails(&mut elsewhere(&["--admin-key", "short"]), 1, &["24 characters"]);
    fails(&mut elsewhere(&["--role", "janitor"]), 2, &["janitor", "sanitizer"]);
}

#[tokio::test]
async fn a_server_refuses_master_keys_that_its_catalog_does_not_know() {
    let mut server = Server::start().await;
    server.terminate().await;
    std::fs::rename(server.data().join("master-keys.json"), server.path("moved.json")).unwrap();
    fails(&mut serve(&server, &[]), 1, &["other master keys", "PLAYHEAD_MASTER_KEYS_FILE"]);
    assert!(!server.data().join("master-keys.json").exists());
    server.restart(&[("PLAYHEAD_MASTER_KEYS_FILE", "moved.json")]).await;
    assert_eq!(server.get("/readyz").await, 200);
}

#[tokio::test]
async fn a_flag_outranks_a_variable_which_outranks_the_file() {
    let mut server = Server::stopped(BackEnds::Embedded).await;
    let store = |name: &str| url::Url::from_file_path(server.path(name)).unwrap().to_string();
    let (file, variable, flag) = (store("file"), store("variable"), store("flag"));
    server.write("settings.toml", format!("store-url = '{file}'\r\nrole = ['review']"));
    for (name, variable, flag) in
        [("file", "", None), ("variable", &*variable, None), ("flag", &*variable, Some(&flag))]
    {
        let mut command = server.command(&["serve", "--config", "settings.toml"]);
        command.env("PLAYHEAD_STORE_URL", variable).args(flag.map(|url| format!("--store-url={url}")));
        assert!(!server.path(name).exists());
        server.launch(command).await;
        assert!(server.path(name).exists(), "{name}");
    }
    server.write("settings.toml", "kafka_broker = 'a'");
    fails(&mut serve(&server, &["--config", "settings.toml"]), 1, &["settings.toml", "`kafka_broker`"]);
    server.write("settings.toml", "\nadmin_key = walnut");
    assert!(
        !text(&fails(&mut serve(&server, &["--config", "settings.toml"]), 1, &["line 2"]).stderr).contains("walnut")
    );
}

#[tokio::test]
async fn kafka_works_without_postgres() {
    let mut server = Server::stopped(BackEnds::Cluster).await;
    server.env.retain(|(name, _)| *name != "PLAYHEAD_CATALOG_URL");
    server.restart(&[]).await;
    let recording = samples::saying("hello");
    assert_eq!(server.upload(&recording).await, recording);
    assert!(!server.data().join("log.sqlite").exists());
}

#[tokio::test]
async fn every_command_that_the_demo_suggests_works() {
    let mut server = Server::stopped(BackEnds::Embedded).await;
    for starts in 1..=2 {
        server.launch(server.command(&["demo"])).await;
        eventually("the demo's text", async || (server.log().matches("Ctrl-C").count() == starts).then_some(())).await;
    }
    assert_eq!(server.sql("SELECT count(*) AS n FROM recordings").await, json!([{"n": 1}]));
    let log = server.log();
    let steps: Vec<_> = log.rsplit("try:").next().unwrap().lines().filter(|line| line.starts_with("  ")).collect();
    let mut shell = clean(Command::new("sh"));
    let output = shell
        .args(["-ec", &steps.join("\n")])
        .current_dir(server.folder.path())
        .env("PLAYHEAD_ADMIN_KEY", ADMIN_KEY)
        .output()
        .unwrap();
    let printed = text(&output.stdout);
    assert!(output.status.success() && printed.contains("TypeError") && printed.contains("\nemail "), "{output:?}");
    assert!(!printed.contains("@example.com"));

    let thread = server.rows(&["thread", "list"]).remove(0);
    server.succeed(&["delete", "--thread", id(&thread), "--wait"]);
    server.launch(server.command(&["demo"])).await;
    eventually("the demo's text", async || (server.log().matches("Ctrl-C").count() == 3).then_some(())).await;
    assert!(server.log().contains("stays erased") && server.rows(&["thread", "list"]).is_empty());
}

#[tokio::test]
async fn a_catalog_keeps_to_its_own_lake_and_its_own_embedded_log() {
    let mut server = Server::stopped(BackEnds::Embedded).await;
    let catalog = new_postgres_catalog().await;
    server.restart(&[("PLAYHEAD_CATALOG_URL", &catalog)]).await;
    server.upload(&samples::saying("hello")).await;
    let mut second = serve(
        &server,
        &["--data", "other", "--catalog-url", &catalog, "--master-keys-file", "playhead-data/master-keys.json"],
    );
    fails(&mut second, 1, &["not the folder", "PLAYHEAD_STORE_URL"]);
    let lake = url::Url::from_file_path(server.data().join("lake")).unwrap();
    fails(second.args(["--store-url", lake.as_str()]), 1, &["share a catalog", "PLAYHEAD_KAFKA_BROKERS"]);
}
