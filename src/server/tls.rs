//! TLS on the server's port, with a certificate that can be renewed while it runs.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, PoisonError, RwLock},
    time::Duration,
};

use anyhow::{Context, Result, anyhow, ensure};
use tokio_rustls::{
    TlsAcceptor,
    rustls::{
        ServerConfig,
        crypto::{CryptoProvider, ring},
        pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
        server::{ClientHello, ResolvesServerCert},
        sign::CertifiedKey,
    },
};

use super::settings::Settings;

const RELOAD_INTERVAL: Duration = Duration::from_secs(2);

#[derive(Debug)]
pub(crate) struct Certificate {
    chain_file: PathBuf,
    key_file: PathBuf,
    current: RwLock<Arc<CertifiedKey>>,
}

impl Certificate {
    pub(crate) fn of(settings: &Settings) -> Result<Option<Self>> {
        let Some((chain_file, key_file)) = settings.tls_cert_file.clone().zip(settings.tls_key_file.clone()) else {
            return Ok(None);
        };
        Ok(Some(Self { current: RwLock::new(read(&chain_file, &key_file)?.into()), chain_file, key_file }))
    }

    pub(super) fn into_acceptor(self) -> TlsAcceptor {
        let certificate = Arc::new(self);
        tokio::spawn(certificate.clone().follow_files());
        let mut config = ServerConfig::builder_with_provider(ciphers().into())
            .with_safe_default_protocol_versions()
            .expect("the default ciphers cover the default versions")
            .with_no_client_auth()
            .with_cert_resolver(certificate);
        config.alpn_protocols = vec![b"h2".into(), b"http/1.1".into()];
        Arc::new(config).into()
    }

    /// While the files do not fit together, as in the middle of a renewal, the last good pair is served.
    async fn follow_files(self: Arc<Self>) {
        let mut was_valid = true;
        loop {
            tokio::time::sleep(RELOAD_INTERVAL).await;
            let pair = read(&self.chain_file, &self.key_file);
            let is_valid = pair.is_ok();
            match pair {
                Ok(pair) => *self.current.write().unwrap_or_else(PoisonError::into_inner) = pair.into(),
                Err(error) if was_valid => tracing::warn!(error = format!("{error:#}"), "keeping the last certificate"),
                Err(_) => {}
            }
            was_valid = is_valid;
        }
    }
}

impl ResolvesServerCert for Certificate {
    fn resolve(&self, _: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        Some(self.current.read().unwrap_or_else(PoisonError::into_inner).clone())
    }
}

#[expect(deprecated, reason = "it lacks post-quantum key exchange, but the clients of every back end use it too")]
fn ciphers() -> CryptoProvider {
    ring::default_provider()
}

/// The parser's own messages may quote a line of the key.
fn read(chain_file: &Path, key_file: &Path) -> Result<CertifiedKey> {
    let bytes = |file: &Path| std::fs::read(file).with_context(|| file.display().to_string());
    let chain = CertificateDer::pem_slice_iter(&bytes(chain_file)?).collect::<Result<Vec<_>, _>>().unwrap_or_default();
    ensure!(!chain.is_empty(), "{} holds no PEM certificate; see --tls-cert-file", chain_file.display());
    let key = PrivateKeyDer::from_pem_slice(&bytes(key_file)?).map_err(|_| {
        anyhow!("{} holds no PEM private key without a password; see --tls-key-file", key_file.display())
    })?;
    CertifiedKey::from_der(chain, key, &ciphers())
        .with_context(|| format!("{} does not fit {}", key_file.display(), chain_file.display()))
}
