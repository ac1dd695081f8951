---
brain_telegram_bot_token: ""
brain_timezone: ""
brain_allowed_user_ids: []
brain_discord_bot_token: ""
brain_discord_user_ids: []
brain_deepgram_api_key: ""
brain_model_key: ""
brain_calendar_urls: []
brain_settings: {}
brain_keys: {}
brain_mcp_servers: {}
brain_workspace_folders: []
brain_extras: false
brain_vault_path: /srv/brain/vault
