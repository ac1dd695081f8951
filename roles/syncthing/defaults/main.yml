---
syncthing_devices: {}
syncthing_address: 0.0.0.0
syncthing_port: 22000
