//! Which addresses a webhook may reach.

use std::{
    net::{IpAddr, Ipv4Addr, SocketAddr},
    sync::{Arc, LazyLock},
};

use ipnet::IpNet;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use url::{Host, Url};

/// From IANA's registries of special-purpose addresses, with multicast.
const NOT_PUBLIC: &[&str] = &[
    "0.0.0.0/8",
    "10.0.0.0/8",
    "100.64.0.0/10",
    "127.0.0.0/8",
    "169.254.0.0/16",
    "172.16.0.0/12",
    "192.0.0.0/24",
    "192.0.2.0/24",
    "192.88.99.0/24",
    "192.168.0.0/16",
    "198.18.0.0/15",
    "198.51.100.0/24",
    "203.0.113.0/24",
    "224.0.0.0/3",
    // All of IPv6 outside 2000::/3, and the special ranges inside it.
    "::/3",
    "4000::/2",
    "8000::/1",
    "2001::/23",
    "2001:db8::/32",
    "2002::/16",
    "3fff::/20",
];
/// A network with only IPv6 reaches IPv4 behind this prefix.
const NAT64: [u16; 6] = [0x64, 0xff9b, 0, 0, 0, 0];

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub(crate) enum Barred {
    #[error("its address is private, and in no --webhook-private-range")]
    Private,
    #[error("only an address in a --webhook-private-range may be reached without https")]
    InTheClear,
}

/// For one of the two schemes.
#[derive(Clone)]
pub(crate) struct Addresses {
    pub(crate) private_ranges: Arc<[IpNet]>,
    pub(crate) has_tls: bool,
}

impl Addresses {
    /// A name is checked when it is resolved. An address is never resolved, so it is checked here.
    pub(crate) fn check_url(&self, url: &Url) -> Result<(), Barred> {
        match url.host() {
            Some(Host::Ipv4(address)) => self.check(address.into()),
            Some(Host::Ipv6(address)) => self.check(address.into()),
            _ if !self.has_tls && self.private_ranges.is_empty() => Err(Barred::InTheClear),
            _ => Ok(()),
        }
    }

    fn check(&self, address: IpAddr) -> Result<(), Barred> {
        static SPECIAL: LazyLock<Vec<IpNet>> =
            LazyLock::new(|| NOT_PUBLIC.iter().map(|range| range.parse().expect("it is a range")).collect());
        let address = match address.to_canonical() {
            IpAddr::V6(address) if address.segments().starts_with(&NAT64) => {
                Ipv4Addr::from_bits(address.to_bits() as u32).into()
            }
            address => address,
        };
        let is_in = |ranges: &[IpNet]| ranges.iter().any(|range| range.contains(&address));
        match (is_in(&self.private_ranges), is_in(&SPECIAL), self.has_tls) {
            (true, _, _) | (false, false, true) => Ok(()),
            (false, true, _) => Err(Barred::Private),
            (false, false, false) => Err(Barred::InTheClear),
        }
    }
}

/// The connection goes to what was checked, so a name cannot change its address in between.
impl Resolve for Addresses {
    fn resolve(&self, name: Name) -> Resolving {
        let addresses = self.clone();
        Box::pin(async move {
            let mut found: Vec<SocketAddr> = tokio::net::lookup_host((name.as_str(), 0)).await?.collect();
            let mut barred = None;
            found.retain(|it| addresses.check(it.ip()).inspect_err(|cause| barred = Some(*cause)).is_ok());
            match barred {
                Some(cause) if found.is_empty() => Err(cause.into()),
                _ => Ok(Box::new(found.into_iter()) as Addrs),
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Opens no socket.
    fn verdict(url: &str, ranges: &[&str]) -> Result<(), Barred> {
        let (url, private_ranges) = (Url::parse(url).unwrap(), ranges.iter().map(|it| it.parse().unwrap()).collect());
        Addresses { private_ranges, has_tls: url.scheme() == "https" }.check_url(&url)
    }

    #[test]
    fn a_private_address_is_barred_however_it_is_spelled() {
        let v4 = ["127.0.0.1", "2130706433", "0x7f.1", "0", "10.1.2.3", "172.31.0.1", "169.254.0.7", "100.100.0.1"];
        let v6 =
            ["[::1]", "[::]", "[::ffff:10.0.0.1]", "[64:ff9b::10.0.0.1]", "[2002:a00:1::]", "[fd00::1]", "[fe80::1]"];
        for host in v4.iter().chain(&v6) {
            assert_eq!(verdict(&format!("https://{host}/"), &["192.168.0.0/24"]), Err(Barred::Private), "{host}");
        }
    }

    #[test]
    fn a_public_address_needs_tls_and_a_named_range_does_not() {
        for host in ["172.32.0.1", "[2400::1]", "[64:ff9b::172.32.0.1]"] {
            assert_eq!(verdict(&format!("https://{host}/"), &[]), Ok(()), "{host}");
            assert_eq!(verdict(&format!("http://{host}/"), &["10.0.8.0/24"]), Err(Barred::InTheClear), "{host}");
        }
        assert_eq!(verdict("http://hooks.test/", &[]), Err(Barred::InTheClear));
        assert_eq!(verdict("http://10.0.8.4/", &["10.0.8.0/24"]), Ok(()));
        assert_eq!(verdict("https://10.0.9.4/", &["10.0.8.0/24"]), Err(Barred::Private));
    }
}
