WITH requests AS (
    SELECT recording_id, url_template, duration_ms, ts FROM network WHERE status >= 400 AND method = 'GET'
    UNION ALL SELECT 'none', '/', 1.5, now()
)
SELECT a.url_template, date_trunc('hour', a.ts) AS began, count(*) AS n, count(DISTINCT b.recording_id) AS recordings,
    avg(a.duration_ms) AS mean, min(r.url) AS url, row_number() OVER (PARTITION BY a.url_template ORDER BY count(*)) AS place
FROM requests a
JOIN requests b ON b.recording_id = a.recording_id AND b.duration_ms <= a.duration_ms
LEFT JOIN recordings r ON r.recording_id = a.recording_id
GROUP BY a.url_template, began ORDER BY n DESC, began LIMIT 10
