export const EXAMPLES: Record<string, string> = {
  "Latest errors": `SELECT ts, message, page_template, recording_id, at_ms, seq
FROM console
WHERE level = 'error' AND NOT is_duplicate
ORDER BY ts DESC
LIMIT 100`,

  "Top errors": `SELECT min(message) AS example, count(*) AS times, count(DISTINCT recording_id) AS recordings, error_group
FROM console
WHERE error_group IS NOT NULL AND NOT is_duplicate
GROUP BY error_group
ORDER BY recordings DESC, times DESC
LIMIT 20`,

  "Failed requests": `SELECT ts, method, url, status, error, recording_id, at_ms, seq
FROM network
WHERE failed OR status >= 400
ORDER BY ts DESC
LIMIT 100`,

  "Slowest endpoints": `SELECT method || ' ' || url_template AS endpoint,
       round(percentile_cont(duration_ms, 0.95), 1) AS p95_ms, count(*) AS requests
FROM network
WHERE duration_ms IS NOT NULL
GROUP BY endpoint
ORDER BY p95_ms DESC
LIMIT 20`,

  "Requests over time": `SELECT date_bin(INTERVAL '5 minutes', ts) AS bucket, count(*) AS requests,
       count(*) FILTER (WHERE failed OR status >= 500) AS failures
FROM network
GROUP BY bucket
ORDER BY bucket`,

  "Frustrated clicks": `SELECT ts, target, page_template, rage_click, dead_click, error_click, recording_id, at_ms, seq
FROM activity
WHERE rage_click OR dead_click OR error_click
ORDER BY ts DESC
LIMIT 100`,

  "Longest sessions": `SELECT started_at, duration_ms / 1000 AS seconds, tab_count, url, session_id, project_id
FROM sessions
WHERE duration_ms IS NOT NULL
ORDER BY duration_ms DESC
LIMIT 20`,

  "Web Vitals": `SELECT name, round(percentile_cont(value, 0.75), 2) AS p75, count(*) AS loads
FROM vitals
GROUP BY name
ORDER BY name`,

  "What was not captured": `SELECT channel || ': ' || status AS coverage, count(*) AS recordings
FROM coverage
WHERE status <> 'complete'
GROUP BY channel, status
ORDER BY recordings DESC`,
};
