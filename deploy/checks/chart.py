"""The chart renders what its values ask for, and refuses values that cannot work."""

import json
import re

from .expectations import expect, same
from .promql import expect_job, rules_of
from .release import Release, template
from .repository import CHART
from .roles import ROLES, WITH_RAW_KEY, expect_no_keys
from .tools import run, tool, write


def check() -> None:
    for values in CHART.glob("ci/*-values.yaml"):
        run(tool("helm"), "lint", "--strict", "--kube-version", "1.30.0", "--values", values, CHART)
    check_least_release(Release("least"))
    full = Release("full")
    check_full_release(full)
    check_scaling(full)
    check_monitoring(full)
    check_ballista(full)

    small = Release("full", "roles.review.replicas=0", "podDisruptionBudget.enabled=false", release="r" * 53)
    same(set(small.of("StatefulSet")), ROLES - {"review"}, "the roles without review")
    same(small.of("PodDisruptionBudget"), {}, "disabled budgets")
    open_kafka = Release("least", "autoscaling.enabled=true")
    trigger = open_kafka.of("ScaledObject")["indexer"]["spec"]["triggers"][0]
    same((trigger["metadata"]["tls"], trigger.get("authenticationRef")), ("disable", None), "KEDA on plain Kafka")
    check_oidc()
    check_refused_values()


def check_oidc() -> None:
    url = "https://login.example.com/token"
    release = Release("full", f"kafka.oidc.tokenUrl={url}", "kafka.oidc.scope=kafka")
    for role in ROLES:
        login = {name: value for name, value in release.env(role).items() if re.search("OIDC|SASL", name)}
        same(login, {"PLAYHEAD_KAFKA_OIDC_TOKEN_URL": url, "PLAYHEAD_KAFKA_OIDC_SCOPE": "kafka"}, f"{role}'s login")
    variables = release.of("TriggerAuthentication")["kafka"]["spec"]["env"]
    for role, scaled in release.of("ScaledObject").items():
        same(scaled["spec"]["triggers"][0]["metadata"]["sasl"], "oauthbearer", "KEDA's mechanism")
        parameters = {it["parameter"]: release.env(role).get(it["name"]) for it in variables}
        same(parameters, {"oauthTokenEndpointUri": url, "scopes": "kafka"}, "where KEDA gets its tokens")


def check_refused_values() -> None:
    required = ["image.repository", "catalogUrl.secret", "adminKey.secret", "kafka.brokers", "store.url"]
    for name in [*required, "masterKeys.all.secret", "masterKeys.withoutRaw.secret"]:
        template("least", f"{name}=", fails_with=f"{name} is required")
    for setting, message in {
        "masterKeys.withoutRaw.key=master-keys.json": "another file",
        "kafka.securityProtocol=sasl_ssl": "kafka.sasl.secret is required",
        "kafka.sasl.secret=user": "needs the securityProtocol",
        "kafka.oidc.tokenUrl=https://login.example.com/token": "needs the securityProtocol",
        "kafka.oidc.scope=kafka": "needs kafka.oidc.tokenUrl",
        "kafka.ca.secret=ca": "needs the securityProtocol",
        "monitoring.serviceMonitor.enabled=true": "apiKey.secret is required",
        "monitoring.prometheusRule.enabled=true": "needs monitoring.serviceMonitor",
        "autoscaling.enabled=true,autoscaling.indexer.minReplicas=9": "above maxReplicas",
        "store.url=file:///lake": "schema",
        "roles.sanitiser.replicas=1": "schema",
        "roles.ingest.memoryMb=8": "schema",
    }.items():
        template("least", setting, fails_with=message)


def check_least_release(release: Release) -> None:
    kinds = {it["kind"] for it in release.objects}
    same(kinds, {"StatefulSet", "Service", "ServiceAccount", "PodDisruptionBudget"}, "the kinds by default")
    same(set(release.of("StatefulSet")), ROLES, "the roles")
    same(release.of("Service")["ingest"]["metadata"]["name"], "playhead", "the Service that takes uploads")
    for role in ROLES:
        key = "master-keys.json" if role in WITH_RAW_KEY else "master-keys-without-raw.json"
        same(release.source_of(role, "PLAYHEAD_MASTER_KEYS_FILE"), ("playhead-keys", key), f"{role}'s keys")
        secrets = [volume["secret"] for volume in release.pod(role)["volumes"] if "secret" in volume]
        same([item["key"] for it in secrets for item in it.get("items", [])], [key], f"the secrets that {role} mounts")
        same(release.probes(role), ["HTTP /healthz", "HTTP /healthz", "HTTP /readyz"], f"{role}'s probes")
        optional = [it for it in release.env(role) if re.search("TLS|S3|SASL|OIDC|REPLICAS|BALLISTA", it)]
        same(optional, [], "settings not asked for")


