//! Browsers: the cookie of a sign-in, and the word of a trusted proxy.

use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};

use crate::{harness::*, samples};

on_both_back_ends!(a_session_ends_with_a_sign_out_its_key_or_its_time);

/// The headers that Playhead's page sends.
struct Browser(Vec<(&'static str, String)>);

impl Browser {
    async fn with_key(server: &Server, key: &str) -> Self {
        let response = sign_in(server, key).header("origin", &server.url).send().await.unwrap();
        let cookie = response.headers()["set-cookie"].to_str().unwrap().split(';').next().unwrap().to_owned();
        Self::sending(server, &[("cookie", &format!("theme=dark; {cookie}"))]).await
    }

    async fn sending(server: &Server, headers: &[(&'static str, &str)]) -> Self {
        let mut browser = Self(headers.iter().map(|(name, value)| (*name, (*value).into())).collect());
        let token = browser.session(server).await.1["data"]["csrfToken"].as_str().unwrap_or_default().into();
        browser.0.push(("x-csrf-token", token));
        browser
    }

    fn to(&self, server: &Server, method: Method, path: &str) -> RequestBuilder {
        self.0.iter().fold(server.to(method, path), |request, (name, value)| request.header(*name, value.as_bytes()))
    }

    async fn session(&self, server: &Server) -> (u16, Value) {
        answer(self.to(server, Method::GET, "/api/session")).await
    }

    async fn call(&self, server: &Server, operation: &str, input: &Value) -> (u16, Value) {
        let request = self.to(server, Method::POST, &format!("/api/{operation}"));
        answer(request.header("origin", &server.url).body(input.to_string())).await
    }
}

fn sign_in(server: &Server, key: &str) -> RequestBuilder {
    server.to(Method::POST, "/api/session").body(json!({"key": key}).to_string())
}

async fn code(request: RequestBuilder) -> String {
    let (status, reply) = answer(request).await;
    format!("{status} {}", reply["error"]["code"].as_str().unwrap_or("OK"))
}

async fn a_session_ends_with_a_sign_out_its_key_or_its_time(back_ends: BackEnds) {
    let mut server = Server::stopped(back_ends).await;
    server.restart(&[]).await;
    let key = server.rows(&["key", "create", "--role", "viewer", "--name", "support desk"]).remove(0);
    let brief = server.key(&["--role", "viewer", "--expires", "1h"]);
    let mut browsers = Vec::new();
    for key in [ADMIN_KEY, key["key"].as_str().unwrap(), &brief, ADMIN_KEY] {
        browsers.push(Browser::with_key(&server, key).await);
    }
    let statuses = async |server: &Server| {
        let calls = browsers.iter().map(async |browser| browser.call(server, "auth.me", &json!({})).await.0);
        futures::future::join_all(calls).await
    };
    assert_eq!(browsers[1].session(&server).await.1["data"]["key"]["name"], "support desk");
    assert_eq!(browsers[1].call(&server, "keys.list", &json!({})).await.0, 403);
    assert_eq!(statuses(&server).await, [200; 4]);
    let cookie = browsers[0].0[0].1.rsplit('=').next().unwrap();
    assert!(server.files_holding(cookie).is_empty());
    assert_eq!(server.post(cookie, "auth.me", &json!({})).await.0, 401);

    let sign_out = browsers[0].to(&server, Method::DELETE, "/api/session").header("origin", &server.url);
    assert_eq!(code(sign_out).await, "200 OK");
    server.succeed(&["key", "revoke", id(&key)]);
    assert_eq!(statuses(&server).await, [401, 401, 200, 200]);
    server.restart(&[("PLAYHEAD_CLOCK_AHEAD_SECONDS", "7200")]).await;
    assert_eq!(statuses(&server).await, [401, 401, 401, 200]);
    server.restart(&[("PLAYHEAD_CLOCK_AHEAD_SECONDS", "43300")]).await;
    assert_eq!(statuses(&server).await, [401; 4]);
}

#[tokio::test]
async fn the_cookie_is_hidden_from_scripts_and_kept_to_tls_where_the_page_has_it() {
    let server = Server::start().await;
    for (origin, is_secure) in [(server.url.clone(), false), (server.url.replace("http:", "https:"), true)] {
        let response = sign_in(&server, ADMIN_KEY).header("origin", origin).send().await.unwrap();
        let cookie = response.headers()["set-cookie"].to_str().unwrap();
        assert!(cookie.starts_with("feedbacks_session=") && cookie.contains("; HttpOnly; SameSite=Strict"), "{cookie}");
        assert_eq!(cookie.ends_with("; Secure"), is_secure);
    }
    assert_eq!(code(sign_in(&server, "unknown").header("origin", &server.url)).await, "401 UNAUTHENTICATED");
    assert_eq!(code(sign_in(&server, &"k".repeat(5000)).header("origin", &server.url)).await, "400 VALIDATION");
    assert_eq!(code(sign_in(&server, ADMIN_KEY)).await, "403 CSRF");
}

const PROXY: [(&str, &str); 4] = [
    ("PLAYHEAD_TRUSTED_PROXY", "127.0.0.0/31, ::1"),
    ("PLAYHEAD_PROXY_IDENTITY_HEADER", "X-Forwarded-Email"),
    ("PLAYHEAD_PROXY_GROUPS_HEADER", "X-Forwarded-Groups"),
    ("PLAYHEAD_PROXY_ROLE", "lead@example.com=admin; group:support=reviewer@default; group:agency=viewer@other"),
];

#[tokio::test]
async fn only_an_extension_or_playheads_own_page_passes_a_preflight() {
    let server = Server::start().await;
    for (origin, is_allowed) in [("chrome-extension://abcdef", true), (&server.url, true), ("https://shop.test", false)]
    {
        let request = Browser(Vec::new()).to(&server, Method::OPTIONS, "/api/auth.me").header("origin", origin);
        let response = request.header("access-control-request-method", "POST").send().await.unwrap();
        let allowed = response.headers().get("access-control-allow-origin").map(|it| it.to_str().unwrap());
        assert_eq!(allowed, is_allowed.then_some(origin));
        assert!(!response.headers().contains_key("access-control-allow-credentials"));
    }
}

#[tokio::test]
async fn what_a_browser_sends_by_itself_counts_only_on_playheads_pages() {
    let mut server = Server::stopped(BackEnds::Embedded).await;
    server.restart(&PROXY).await;
    let other_token = Browser::with_key(&server, ADMIN_KEY).await.0.remove(1).1;
    let video = server.put_video(&server.thread("A video").await, b"frame").await;
    for mut browser in [
        Browser::with_key(&server, ADMIN_KEY).await,
        Browser::sending(&server, &[("x-forwarded-email", "lead@example.com")]).await,
    ] {
        let (token, own) = (browser.0.remove(1).1, &*server.url);
        for (origin, token, wanted) in [
            (Some(own), &*token, "200 OK"),
            (Some(own), "", "403 CSRF"),
            (Some(own), &other_token, "403 CSRF"),
            (None, &token, "403 CSRF"),
            (Some("chrome-extension://abcdef"), &token, "403 CSRF"),
            (Some("https://shop.test"), &token, "403 ORIGIN_DENIED"),
        ] {
            let request = browser.to(&server, Method::POST, "/api/auth.me").header("x-csrf-token", token);
            assert_eq!(code(origin.into_iter().fold(request, |it, from| it.header("origin", from))).await, wanted);
        }
        for (site, wanted) in [("same-origin", 200), ("same-site", 403), ("cross-site", 403)] {
            let request = browser.to(&server, Method::GET, video["url"].as_str().unwrap());
            assert_eq!(request.header("sec-fetch-site", site).send().await.unwrap().status(), wanted, "{site}");
        }
        for (method, path) in [(Method::GET, "/metrics"), (Method::POST, "/mcp")] {
            let request = browser.to(&server, method, path).header("origin", own).header("x-csrf-token", &token);
            assert_eq!(code(request).await, "401 UNAUTHENTICATED", "{path}");
        }
    }
}

#[tokio::test]
async fn a_trusted_proxy_names_who_comments_and_who_reads() {
    let mut server = Server::stopped(BackEnds::Embedded).await;
    server.restart(&PROXY).await;
    server.succeed(&["project", "create", "other"]);
    let thread = server.thread("The cart is wrong").await;
    let (read, reply) = (json!({"threadId": thread["id"]}), samples::to(&thread, json!({"body": "Seen too"})));
    let person = async |server: &Server, name, groups| {
        Browser::sending(server, &[("x-forwarded-email", name), ("x-forwarded-groups", groups)]).await
    };

    let support = person(&server, "équipe@example.com", "staff, support").await;
    let author = support.call(&server, "threads.reply", &reply).await.1["data"]["replies"][0]["author"].take();
    assert_eq!(author["name"], "équipe@example.com");
    assert_eq!(support.call(&server, "threads.get", &read).await.0, 200);
    let trail = server.call("audit.list", &json!({"actorId": author["id"]})).await["items"].take();
    assert_eq!([&trail[0]["actorName"], &trail[0]["targetId"]], [&author["name"], &thread["id"]]);
    assert_eq!(support.call(&server, "keys.list", &json!({})).await.0, 403);
    assert_eq!(support.call(&server, "recordings.changes", &json!({"waitMs": 1500})).await.0, 200);
    assert_eq!(
        person(&server, "ÉQUIPE@example.com", "support").await.session(&server).await.1["data"]["key"]["id"],
        author["id"]
    );

    assert_eq!(
        person(&server, "Lead@example.com", "support").await.call(&server, "keys.list", &json!({})).await.0,
        200
    );
    assert_eq!(person(&server, "guest@example.com", "agency").await.call(&server, "threads.get", &read).await.0, 404);
    assert_eq!(person(&server, "guest@example.com", "supporters").await.session(&server).await.0, 403);
    let twice = [("x-forwarded-email", "lead@example.com"), ("x-forwarded-email", "guest@example.com")];
    assert_eq!(Browser::sending(&server, &twice).await.session(&server).await.0, 401);

    for settings in [&[][..], &[&PROXY[1..], &[("PLAYHEAD_TRUSTED_PROXY", "127.0.0.2")]].concat()] {
        server.restart(settings).await;
        assert_eq!(support.call(&server, "threads.get", &read).await.0, 401);
    }
}

#[tokio::test]
async fn half_a_proxys_settings_stop_the_start() {
    let server = Server::stopped(BackEnds::Embedded).await;
    for (setting, value, cause) in [
        ("PLAYHEAD_PROXY_IDENTITY_HEADER", "", "go together"),
        ("PLAYHEAD_PROXY_GROUPS_HEADER", "", "needs --proxy-groups-header"),
        ("PLAYHEAD_TRUSTED_PROXY", "0.0.0.0/0", "anybody"),
        ("PLAYHEAD_TRUSTED_PROXY", "proxy.test", "must be like 10.0.4.7"),
        ("PLAYHEAD_PROXY_ROLE", "*=owner", "must give uploader"),
    ] {
        fails(server.command(&["serve", "--listen", "127.0.0.1:0"]).envs(PROXY).env(setting, value), 1, &[cause]);
    }
}

#[tokio::test]
async fn half_a_providers_settings_stop_the_start() {
    let server = Server::stopped(BackEnds::Embedded).await;
    let provider = [
        ("PLAYHEAD_OIDC_ISSUER", "http://127.0.0.1:1"),
        ("PLAYHEAD_OIDC_CLIENT_ID", "playhead"),
        ("PLAYHEAD_OIDC_ROLE", "*=viewer"),
        ("PLAYHEAD_PUBLIC_URL", "https://playhead.test"),
    ];
    for (setting, value, cause) in [
        ("PLAYHEAD_OIDC_ROLE", "", "go together"),
        ("PLAYHEAD_OIDC_ROLE", "*=owner", "--oidc-role *=owner must give uploader"),
        ("PLAYHEAD_OIDC_ISSUER", "http://id.test", "must be an https:// URL"),
        ("PLAYHEAD_OIDC_ISSUER", "https://id.test/.well-known/openid-configuration", "must end before"),
        ("PLAYHEAD_PUBLIC_URL", "", "needs --public-url"),
        ("PLAYHEAD_PUBLIC_URL", "https://company.test/playhead", "without a path"),
    ] {
        fails(server.command(&["serve", "--listen", "127.0.0.1:0"]).envs(provider).env(setting, value), 1, &[cause]);
    }
}
