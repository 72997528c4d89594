{{- define "questline.name" -}}
{{ ternary .Release.Name (printf "%s-questline" .Release.Name) (contains "questline" .Release.Name) | trunc 40 | trimSuffix "-" }}
{{- end }}

{{/* A quantity such as 20Gi, in bytes. */}}
{{- define "questline.bytes" -}}
{{- $text := kindIs "string" . | ternary . (int64 . | toString) }}
{{- $number := regexFind "^[0-9.]+" $text }}
{{- $units := dict "" 1 "k" 1e3 "M" 1e6 "G" 1e9 "T" 1e12 "Ki" 1024 "Mi" 1048576 "Gi" 1073741824 "Ti" 1099511627776 }}
{{- $unit := get $units (trimPrefix $number $text) }}
{{- if not (and $number $unit) }}{{ fail (printf "%s is not a size such as 20Gi" $text) }}{{ end }}
{{- mulf $number $unit | int64 }}
{{- end }}

{{/* bundled, claim, s3 or none. */}}
{{- define "questline.blobStore" -}}
{{- $blobs := .Values.blobs }}
{{- $bucket := coalesce $blobs.s3.bucket .Values.env.QUESTLINE_S3_BUCKET .Values.secretEnv.QUESTLINE_S3_BUCKET }}
{{- $store := coalesce $blobs.store (and $bucket "s3") (and $blobs.claim "claim") "bundled" }}
{{- if not (has $store (list "bundled" "claim" "s3" "none")) }}{{ fail "blobs.store must be bundled, claim, s3 or none" }}{{ end }}
{{- if and (eq $store "claim") (not $blobs.claim) }}{{ fail "blobs.store=claim needs blobs.claim" }}{{ end }}
{{- if and (eq $store "s3") (not $bucket) (not .Values.auth.existingSecret) }}{{ fail "blobs.store=s3 needs blobs.s3.bucket" }}{{ end }}
{{- $store }}
{{- end }}

{{/* The variables that the chart sets for every service, as YAML. */}}
{{- define "questline.variables" -}}
{{- $nats := .Values.nats }}
{{- $redis := .Values.redis }}
{{- $store := include "questline.blobStore" . }}
QUESTLINE_NATS_REPLICAS: {{ $nats.replicas }}
QUESTLINE_REDIS_REQUIRE_DURABLE: {{ kindIs "bool" $redis.requireDurable | ternary $redis.requireDurable (not $redis.url) }}
{{- if $nats.maxBytes }}
QUESTLINE_NATS_MAX_BYTES: {{ include "questline.bytes" $nats.maxBytes | quote }}
{{- else if not $nats.url }}
{{- /* NATS itself takes three quarters of its disk at most. */}}
QUESTLINE_NATS_MAX_BYTES: {{ div (mul (include "questline.bytes" $nats.storage) 70) 100 | quote }}
{{- end }}
{{- if eq $store "bundled" }}
QUESTLINE_S3_BUCKET: questline
QUESTLINE_S3_ENDPOINT: http://{{ include "questline.name" . }}-s3:8333
QUESTLINE_S3_ACCESS_KEY_ID: questline
{{- else if eq $store "claim" }}
QUESTLINE_BLOBS_FOLDER: /blobs
{{- else if eq $store "s3" }}
{{- range $name, $value := .Values.blobs.s3 }}
{{- if $value }}
QUESTLINE_S3_{{ upper $name }}: {{ quote $value }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}

{{/* Each of the rest takes a dict with `root` and `part`. */}}
{{- define "questline.labels" -}}
app.kubernetes.io/name: questline
app.kubernetes.io/instance: {{ .root.Release.Name }}
app.kubernetes.io/component: {{ .part }}
{{- end }}

{{- define "questline.metadata" -}}
metadata:
  name: {{ include "questline.name" .root }}-{{ .part }}
  labels: {{- include "questline.labels" . | nindent 4 }}
{{- end }}

{{- define "questline.podSecurity" -}}
automountServiceAccountToken: false
# Kubernetes would otherwise set variables that start with QUESTLINE_.
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  fsGroup: 65532
  # Otherwise each pod would first visit every file of a large volume.
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: { type: RuntimeDefault }
{{- end }}

{{- define "questline.containerSecurity" -}}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: { drop: [ALL] }
{{- end }}

