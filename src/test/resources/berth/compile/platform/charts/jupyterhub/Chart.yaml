apiVersion: v2
name: jupyterhub
version: 4.3.3
description: A test chart that keeps only how values become placement.