def check_full_release(release: Release) -> None:
    for role in ROLES:
        env = release.env(role)
        same(release.probes(role), ["HTTPS /healthz", "HTTPS /healthz", "HTTPS /readyz"], f"{role}'s probes")
        same(release.source_of(role, "PLAYHEAD_TLS_KEY_FILE"), ("playhead-tls", "tls.key"), "the TLS key")
        same(release.source_of(role, "PLAYHEAD_KAFKA_CA_FILE"), ("kafka-ca", "ca.crt"), "Kafka's authority")
        same(env["PLAYHEAD_KAFKA_PASSWORD"]["secretKeyRef"], {"name": "kafka-user", "key": "password"}, "the password")
        same(env["PLAYHEAD_KAFKA_OPTION"], "client.rack=a;linger.ms=5", "Kafka's options")
        same(env["PLAYHEAD_KAFKA_SASL_MECHANISM"], "SCRAM-SHA-512", "Kafka's mechanism")
        same(env["PLAYHEAD_KAFKA_REPLICAS"], "3", "the topics' replicas")
        same(env["PLAYHEAD_MAX_PENDING"], "2000000", "a large number")
        same(env["PLAYHEAD_SQL_SECONDS"], "120", "an extra variable")
        same(env["PLAYHEAD_MEMORY_MB"], "4096" if role == "review" else "1024", f"{role}'s memory")
        same(release.pod(role)["nodeSelector"], {"pool": "evidence"}, f"{role}'s nodes")
    replicas = {role: it["spec"].get("replicas") for role, it in release.of("StatefulSet").items()}
    same(replicas, {"ingest": 3, "sanitizer": None, "indexer": None, "exporter": 2, "review": 2}, "the replicas")


def check_scaling(release: Release) -> None:
    authentication = release.of("TriggerAuthentication")["kafka"]
    parameters = {it["parameter"]: it["name"] for it in authentication["spec"]["secretTargetRef"]}
    same(parameters, {"username": "kafka-user", "password": "kafka-user", "ca": "kafka-ca"}, "KEDA's secrets")
    for role, topic in {"sanitizer": "evidence.raw", "indexer": "evidence.clean"}.items():
        scaled = release.of("ScaledObject")[role]["spec"]
        same(scaled["scaleTargetRef"]["name"], release.workloads[role]["metadata"]["name"], "what KEDA scales")
        trigger = scaled["triggers"][0]
        same(trigger["authenticationRef"]["name"], authentication["metadata"]["name"], "KEDA's authentication")
        found = [trigger["metadata"][name] for name in ("topic", "consumerGroup", "sasl", "tls")]
        same(found, [topic, f"evidence.{role}", "scram_sha512", "enable"], f"{role}'s trigger")
        expect(all(isinstance(it, str) for it in trigger["metadata"].values()), "KEDA takes only strings")


def check_monitoring(release: Release) -> None:
    monitor = release.of("ServiceMonitor")["metrics"]["spec"]
    labels, endpoint = monitor["selector"]["matchLabels"].items(), monitor["endpoints"][0]
    scraped = [name for name, it in release.of("Service").items() if labels <= it["metadata"]["labels"].items()]
    same(scraped, ["pods"], "the scraped Services")
    same((endpoint["scheme"], endpoint["tlsConfig"]["serverName"]), ("https", "playhead.shop.svc"), "the scrape's TLS")
    relabelled = {it["targetLabel"]: it.get("replacement") for it in endpoint["relabelings"]}
    same(relabelled, {"job": "shop/playhead", "instance": None, "role": None}, "the targets' labels")
    rules = release.of("PrometheusRule")["alerts"]["spec"]
    run(tool("promtool"), "check", "rules", write("rules.json", json.dumps(rules)))
    for rule in rules_of(rules):
        expect_job(rule["expr"], "shop/playhead")


def check_ballista(release: Release) -> None:
    scheduler, executor = "ballista-scheduler", "ballista-executor"
    address = f"{release.of('Service')[scheduler]['metadata']['name']}.shop.svc:50050"
    for name in [*ROLES, executor]:
        same(release.env(name)["PLAYHEAD_BALLISTA_SCHEDULER"], address, f"{name}'s scheduler")
    same(release.env(executor)["PLAYHEAD_STORE_URL"], "s3://evidence/playhead", "the executors' store")
    same(release.env(executor)["PLAYHEAD_MEMORY_MB"], "3072", "the executors' memory")
    everyone = set(release.workloads)
    for name, wanted in {scheduler: {50050: everyone}, executor: {50051: everyone, 50052: {scheduler}}}.items():
        expect_no_keys(name, release.env(name))
        policy = release.of("NetworkPolicy")[name]["spec"]
        same(release.selected(policy["podSelector"]["matchLabels"]), {name}, "the guarded pods")
        allowed: dict[int, set[str]] = {}
        for rule in policy["ingress"]:
            same([list(peer) for peer in rule["from"]], [["podSelector"]], f"the peers of {name}")
            labels = rule["from"][0]["podSelector"]["matchLabels"]
            same(labels.get("app.kubernetes.io/instance"), "playhead", f"the release that reaches {name}")
            allowed |= {port["port"]: release.selected(labels) for port in rule["ports"]}
        same(allowed, wanted, f"who reaches {name}")
