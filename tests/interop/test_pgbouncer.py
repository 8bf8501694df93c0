"""The catalog behind PgBouncer."""

from pathlib import Path

import samples
from pgbouncer import pgbouncer
from server import eventually, new_cluster_settings, run_with, serve

COUNT = "SELECT count(*) AS n FROM events"


def test_a_recording_is_stored_queried_and_erased_in_session_mode(tmp_path: Path) -> None:
    direct, recording = new_cluster_settings(), samples.recording(samples.every_channel(1))
    with pgbouncer(tmp_path, direct["PLAYHEAD_CATALOG_URL"], {"pool_mode": "session"}) as url:
        settings = direct | {"PLAYHEAD_CATALOG_URL": url}
        with serve(tmp_path, settings) as server:
            server.upload(server.create_project(), recording)
            server.wait_until_indexed(recording["id"])
            assert server.command("sql", COUNT) == [{"n": len(recording["events"])}]

            erasure = server.call("recordings.delete", recordingId=recording["id"])
            receipt = eventually("the receipt", lambda: server.call("erasures.get", erasureId=erasure["id"])["receipt"])
            assert (receipt["state"], receipt["target"]) == ("erased", recording["id"])
            assert server.command("sql", COUNT) == [{"n": 0}]
            assert run_with(settings, "doctor", "--data", server.data).returncode == 0