{{/*
Also takes `args`, `port`, `resources`, `drain` and, unless it is autoscaled, `replicas`.
It may take `variables`, `secretVariables` (each with a `secret` and a `key`), `volumes`, `mounts` and `usesBlobs`.
*/}}
{{- define "questline.deployment" -}}
{{- $values := .root.Values -}}
{{- $name := include "questline.name" .root -}}
{{- $sharesClaim := and .usesBlobs (eq (include "questline.blobStore" .root) "claim") -}}
{{- $own := include "questline.variables" .root | fromYaml -}}
{{- $_ := set $own "QUESTLINE_WORKER_DRAIN_SECONDS" .drain -}}
{{- if not .usesBlobs }}{{ $_ := unset $own "QUESTLINE_BLOBS_FOLDER" }}{{ end -}}
apiVersion: apps/v1
kind: Deployment
{{ include "questline.metadata" . }}
spec:
  {{- if hasKey . "replicas" }}
  replicas: {{ .replicas }}
  {{- end }}
  selector:
    matchLabels: {{- include "questline.labels" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "questline.labels" . | nindent 8 }}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: {{ .port | quote }}
        checksum/settings: {{ list $values.auth $values.secretEnv $values.nats.url $values.redis.url $values.seaweedfs.secretKey .sources | toJson | sha256sum }}
    spec:
      {{- include "questline.podSecurity" . | nindent 6 }}
      {{- with $values.serviceAccountName }}
      serviceAccountName: {{ . }}
      {{- end }}
      terminationGracePeriodSeconds: {{ add .drain 10 }}
      imagePullSecrets: {{ toJson $values.image.pullSecrets }}
      containers:
        - name: questline
          image: {{ $values.image.repository }}:{{ $values.image.tag | default .root.Chart.AppVersion }}
          imagePullPolicy: {{ $values.image.pullPolicy }}
          args: {{ concat .args (list "--listen" (printf "0.0.0.0:%v" .port)) | toJson }}
          envFrom:
            - secretRef: { name: {{ $name }}-settings }
            {{- with $values.auth.existingSecret }}
            - secretRef: { name: {{ . }} }
            {{- end }}
          env:
            {{- range $variable, $value := mergeOverwrite $own (.variables | default dict) $values.env }}
            - { name: {{ $variable }}, value: {{ kindIs "string" $value | ternary $value (toJson $value) | quote }} }
            {{- end }}
            {{- range $variable, $from := .secretVariables }}
            - { name: {{ $variable }}, valueFrom: { secretKeyRef: { name: {{ quote $from.secret }}, key: {{ quote $from.key }} } } }
            {{- end }}
          ports: [{ name: http, containerPort: {{ .port }} }]
          {{- /* A service answers only once Redis has loaded its data, which may take minutes. */}}
          startupProbe: { httpGet: { path: /healthz, port: http }, periodSeconds: 2, failureThreshold: 300 }
          livenessProbe: { httpGet: { path: /healthz, port: http }, timeoutSeconds: 5 }
          readinessProbe: { httpGet: { path: "/readyz?allow_full=true", port: http }, periodSeconds: 5, timeoutSeconds: 5 }
          resources: {{ toJson .resources }}
          {{- include "questline.containerSecurity" . | nindent 10 }}
          volumeMounts:
            - { name: scratch, mountPath: /tmp }
            - { name: data, mountPath: /data }
            {{- if .sources }}
            - { name: sources, mountPath: /etc/questline }
            {{- end }}
            {{- if $sharesClaim }}
            - { name: blobs, mountPath: /blobs }
            {{- end }}
            {{- range .mounts }}
            - {{ toJson . }}
            {{- end }}
      volumes:
        - { name: scratch, emptyDir: {} }
        {{- if .claim }}
        - { name: data, persistentVolumeClaim: { claimName: {{ .claim }} } }
        {{- else }}
        - { name: data, emptyDir: {} }
        {{- end }}
        {{- if .sources }}
        - { name: sources, configMap: { name: {{ $name }}-crawler } }
        {{- end }}
        {{- if $sharesClaim }}
        - { name: blobs, persistentVolumeClaim: { claimName: {{ $values.blobs.claim }} } }
        {{- end }}
        {{- range .volumes }}
        - {{ toJson . }}
        {{- end }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
{{ include "questline.metadata" . }}
spec:
  maxUnavailable: {{ eq .part "router" | ternary 1 "25%" }}
  selector:
    matchLabels: {{- include "questline.labels" . | nindent 6 }}
{{- end }}

{{/* A bundled server. Also takes `server` (its values), `command`, `ports` and `probe`, and may take `startup` and `env`. */}}
{{- define "questline.server" -}}
apiVersion: v1
kind: Service
{{ include "questline.metadata" . }}
spec:
  clusterIP: None
  selector: {{- include "questline.labels" . | nindent 4 }}
  ports:
    {{- range $name, $port := .ports }}
    - { name: {{ $name }}, port: {{ $port }} }
    {{- end }}
---
apiVersion: apps/v1
kind: StatefulSet
{{ include "questline.metadata" . }}
spec:
  serviceName: {{ include "questline.name" .root }}-{{ .part }}
  selector:
    matchLabels: {{- include "questline.labels" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "questline.labels" . | nindent 8 }}
      {{- with .server.secretKey }}
      annotations: { checksum/key: {{ sha256sum . | quote }} }
      {{- end }}
    spec:
      {{- include "questline.podSecurity" . | nindent 6 }}
      containers:
        - name: {{ .part }}
          image: {{ .server.image }}
          command: {{ toJson .command }}
          {{- with .env }}
          env: {{ toJson . }}
          {{- end }}
          {{- with .startup }}
          startupProbe: {{ toJson . }}
          {{- end }}
          readinessProbe: {{ toJson .probe }}
          resources: {{ toJson .server.resources }}
          {{- include "questline.containerSecurity" . | nindent 10 }}
          volumeMounts: [{ name: data, mountPath: /data }, { name: scratch, mountPath: /tmp }]
      volumes: [{ name: scratch, emptyDir: {} }]
  volumeClaimTemplates:
    - metadata: { name: data }
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .root.Values.storageClass }}
        storageClassName: {{ . }}
        {{- end }}
        resources: { requests: { storage: {{ .server.storage }} } }
{{- end }}
