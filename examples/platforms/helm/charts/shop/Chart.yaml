apiVersion: v2
name: shop
version: 1.4.0
description: A small chart to try berth on.
