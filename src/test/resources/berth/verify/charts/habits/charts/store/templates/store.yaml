apiVersion: apps/v1
kind: StatefulSet
metadata: {name: {{ .Chart.Name }}}
spec:
  template:
    spec:
      containers: [{name: main, image: example}]
      {{- pick .Values.primary "tolerations" "nodeSelector" "affinity" | toYaml | nindent 6 }}
