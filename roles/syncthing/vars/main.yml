---
syncthing_enabled: "{{ syncthing_devices | length > 0 }}"
syncthing_packages: [syncthing]
syncthing_home: "{{ brain_paths.syncthing }}"
# Syncthing rewrites its own config.xml, so each start takes a fresh copy of this one.
syncthing_config: "{{ brain_paths.settings }}/syncthing.xml"
