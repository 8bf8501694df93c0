//! OpenID Connect's authorization code flow, with PKCE. No token is kept.

use std::{error::Error, iter::successors, sync::Arc, time::Duration};

use openidconnect::{
    AdditionalClaims, AuthType, AuthorizationCode, Client, ClientId, ClientSecret, CsrfToken, EmptyExtraTokenFields,
    EndpointMaybeSet, EndpointNotSet, EndpointSet, IdTokenFields, IssuerUrl, JsonWebKeySet, Nonce, OAuth2TokenResponse,
    PkceCodeChallenge, PkceCodeVerifier, RedirectUrl, Scope, StandardErrorResponse, StandardTokenResponse,
    TokenResponse, UserInfoClaims, core::*,
};
use playhead_model::{Person, named_enum};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use tokio::{sync::Mutex, time::Instant};
use url::Url;

use super::{RoleRule, RoleRules, claims::Wanted, transport::Transport};

/// Anybody can begin a sign-in, and must not make the server ask the provider each time.
const DISCOVERY_LIFE: Duration = Duration::from_secs(300);
const FAILED_DISCOVERY_LIFE: Duration = Duration::from_secs(2);

pub struct ProviderSettings {
    /// Spelled exactly as the provider spells it.
    pub issuer: String,
    pub client_id: String,
    pub client_secret: Option<String>,
    pub scopes: Vec<String>,
    pub identity_claim: String,
    pub groups_claim: String,
    pub rules: RoleRules,
    /// Where people reach the viewer.
    pub public_url: Url,
}

pub struct Provider {
    pub(crate) settings: ProviderSettings,
    transport: Transport,
    /// With the time until which it stands.
    discovered: Mutex<Option<(Instant, Discovered)>>,
}

type Discovered = Result<Arc<CoreProviderMetadata>, Refused>;

/// What the browser keeps while it is at the provider.
#[derive(Serialize, Deserialize)]
pub(crate) struct Attempt {
    pub(crate) state: String,
    nonce: Nonce,
    verifier: PkceCodeVerifier,
}

named_enum! {
    /// Why a sign-in failed. The viewer has a sentence for each, and the log has the details.
    pub(crate) enum Refused {
        Expired = "expired",
        Denied = "denied",
        ProviderFailed = "provider_failed",
        NoIdentity = "no_identity",
        Unverified = "unverified",
        NoRole = "no_role",
        Unavailable = "unavailable",
    }
}

#[derive(Debug, Serialize, Deserialize)]
struct OtherClaims {
    #[serde(flatten)]
    all: Map<String, Value>,
}

impl AdditionalClaims for OtherClaims {}

type Tokens = StandardTokenResponse<
    IdTokenFields<
        OtherClaims,
        EmptyExtraTokenFields,
        CoreGenderClaim,
        CoreJweContentEncryptionAlgorithm,
        CoreJwsSigningAlgorithm,
    >,
    CoreTokenType,
>;

/// The library's own client, but one that keeps the claims which no standard names.
type RelyingParty = Client<
    OtherClaims,
    CoreAuthDisplay,
    CoreGenderClaim,
    CoreJweContentEncryptionAlgorithm,
    CoreJsonWebKey,
    CoreAuthPrompt,
    StandardErrorResponse<CoreErrorResponseType>,
    Tokens,
    CoreTokenIntrospectionResponse,
    CoreRevocableToken,
    CoreRevocationErrorResponse,
    EndpointSet,
    EndpointNotSet,
    EndpointNotSet,
    EndpointNotSet,
    EndpointMaybeSet,
    EndpointMaybeSet,
>;

impl Provider {
    pub(crate) const START_PATH: &str = "/api/session/oidc";
    pub(crate) const CALLBACK_PATH: &str = "/api/session/oidc/callback";

    /// Asks the provider nothing, so that the server starts while it is down.
    pub fn new(settings: ProviderSettings) -> reqwest::Result<Self> {
        Ok(Self { settings, transport: Transport::new()?, discovered: Mutex::default() })
    }

    pub(crate) fn url_of(&self, path: &str) -> Url {
        let mut url = self.settings.public_url.clone();
        url.set_path(path);
        url
    }

    /// Gives the provider's page. With `asks_again` that asks who the person is, even if it knows.
    pub(crate) async fn begin(&self, asks_again: bool) -> Result<(Url, Attempt), Refused> {
        let client = self.client(CoreProviderMetadata::clone(&*self.discover().await?));
        let (challenge, verifier) = PkceCodeChallenge::new_random_sha256();
        let request = client
            .authorize_url(CoreAuthenticationFlow::AuthorizationCode, CsrfToken::new_random, Nonce::new_random)
            .add_scopes(self.settings.scopes.iter().cloned().map(Scope::new))
            .set_pkce_challenge(challenge);
        let (url, state, nonce) = if asks_again { request.add_prompt(CoreAuthPrompt::Login) } else { request }.url();
        Ok((url, Attempt { state: state.into_secret(), nonce, verifier }))
    }

