---
# Each entry becomes brain-NAME.service. They are started in this order.
#
#   description  what `systemctl status` shows
#   memory       its limit in MB
#   agent        runs as brain-agent and reads no settings; otherwise it runs as brain
#   user         another user to run as, with none of our settings
#   command      in place of `brain unit NAME`
#   type         in place of `notify`, which comes with a watchdog
#   secrets      the credentials that it gets, if they are set
#   reads        files beside the settings that restart it when they change
#   writes       the folders that it may write
#   after        units that it wants, and starts after
#   wants_all    starts whatever should run and does not
#   socket       lines for brain-NAME.socket, which arrives on its standard input
#   when_called  is started by the first caller of that socket, and ends by itself when idle
#   timer        lines for brain-NAME.timer, which starts it; otherwise it always runs
#   on_demand    is started only by another unit, or by the rollout
#   trial        an on-demand service that must succeed before a rollout starts this one
#   extras       may load local models, and gets room for them when they are installed
#   jit          may run programs that generate code
#   service      further lines for [Service]
#   enabled      false removes it
units_services:
  tmux:
    description: terminal in which Claude Code runs
    memory: 1100
    agent: true
    type: exec
    writes: "{{ [brain_paths.agent] + brain_workspace_folders }}"
    jit: "{{ brain_mcp_servers | length + brain_workspace_folders | length > 0 }}"
    service:
      - RuntimeDirectory={{ brain_paths.tmux_socket | dirname | basename }}
      - RuntimeDirectoryMode=0700
      # tmux would have it record each pane as a login, and it would log an error each time.
      - InaccessiblePaths=-/usr/lib/{{ ansible_facts.architecture }}-linux-gnu/utempter
      - ExecStartPost=/bin/sh -c 'until [ -S {{ brain_paths.tmux_socket }} ]; do sleep .05; done'

  pane:
    description: driver that types into Claude Code
    memory: 150
    agent: true
    writes: ["{{ brain_paths.agent }}"]
    after: [brain-tmux.service]
    socket: ["ListenStream={{ brain_paths.pane_socket }}", SocketUser=brain, SocketMode=0600]

  gateway:
    description: gateway to OpenAI and Gemini
    enabled: "{{ gateway_enabled }}"
    memory: 900
    type: exec
    jit: true
    secrets: [MODEL_KEY, OPENAI_API_KEY, GEMINI_API_KEY]
    socket: ["ListenStream=127.0.0.1:{{ gateway_port }}", NoDelay=yes]
    service:
      - InaccessiblePaths={{ brain_paths.state }} {{ brain_paths.handover }} {{ brain_vault_path }}

  trial:
    description: trial start of Claude Code
    on_demand: true
    memory: 600
    type: oneshot
    extras: true
    secrets: "{{ units_session_secrets }}"
    writes: ["{{ brain_paths.state }}", "{{ brain_paths.handover }}", "{{ brain_vault_path }}"]
    after: [brain-tmux.service, brain-pane.socket]

  session:
    description: chat session
    trial: trial
    memory: 600
    extras: true
    secrets: "{{ units_session_secrets }}"
    reads: [mcp-config.json]
    writes: ["{{ brain_paths.state }}", "{{ brain_paths.handover }}", "{{ brain_vault_path }}"]
    after: [brain-tmux.service, brain-pane.socket]
    socket: ["ListenStream=127.0.0.1:{{ units_session_port }}", NoDelay=yes]

  jobs:
    description: reminders and jobs
    memory: 900
    extras: true
    secrets: >-
      {{ units_session_secrets + ['CALENDAR_URLS', 'DEEPGRAM_API_KEY']
         + ([] if brain_bots else ['HEARTBEAT_URL']) }}
    reads: [mcp-config.json]
    writes: ["{{ brain_paths.state }}", "{{ brain_paths.handover }}", "{{ brain_vault_path }}"]
    after: [brain-tmux.service, brain-pane.socket]
    socket: ["ListenStream=127.0.0.1:{{ units_jobs_port }}", NoDelay=yes]

  web:
    description: web app
    when_called: true
    memory: 900
    extras: true
    secrets: [DEEPGRAM_API_KEY, OBSIDIAN_API_KEY]
    writes: ["{{ brain_paths.state }}", "{{ brain_vault_path }}"]
    socket: ["ListenStream=127.0.0.1:{{ web_port }}", NoDelay=yes]
    # For uploads: /tmp may be in memory.
    service: [Environment=TMPDIR=/var/tmp]

  caddy:
    description: HTTPS for the web app
    enabled: "{{ web_caddy_enabled }}"
    memory: 200
    user: caddy
    type: exec
    reads: [caddy.conf]
    command: /usr/bin/caddy run --adapter caddyfile --config %d/Caddyfile
    service:
      - LoadCredential=Caddyfile:{{ web_caddyfile }}
      - StateDirectory={{ brain_paths.caddy | basename }}
      - StateDirectoryMode=0700
      - Environment=HOME={{ brain_paths.caddy }}
      - CapabilityBoundingSet=CAP_NET_BIND_SERVICE
      - AmbientCapabilities=CAP_NET_BIND_SERVICE

  sync:
    description: vault sync
    memory: 500
    secrets: [OBSIDIAN_API_KEY]
    writes: ["{{ brain_paths.state }}", "{{ brain_vault_path }}"]

  nightly:
    description: nightly pass
    enabled: "{{ units_times.NIGHTLY_TIME != 'off' }}"
    memory: 700
    extras: true
    secrets: [OBSIDIAN_API_KEY]
    writes: ["{{ brain_paths.state }}", "{{ brain_vault_path }}"]
    after: [brain-jobs.service]
    timer: ["OnCalendar={{ units_times.NIGHTLY_TIME }} {{ brain_timezone }}", Persistent=true]

  doctor:
    description: daily health report
    enabled: "{{ units_times.DOCTOR_TIME != 'off' }}"
    memory: 400
    secrets: [TELEGRAM_BOT_TOKEN, DISCORD_BOT_TOKEN, DEEPGRAM_API_KEY]
    writes: ["{{ brain_paths.state }}", "{{ brain_vault_path }}"]
    after: [brain-session.service, brain-jobs.service, brain-bot.service, brain-discord.service]
    timer: ["OnCalendar={{ units_times.DOCTOR_TIME }} {{ brain_timezone }}", Persistent=true]

  syncthing:
    description: Syncthing
    enabled: "{{ syncthing_enabled }}"
    memory: 400
    type: exec
    reads: [syncthing.xml]
    command: /usr/bin/syncthing serve --no-restart --no-upgrade --home {{ syncthing_home }}
    writes: ["{{ syncthing_home }}", "{{ brain_vault_path }}"]
    service:
      - ExecStartPre=/usr/bin/install -m 600 {{ syncthing_config }} {{ syncthing_home }}/config.xml
      - InaccessiblePaths={{ brain_paths.state }} {{ brain_paths.handover }}
      - RestrictAddressFamilies=AF_NETLINK
      # It names notes as it works.
      - StandardOutput=truncate:{{ syncthing_home }}/log

  backup:
    description: backup
    enabled: "{{ backup_enabled }}"
    memory: 600
    type: oneshot
    command: "{{ backup_script }} save"
    writes: "{{ [brain_paths.state] + backup_local_folders }}"
    timer: ["OnCalendar={{ backup_schedule }} {{ brain_timezone }}", Persistent=true]
    service:
      - LoadCredential=restic-key:{{ backup_folder }}/restic-key
      - LoadCredential=restic-environment:{{ backup_folder }}/restic-environment
      # For the doctor: systemd forgets a failure at a reboot.
      - >-
        ExecStopPost=/bin/sh -c '[ $$SERVICE_RESULT = success ]
        || touch {{ brain_paths.state }}/backup.failed'
      - TimeoutStartSec=6h
      - Nice=10

  chat-copy:
    description: encrypted copy in the admin's chat
    enabled: "{{ backup_to_chat }}"
    memory: 400
    type: oneshot
    secrets: [TELEGRAM_BOT_TOKEN]
    writes: ["{{ brain_paths.state }}"]
    # It sends once a day. The early tries are for an owner who has just opened the pairing link.
    timer: [OnCalendar=hourly, OnActiveSec=10min, OnActiveSec=30min]
    service:
      - LoadCredential=restic-key:{{ backup_folder }}/restic-key
      - TimeoutStartSec=30min
      - Nice=10

  # Its whole work is to want the others: one that systemd gave up on gets another try.
  revive:
    description: retry of services that gave up
    memory: 20
    type: oneshot
    command: /bin/true
    wants_all: true
    timer: [OnCalendar=hourly]

  alert@:
    description: alert about %i
    on_demand: true
    memory: 200
    type: oneshot
    secrets: [TELEGRAM_BOT_TOKEN, DISCORD_BOT_TOKEN]
    writes: ["{{ brain_paths.state }}"]

  # The bots are last, so that a release takes no message until the rest of it has started.
  bot:
    description: Telegram bot
    enabled: "{{ 'telegram' in brain_bots }}"
    memory: 900
    extras: true
    secrets: [TELEGRAM_BOT_TOKEN, DEEPGRAM_API_KEY, HEARTBEAT_URL, OBSIDIAN_API_KEY]
    writes: ["{{ brain_paths.state }}", "{{ brain_vault_path }}"]

  discord:
    description: Discord bot
    enabled: "{{ 'discord' in brain_bots }}"
    memory: 900
    extras: true
    secrets: [DISCORD_BOT_TOKEN, DEEPGRAM_API_KEY, HEARTBEAT_URL, OBSIDIAN_API_KEY]
    writes: ["{{ brain_paths.state }}", "{{ brain_vault_path }}"]

units_session_secrets:
  - MODEL_KEY
  - ANTHROPIC_API_KEY
  - DEEPSEEK_API_KEY
  - OPENAI_API_KEY
  - GEMINI_API_KEY
  - TAVILY_API_KEY
  - OBSIDIAN_API_KEY
units_times: "{{ brain_checked.defaults | combine(brain_checked.plain) }}"
units_extras_memory: 1200
