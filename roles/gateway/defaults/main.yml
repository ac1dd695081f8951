---
gateway_enabled: false
gateway_port: 8473
