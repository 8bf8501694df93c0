"""Ten questions of an analyst. Each has one answer, in one order, whichever system gives it."""

from dataclasses import dataclass

TABLES = ("events", "console", "network", "activity", "recordings")


@dataclass(frozen=True)
class Dialect:
    p95_of_duration: str
    hour_of_ts: str
    phase_in_data: str


PLAYHEAD = Dialect("percentile_cont(duration_ms, 0.95)", "to_unixtime(date_trunc('hour', ts))", "(data->>'phase')")
DUCKDB = Dialect("quantile_cont(duration_ms, 0.95)", "epoch_ms(ts) // 3600000 * 3600", "(data->>'phase')")
CLICKHOUSE = Dialect(
    "quantileExactInclusive(0.95)(duration_ms)",
    "toUnixTimestamp(toStartOfHour(ts, 'UTC'))",
    "JSONExtract(data, 'phase', 'Nullable(String)')",
)


def in_dialect(dialect: Dialect) -> dict[str, str]:
    return {
        "events by channel": "SELECT type, count(*) AS n FROM events GROUP BY type ORDER BY type",
        "slowest endpoints": f"""
            SELECT method, url_template, count(*) AS n, {dialect.p95_of_duration} AS p95 FROM network
            WHERE duration_ms IS NOT NULL GROUP BY method, url_template
            ORDER BY round(p95, 3) DESC, url_template, method LIMIT 20""",
        "failures by hour": f"""
            SELECT {dialect.hour_of_ts} AS began, count(*) AS n, count(*) FILTER (WHERE failed OR status >= 500) AS bad
            FROM network GROUP BY began ORDER BY began""",
        "top errors": """
            SELECT error_group, min(message) AS example, count(*) AS n, count(DISTINCT recording_id) AS sessions
            FROM console WHERE error_group IS NOT NULL AND NOT is_duplicate
            GROUP BY error_group ORDER BY n DESC, error_group LIMIT 20""",
        "errors after a click": """
            SELECT a.tag AS tag, count(*) AS n FROM activity a
            JOIN console e ON e.recording_id = a.recording_id AND e.at_ms BETWEEN a.at_ms AND a.at_ms + 5000
            WHERE a.action = 'click' AND e.level = 'error' GROUP BY a.tag ORDER BY tag""",
        "where people go next": """
            SELECT page, next_page, count(*) AS n FROM (
                SELECT page_template AS page,
                       lead(page_template) OVER (PARTITION BY recording_id ORDER BY seq) AS next_page
                FROM activity WHERE action = 'navigation') AS steps
            GROUP BY page, next_page ORDER BY n DESC, page, next_page LIMIT 20""",
        "most clicked controls": """
            SELECT page_template, target, count(*) AS n, count(*) FILTER (WHERE dead_click) AS dead FROM activity
            WHERE action = 'click' GROUP BY page_template, target ORDER BY n DESC, page_template, target LIMIT 20""",
        "requests by first page": """
            SELECT r.url AS first_page, count(*) AS n, count(*) FILTER (WHERE q.status >= 400) AS bad
            FROM recordings r JOIN network q ON q.recording_id = r.recording_id
            GROUP BY r.url ORDER BY n DESC, first_page LIMIT 20""",
        "a field in the JSON of requests": f"""
            SELECT {dialect.phase_in_data} AS phase, count(*) AS n FROM events WHERE type = 'network'
            GROUP BY phase ORDER BY phase""",
        "a word in any replay event": """
            SELECT count(DISTINCT recording_id) AS n FROM events WHERE type = 'replay' AND data LIKE '%checkout%'""",
    }
