//! One run in the report.

use maud::{Markup, html};
use playhead_insights::digest::ProblemKind;
use playhead_model::run::{Claim, Ending, Measure, Outcome, Shift};

use super::{
    Checked,
    words::{place, seconds, trigger},
};

const NAMES_SHOWN: usize = 6;

pub(super) fn section(number: usize, checked: &Checked, server: &str) -> Markup {
    let (run, it) = (&checked.run, &checked.run.summary);
    html! {
        section id={ "run-" (number) } {
            h2 { "Run " (number) ", " (it.agent.id) ": " span.(it.outcome.as_str()) { (it.outcome.as_str()) } }
            p.quiet { "Started " (run.started_at) " · " (it.step_count) " steps · evidence level: " (it.level.as_str()) }
            div.beside {
                div { (claim(checked)) (assertions(checked)) (problems(checked)) }
                (picture(checked, &checked.last_screenshot, "The page at the end"))
            }
            dl {
                div { dt { "goal to verification" } dd { (seconds(it.goal_to_verification_ms)) } }
                div { dt { "whole run" } dd { (seconds(run.run_ms)) } }
                @for (name, ms) in it.time.parts() { div { dt { (name.replace('_', " ")) } dd { (seconds(ms)) } } }
            }
            @if !checked.shifts.is_empty() {
                details open[it.outcome == Outcome::Failed && number == 1] {
                    summary { "Layout shifts: the " (checked.shifts.len()) " largest of " (checked.shift_count) }
                    @for shift in &checked.shifts { (of_shift(checked, shift)) }
                }
            }
            (artifacts(checked, server))
        }
    }
}

fn claim(Checked { run, .. }: &Checked) -> Markup {
    let it = &run.summary;
    let ending = match it.ending {
        Some(Ending::Finished) => None,
        Some(Ending::Crashed) => Some("The agent crashed."),
        Some(Ending::TimedOut) => Some("The agent ran out of time."),
        Some(Ending::Interrupted) => Some("The run was interrupted."),
        None => Some("The agent's end was not recorded."),
    };
    html! {
        @if let Some(ending) = ending {
            p { strong.failed { (ending) } @if let Some(text) = &it.ending_text { " " (text.to_str()) } }
        }
        p {
            @match it.claim {
                Some(Claim::Success) if it.outcome == Outcome::Failed => strong.failed { "The agent claimed success, and was wrong." },
                Some(claim) => { "The agent claimed " (claim.as_str()) "." },
                None => "The agent made no claim.",
            }
            @if let Some(text) = &it.claim_text { " " q { (text.to_str()) } }
        }
    }
}

fn assertions(checked: &Checked) -> Markup {
    html! {
        @if checked.assertions.is_empty() { p { "The scenario has no assertions, so nothing was verified." } } @else {
            table {
                tr { th { "Assertion" } th { "Result" } th { "Observed" } }
                @for it in &checked.assertions {
                    @let status = it.status.map_or("not run", |status| status.as_str());
                    tr {
                        td { (it.title) }
                        td { strong.(status) { (status) } }
                        td { @if let Some(text) = &it.observed { (text.to_str()) } }
                    }
                }
            }
        }
    }
}

fn problems(checked: &Checked) -> Markup {
    let name = |kind| match kind {
        ProblemKind::Exception => "exception",
        ProblemKind::FailedRequest => "failed request",
        ProblemKind::ConsoleError => "console error",
        ProblemKind::RefusedRequest => "refused request",
        ProblemKind::AbortedRequest => "aborted request",
    };
    html! {
        @if !checked.problems.is_empty() {
            table {
                tr { th { "At" } th { "Problem" } th { "What the page showed" } }
                @for it in &checked.problems {
                    tr {
                        td { (seconds(Measure(Some(it.at_ms.into())))) }
                        td { (name(it.kind)) @if it.count > 1 { ", " (it.count) " times" } }
                        td { (it.text) @if let Some(detail) = &it.detail { br; code { (detail) } } }
                    }
                }
            }
        }
    }
}

fn of_shift(checked: &Checked, shift: &Shift) -> Markup {
    html! {
        div.shift {
            p {
                strong { (format!("{:.3}", shift.value)) " at " (seconds(Measure(Some(shift.at_ms)))) }
                @if let Some(step) = shift.step { ", near step " (step + 1) }
                @if !shift.counts_for_cls { ", not in CLS" }
                br;
                code { (shift.element.as_deref().unwrap_or("An unknown element")) }
                " went from " (place(shift.before)) " to " (place(shift.after)) "."
                br;
                "Suspected trigger: " (trigger(shift))
            }
            (picture(checked, &shift.screenshot_before, "Before"))
            (picture(checked, &shift.screenshot_after, "After"))
        }
    }
}

fn picture(checked: &Checked, id: &Option<String>, caption: &str) -> Markup {
    html! {
        @if let Some(url) = id.as_ref().and_then(|id| checked.pictures.get(id)) {
            figure { img src=(url) alt=(caption); figcaption.quiet { (caption) } }
        }
    }
}

fn artifacts(checked: &Checked, server: &str) -> Markup {
    html! {
        details {
            summary { "Artifacts: " (checked.linked.len()) " sanitized and checked" }
            table {
                tr { th { "File" } th { "Bytes" } th { "Kept until" } th { "SHA-256" } }
                @for it in &checked.linked {
                    tr {
                        td { a href={ (server) "/runs/" (checked.run.id) "/artifacts/" (it.id) "?sha256=" (it.sha256) } { (it.id) } }
                        td { (it.bytes) }
                        td { (it.retention.expires_at.map_or_else(|| "erased".into(), |end| end.day())) }
                        td.hash { (it.sha256) }
                    }
                }
            }
            @for (reason, names) in &checked.left_out {
                p.quiet {
                    "Left out: " (names[..names.len().min(NAMES_SHOWN)].join(", "))
                    @if names.len() > NAMES_SHOWN { " and " (names.len() - NAMES_SHOWN) " more" } ". " (reason)
                }
            }
        }
    }
}
