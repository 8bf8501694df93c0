//! Tells without reading a recording again that what its session has shown since leaves it as it is.

use crate::{
    Engine, Knowledge,
    echo::{self, Keys, Sought},
    knowledge::Stage,
};

/// Of the texts that a recording had when the engine last read it. It tells of secrets, and so is kept only sealed.
/// It means nothing to another version of the engine.
#[derive(Clone)]
pub struct Imprint(pub(crate) Keys);

/// The secrets that a session has shown since a [`Stage`].
pub struct NewSecrets(Sought);

impl Imprint {
    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.0.iter().flat_map(|key| key.to_le_bytes()).collect()
    }

    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self(Keys(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()))
    }

    /// If not, the engine would remove nothing more, under the same policy and privacy.
    pub fn may_show(&self, secrets: &NewSecrets) -> bool {
        self.0.may_show(&secrets.0)
    }
}

impl Engine {
    /// `None` if the session has shown more than secrets since, such as that a field is sensitive.
    pub fn secrets_since(&self, stage: Stage, knowledge: &Knowledge) -> Option<NewSecrets> {
        let (secrets, is_new) = knowledge.secrets_since(stage, &self.rules)?;
        echo::sought(&secrets, &self.rules, is_new).ok().map(NewSecrets)
    }
}
