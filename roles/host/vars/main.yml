---
host_packages:
  - ca-certificates
  - curl
  - dbus
  - fonts-dejavu-core
  - git
  - git-lfs
  - openssh-client
  - poppler-utils
  - python3-setuptools
  - python3-venv
  - python3-wheel
  - sqlite3
  - [tesseract-ocr, tesseract-ocr-rus, tesseract-ocr-tur, tesseract-ocr-uzb, tesseract-ocr-uzb-cyrl]
  - tmux
  - tzdata
  # From Debian 13 on, zones such as Europe/Kiev and US/Eastern are in a package of their own.
  - "{{ ['tzdata-legacy'] if ansible_facts.distribution_major_version != '12' else [] }}"
  - "{{ host_extra_packages }}"
  # Those of the optional roles too, since each run of apt takes seconds.
  - "{{ backup_packages if backup_enabled | bool else [] }}"
  - "{{ firewall_packages if firewall_enabled | bool else [] }}"
  - "{{ syncthing_packages if syncthing_enabled | bool else [] }}"
  - "{{ updates_packages if updates_enabled | bool else [] }}"

host_users: {brain: "{{ brain_paths.state }}", brain-agent: "{{ brain_paths.agent }}"}
host_accounts: "{{ ansible_facts.getent_passwd }}"

host_found: "{{ host_measured.stdout | from_yaml }}"
host_systemd: "{{ host_found.systemd }}"
host_oldest_versions: {Debian: "12", Ubuntu: "24.04"}
# In MB. A server that is sold as 1 GB reports about 960.
host_memory_needed: "{{ 1800 if brain_extras | bool or gateway_enabled | bool else 900 }}"
host_disk_needed: "{{ 1000 if host_found.installed else 2000 }}"

host_parents: >-
  {{ ([brain_vault_path] + brain_workspace_folders + backup_local_folders) | map('dirname') }}
host_folders:
  - {path: "{{ brain_paths.state }}", owner: brain, mode: "0700"}
  - {path: "{{ brain_paths.agent }}", owner: brain-agent, mode: "0700"}
  - {path: "{{ brain_paths.handover }}", owner: brain, mode: "2750"}
  - {path: "{{ brain_vault_path }}", owner: brain, mode: "2750"}
  - {path: "{{ brain_paths.settings }}", owner: root, mode: "0750"}
  - {path: "{{ brain_paths.credentials }}", owner: root, mode: "0700"}
