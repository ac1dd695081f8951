# LiteLLM's settings. Each key comes from the environment, and is bound to its own provider.
model_list:
  - model_name: openai/*
    litellm_params:
      model: openai/*
      api_key: os.environ/BRAIN_OPENAI_KEY
      api_base: os.environ/BRAIN_OPENAI_URL
  - model_name: gemini/*
    litellm_params:
      model: gemini/*
      api_key: os.environ/BRAIN_GEMINI_KEY
      api_base: os.environ/BRAIN_GEMINI_URL
litellm_settings:
  telemetry: false
  disable_hf_tokenizer_download: true
  # Claude Code sends settings that only Anthropic knows.
  drop_params: true
  callbacks: gateway_hooks.loose_tools
  # The one API that OpenAI-compatible servers have too. GPT-6 gets the Responses API regardless.
  use_chat_completions_url_for_anthropic_messages: true
router_settings:
  # Claude Code retries, and one failure must not shut the only route.
  num_retries: 0
  disable_cooldowns: true
general_settings:
  master_key: os.environ/BRAIN_GATEWAY_KEY
