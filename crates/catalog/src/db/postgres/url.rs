//! What a PostgreSQL URL means where it says nothing of TLS.

use std::net::IpAddr;

use sqlx::postgres::PgConnectOptions;
use url::Url;

use crate::Result;

/// PostgreSQL's own default takes any certificate, or none. Here only this machine is spared the check.
pub(crate) fn with_safe_tls(url: &str) -> Result<String> {
    let options: PgConnectOptions = url.parse()?;
    let mut url = Url::parse(url).map_err(|error| sqlx::Error::Configuration(error.into()))?;
    let host = options.get_host().trim_matches(['[', ']']);
    let is_local = options.get_socket().is_some()
        || host.starts_with('/')
        || host.eq_ignore_ascii_case("localhost")
        || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback());
    if !is_local && !url.query_pairs().any(|(name, _)| name == "sslmode" || name == "ssl-mode") {
        url.query_pairs_mut().append_pair("sslmode", "verify-full");
    }
    Ok(url.into())
}

#[cfg(test)]
#[test]
fn only_another_machine_gets_verified_tls_and_only_where_the_url_is_silent() {
    let kept = [
        "postgres://me@localhost/db",
        "postgres://me@127.0.0.2:5433/db",
        "postgres://me@[::1]/db",
        "postgres:///db?host=/var/run/postgresql",
        "postgres://me@db.test/db?sslmode=disable",
    ];
    assert_eq!(kept.map(|url| with_safe_tls(url).unwrap()), kept);
    for (url, added) in [
        ("postgres://me:p%40ss@db.test/db", "?sslmode=verify-full"),
        ("postgres://me@localhost.db.test/db?sslrootcert=ca.pem", "&sslmode=verify-full"),
        ("postgres://me@localhost/db?host=db.test", "&sslmode=verify-full"),
    ] {
        assert_eq!(with_safe_tls(url).unwrap(), format!("{url}{added}"));
    }
}
