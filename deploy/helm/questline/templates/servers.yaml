{{- if not .Values.nats.url }}
{{- if gt (int .Values.nats.replicas) 1 }}{{ fail "the bundled NATS is one node; set nats.url for more replicas" }}{{ end }}
{{- $command := list "nats-server" "--jetstream" "--store_dir" "/data" "--port" "4222" "--http_port" "8222" }}
{{- $probe := dict "httpGet" (dict "path" "/healthz" "port" 8222) }}
---
{{ include "questline.server" (dict "root" . "part" "nats" "server" .Values.nats "command" $command "ports" (dict "client" 4222 "monitor" 8222) "probe" $probe) }}
{{- end }}
{{- if not .Values.redis.url }}
{{- $command := list "redis-server" "--dir" "/data" "--port" "6379" "--protected-mode" "no" "--appendonly" "yes" "--appendfsync" .Values.redis.appendfsync "--maxmemory-policy" "noeviction" }}
{{- $probe := dict "exec" (dict "command" (list "redis-cli" "-e" "ping")) }}
---
{{ include "questline.server" (dict "root" . "part" "redis" "server" .Values.redis "command" $command "ports" (dict "client" 6379) "probe" $probe) }}
{{- end }}
