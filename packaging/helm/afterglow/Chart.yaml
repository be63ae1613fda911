apiVersion: v2
name: afterglow
description: A history server for Apache Spark
type: application
version: 0.1.0
appVersion: "0.1.0"
kubeVersion: ">=1.25.0-0"
keywords: [spark, history-server]
