//! Chooses the proxy for a request. The client's own choice passes over one that it cannot use, and then asks directly.

use ureq::http::Uri;
use ureq::{Proxy, ProxyProtocol};

use crate::error::{Error, Result, refuse};

/// `variable` gives the value of an environment variable.
pub fn for_url(url: &Uri, variable: impl Fn(&str) -> Option<String>) -> Result<Option<Proxy>> {
    let value_of = |name: &str| {
        let values = [variable(name), variable(&name.to_lowercase())];
        values.into_iter().flatten().find(|value| !value.trim().is_empty())
    };
    if is_exempt(url, &value_of("NO_PROXY").unwrap_or_default())? {
        return Ok(None);
    }
    let names = if url.scheme_str() == Some("https") {
        ["HTTPS_PROXY", "ALL_PROXY", "HTTP_PROXY"]
    } else {
        ["HTTP_PROXY", "ALL_PROXY", "HTTPS_PROXY"]
    };
    for name in names {
        let Some(address) = value_of(name) else { continue };
        // The address stays out of messages, since it may hold a password.
        let Ok(proxy) = Proxy::new(address.trim()) else {
            refuse!("{name} is not the address of a proxy, so nothing was sent")
        };
        if !matches!(proxy.protocol(), ProxyProtocol::Http | ProxyProtocol::Https) {
            refuse!("{name} names a SOCKS proxy, which Runorder cannot use, so nothing was sent; name an HTTP proxy");
        }
        return Ok(Some(proxy));
    }
    // Windows keeps its own in the registry.
    Ok(Proxy::try_from_env())
}

/// The client matches `NO_PROXY` only as a part of a proxy.
fn is_exempt(url: &Uri, no_proxy: &str) -> Result<bool> {
    let mut matcher = Proxy::builder(ProxyProtocol::Http);
    for host in no_proxy.split(',').map(str::trim).filter(|host| !host.is_empty()) {
        matcher = matcher.no_proxy(host);
    }
    Ok(matcher.build().map_err(Error::new)?.is_no_proxy(url))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn port_for(url: &str, variables: &[(&str, &str)]) -> Result<Option<u16>> {
        let variable = |name: &str| variables.iter().find(|(own, _)| *own == name).map(|(_, value)| (*value).into());
        Ok(for_url(&url.parse().unwrap(), variable)?.map(|proxy| proxy.port()))
    }

    #[test]
    fn a_proxy_that_cannot_be_used_is_an_error() {
        for address in ["socks5://me:word@127.0.0.1:1", "ftp://127.0.0.1:1", "http://two words"] {
            let error = port_for("https://models.test", &[("all_proxy", address)]).unwrap_err().to_string();
            assert!(error.starts_with("ALL_PROXY") && !error.contains("word@"), "{error}");
        }
    }

    #[test]
    fn the_proxy_of_the_scheme_comes_first_and_exempt_hosts_have_none() {
        let variables = [
            ("ALL_PROXY", "socks5://127.0.0.1:1"),
            ("HTTPS_PROXY", "http://127.0.0.1:2"),
            ("HTTP_PROXY", "127.0.0.1:3"),
            ("NO_PROXY", "other.test, .lab.test"),
        ];
        assert_eq!(port_for("https://models.test", &variables), Ok(Some(2)));
        assert_eq!(port_for("http://models.test", &variables), Ok(Some(3)));
        assert_eq!(port_for("https://models.lab.test", &variables), Ok(None));
    }
}
