{{- range $part, $kind := dict "server" "Deployment" "agent" "DaemonSet" }}
---
apiVersion: apps/v1
kind: {{ $kind }}
metadata: {name: {{ $part }}}
spec:
  template:
    spec:
      containers: [{name: main, image: example}]
      {{- with pick (get $.Values $part) "tolerations" "nodeSelector" "affinity" }}
      {{- toYaml . | nindent 6 }}
      {{- end }}
{{- end }}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {json: {{ toJson .Values.settings | quote }}}
