apiVersion: v2
name: binder
version: 1.0.0
