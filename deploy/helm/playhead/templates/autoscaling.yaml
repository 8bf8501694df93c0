{{- if .Values.autoscaling.enabled }}
{{- $name := include "playhead.name" . }}
{{- $kafka := .Values.kafka }}
{{- $usesSasl := hasPrefix "sasl_" $kafka.securityProtocol }}
{{- $hasSecrets := or $usesSasl $kafka.ca.secret }}
{{- $mechanisms := dict "PLAIN" "plaintext" "SCRAM-SHA-256" "scram_sha256" "SCRAM-SHA-512" "scram_sha512" }}
{{- range $role, $topic := dict "sanitizer" "raw" "indexer" "clean" }}
{{- $scaling := get $.Values.autoscaling $role }}
{{- if gt (int $scaling.minReplicas) (int $scaling.maxReplicas) }}
{{- fail (printf "autoscaling.%s.minReplicas is above maxReplicas" $role) }}
{{- end }}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  {{- include "playhead.metadata" (list $ $role) | nindent 2 }}
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: StatefulSet, name: {{ $name }}-{{ $role }} }
  minReplicaCount: {{ int $scaling.minReplicas }}
  maxReplicaCount: {{ int $scaling.maxReplicas }}
  advanced:
    horizontalPodAutoscalerConfig:
      behavior:
        # Each change rebalances the group.
        scaleDown:
          stabilizationWindowSeconds: 600
          policies:
            - { type: Pods, value: 1, periodSeconds: 120 }
  triggers:
    - type: kafka
      metadata:
        bootstrapServers: {{ quote $kafka.brokers }}
        topic: {{ printf "%s.%s" $kafka.topicPrefix $topic | quote }}
        consumerGroup: {{ printf "%s.%s" $kafka.topicPrefix $role | quote }}
        lagThreshold: {{ int $scaling.lagFrames | quote }}
        offsetResetPolicy: earliest
        # Kafka 4 promises nothing older, and KEDA's default is 1.0.0.
        version: 2.1.0
        tls: {{ hasSuffix "ssl" $kafka.securityProtocol | ternary "enable" "disable" }}
        {{- if $usesSasl }}
        sasl: {{ empty $kafka.oidc.tokenUrl | ternary (get $mechanisms $kafka.sasl.mechanism) "oauthbearer" }}
        {{- end }}
      {{- if $hasSecrets }}
      authenticationRef: { name: {{ $name }}-kafka }
      {{- end }}
{{- end }}
{{- if $hasSecrets }}
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata:
  {{- include "playhead.metadata" (list . "kafka") | nindent 2 }}
spec:
  secretTargetRef:
    {{- if $usesSasl }}
    - { parameter: username, name: {{ quote $kafka.sasl.secret }}, key: {{ quote $kafka.sasl.usernameKey }} }
    - { parameter: password, name: {{ quote $kafka.sasl.secret }}, key: {{ quote $kafka.sasl.passwordKey }} }
    {{- end }}
    {{- if $kafka.ca.secret }}
    - { parameter: ca, name: {{ quote $kafka.ca.secret }}, key: {{ quote $kafka.ca.key }} }
    {{- end }}
  {{- if $kafka.oidc.tokenUrl }}
  # KEDA does not take these in a trigger, so it reads them from the pods that it scales.
  env:
    - { parameter: oauthTokenEndpointUri, name: PLAYHEAD_KAFKA_OIDC_TOKEN_URL }
    {{- if $kafka.oidc.scope }}
    - { parameter: scopes, name: PLAYHEAD_KAFKA_OIDC_SCOPE }
    {{- end }}
  {{- end }}
{{- end }}
{{- end }}
