---
argument_specs:
  main:
    short_description: Syncthing, which shares the vault with devices that have no git
    options:
      syncthing_devices:
        description: A name for each device, and its Syncthing id. Without any, Syncthing is off.
        type: dict
        default: {}
      syncthing_address:
        description: The address on which Syncthing listens, such as that of a VPN.
        type: str
        default: 0.0.0.0
      syncthing_port:
        description: The TCP port on which Syncthing listens. The firewall opens it.
        type: int
        default: 22000
