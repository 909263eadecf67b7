{{- $files := dict }}
{{- if .Values.api.schemas.enabled }}
{{- range .Values.api.schemas.files }}
{{- $_ := set $files (print "default/" .relativePath) .content }}
{{- end }}
{{- range $role := .Values.api.schemas.roles }}
{{- range .files }}
{{- $_ := set $files (print "role/" $role.roleName "/" .relativePath) .content }}
{{- end }}
{{- end }}
{{- end }}
{{- range $part := list "api" "web" }}
{{- $own := get $.Values $part }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: {{ $.Release.Name }}-onyxia-{{ $part }}}
spec:
  template:
    metadata: {labels: {{ $own.podLabels | default dict | toJson }}}
    spec:
      {{- with pick $own "tolerations" "nodeSelector" "affinity" }}
      {{- toYaml . | nindent 6 }}
      {{- end }}
      volumes: [{name: schemas, configMap: {name: schemas}}]
      containers:
        - name: {{ $part }}
          image: inseefrlab/onyxia-{{ $part }}:v4.0.0
          {{- if and $files (eq $part "api") }}
          env:
            - {name: external.schema.directory, value: /schemas/default/}
            - {name: role.schema.directory, value: /schemas/role/}
          volumeMounts:
            {{- range keys $files | sortAlpha }}
            - {name: schemas, mountPath: /schemas/{{ . }}, subPath: {{ replace "/" "." . }}}
            {{- end }}
          {{- end }}
{{- end }}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: schemas}
data:
  {{- range $path, $content := $files }}
  {{ replace "/" "." $path }}: {{ toJson $content }}
  {{- end }}
