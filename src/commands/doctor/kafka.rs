//! Whether the topics can lose what was acknowledged.

use playhead_log::TopicHealth;
use playhead_model::Topic;

use super::{Finding, Report, failed, ok, warning};
use crate::server::Settings;

pub(super) async fn check(settings: &Settings, report: &mut Report) {
    let kafka = match settings.kafka("doctor") {
        Ok(Some(kafka)) => kafka,
        Ok(None) => return report.add("log", Ok(warning("it is embedded, so the data folder has its only copy"))),
        Err(error) => return report.add("log", Err(error)),
    };
    for topic in Topic::ALL {
        let name = kafka.topic_name(*topic);
        match kafka.health_of(*topic).await {
            Ok(Some(health)) => {
                report.add(&format!("{name} replication"), Ok(replication(&health)));
                report.add(&format!("{name} retention"), Ok(retention(&health)));
            }
            Ok(None) => report.add(&name, Ok(warning("it does not exist; the first server makes it"))),
            Err(error) => return report.add("log", Err(error.into())),
        }
    }
}

/// Not every broker reports every setting. Redpanda, which commits by a majority, has no `min.insync.replicas`.
fn setting<'a>(health: &'a TopicHealth, name: &str) -> Option<&'a str> {
    health.settings.get(name).map(String::as_str)
}

fn replication(health: &TopicHealth) -> Finding {
    let TopicHealth { partitions, replicas, in_sync, leaderless, .. } = *health;
    let needed: Option<usize> = setting(health, "min.insync.replicas").and_then(|it| it.parse().ok());
    let stated = needed.map_or(" is not reported".into(), |needed| format!("={needed}"));
    let state = format!("{partitions} partitions, {replicas} replicas, {in_sync} in sync, min.insync.replicas{stated}");
    let may_lose = needed == Some(1) || setting(health, "unclean.leader.election.enable") == Some("true");
    if leaderless > 0 || in_sync < needed.unwrap_or(1) {
        failed(format!("{state}: a partition takes no writes"))
    } else if replicas > 1 && may_lose {
        failed(format!("{state}: a lost leader may lose uploads; it needs 2, and unclean.leader.election.enable=false"))
    } else if replicas < 3 || in_sync < replicas {
        warning(format!("{state}: it takes three in sync to lose a broker and go on"))
    } else {
        ok(state)
    }
}

fn retention(health: &TopicHealth) -> Finding {
    let wanted = [("retention.ms", "-1"), ("retention.bytes", "-1"), ("cleanup.policy", "delete")];
    let wrong = wanted.into_iter().filter_map(|(name, value)| {
        setting(health, name).filter(|it| *it != value).map(|found| format!("{name} is {found}, not {value}"))
    });
    let wrong: Vec<_> = wrong.collect();
    match wanted.into_iter().find(|(name, _)| setting(health, name).is_none()) {
        _ if !wrong.is_empty() => failed(format!("Kafka may delete what is unread: {}", wrong.join("; "))),
        Some((name, value)) => warning(format!("{name} is not reported; make sure that it is {value}")),
        None => ok("Kafka expires nothing; Playhead trims what is consumed"),
    }
}

#[cfg(test)]
#[test]
fn a_setting_that_is_not_reported_is_no_failure() {
    use super::Verdict;
    let of = |settings: &[(&str, &str)]| {
        let settings = settings.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
        let health = TopicHealth { partitions: 6, replicas: 3, in_sync: 3, leaderless: 0, settings };
        [replication(&health).0, retention(&health).0]
    };
    assert!(of(&[]) == [Verdict::Ok, Verdict::Warning]);
    assert!(of(&[("min.insync.replicas", "1"), ("retention.ms", "1000")]) == [Verdict::Failed; 2]);
}
