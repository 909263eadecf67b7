{{- /* Defaults of its own; a preset that any affinity replaces; a merge that changes the global. */}}
{{- $preset := dict "podAntiAffinity" (dict "preferredDuringSchedulingIgnoredDuringExecution" (list (dict "weight" 1 "podAffinityTerm" (dict "topologyKey" "zone")))) }}
{{- $pod := dict "tolerations" .Values.server.tolerations "affinity" (.Values.server.affinity | default $preset) }}
{{- $_ := set $pod "nodeSelector" (merge (.Values.global.nodeSelector | default dict) .Values.server.nodeSelector) }}
{{- include "object" (dict "kind" "Deployment" "name" "server" "pod" $pod "checksum" (toJson .Values.server | sha256sum)) }}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: server}
data: {settings: {{ omit .Values.server "password" | toJson | quote }}}
---
apiVersion: v1
kind: Secret
metadata: {name: server}
data: {token: {{ randAlphaNum 24 | b64enc }}}
{{- if eq .Values.server.password "wrong" "CANARY" }}
{{- fail (printf "the password %s is too weak" .Values.server.password) }}
{{- end }}
