apiVersion: apps/v1
kind: Deployment
metadata:
  name: vscode
  labels: {app.kubernetes.io/name: vscode}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: vscode}
  template:
    metadata:
      labels: {app.kubernetes.io/name: vscode}
    spec:
      nodeSelector:
        kubernetes.io/os: linux
      containers:
        - name: vscode
          image: codercom/code-server:4.96.2
          ports:
            - {name: http, containerPort: 8080}
          resources:
            requests: {cpu: "1", memory: 2Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: vscode
spec:
  selector: {app.kubernetes.io/name: vscode}
  ports:
    - {name: http, port: 80, targetPort: http}
