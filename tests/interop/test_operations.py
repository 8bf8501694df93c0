"""Metrics, JSON logs, traces, readiness and `doctor`, as an operator's tools read them."""

import json
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.request import Request

import grpc
import pytest
from minio.versioningconfig import VersioningConfig
from opentelemetry.proto.collector.trace.v1 import trace_service_pb2, trace_service_pb2_grpc

import samples
from back_ends import Cluster
from server import ADMIN_KEY, Server, dev_services, eventually, new_cluster_settings, run_with, serve, without_proxy


def store_a_secret(server: Server) -> str:
    recording = samples.recording([samples.console("hello"), samples.sign_in()])
    server.upload(server.create_project(), recording)
    return str(recording["id"])


def test_metrics_follow_a_recording_and_its_erasure(tmp_path: Path) -> None:
    settings = new_cluster_settings()
    with serve(tmp_path, settings | {"PLAYHEAD_ROLE": "ingest"}) as server:
        recording_id = store_a_secret(server)
        eventually("its age", lambda: server.metrics()["playhead_oldest_pending_seconds"] > 0)
        waiting = server.metrics()
        assert waiting["playhead_accepted_recordings_total"] == 1 and waiting["playhead_accepted_bytes_total"] > 100
        assert waiting["playhead_requests_total OK recordings.upload"] == 1
        assert waiting["playhead_request_seconds_bucket +Inf recordings.upload"] == 1
        for name in ("playhead_pending_recordings", "playhead_consumer_lag_frames"):
            assert (waiting[f"{name} sanitizer"], waiting[f"{name} indexer"]) == (1, 0)
        assert server.send("GET", "/metrics", key=None).status == 401

    with serve(tmp_path, settings | {"PLAYHEAD_ROLE": "sanitizer,indexer"}) as server:
        server.wait_until_indexed(recording_id)
        erasure = server.call("recordings.delete", recordingId=recording_id)
        eventually("its age", lambda: server.metrics()["playhead_oldest_erasure_seconds"] > 0)
        eventually("the offset", lambda: server.metrics()["playhead_consumer_lag_frames sanitizer"] == 0)
        done = server.metrics()
        assert done["playhead_stage_seconds_count sanitizer"] == done["playhead_stage_seconds_count indexer"] == 1
        assert sum(value for name, value in done.items() if name.startswith("playhead_redactions_total ")) == 1
        assert (done["playhead_oldest_pending_seconds"], done["playhead_erasures_under_way"]) == (0, 1)

    with serve(tmp_path, settings) as server:
        eventually("the receipt", lambda: server.call("erasures.get", erasureId=erasure["id"])["receipt"])
        assert server.metrics()["playhead_oldest_erasure_seconds"] == 0


class Collector(trace_service_pb2_grpc.TraceServiceServicer):
    def __init__(self) -> None:
        self.spans = []

    def Export(self, request, context):
        self.spans += [span for resource in request.resource_spans for it in resource.scope_spans for span in it.spans]
        return trace_service_pb2.ExportTraceServiceResponse()


def test_traces_and_json_logs_name_the_recording_and_hold_none_of_it(tmp_path: Path) -> None:
    collector, listener, trace_id = Collector(), grpc.server(ThreadPoolExecutor(1)), "4bf92f3577b34da6a3ce929d0e0e4736"
    trace_service_pb2_grpc.add_TraceServiceServicer_to_server(collector, listener)
    endpoint = f"http://127.0.0.1:{listener.add_insecure_port('127.0.0.1:0')}"
    listener.start()
    settings = {"PLAYHEAD_OTLP_ENDPOINT": endpoint, "PLAYHEAD_LOG_FORMAT": "json", "PLAYHEAD_LOG": "debug"}
    with serve(tmp_path, settings) as server:
        recording_id = store_a_secret(server)
        server.wait_until_indexed(recording_id)
        headers = {"Authorization": f"Bearer {ADMIN_KEY}", "traceparent": f"00-{trace_id}-00f067aa0ba902b7-01"}
        without_proxy.open(Request(f"{server.url}/api/auth.me", b"{}", headers)).close()
    listener.stop(None)

    of_recording = {span.name for span in collector.spans if recording_id in str(span)}
    assert of_recording >= {"recordings.upload", "sanitizer", "indexer"}
    assert "auth.me" in {span.name for span in collector.spans if span.trace_id.hex() == trace_id}
    lines = [json.loads(line) for line in (tmp_path / "server.log").read_text().splitlines()]
    assert all({"timestamp", "level", "message"} <= set(line) for line in lines)
    assert any(line.get("recording") == recording_id for line in lines)
    assert not any(secret in str([collector.spans, lines]) for secret in (samples.SECRET, ADMIN_KEY))


@pytest.fixture
def own_services() -> Iterator[dict[str, str]]:
    variables = {"DEV_SERVICES_DIR": tempfile.mkdtemp()}
    try:
        dev_services("start", **variables)
        yield variables
    finally:
        dev_services("stop", **variables)


def test_readiness_follows_each_back_end(tmp_path: Path, own_services: dict[str, str]) -> None:
    with serve(tmp_path, new_cluster_settings(**own_services)) as server:
        for service, name in [("s3", "store"), ("postgres", "catalog"), ("kafka", "log")]:
            dev_services("kill", service, **own_services)
            eventually(name, lambda name=name: name in server.send("GET", "/readyz").body.decode())
            assert [server.send("GET", path).status for path in ("/readyz", "/healthz")] == [503, 200]
            assert server.metrics()[f"playhead_back_end_up {name}"] == 0
            assert server.send("GET", "/metrics", key="a key that never scraped").status in (401, 503)
            dev_services("start", service, **own_services)
            eventually("readiness", lambda: server.send("GET", "/readyz").status == 200)
        server.wait_until_indexed(store_a_secret(server))
    log = (tmp_path / "server.log").read_text()
    assert log.count("INFO serving") == log.count("INFO draining") == 1


def test_doctor_finds_a_topic_that_expires_and_says_what_it_saw_of_versions(tmp_path: Path) -> None:
    cluster = Cluster(new_cluster_settings())
    with serve(tmp_path, cluster.settings) as server:

        def findings(verdict: str) -> dict[str, str]:
            lines = map(
                json.loads, run_with(cluster.settings, "doctor", "--json", "--data", server.data).stdout.splitlines()
            )
            return {line["check"].rpartition(".")[2]: line["detail"] for line in lines if line["verdict"] == verdict}

        assert not findings("failed")
        assert set(findings("warning")) == {f"{topic} replication" for topic in ("segments", "raw", "clean")}
        assert "left no old version" in findings("ok")["versioning"]
        cluster.set_on_topic("raw", "retention.ms", "3600000")
        cluster.set_on_topic("clean", "min.insync.replicas", "2")
        for status in ("Enabled", "Suspended"):
            cluster.s3().set_bucket_versioning(bucket_name=cluster.bucket, config=VersioningConfig(status))
            eventually("the findings", lambda: set(findings("failed")) == {"raw retention", "clean replication"})
            assert "removed every version; soft delete" in findings("ok")["versioning"]
        assert "retention.ms is 3600000" in findings("failed")["raw retention"]
