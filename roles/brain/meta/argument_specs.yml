---
argument_specs:
  main:
    short_description: The owner's variables, checked on the controller, and the server's layout
    options:
      brain_telegram_bot_token:
        description: The token from @BotFather. Required without Discord or a `web_domain`.
        default: ""
        no_log: true
      brain_timezone:
        description: The owner's IANA time zone, such as Europe/Berlin. Required.
        default: ""
      brain_allowed_user_ids:
        description: The numeric Telegram ids that may use the bot. The first gets the alerts.
        type: list
        default: []
      brain_discord_bot_token:
        description: The token of a Discord bot. Without one, there is no Discord service.
        default: ""
        no_log: true
      brain_discord_user_ids:
        description: The numeric Discord ids that may use that bot. The first is the admin's.
        type: list
        default: []
      brain_deepgram_api_key:
        description: A Deepgram key, for voice notes.
        default: ""
        no_log: true
      brain_model_key:
        description: A token from `claude setup-token`, or the provider's API key.
        default: ""
        no_log: true
      brain_calendar_urls:
        description: The secret addresses of your calendars' ICS feeds.
        type: list
        default: []
        no_log: true
      brain_settings:
        description: Any other setting by its name. Keys among them become credentials.
        type: dict
        default: {}
        no_log: true
      brain_keys:
        description: Any other secret setting by its name, for `make secrets`.
        type: dict
        default: {}
        no_log: true
      brain_mcp_servers:
        description: Further MCP servers, as under `mcpServers` in `mcp-config.json`.
        type: dict
        default: {}
        no_log: true
      brain_workspace_folders:
        description: The only folders that `/add-dir` reaches. The agent's user is given them.
        type: list
        elements: str
        default: []
      brain_extras:
        description: Whether to install local speech and embeddings.
        type: bool
        default: false
      brain_vault_path:
        description: The vault's folder on the server.
        default: /srv/brain/vault
