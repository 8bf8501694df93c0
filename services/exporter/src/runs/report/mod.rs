//! The client report. An artifact is shown or linked only once it has been read, and found cleared and unchanged.

mod charts;
mod page;
mod run_section;
mod words;

use std::collections::HashMap;

use async_trait::async_trait;
use base64::{Engine, prelude::BASE64_STANDARD};
use playhead_contract::{
    Code,
    operations::{
        RunsReport,
        runs::{self, Artifact, ArtifactKind, Run},
    },
};
use playhead_gateway::{Caller, Handler, Result};
use playhead_insights::digest::Problem;
use playhead_model::{
    Action, Audited,
    limits::MIB,
    run::{AssertionResult, Shift},
};

use super::{Runs, files::Reader, stored};

/// Of all the pictures in the page. Each run has an equal share.
const PICTURE_BYTES: usize = 12 * MIB;
const SHIFTS_SHOWN: usize = 4;

/// What the report may say of one run.
struct Checked {
    run: Run,
    assertions: Vec<AssertionResult>,
    problems: Vec<Problem>,
    /// The largest, in their order.
    shifts: Vec<Shift>,
    shift_count: usize,
    linked: Vec<Artifact>,
    /// `data:` URLs, by the ids of their artifacts.
    pictures: HashMap<String, String>,
    last_screenshot: Option<String>,
    /// Each reason, and the artifacts that it keeps out.
    left_out: Vec<(String, Vec<String>)>,
}

#[async_trait]
impl Handler<RunsReport> for Runs {
    async fn handle(&self, caller: &Caller, input: runs::Report) -> Result<runs::Reported> {
        let comparison = self.compare(caller, &input.run_ids, &input.series_ids, input.by).await?;
        let mut checked = Vec::new();
        for run in &comparison.runs {
            checked.push(self.check(caller, run, PICTURE_BYTES / comparison.runs.len()).await?);
            let target = (Audited::Recording, run.id.to_string());
            self.audit.record(&caller.act::<RunsReport>(), Action::Exported, run.project_id, target).await?;
        }
        let html = page::page(&comparison, &checked, input.base_url.as_str(), self.clock.now()).into_string();
        caller.shrink_to(2 * html.len());
        Ok(runs::Reported { html })
    }
}

impl Runs {
    async fn check(&self, caller: &Caller, run: &Run, mut room: usize) -> Result<Checked> {
        let (row, findings) = self.run(caller, run.id).await?;
        let index = self.index(caller, &row, &findings).await?;
        let problems = self.problems(caller, &row).await?;
        caller.reserve(Reader::memory_needed(&row.recording, &index.entries) + 3 * PICTURE_BYTES).await?;
        let all_shifts: Vec<Shift> = stored(&findings.shifts)?;
        let mut screenshots =
            index.entries.iter().map(|entry| &entry.0).filter(|it| it.kind == ArtifactKind::Screenshot);
        let mut checked = Checked {
            run: run.clone(),
            assertions: stored(&findings.assertions)?,
            problems,
            shift_count: all_shifts.len(),
            shifts: largest(all_shifts),
            linked: Vec::new(),
            pictures: HashMap::new(),
            last_screenshot: screenshots.next_back().map(|artifact| artifact.id.clone()),
            left_out: Vec::new(),
        };
        for missing in index.missing {
            checked.leave_out(missing.id.unwrap_or_else(|| missing.kind.to_string()), missing.reason);
        }
        let mut reader = Reader { runs: self, row: &row.recording, findings: findings.into(), recording: None };
        for entry @ (artifact, _) in index.entries.iter().rev() {
            let is_picture = artifact.kind == ArtifactKind::Screenshot;
            if !artifact.redaction.is_cleared() {
                checked.leave_out(artifact.id.clone(), format!("Its redaction is {}.", artifact.redaction));
            } else if !is_picture || checked.shows(&artifact.id) {
                match reader.checked(entry).await {
                    Ok(image) if is_picture && image.len() <= room => {
                        room -= image.len();
                        let url = format!("data:{};base64,{}", artifact.content_type, BASE64_STANDARD.encode(image));
                        checked.pictures.insert(artifact.id.clone(), url);
                    }
                    Ok(_) => checked.linked.insert(0, artifact.clone()),
                    Err(error) if error.code == Code::EvidenceUnavailable => {
                        checked
                            .leave_out(artifact.id.clone(), "It could not be read, or does not match its hash.".into());
                    }
                    Err(error) => return Err(error),
                }
            }
        }
        Ok(checked)
    }
}

impl Checked {
    fn shows(&self, id: &str) -> bool {
        let of_shifts = self.shifts.iter().flat_map(|shift| [&shift.screenshot_before, &shift.screenshot_after]);
        of_shifts.chain([&self.last_screenshot]).any(|shown| shown.as_deref() == Some(id))
    }

    fn leave_out(&mut self, name: String, reason: String) {
        match self.left_out.iter_mut().find(|(known, _)| *known == reason) {
            Some((_, names)) => names.push(name),
            None => self.left_out.push((reason, vec![name])),
        }
    }
}

fn largest(mut shifts: Vec<Shift>) -> Vec<Shift> {
    shifts.sort_by(|left, right| right.value.total_cmp(&left.value));
    shifts.truncate(SHIFTS_SHOWN);
    shifts.sort_by_key(|shift| shift.seq);
    shifts
}
