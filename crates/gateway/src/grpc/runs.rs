//! The Runs service.

use playhead_contract::operations::{
    RunsCompare, RunsGet, RunsList,
    runs::{Compare, Get, List, Run},
};
use playhead_insights::run::comparison::Standing;
use playhead_model::{Json, run::AssertionResult};
use tonic::{Request, Response, Status};

use super::{Adapter, parse, parse_if_given, v1, with_caller};

#[tonic::async_trait]
impl v1::runs_server::Runs for Adapter {
    async fn get_run(&self, request: Request<v1::GetRunRequest>) -> Result<Response<v1::GetRunResponse>, Status> {
        let (caller, request) = with_caller(request)?;
        let detail = self.0.call::<RunsGet>(&caller, Get { run_id: parse("run_id", &request.run_id)? }).await?;
        Ok(Response::new(v1::GetRunResponse {
            run: Some(detail.run.into()),
            assertions: all(detail.assertions),
            shifts_json: Json::of(&detail.shifts).as_str().into(),
            manifest_json: Json::of(&detail.manifest).as_str().into(),
        }))
    }

    async fn list_runs(&self, request: Request<v1::ListRunsRequest>) -> Result<Response<v1::ListRunsResponse>, Status> {
        let (caller, request) = with_caller(request)?;
        let input = List {
            project_id: parse_if_given("project_id", &request.project_id)?,
            series_id: parse_if_given("series_id", &request.series_id)?,
            after: parse_if_given("after", &request.after)?,
            limit: request.limit.map(|limit| limit as usize),
        };
        let page = self.0.call::<RunsList>(&caller, input).await?;
        Ok(Response::new(v1::ListRunsResponse {
            runs: all(page.items),
            next_after: page.next_after.map(|id| id.to_string()),
        }))
    }

    async fn compare_runs(
        &self,
        request: Request<v1::CompareRunsRequest>,
    ) -> Result<Response<v1::CompareRunsResponse>, Status> {
        let (caller, request) = with_caller(request)?;
        let input = Compare {
            run_ids: request.run_ids.iter().map(|id| parse("run_ids", id)).collect::<Result<_, _>>()?,
            series_ids: request.series_ids.iter().map(|id| parse("series_ids", id)).collect::<Result<_, _>>()?,
            by: parse_if_given("by", &request.by)?,
        };
        let comparison = self.0.call::<RunsCompare>(&caller, input).await?;
        Ok(Response::new(v1::CompareRunsResponse {
            agents: all(comparison.agents),
            runs: all(comparison.runs),
            differences: all(comparison.differences),
            unfinished_runs: comparison.unfinished_runs as u32,
        }))
    }
}

fn all<T>(items: Vec<impl Into<T>>) -> Vec<T> {
    items.into_iter().map(Into::into).collect()
}

impl From<Run> for v1::Run {
    fn from(run: Run) -> Self {
        let it = run.summary;
        Self {
            id: run.id.to_string(),
            project_id: run.project_id.to_string(),
            thread_id: run.thread_id.to_string(),
            series_id: run.series_id.map(|id| id.to_string()),
            started_at: run.started_at,
            tags: run.tags.0,
            scenario: it.scenario,
            goal: it.goal.to_str().into(),
            goal_hash: run.goal_hash,
            agent: it.agent.id,
            executor: it.agent.executor.to_string(),
            fixture: it.fixture,
            release: it.release,
            locale: it.locale,
            viewport: it.viewport.to_string(),
            network: it.network,
            capture: it.capture,
            level: it.level.to_string(),
            outcome: it.outcome.to_string(),
            claim: it.claim.map(|claim| claim.to_string()),
            ending: it.ending.map(|ending| ending.to_string()),
            step_count: it.step_count as u32,
            goal_to_verification_ms: it.goal_to_verification_ms.0,
            run_ms: run.run_ms.0,
            time_ms: it.time.parts().into_iter().filter_map(|(name, ms)| Some((name.into(), ms.0?))).collect(),
            cls: it.cls.0,
            action_window_shift: it.action_window_shift.0,
            target_displacement_px: it.target_displacement_px.0,
            displaced_targets: it.displaced_targets.0.map(|count| count as u32),
            misclicks: it.misclicks.0.map(|count| count as u32),
        }
    }
}

impl From<AssertionResult> for v1::AssertionResult {
    fn from(AssertionResult { title, status, observed, at_ms, .. }: AssertionResult) -> Self {
        Self { title, status: status.map(|it| it.to_string()), observed: observed.map(|it| it.to_str().into()), at_ms }
    }
}

impl From<Standing> for v1::Standing {
    fn from(it: Standing) -> Self {
        Self {
            agent: it.agent,
            release: it.release,
            label: it.label,
            verdict: it.verdict.to_string(),
            run_ids: it.run_ids.iter().map(ToString::to_string).collect(),
            required_runs: it.required_runs as u32,
            passed: it.passed as u32,
            failed: it.failed as u32,
            unverified: it.unverified as u32,
            success_rate: it.success_rate,
            median_ms: it.median_ms.0,
            median_passed_ms: it.median_passed_ms,
        }
    }
}
