{{- define "object" }}
---
apiVersion: {{ eq .kind "Job" | ternary "batch/v1" "apps/v1" }}
kind: {{ .kind }}
metadata:
  name: {{ eq .kind "Job" | ternary "hook-image-awaiter" .component }}
  labels: {app: jupyterhub, release: demo, component: {{ .component }}}
  {{- if eq .kind "Job" }}
  annotations: {helm.sh/hook: pre-install}
  {{- end }}
spec:
  template:
    spec:
      {{- toYaml .pod | nindent 6 }}
      containers:
        - name: {{ .component }}
          image: example
          volumeMounts: [{name: secret, mountPath: /usr/local/etc/jupyterhub/secret/}]
      volumes: [{name: secret, secret: {secretName: hub}}]
{{- end }}

{{- define "purpose" -}}
weight: 100
preference:
  matchExpressions: [{key: hub.jupyter.org/node-purpose, operator: In, values: [{{ . }}]}]
{{- end }}

{{- $v := .Values }}
{{- $preferred := "preferredDuringSchedulingIgnoredDuringExecution" }}
{{- $sections := dict "hub" $v.hub "proxy" $v.proxy.chp "user-scheduler" $v.scheduling.userScheduler "image-puller" $v.prePuller.hook }}
{{- range $component, $own := $sections }}
{{- $awaiter := eq $component "image-puller" }}
{{- $pod := dict "nodeSelector" $own.nodeSelector "tolerations" (concat $v.scheduling.corePods.tolerations $own.tolerations) }}
{{- if not $awaiter }}
{{- $_ := set $pod "affinity" (dict "nodeAffinity" (dict $preferred (list (include "purpose" "core" | fromYaml)))) }}
{{- end }}
{{- range $key, $field := $own.extraPodSpec }}{{ $_ := set $pod $key $field }}{{ end }}
{{- include "object" (dict "kind" (ternary "Job" "Deployment" $awaiter) "component" $component "pod" $pod) }}
{{- end }}

{{- $tolerations := concat $v.scheduling.userPods.tolerations $v.singleuser.extraTolerations }}
{{- $node := dict }}
{{- with $v.singleuser.extraNodeAffinity.required }}
{{- $_ := set $node "requiredDuringSchedulingIgnoredDuringExecution" (dict "nodeSelectorTerms" .) }}
{{- end }}
{{- range list "hook-image-puller" "continuous-image-puller" }}
{{- $pod := dict "nodeSelector" $v.singleuser.nodeSelector "tolerations" (concat $tolerations $v.prePuller.extraTolerations) "affinity" (dict "nodeAffinity" $node) }}
{{- include "object" (dict "kind" "DaemonSet" "component" . "pod" $pod) }}
{{- end }}
{{- if $v.scheduling.userPlaceholder.enabled }}
{{- $_ := set $node $preferred (prepend $v.singleuser.extraNodeAffinity.preferred (include "purpose" "user" | fromYaml)) }}
{{- $pod := dict "nodeSelector" $v.singleuser.nodeSelector "tolerations" $tolerations "affinity" (dict "nodeAffinity" $node) }}
{{- include "object" (dict "kind" "StatefulSet" "component" "user-placeholder" "pod" $pod) }}
{{- end }}
---
apiVersion: v1
kind: Secret
metadata: {name: hub}
data:
  values.yaml: {{ toYaml $v | b64enc }}
  token: {{ randAlphaNum 32 | b64enc }}
