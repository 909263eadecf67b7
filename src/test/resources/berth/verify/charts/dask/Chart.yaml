apiVersion: v2
name: dask
version: 1.0.0
