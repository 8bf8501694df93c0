//! Cookies that no script can read.

use std::time::Duration;

use axum::http::{HeaderMap, HeaderName, header};

pub(super) struct Cookie<'a> {
    pub(super) name: &'a str,
    pub(super) path: &'static str,
    pub(super) same_site: &'static str,
}

pub(super) const SIGN_IN: Cookie = Cookie { name: "feedbacks_session", path: "/api", same_site: "Strict" };

impl Cookie<'_> {
    pub(super) fn value_in<'a>(&self, headers: &'a HeaderMap) -> Option<&'a str> {
        // Other programs on the host may have set cookies that are not ASCII.
        let lines = headers.get_all(header::COOKIE).into_iter();
        let mut pairs = lines.flat_map(|line| line.as_bytes().split(|byte| *byte == b';'));
        pairs.find_map(|pair| str::from_utf8(pair).ok()?.trim().strip_prefix(self.name)?.strip_prefix('='))
    }

    /// `origin` is the page's. It says whether the page came over TLS, which a proxy may have ended.
    pub(super) fn set(&self, value: &str, life: Duration, origin: &[u8]) -> (HeaderName, String) {
        let (Self { name, path, same_site }, seconds) = (self, life.as_secs());
        let secure = if origin.starts_with(b"https:") { "; Secure" } else { "" };
        let line = format!("{name}={value}; Path={path}; Max-Age={seconds}; HttpOnly; SameSite={same_site}{secure}");
        (header::SET_COOKIE, line)
    }
}
