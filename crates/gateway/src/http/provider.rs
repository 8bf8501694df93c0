//! The browser's way to an OpenID Connect provider, and back.
//!
//! An attempt travels sealed in a cookie, so only the browser that began it can finish it, at any process.

use std::time::Duration;

use axum::{
    extract::State,
    http::{HeaderName, header, request::Parts},
    response::{AppendHeaders, IntoResponse, Redirect, Response},
};
use playhead_contract::Code;
use playhead_model::{Json, Timestamp, json, start_of};

use super::{
    Api,
    cookies::{Cookie, SIGN_IN},
    parameter,
};
use crate::{
    ApiError, Provider, Result,
    sign_on::{Attempt, Refused},
};

const ATTEMPT_LIFE: Duration = Duration::from_secs(15 * 60);
const KEY_PURPOSE: &str = "sign-in attempt key";
/// A callback's address holds a code.
const PRIVATE: [(HeaderName, &str); 2] =
    [(header::CACHE_CONTROL, "no-store"), (header::REFERRER_POLICY, "no-referrer")];

pub(super) async fn start(State(api): State<Api>, request: Parts) -> Result<Response> {
    let provider = api.provider()?;
    let (url, attempt) = match provider.begin(parameter(&request, "again").is_some()).await {
        Ok(begun) => begun,
        Err(refused) => return Ok(back_to_the_viewer(Err(refused))),
    };
    let records = &api.gate.records;
    let (name, until) = (cookie_name(&attempt.state), records.clock.now().after(ATTEMPT_LIFE));
    let sealed = records.hashes.cipher(KEY_PURPOSE).seal(&[], Json::of(&(until, attempt)).as_bytes().to_vec());
    let cookie = attempt_cookie(&name).set(&sealed, ATTEMPT_LIFE, origin_of(provider));
    Ok((PRIVATE, [cookie], Redirect::to(url.as_str())).into_response())
}

pub(super) async fn callback(State(api): State<Api>, request: Parts) -> Result<Response> {
    let provider = api.provider()?;
    let Some(attempt) = api.attempt_of(&request) else { return Ok(back_to_the_viewer(Err(Refused::Expired))) };
    let spent = attempt_cookie(&cookie_name(&attempt.state)).set("", Duration::ZERO, origin_of(provider));
    let signed_in = api.finish(provider, attempt, &request).await;
    Ok((AppendHeaders([spent]), back_to_the_viewer(signed_in)).into_response())
}

impl Api {
    fn provider(&self) -> Result<&Provider> {
        self.gate.provider.as_deref().ok_or_else(|| ApiError::new(Code::NotFound, "this server has no --oidc-issuer"))
    }

    fn attempt_of(&self, request: &Parts) -> Option<Attempt> {
        let (records, state) = (&self.gate.records, parameter(request, "state")?);
        let sealed = attempt_cookie(&cookie_name(&state)).value_in(&request.headers)?;
        let (until, attempt): (Timestamp, Attempt) =
            json::parse(&records.hashes.cipher(KEY_PURPOSE).open(&[], sealed)?).ok()?;
        (attempt.state == state && records.clock.now() < until).then_some(attempt)
    }

    /// Gives the header that sets the sign-in's cookie.
    async fn finish(
        &self,
        provider: &Provider,
        attempt: Attempt,
        request: &Parts,
    ) -> Result<(HeaderName, String), Refused> {
        let person = provider.finish(attempt, parameter(request, "code").ok_or_else(|| refusal_in(request))?).await?;
        let (records, life) = (&self.gate.records, self.gate.session_life);
        let opened =
            records.access.open_session_of(&person, &provider.settings.issuer, records.clock.now().after(life));
        let secret = opened.await.map_err(|cause| {
            tracing::warn!(%cause, "a sign-in cannot be stored");
            Refused::Unavailable
        })?;
        Ok(SIGN_IN.set(&secret, life, origin_of(provider)))
    }
}

fn refusal_in(request: &Parts) -> Refused {
    let [error, cause] = ["error", "error_description"].map(|name| parameter(request, name).unwrap_or_default());
    tracing::warn!(error = ?start_of(&error, 100), cause = ?start_of(&cause, 500), "the provider refused a sign-in");
    if error == "access_denied" { Refused::Denied } else { Refused::ProviderFailed }
}

/// The viewer remembers where the person was, so no address from a request is ever followed.
fn back_to_the_viewer(signed_in: Result<(HeaderName, String), Refused>) -> Response {
    match signed_in {
        Ok(cookie) => (PRIVATE, [cookie], Redirect::to("/#signIn=done")).into_response(),
        Err(refused) => (PRIVATE, Redirect::to(&format!("/#signIn={refused}"))).into_response(),
    }
}

/// Each attempt has its own, since several tabs may sign in at once.
fn cookie_name(state: &str) -> String {
    format!("playhead_attempt_{}", start_of(state, 8))
}

/// The provider's page leads back here, and a strict cookie would not come along.
fn attempt_cookie(name: &str) -> Cookie<'_> {
    Cookie { name, path: Provider::CALLBACK_PATH, same_site: "Lax" }
}

fn origin_of(provider: &Provider) -> &[u8] {
    provider.settings.public_url.as_str().as_bytes()
}
