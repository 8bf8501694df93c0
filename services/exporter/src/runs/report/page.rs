//! The report's page. It has no script and loads nothing.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use playhead_contract::operations::runs::{Comparison, Run};
use playhead_model::{Timestamp, run::ComparisonKey};

use super::{
    Checked, charts, run_section,
    words::{self, number, seconds},
};

const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

pub(super) fn page(comparison: &Comparison, checked: &[Checked], server: &str, now: Timestamp) -> Markup {
    let Some(first) = comparison.runs.first() else { return html! {} };
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (first.summary.scenario) " · Agent runs" }
                style { (PreEscaped(include_str!("report.css"))) }
            }
            body { main {
                (heading(first, comparison, now))
                (result(comparison))
                section {
                    h2 { "Where the time went" }
                    p.quiet { "From each run's start to its verification. A run's own table says what is unsupported." }
                    (charts::time_split(&comparison.runs))
                }
                (layout(&comparison.runs))
                @for (index, run) in checked.iter().enumerate() { (run_section::section(index + 1, run, server)) }
            } }
        }
    }
}

fn heading(run: &Run, comparison: &Comparison, now: Timestamp) -> Markup {
    let is_shared =
        |key: &&ComparisonKey| **key != ComparisonKey::Release || !comparison.differences.contains(&"release");
    html! {
        header {
            p.quiet { "Agent runs, reported by Playhead on " (now.day()) }
            h1 { (run.summary.scenario) }
            blockquote { (run.summary.goal.to_str()) }
            dl {
                @for key in ComparisonKey::ALL[1..].iter().filter(is_shared) { div { dt { (key.description()) } dd { (run.summary.shown(*key)) } } }
                div { dt { "goal hash" } dd.hash { (run.goal_hash[..16]) } }
            }
        }
    }
}

fn result(comparison: &Comparison) -> Markup {
    html! {
        section {
            h2 { "Result" }
            p.quiet { "A run passes only by the scenario's assertions. Times are from the goal to the verification." }
            @if !comparison.differences.is_empty() {
                p { "The rows differ in " (comparison.differences.join(" and ")) ", and are alike in all that stands above." }
            }
            table {
                tr { th { "Agent" } th { "Verdict" } th { "Success rate" } th { "Median" } th { "Median of passed" } th { "Range" } }
                @for it in &comparison.agents {
                    tr {
                        td { (it.label) }
                        td { strong.(it.verdict.as_str()) { (words::verdict(it)) } }
                        td { (format!("{:.0}%", it.success_rate * 100.0)) " (" (it.passed) " of " (it.run_ids.len()) ")" }
                        td { (seconds(it.median_ms)) }
                        td { @if it.median_passed_ms.is_some() { (seconds(playhead_model::run::Measure(it.median_passed_ms))) } @else { "none passed" } }
                        td { (seconds(it.fastest_ms)) " to " (seconds(it.slowest_ms)) }
                    }
                }
            }
            @if comparison.unfinished_runs > 0 {
                p { strong.failed { "Runs that were started and never uploaded, and are in no figure: " (comparison.unfinished_runs) } }
            }
            (charts::latency(comparison))
        }
    }
}

fn layout(runs: &[Run]) -> Markup {
    html! {
        section {
            h2 { "Layout shifts" }
            p.quiet { "CLS leaves out the shifts that follow an input. The other measures count them, since they can spoil an agent's next click." }
            table {
                tr { th { "Run" } th { "CLS" } th { "Shift in action windows" } th { "Displaced targets" } th { "Furthest, in px" } th { "Misclicks" } }
                @for (index, Run { summary: it, .. }) in runs.iter().enumerate() {
                    tr {
                        td { a href={ "#run-" (index + 1) } { (index + 1) ". " (it.agent.id) } }
                        td { (number(it.cls, 3)) }
                        td { (number(it.action_window_shift, 3)) }
                        td { (number(it.displaced_targets, 0)) }
                        td { (number(it.target_displacement_px, 0)) }
                        td { (number(it.misclicks, 0)) }
                    }
                }
            }
        }
    }
}
