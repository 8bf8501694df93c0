//! An agent's run: a recording with `run` events, the plan that it was started with, and what is found in it.

mod events;
mod findings;
mod plan;

pub use events::{
    Claim, Ending, Node, Observable, Point, Profile, Rect, RunEvent, Status, Step, TimeUse, is_fixed_word,
};
pub use findings::{
    AssertionResult, Findings, Fingerprint, Level, Measure, Outcome, RunSummary, Shift, Stream, TimeSplit, Trigger,
};
pub use plan::{Agent, ComparisonKey, Criticality, Executor, Plan, Scenario, Viewport};
