"""An OAuth server, made with Authlib, whose tokens the development broker accepts."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from threading import Thread
from typing import Any

from authlib.integrations.flask_oauth2 import AuthorizationServer
from authlib.oauth2.rfc6749 import ClientCredentialsGrant, ClientMixin
from authlib.oauth2.rfc9068 import JWTBearerTokenGenerator
from flask import Flask
from joserfc.jwk import RSAKey
from werkzeug.serving import make_server

CLIENT_ID = "playhead-server"
CLIENT_SECRET = "larkspur-Gate-9052"


@dataclass(frozen=True)
class Issuer:
    url: str
    issued: list[dict[str, Any]]


class Client(ClientMixin):
    def get_client_id(self):
        return CLIENT_ID

    def check_client_secret(self, client_secret):
        return client_secret == CLIENT_SECRET

    def check_endpoint_auth_method(self, method, endpoint):
        return method == "client_secret_basic"

    def check_grant_type(self, grant_type):
        return grant_type == ClientCredentialsGrant.GRANT_TYPE

    def get_allowed_scope(self, scope):
        return scope or ""


class KafkaTokens(JWTBearerTokenGenerator):
    def __init__(self, settings: dict[str, str], lifetime_seconds: int) -> None:
        super().__init__(settings["DEV_KAFKA_TOKEN_ISSUER"], expires_generator=lambda *_: lifetime_seconds)
        self.audience = settings["DEV_KAFKA_TOKEN_AUDIENCE"]
        pem = Path(settings["DEV_KAFKA_TOKEN_KEY_FILE"]).read_bytes()
        self.key = RSAKey.import_key(pem, {"kid": settings["DEV_KAFKA_TOKEN_KEY_ID"]})

    def resolve_jwks(self):
        return self.key

    def get_audiences(self, client, user, scope, request=None):
        return self.audience


@contextmanager
def issue_tokens(settings: dict[str, str], lifetime_seconds: int = 600, tls: bool = False) -> Iterator[Issuer]:
    app, issued = Flask(__name__), []
    oauth = AuthorizationServer(app, {CLIENT_ID: Client()}.get, lambda token, _: issued.append(token))
    oauth.register_grant(ClientCredentialsGrant)
    oauth.register_token_generator("default", KafkaTokens(settings, lifetime_seconds))
    app.add_url_rule("/token", view_func=oauth.create_token_response, methods=["POST"])
    certificate = (settings["DEV_TLS_CERT_FILE"], settings["DEV_TLS_KEY_FILE"]) if tls else None
    listener = make_server("127.0.0.1", 0, app, threaded=True, ssl_context=certificate)
    Thread(target=listener.serve_forever, daemon=True).start()
    try:
        yield Issuer(f"{'https' if tls else 'http'}://127.0.0.1:{listener.port}/token", issued)
    finally:
        listener.shutdown()
