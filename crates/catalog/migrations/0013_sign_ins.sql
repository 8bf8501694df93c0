-- A browser that an OpenID Connect provider has signed in.
CREATE TABLE provider_sign_ins (
    hash       TEXT PRIMARY KEY,
    person_id  TEXT NOT NULL,
    -- Their identity and groups, sealed for this hash and the provider.
    person     TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);
CREATE INDEX provider_sign_ins_by_person ON provider_sign_ins (person_id, expires_at);
CREATE INDEX provider_sign_ins_by_expiry ON provider_sign_ins (expires_at);
