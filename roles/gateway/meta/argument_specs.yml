---
argument_specs:
  main:
    short_description: LiteLLM, through which the agent reaches OpenAI and Gemini
    options:
      gateway_enabled:
        description: Whether to install LiteLLM, which OpenAI and Gemini need.
        type: bool
        default: false
      gateway_port:
        description: The loopback port of that gateway.
        type: int
        default: 8473
