{{/* A StatefulSet's name may have 52 characters, and "-sanitizer" takes 10. */}}
{{- define "playhead.name" -}}
{{- $name := ternary .Release.Name (printf "%s-playhead" .Release.Name) (contains "playhead" .Release.Name) -}}
{{- if gt (len $name) 42 -}}
{{- printf "%s-%s" (trunc 35 $name | trimSuffix "-") (sha256sum $name | trunc 6) -}}
{{- else -}}
{{- $name -}}
{{- end -}}
{{- end }}

{{/* The `job` label, which keeps one release's metrics and alerts apart from another's. */}}
{{- define "playhead.job" -}}
{{ .Release.Namespace }}/{{ include "playhead.name" . }}
{{- end }}

{{- define "playhead.serviceAccount" -}}
{{ .Values.serviceAccount.name | default (include "playhead.name" .) }}
{{- end }}

{{- define "playhead.releaseSelector" -}}
app.kubernetes.io/name: playhead
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{/* Takes the root and a component's name. */}}
{{- define "playhead.selector" -}}
{{ include "playhead.releaseSelector" (first .) }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "playhead.labels" -}}
{{ include "playhead.releaseSelector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ .Chart.Name }}-{{ .Chart.Version | replace "+" "_" }}
{{- end }}

{{/* Takes the root and a component's name. Further labels may follow it. */}}
{{- define "playhead.metadata" -}}
{{- $ := first . -}}
name: {{ include "playhead.name" $ }}-{{ last . }}
namespace: {{ $.Release.Namespace | quote }}
labels:
  {{- include "playhead.labels" $ | nindent 2 }}
  app.kubernetes.io/component: {{ last . }}
{{- end }}

{{/* The roles that run, each with its defaults filled in. */}}
{{- define "playhead.roles" -}}
{{- $roles := dict -}}
{{- range $role, $own := .Values.roles -}}
{{- $settings := mergeOverwrite (deepCopy $.Values.roleDefaults) (deepCopy $own) -}}
{{- if or (ne $role "review") (gt (int $settings.replicas) 0) -}}
{{- $_ := set $roles $role $settings -}}
{{- end -}}
{{- end -}}
{{- toYaml $roles -}}
{{- end }}

{{/* Takes the root and a component's settings. */}}
{{- define "playhead.pod" -}}
{{- $ := first . -}}
automountServiceAccountToken: false
{{- /* A Service's variables would start with PLAYHEAD_, as the settings do. */}}
enableServiceLinks: false
securityContext: {{- toYaml $.Values.podSecurityContext | nindent 2 }}
{{- with $.Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
{{- range $field, $value := pick (last .) "nodeSelector" "tolerations" "affinity" }}
{{- with $value }}
{{ $field }}: {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}
{{- end }}

{{/* Takes the root and a component's settings. */}}
{{- define "playhead.container" -}}
{{- $ := first . -}}
{{- $repository := required "image.repository is required" $.Values.image.repository -}}
image: {{ printf "%s:%s" $repository ($.Values.image.tag | default $.Chart.AppVersion) | quote }}
imagePullPolicy: {{ $.Values.image.pullPolicy }}
securityContext: {{- toYaml $.Values.securityContext | nindent 2 }}
resources: {{- toYaml (last .).resources | nindent 2 }}
terminationMessagePolicy: FallbackToLogsOnError
{{- end }}

{{- define "playhead.scratchVolumes" -}}
- name: scratch
  emptyDir: { sizeLimit: {{ quote .scratchSize }} }
- name: tmp
  emptyDir: { sizeLimit: {{ quote .scratchSize }} }
{{- end }}

{{- define "playhead.scratchMounts" -}}
- { name: scratch, mountPath: /var/lib/playhead }
- { name: tmp, mountPath: /tmp }
{{- end }}

{{/* Takes a map of variables, and leaves out the empty ones. */}}
{{- define "playhead.env" -}}
{{- range $name, $value := . }}
{{- if ne (toString $value) "" }}
- name: {{ $name }}
  value: {{ quote $value }}
{{- end }}
{{- end }}
{{- end }}

{{/* Takes a variable's name, a Secret and a key. */}}
{{- define "playhead.secretEnv" }}
- name: {{ index . 0 }}
  valueFrom:
    secretKeyRef: { name: {{ index . 1 | quote }}, key: {{ index . 2 | quote }} }
{{- end }}

{{- define "playhead.commonEnv" -}}
{{- include "playhead.env" (dict
  "PLAYHEAD_DATA" "/var/lib/playhead"
  "PLAYHEAD_LOG" .Values.log.filter
  "PLAYHEAD_LOG_FORMAT" .Values.log.format) }}
{{- end }}

{{- define "playhead.storeEnv" -}}
{{- $store := .Values.store -}}
{{- include "playhead.env" (dict
  "PLAYHEAD_STORE_URL" (required "store.url is required" $store.url)
  "PLAYHEAD_S3_ENDPOINT" $store.endpoint
  "PLAYHEAD_S3_REGION" $store.region) }}
{{- with $store.credentials }}
{{- if .secret }}
{{- include "playhead.secretEnv" (list "PLAYHEAD_S3_ACCESS_KEY_ID" .secret .accessKeyIdKey) }}
{{- include "playhead.secretEnv" (list "PLAYHEAD_S3_SECRET_ACCESS_KEY" .secret .secretAccessKeyKey) }}
{{- end }}
{{- end }}
{{- end }}

{{- define "playhead.kafkaEnv" -}}
{{- $kafka := .Values.kafka -}}
{{- $options := list -}}
{{- range $name, $value := $kafka.options }}
{{- $options = append $options (printf "%s=%s" $name $value) }}
{{- end }}
{{- include "playhead.env" (dict
  "PLAYHEAD_KAFKA_BROKERS" (required "kafka.brokers is required" $kafka.brokers)
  "PLAYHEAD_KAFKA_TOPIC_PREFIX" $kafka.topicPrefix
  "PLAYHEAD_KAFKA_PARTITIONS" (int $kafka.partitions)
  "PLAYHEAD_KAFKA_REPLICAS" (int $kafka.replicas | default "")
  "PLAYHEAD_KAFKA_SECURITY_PROTOCOL" $kafka.securityProtocol
  "PLAYHEAD_KAFKA_CA_FILE" (empty $kafka.ca.secret | ternary "" "/etc/playhead/kafka/ca.crt")
  "PLAYHEAD_KAFKA_OPTION" (join ";" $options)) }}
{{- if hasPrefix "sasl_" $kafka.securityProtocol }}
{{- $secret := required "kafka.sasl.secret is required with a SASL protocol" $kafka.sasl.secret }}
{{- include "playhead.env" (dict
  "PLAYHEAD_KAFKA_SASL_MECHANISM" (empty $kafka.oidc.tokenUrl | ternary $kafka.sasl.mechanism "")
  "PLAYHEAD_KAFKA_OIDC_TOKEN_URL" $kafka.oidc.tokenUrl
  "PLAYHEAD_KAFKA_OIDC_SCOPE" $kafka.oidc.scope) }}
{{- include "playhead.secretEnv" (list "PLAYHEAD_KAFKA_USERNAME" $secret $kafka.sasl.usernameKey) }}
{{- include "playhead.secretEnv" (list "PLAYHEAD_KAFKA_PASSWORD" $secret $kafka.sasl.passwordKey) }}
{{- else if $kafka.sasl.secret }}
{{- fail "kafka.sasl.secret needs the securityProtocol sasl_ssl or sasl_plaintext" }}
{{- else if $kafka.oidc.tokenUrl }}
{{- fail "kafka.oidc.tokenUrl needs the securityProtocol sasl_ssl or sasl_plaintext" }}
{{- end }}
{{- if and $kafka.oidc.scope (not $kafka.oidc.tokenUrl) }}
{{- fail "kafka.oidc.scope needs kafka.oidc.tokenUrl" }}
{{- end }}
{{- if and $kafka.ca.secret (not (hasSuffix "ssl" $kafka.securityProtocol)) }}
{{- fail "kafka.ca.secret needs the securityProtocol ssl or sasl_ssl" }}
{{- end }}
{{- end }}

{{- define "playhead.scheduler" -}}
{{ include "playhead.name" . }}-ballista-scheduler.{{ .Release.Namespace }}.svc
{{- end }}

{{- define "playhead.roleEnv" -}}
{{- $values := .Values -}}
{{- include "playhead.commonEnv" . }}
{{- include "playhead.env" (dict
  "PLAYHEAD_LISTEN" "0.0.0.0:7420"
  "PLAYHEAD_MASTER_KEYS_FILE" "/etc/playhead/keys/master-keys.json"
  "PLAYHEAD_MAX_PENDING" (int $values.maxPending)
  "PLAYHEAD_REINDEX_DAYS" (int $values.reindexDays)
  "PLAYHEAD_OTLP_ENDPOINT" $values.otlpEndpoint) }}
{{- $catalog := required "catalogUrl.secret is required" $values.catalogUrl.secret }}
{{- include "playhead.secretEnv" (list "PLAYHEAD_CATALOG_URL" $catalog $values.catalogUrl.key) }}
{{- /* Every role has it: the first to start would otherwise make an administrator's key of its own. */}}
{{- $admin := required "adminKey.secret is required" $values.adminKey.secret }}
{{- include "playhead.secretEnv" (list "PLAYHEAD_ADMIN_KEY" $admin $values.adminKey.key) }}
{{- include "playhead.kafkaEnv" . }}
{{- include "playhead.storeEnv" . }}
{{- if $values.tls.secret }}
{{- include "playhead.env" (dict
  "PLAYHEAD_TLS_CERT_FILE" "/etc/playhead/tls/tls.crt"
  "PLAYHEAD_TLS_KEY_FILE" "/etc/playhead/tls/tls.key") }}
{{- end }}
{{- if $values.ballista.enabled }}
{{- include "playhead.env" (dict
  "PLAYHEAD_BALLISTA_SCHEDULER" (printf "%s:50050" (include "playhead.scheduler" .))
  "PLAYHEAD_BALLISTA_MIN_MB" (int $values.ballista.minMb)) }}
{{- end }}
{{- end }}
