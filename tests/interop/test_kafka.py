"""Kafka as an operator may have set it up: with compressed topics, too few brokers, or OAuth tokens."""

import time
from pathlib import Path

import pytest

import samples
from back_ends import Cluster
from server import Server, new_cluster_settings, run_with, serve
from token_issuer import CLIENT_ID, CLIENT_SECRET, Issuer, issue_tokens

TOKEN_SECONDS = 5


@pytest.fixture
def cluster() -> Cluster:
    return Cluster(new_cluster_settings())


def index(server: Server, steps: list[samples.Step]) -> None:
    recording = samples.recording(steps)
    server.upload(server.create_project(), recording)
    server.wait_until_indexed(recording["id"])


def refusal(folder: Path, settings: dict[str, str]) -> str:
    refused = run_with(settings, "serve", "--data", folder / "data", "--listen", "127.0.0.1:0")
    assert refused.returncode == 1, refused.stderr
    return refused.stdout + refused.stderr


@pytest.mark.parametrize("codec", ["gzip", "snappy", "lz4", "zstd"])
def test_a_compressed_topic_is_read_by_the_stages_and_by_reindex(tmp_path: Path, cluster: Cluster, codec: str) -> None:
    for topic in ("raw", "clean"):
        cluster.create_topic(topic, {"compression.type": codec, "retention.ms": "-1"})
    with serve(tmp_path, cluster.settings) as server:
        index(server, [samples.snapshot(2 * samples.MIB), samples.console("hello")])
        assert server.command("reindex") == [{"rebuilt": 1, "onlyInLake": [], "lost": []}]
    assert cluster.topic_settings("clean")["compression.type"] == codec


def test_too_many_replicas_stop_the_start_unless_the_topics_exist(tmp_path: Path, cluster: Cluster) -> None:
    two_replicas = cluster.settings | {"PLAYHEAD_KAFKA_REPLICAS": "2"}
    assert "--kafka-replicas" in refusal(tmp_path, two_replicas)
    assert cluster.replicas() == {}

    for settings in (cluster.settings, two_replicas):
        with serve(tmp_path, settings) as server:
            index(server, [samples.console("hello")])
        assert cluster.replicas().items() >= {"segments": 1, "raw": 1, "clean": 1}.items()


def with_tokens(cluster: Cluster, issuer: Issuer) -> dict[str, str]:
    return cluster.settings | {
        "PLAYHEAD_KAFKA_BROKERS": cluster.settings["DEV_KAFKA_SECURE_BROKERS"],
        "PLAYHEAD_KAFKA_CA_FILE": cluster.settings["DEV_KAFKA_CA_FILE"],
        "PLAYHEAD_KAFKA_OIDC_TOKEN_URL": issuer.url,
        "PLAYHEAD_KAFKA_USERNAME": CLIENT_ID,
        "PLAYHEAD_KAFKA_PASSWORD": CLIENT_SECRET,
        "PLAYHEAD_LOG": "debug",
        "no_proxy": "127.0.0.1",
    }


def test_a_recording_passes_kafka_with_a_token_fetched_over_tls(tmp_path: Path, cluster: Cluster) -> None:
    with issue_tokens(cluster.settings, tls=True) as issuer:
        settings = with_tokens(cluster, issuer) | {
            "PLAYHEAD_KAFKA_OIDC_SCOPE": "kafka.read kafka.write",
            "PLAYHEAD_KAFKA_OPTION": f"https.ca.location={cluster.settings['DEV_KAFKA_CA_FILE']}",
        }
        with serve(tmp_path, settings) as server:
            index(server, samples.every_channel(1))
            doctor = run_with(settings, "doctor", "--data", server.data)
    assert doctor.returncode == 0, doctor.stdout
    assert {token["scope"] for token in issuer.issued} == {"kafka.read kafka.write"}
    printed = (tmp_path / "server.log").read_text() + doctor.stdout + doctor.stderr
    assert not any(secret in printed for secret in [CLIENT_SECRET, *(it["access_token"] for it in issuer.issued)])


def test_work_goes_on_after_the_first_tokens_have_expired(tmp_path: Path, cluster: Cluster) -> None:
    with (
        issue_tokens(cluster.settings, TOKEN_SECONDS) as issuer,
        serve(tmp_path, with_tokens(cluster, issuer)) as server,
    ):
        index(server, [samples.console("before")])
        first_tokens, end = len(issuer.issued), time.monotonic() + 2 * TOKEN_SECONDS
        while time.monotonic() < end:
            time.sleep(1)
            index(server, [samples.console("later")])
        assert len(issuer.issued) > first_tokens
        assert server.send("GET", "/readyz").status == 200


def test_a_wrong_client_secret_stops_the_start(tmp_path: Path, cluster: Cluster) -> None:
    with issue_tokens(cluster.settings) as issuer:
        printed = refusal(tmp_path, with_tokens(cluster, issuer) | {"PLAYHEAD_KAFKA_PASSWORD": "hunter-two"})
    assert "invalid_client" in printed.splitlines()[-1] and "hunter-two" not in printed


def test_no_secret_goes_to_an_issuer_with_an_unknown_certificate(tmp_path: Path, cluster: Cluster) -> None:
    with issue_tokens(cluster.settings, tls=True) as issuer:
        printed = refusal(tmp_path, with_tokens(cluster, issuer))
    assert "certificate" in printed.splitlines()[-1] and not issuer.issued
