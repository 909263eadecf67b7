apiVersion: apps/v1
kind: Deployment
metadata: {name: onyxia-web, namespace: onyxia}
spec:
  selector:
    matchLabels: {app: onyxia-web}
  template:
    metadata:
      labels: {app: onyxia-web}
    spec:
      containers:
        - name: web
          image: inseefrlab/onyxia-web:4.30.0