    /// Gives the person, if the provider vouches for them and a rule gives them a role.
    pub(crate) async fn finish(&self, attempt: Attempt, code: String) -> Result<Person, Refused> {
        let metadata = CoreProviderMetadata::clone(&*self.discover().await?);
        let client = self.client(metadata.clone());
        let exchange = client.exchange_code(AuthorizationCode::new(code)).map_err(failed("find the token endpoint"))?;
        let tokens = exchange.set_pkce_verifier(attempt.verifier).request_async(&self.transport).await;
        let tokens = tokens.map_err(failed("exchange the code"))?;

        // The provider may have changed its keys since the discovery.
        let keys = JsonWebKeySet::fetch_async(metadata.jwks_uri(), &self.transport).await;
        let client = self.client(metadata.set_jwks(keys.map_err(failed("fetch the signing keys"))?));
        let person = self.person_of(&client, &tokens, &attempt.nonce).await?;
        if self.settings.rules.rule_for(&person).is_none() {
            tracing::info!(identity = ?person.identity, groups = ?person.groups, "no --oidc-role fits a sign-in");
            return Err(Refused::NoRole);
        }
        Ok(person)
    }

    async fn person_of(&self, client: &RelyingParty, tokens: &Tokens, nonce: &Nonce) -> Result<Person, Refused> {
        let token = tokens.id_token().ok_or_else(|| std::io::Error::other("the answer has none"));
        // It answers this server's own request, and has its nonce, so further audiences do no harm.
        let verifier = client.id_token_verifier().set_other_audience_verifier_fn(|_| true);
        let claims = token.map_err(failed("find the ID token"))?.claims(&verifier, nonce);
        let claims = claims.map_err(failed("verify the ID token"))?;

        let ProviderSettings { identity_claim, groups_claim, rules, .. } = &self.settings;
        let groups = rules.in_order.iter().any(RoleRule::names_a_group).then_some(groups_claim.as_str());
        let (wanted, in_token) = (Wanted { identity: identity_claim, groups }, json!(claims));
        let mut user_info = Value::Null;
        if !wanted.is_all_in(&in_token)
            && let Ok(request) = client.user_info(tokens.access_token().clone(), Some(claims.subject().clone()))
        {
            let answer: UserInfoClaims<OtherClaims, CoreGenderClaim> =
                request.request_async(&self.transport).await.map_err(failed("fetch the user info"))?;
            user_info = json!(answer);
        }
        let person = wanted.person_in(&in_token, &user_info);
        person.inspect_err(|cause| tracing::warn!(%cause, claim = identity_claim, "a sign-in has no usable identity"))
    }

    async fn discover(&self) -> Discovered {
        let mut last = self.discovered.lock().await;
        if let Some((_, outcome)) = last.as_ref().filter(|(until, _)| Instant::now() < *until) {
            return outcome.clone();
        }
        let issuer = IssuerUrl::new(self.settings.issuer.clone()).map_err(failed("read --oidc-issuer"))?;
        let outcome = CoreProviderMetadata::discover_async(issuer, &self.transport).await;
        let outcome = outcome.map(Arc::new).map_err(failed("discover the provider"));
        let life = if outcome.is_ok() { DISCOVERY_LIFE } else { FAILED_DISCOVERY_LIFE };
        *last = Some((Instant::now() + life, outcome.clone()));
        outcome
    }

    fn client(&self, metadata: CoreProviderMetadata) -> RelyingParty {
        let methods = metadata.token_endpoint_auth_methods_supported();
        let takes_basic = methods.is_none_or(|all| all.contains(&CoreClientAuthMethod::ClientSecretBasic));
        let secret = self.settings.client_secret.clone().map(ClientSecret::new);
        Client::from_provider_metadata(metadata, ClientId::new(self.settings.client_id.clone()), secret)
            .set_auth_type(if takes_basic { AuthType::BasicAuth } else { AuthType::RequestBody })
            .set_redirect_uri(RedirectUrl::from_url(self.url_of(Self::CALLBACK_PATH)))
    }
}

/// The cause may name hosts, so it goes to the log and not to the browser.
fn failed<E: Error + 'static>(step: &'static str) -> impl Fn(E) -> Refused {
    move |error| {
        let causes: Vec<_> =
            successors(Some(&error as &dyn Error), |it| (*it).source()).map(|it| it.to_string()).collect();
        tracing::warn!(cause = ?causes.join(": "), "a sign-in by OpenID Connect cannot {step}");
        Refused::ProviderFailed
    }
}
