---
brain_checkout: "{{ role_path | dirname | dirname }}"

brain_paths:
  program: /opt/brain
  settings: /etc/brain
  credentials: /etc/brain/credentials
  state: /var/lib/brain
  handover: /var/lib/brain-handover
  agent: /var/lib/brain-agent
  pane_socket: /run/brain-pane.sock
  tmux_socket: /run/brain-agent/tmux.sock
  units: /etc/systemd/system
  command: /usr/local/bin/brain
  syncthing: /var/lib/brain-syncthing
  caddy: /var/lib/brain-caddy

# False with only `--tags firewall` or `updates`, on which no service depends.
brain_services_wanted: "{{ ansible_run_tags | difference(['firewall', 'updates']) | length > 0 }}"

# The chat apps that have a token.
brain_bots: >-
  {{ {'telegram': brain_telegram_bot_token, 'discord': brain_discord_bot_token}
     | dict2items | selectattr('value') | map(attribute='key') | list }}

# The settings that the playbook makes itself, and `brain_settings` cannot.
brain_own_settings:
  VAULT_PATH: "{{ brain_vault_path }}"
  RUNTIME_DIR: "{{ brain_paths.state }}"
  AGENT_HOME: "{{ brain_paths.agent }}"
  HANDOVER_DIR: "{{ brain_paths.handover }}"
  PANE_SOCKET: "{{ brain_paths.pane_socket }}"
  TMUX_SOCKET: "{{ brain_paths.tmux_socket }}"
  TZ: "{{ brain_timezone }}"
  ALLOWED_USER_IDS: "{{ brain_allowed_user_ids }}"
  TELEGRAM_BOT_TOKEN: "{{ brain_telegram_bot_token }}"
  DISCORD_BOT_TOKEN: "{{ brain_discord_bot_token }}"
  DISCORD_USER_IDS: "{{ brain_discord_user_ids or '' }}"
  # Left empty, it would mean Telegram.
  SERVER_BOTS: "{{ brain_bots | join(',') or 'web' }}"
  DEEPGRAM_API_KEY: "{{ brain_deepgram_api_key }}"
  MODEL_KEY: "{{ brain_model_key }}"
  CALENDAR_URLS: "{{ [brain_calendar_urls] | flatten | join(',') }}"
  WORKSPACE_FOLDERS: "{{ brain_workspace_folders | join(',') }}"
  WEB_PORT: "{{ web_port }}"
  WEB_URL: "{{ 'https://' ~ web_domain if web_domain else '' }}"
  GATEWAY_DIR: "{{ gateway_folder if gateway_enabled | bool else '' }}"
  GATEWAY_URL: "{{ 'http://127.0.0.1:' ~ gateway_port if gateway_enabled | bool else '' }}"

brain_values: >-
  {{ brain_settings | combine(brain_keys, brain_own_settings) | dict2items
     | rejectattr('value', 'in', ['', none]) | items2dict }}

# The lines that every unit has, the firewall's too.
brain_sandbox: |-
  NoNewPrivileges=yes
  ProtectSystem=strict
  ProtectHome=yes
  PrivateDevices=yes
  ProtectKernelTunables=yes
  ProtectKernelModules=yes
  ProtectKernelLogs=yes
  ProtectControlGroups=yes
  ProtectClock=yes
  ProtectHostname=yes
  ProtectProc=invisible
  ProcSubset=pid
  RestrictSUIDSGID=yes
  RestrictRealtime=yes
  RestrictNamespaces=yes
  LockPersonality=yes
  MemoryDenyWriteExecute=yes
  SystemCallArchitectures=native
  SystemCallErrorNumber=EPERM
  SystemCallFilter=@system-service
  SystemCallFilter=~@privileged @resources
  UMask=0027
