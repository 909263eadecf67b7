apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: nidhogg
spec:
  serviceName: nidhogg
  selector:
    matchLabels: {app.kubernetes.io/name: nidhogg}
  template:
    metadata:
      labels: {app.kubernetes.io/name: nidhogg}
    spec:
      containers:
        - name: nidhogg
          image: pelotech/nidhogg:v0.8.1
          args: [--config-file=/config/config.json]
          volumeMounts:
            - {name: config, mountPath: /config}
      volumes:
        - name: config
          configMap: {name: nidhogg}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: nidhogg
data:
  config.json: "{}"
