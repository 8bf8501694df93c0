// A real OpenID Connect provider and a server that trusts it, both on loopback.

import { generateKeyPairSync, randomUUID } from "node:crypto";
import { writeFile } from "node:fs/promises";
import type { RequestListener } from "node:http";
import { join } from "node:path";
import { type Server, withFolder } from "@playhead/testing";
import Provider from "oidc-provider";
import { withServer } from "./evidence";
import { passOn, withSite } from "./loopback";

const SECRET = "a secret with + and % in it, for tests";

const ACCOUNTS: Record<string, object> = {
  desk: { email: "Desk@example.com", email_verified: true, groups: ["staff", "support"] },
  lead: { email: "lead@example.com", email_verified: true },
  guest: { email: "guest@example.com", email_verified: true, groups: ["staff"] },
  pretender: { email: "lead@example.com", email_verified: false },
};

export interface Company {
  /** Where people reach Playhead. */
  url: string;
  server: Server;
  projectId: string;
  /** Starts the provider again, with another signing key. It may publish one that it does not sign with. */
  renewProvider(options?: { publishesAnotherKey?: boolean; isDown?: boolean }): void;
  /** Starts the server again with these settings changed. */
  change(settings: Record<string, unknown>): Promise<void>;
}

function signingKey(kid: string) {
  const { privateKey, publicKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  return {
    whole: { ...privateKey.export({ format: "jwk" }), kid },
    open: { ...publicKey.export({ format: "jwk" }), kid },
  };
}

function provider(issuer: string, url: string, key: object): RequestListener {
  const redirect_uris = [`${url}/api/session/oidc/callback`];
  return new Provider(issuer, {
    clients: [
      { client_id: "playhead", client_secret: SECRET, redirect_uris },
      { client_id: "public", token_endpoint_auth_method: "none", redirect_uris },
    ],
    jwks: { keys: [key] },
    cookies: { keys: [SECRET] },
    pkce: { required: () => true },
    ttl: { Interaction: 600, Session: 600, Grant: 600, AccessToken: 600, IdToken: 600 },
    claims: { email: ["email", "email_verified"], profile: ["groups"] },
    findAccount: (_: unknown, sub: string) => ({ accountId: sub, claims: () => ({ sub, ...ACCOUNTS[sub] }) }),
  }).callback();
}

export async function withCompany(use: (company: Company) => Promise<void>): Promise<void> {
  let upstream = "";
  let answer: RequestListener;
  const withBoth = (inner: (url: string, issuer: string) => Promise<void>) =>
    withSite(
      (incoming, outgoing) => passOn(upstream, incoming, outgoing),
      (url) =>
        withSite(
          // Its development pages name a font on the internet.
          (incoming, outgoing) =>
            answer(incoming, outgoing.setHeader("content-security-policy", "style-src 'unsafe-inline'")),
          // Another site than Playhead's, so that cookies behave as they do in production.
          (issuer) => inner(url, issuer.replace("127.0.0.1", "localhost")),
        ),
    );

  await withBoth((url, issuer) =>
    withFolder(async (folder) => {
      const renewProvider: Company["renewProvider"] = ({ publishesAnotherKey, isDown } = {}) => {
        const kid = randomUUID();
        const real = provider(issuer, url, signingKey(kid).whole);
        answer = (incoming, outgoing) => {
          if (isDown) return outgoing.destroy();
          if (!publishesAnotherKey || incoming.url !== "/jwks") return real(incoming, outgoing);
          outgoing
            .writeHead(200, { "content-type": "application/json" })
            .end(JSON.stringify({ keys: [signingKey(kid).open] }));
        };
      };
      const file = join(folder, "playhead.toml");
      const configure = (changes: Record<string, unknown> = {}) => {
        const settings = {
          public_url: url,
          oidc_issuer: issuer,
          oidc_client_id: "playhead",
          oidc_client_secret: SECRET,
          oidc_role: ["lead@example.com=admin", "group:support=reviewer"],
          ...changes,
        };
        return writeFile(
          file,
          Object.entries(settings)
            .map(([name, value]) => `${name} = ${JSON.stringify(value)}\n`)
            .join(""),
        );
      };
      renewProvider();
      await configure();
      await withServer(["--config", file], (server, projectId) => {
        upstream = server.url;
        return use({
          url,
          server,
          projectId,
          renewProvider,
          change: (changes) => server.restart(() => configure(changes)),
        });
      });
    }),
  );
}
