# Cut down to what bears on placement. For an instance that runs, use Onyxia's chart.
apiVersion: apps/v1
kind: Deployment
metadata: {name: onyxia-api, namespace: onyxia}
spec:
  selector:
    matchLabels: {app: onyxia-api}
  template:
    metadata:
      labels: {app: onyxia-api}
    spec:
      containers:
        - name: api
          image: inseefrlab/onyxia-api:v4.0.0
