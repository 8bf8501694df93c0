//! Who a request comes from: a key or a link's token, the cookie of a sign-in, or a trusted proxy's header.
//!
//! A browser sends the last two by itself, for any site's page. So they count only on requests of Playhead's own pages.

use std::{net::SocketAddr, time::Duration};

use axum::{
    extract::{ConnectInfo, Request, State},
    http::{HeaderValue, header, request::Parts},
    response::{IntoResponse, Response},
};
use playhead_catalog::AccessKey;
use playhead_contract::Code;
use playhead_model::{Json, json};
use serde::Deserialize;
use serde_json::json;
use tokio::time::timeout;

use super::{Api, JSON, body::LONGEST_SILENCE, cookies::SIGN_IN, origins};
use crate::{
    ApiError, Caller, Present, Provider, Result,
    caller::{Credential, bearer},
    registry::SUCCESS,
};

const CSRF_HEADER: &str = "x-csrf-token";
const SIGN_IN_BYTES: usize = 4096;

struct Visitor {
    caller: Caller,
    csrf_token: String,
}

#[derive(Deserialize)]
struct SignIn {
    key: String,
}

impl Api {
    pub(super) async fn caller(&self, request: &Parts) -> Result<Caller> {
        if let Some(secret) = bearer(super::authorization(&request.headers)) {
            return match self.gate.key_holder(secret).await {
                Err(refusal) if refusal.code == Code::Unauthenticated => {
                    Ok(self.gate.holder_of(self.gate.records.access.share_with(secret).await?.ok_or(refusal)?))
                }
                caller => caller,
            };
        }
        let visitor = self.visitor(request).await?;
        if !request.method.is_safe() {
            self.check_csrf_token(request, &visitor)?;
        }
        Ok(visitor.caller)
    }

    async fn visitor(&self, request: &Parts) -> Result<Visitor> {
        let visitor = self.recognise(request).await?.ok_or_else(|| match SIGN_IN.value_in(&request.headers) {
            Some(_) => ApiError::new(Code::Unauthenticated, "the session has ended; sign in again"),
            None => ApiError::key_needed(),
        })?;
        // Another port of this host is the same site, so `SameSite` would let its page load an image from here.
        let site = request.headers.get("sec-fetch-site");
        match site.is_none_or(|site| site == "same-origin" || site == "none") {
            true => Ok(visitor),
            false => Err(ApiError::new(Code::Csrf, "a sign-in counts only on Playhead's own pages")),
        }
    }

    async fn recognise(&self, request: &Parts) -> Result<Option<Visitor>> {
        if let Some(cookie) = SIGN_IN.value_in(&request.headers)
            && let Some((key, credential)) = self.signed_in_with(cookie).await?
        {
            return Ok(Some(self.as_visitor(key, credential, cookie)));
        }
        let peer = request.extensions.get::<ConnectInfo<SocketAddr>>();
        let Some((proxy, peer)) = self.gate.proxy.as_ref().zip(peer) else { return Ok(None) };
        let Some(person) = proxy.identify(peer.ip(), &request.headers)? else { return Ok(None) };
        Ok(Some(self.as_visitor(proxy.rules.key_for(person, &self.gate.records).await?, Credential::Proxy, "")))
    }

    async fn signed_in_with(&self, cookie: &str) -> Result<Option<(AccessKey, Credential)>> {
        let records = &self.gate.records;
        if let Some(Provider { settings, .. }) = self.gate.provider.as_deref()
            && let Some(person) = records.access.person_of_session(cookie, &settings.issuer).await?
        {
            return Ok(Some((settings.rules.key_for(person, records).await?, Credential::Provider)));
        }
        Ok(records.access.key_of_session(cookie).await?.map(|key| (key, Credential::Key)))
    }

    fn as_visitor(&self, key: AccessKey, credential: Credential, cookie: &str) -> Visitor {
        let csrf_token =
            self.gate.records.hashes.hasher("csrf").add(key.id.as_bytes()).add(cookie).digest().to_string();
        Visitor { caller: self.gate.caller(key, credential), csrf_token }
    }

    fn check_csrf_token(&self, request: &Parts, visitor: &Visitor) -> Result<()> {
        check_own_origin(request)?;
        // Their hashes are compared, so that the time it takes tells nothing.
        let hash = |token: &[u8]| self.gate.records.hashes.hasher("comparison").add(token).digest();
        match request.headers.get(CSRF_HEADER) {
            Some(sent) if hash(sent.as_bytes()) == hash(visitor.csrf_token.as_bytes()) => Ok(()),
            _ => Err(ApiError::new(Code::Csrf, "send the csrfToken of GET /api/session as X-CSRF-Token")),
        }
    }
}

pub(super) async fn show(State(api): State<Api>, request: Parts) -> Result<Response> {
    let visitor = api.visitor(&request).await.map_err(|error| match &api.gate.provider {
        Some(provider) => error.with_details(json!({"signInUrl": provider.url_of(Provider::START_PATH).as_str()})),
        None => error,
    });
    Ok(describe(&visitor?))
}

pub(super) async fn sign_in(State(api): State<Api>, request: Request) -> Result<Response> {
    let (request, body) = request.into_parts();
    check_own_origin(&request)?;
    let body = timeout(LONGEST_SILENCE, axum::body::to_bytes(body, SIGN_IN_BYTES)).await;
    let body = body.ok().and_then(Result::ok);
    let SignIn { key } = json::parse(&body.ok_or_else(|| ApiError::new(Code::Validation, "that is no key"))?)?;
    let key = AccessKey::clone(&api.gate.key_holder(key.trim().as_bytes()).await?.key);

    let (records, life) = (&api.gate.records, api.gate.session_life);
    if let Some(former) = SIGN_IN.value_in(&request.headers) {
        records.access.close_session(former).await?;
    }
    let cookie = records.access.open_session(key.id, records.clock.now().after(life)).await?;
    let visitor = api.as_visitor(key, Credential::Key, &cookie);
    Ok((set_cookie(&request, &cookie, life), describe(&visitor)).into_response())
}

pub(super) async fn sign_out(State(api): State<Api>, request: Parts) -> Result<Response> {
    api.check_csrf_token(&request, &api.visitor(&request).await?)?;
    if let Some(cookie) = SIGN_IN.value_in(&request.headers) {
        api.gate.records.access.close_session(cookie).await?;
    }
    Ok((set_cookie(&request, "", Duration::ZERO), JSON, [SUCCESS, b"{}}"].concat()).into_response())
}

fn describe(Visitor { caller, csrf_token }: &Visitor) -> Response {
    let via = match caller.credential {
        Credential::Proxy => "proxy",
        Credential::Provider => "oidc",
        Credential::Key | Credential::Share(_) => "key",
    };
    let session = json!({"key": AccessKey::clone(&caller.key).present(), "via": via, "csrfToken": csrf_token});
    (JSON, [SUCCESS, Json::of(&session).as_bytes(), b"}"].concat()).into_response()
}

fn check_own_origin(request: &Parts) -> Result<()> {
    match origins::is_own(&request.headers, &request.uri) {
        true => Ok(()),
        false => Err(ApiError::new(Code::Csrf, "this needs the Origin header of Playhead's own pages")),
    }
}

fn set_cookie(request: &Parts, value: &str, life: Duration) -> [(header::HeaderName, String); 1] {
    [SIGN_IN.set(value, life, request.headers.get(header::ORIGIN).map(HeaderValue::as_bytes).unwrap_or_default())]
}
