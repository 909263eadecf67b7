apiVersion: apps/v1
kind: StatefulSet
metadata: {name: nidhogg}
spec:
  template:
    metadata: {annotations: {{ toJson .Values.podAnnotations }}}
    spec:
      {{- pick .Values "tolerations" "nodeSelector" | toYaml | nindent 6 }}
      containers:
        - name: nidhogg
          image: pelotech/nidhogg:v0.8.1
          volumeMounts: [{name: config, mountPath: /config}]
      volumes: [{name: config, configMap: {name: nidhogg}}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: nidhogg}
data: {config.json: {{ toJson .Values.configuration | quote }}}
