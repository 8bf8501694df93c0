//! The report's two charts, as SVG.

use maud::{Markup, html};
use playhead_contract::operations::runs::{Comparison, Run};
use playhead_model::run::Measure;

use super::words::seconds;

const WIDTH: f64 = 900.0;
const ROW: f64 = 30.0;
/// Where the plot begins and ends.
const LEFT: f64 = 190.0;
const RIGHT: f64 = 810.0;
const LABEL_LENGTH: usize = 24;

struct Axis {
    end_ms: f64,
    step_ms: f64,
}

impl Axis {
    fn up_to(times: impl Iterator<Item = f64>) -> Self {
        let longest = times.fold(100.0, f64::max);
        let power = 10_f64.powf((longest / 5.0).log10().floor());
        let step_ms =
            [1.0, 2.0, 5.0].into_iter().map(|it| it * power).find(|step| longest / step <= 6.0).unwrap_or(10.0 * power);
        Self { end_ms: (longest / step_ms).ceil() * step_ms, step_ms }
    }

    fn x(&self, ms: f64) -> f64 {
        ((LEFT + ms / self.end_ms * (RIGHT - LEFT)) * 10.0).round() / 10.0
    }

    fn around(&self, title: &str, rows: usize, content: Markup) -> Markup {
        let bottom = rows as f64 * ROW;
        let ticks = (0..=(self.end_ms / self.step_ms).round() as u32).map(|tick| f64::from(tick) * self.step_ms);
        html! {
            svg role="img" aria-label=(title) viewBox={ "0 0 " (WIDTH) " " (bottom + 22.0) } {
                @for ms in ticks {
                    line.grid x1=(self.x(ms)) x2=(self.x(ms)) y1="0" y2=(bottom) {}
                    text.quiet x=(self.x(ms)) y=(bottom + 16.0) text-anchor="middle" { (ms / 1000.0) " s" }
                }
                (content)
            }
        }
    }
}

/// A dot for each run, and the agent's success rate at the end of its row.
pub(super) fn latency(Comparison { agents, runs, .. }: &Comparison) -> Markup {
    let axis = Axis::up_to(runs.iter().filter_map(|run| run.summary.goal_to_verification_ms.0));
    let rows = html! {
        @for (row, agent) in agents.iter().enumerate() {
            (label(row, &agent.label))
            @for run in runs.iter().filter(|run| agent.run_ids.contains(&run.id)) {
                @if let time @ Measure(Some(ms)) = run.summary.goal_to_verification_ms {
                    circle.(run.summary.outcome.as_str()) cx=(axis.x(ms)) cy=(middle(row)) r="7" {
                        title { (run.summary.outcome.as_str()) " in " (seconds(time)) }
                    }
                }
            }
            text x=(WIDTH) y=(middle(row) + 4.0) text-anchor="end" { (agent.passed) " of " (agent.run_ids.len()) }
        }
    };
    html! {
        (axis.around("Time from goal to verification, for each run", agents.len(), rows))
        (legend(["passed", "failed", "unverified"]))
    }
}

pub(super) fn time_split(runs: &[Run]) -> Markup {
    let known = |run: &Run| run.summary.time.parts().into_iter().filter_map(|(name, ms)| Some((name, ms.0?)));
    let total = |run: &Run| known(run).map(|(_, ms)| ms).sum::<f64>();
    let axis = Axis::up_to(runs.iter().map(total));
    let stacked = |run| known(run).scan(0.0, |end, (name, ms)| Some((name, std::mem::replace(end, *end + ms), ms)));
    let rows = html! {
        @for (row, run) in runs.iter().enumerate() {
            (label(row, &format!("{}. {}", row + 1, run.summary.agent.id)))
            @for (name, from, ms) in stacked(run).filter(|part| part.2 > 0.0) {
                rect.(name) x=(axis.x(from)) width=(format!("{:.1}", axis.x(ms) - LEFT)) y=(middle(row) - 9.0) height="18" {
                    title { (name.replace('_', " ")) ": " (seconds(Measure(Some(ms)))) }
                }
            }
            text x=(WIDTH) y=(middle(row) + 4.0) text-anchor="end" { (seconds(Measure(Some(total(run))))) }
        }
    };
    html! {
        (axis.around("Where each run's time went", runs.len(), rows))
        (legend(playhead_model::run::TimeSplit::default().parts().map(|part| part.0)))
    }
}

fn legend<const N: usize>(names: [&str; N]) -> Markup {
    html! { ul.legend { @for name in names { li { span.(name) {} (name.replace('_', " ")) } } } }
}

fn label(row: usize, text: &str) -> Markup {
    let shown: String = text.chars().take(LABEL_LENGTH).collect();
    html! { text x="0" y=(middle(row) + 4.0) { (shown) @if shown.len() < text.len() { "…" } } }
}

fn middle(row: usize) -> f64 {
    (row as f64 + 0.5) * ROW
}
