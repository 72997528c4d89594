{{- $mode := .Values.autoscaling.mode }}
{{- if not (has $mode (list "none" "keda" "hpa")) }}{{ fail "autoscaling.mode must be none, keda or hpa" }}{{ end }}
{{- if and (eq $mode "keda") .Values.nats.url (not .Values.nats.monitoringEndpoint) }}{{ fail "KEDA needs nats.monitoringEndpoint with an outside NATS" }}{{ end }}
{{- $served := list }}
{{- range .Values.workers }}{{ $served = concat $served .skills }}{{ end }}
{{- range $pack := list "matchmaking" "lore" }}
{{- range list "gather-requirements" "evidence-collector" "core-analysis" "knowledge-updater" "advisor" "quality-review" }}
{{- if not (has (printf "%s/sub-%s" $pack .) $served) }}{{ fail (printf "no worker group has %s/sub-%s" $pack .) }}{{ end }}
{{- end }}
{{- end }}
{{- $name := include "questline.name" . }}
{{- range $group, $own := .Values.workers }}
{{- $worker := mergeOverwrite (deepCopy $.Values.workerDefaults) $own }}
{{- $args := list "worker" "--skill" (join "," (required "a worker group needs skills" $worker.skills)) }}
{{- $part := dict "root" $ "part" (printf "worker-%s" $group) "args" $args "port" 9090 "drain" $worker.drainSeconds "resources" $worker.resources "usesBlobs" true }}
{{- with $worker.modelClaim }}
{{- $_ := set $part "volumes" (list (dict "name" "models" "persistentVolumeClaim" (dict "claimName" .))) }}
{{- $_ := set $part "mounts" (list (dict "name" "models" "mountPath" "/data/models")) }}
{{- end }}
{{- if eq $mode "none" }}{{ $_ := set $part "replicas" $worker.replicas }}{{ end }}
---
{{ include "questline.deployment" $part }}
{{- if eq $mode "keda" }}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
{{- /* KEDA refuses a name of over 54 characters. */}}
{{- $scaled := printf "%s-worker-%s" $name $group }}
metadata:
  name: {{ le (len $scaled) 54 | ternary $scaled (printf "%s-%s" (trunc 45 $scaled) (sha256sum $scaled | trunc 8)) }}
  labels: {{- include "questline.labels" $part | nindent 4 }}
spec:
  scaleTargetRef: { name: {{ $name }}-worker-{{ $group }} }
  minReplicaCount: 0
  maxReplicaCount: {{ $worker.maxReplicas }}
  pollingInterval: 5
  cooldownPeriod: {{ $.Values.autoscaling.cooldownSeconds }}
  triggers:
    {{- range $worker.skills }}
    - type: nats-jetstream
      metadata:
        natsServerMonitoringEndpoint: {{ $.Values.nats.monitoringEndpoint | default (printf "%s-nats.%s.svc:8222" $name $.Release.Namespace) }}
        account: {{ $.Values.nats.account | quote }}
        stream: QUESTLINE_STEPS
        consumer: {{ replace "/" "_" . }}
        lagThreshold: {{ $worker.stepsPerReplica | quote }}
        activationLagThreshold: "0"
    {{- end }}
{{- else if eq $mode "hpa" }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
{{ include "questline.metadata" $part }}
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: {{ $name }}-worker-{{ $group }} }
  minReplicas: {{ $worker.replicas }}
  maxReplicas: {{ $worker.maxReplicas }}
  metrics:
    - type: Resource
      resource: { name: cpu, target: { type: Utilization, averageUtilization: {{ $.Values.autoscaling.cpuPercent }} } }
{{- end }}
{{- end }}
