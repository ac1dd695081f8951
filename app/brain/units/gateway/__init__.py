"""`brain-gateway`: becomes LiteLLM, which translates our requests for OpenAI and Gemini."""

import os
import select
from pathlib import Path

from brain import settings
from brain.agent.models import providers
from brain.units.runtime.sockets import inherited_listener


def main() -> None:
    loaded, listener = settings.load(), inherited_listener()
    env = {
        "LANG": "C.UTF-8",
        "CONFIG_FILE_PATH": str(Path(__file__).with_name("gateway.yaml")),
        "BRAIN_GATEWAY_KEY": providers.gateway_key(loaded),
        # Otherwise it reads any .env above its own folder, such as ours.
        "LITELLM_MODE": "PRODUCTION",
        "PYTHON_DOTENV_DISABLED": "1",
        # It calls the providers and nobody else.
        "LITELLM_LOCAL_MODEL_COST_MAP": "True",
        "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS": "True",
        "LITELLM_LOCAL_AUTOROUTER_PRESETS": "True",
        "LITELLM_LOCAL_BLOG_POSTS": "True",
        "LITELLM_LOCAL_POLICY_TEMPLATES": "True",
        "DISABLE_ADMIN_UI": "True",
        "NO_DOCS": "True",
        # Its errors quote the conversation.
        "LITELLM_LOG": "CRITICAL",
        **loaded.proxy_variables,
        "AIOHTTP_TRUST_ENV": "True",
    }
    for provider, key in providers.gateway_keys(loaded).items():
        env[f"BRAIN_{provider.upper()}_KEY"] = key
        if url := providers.url_of(loaded, provider):
            env[f"BRAIN_{provider.upper()}_URL"] = url
    # It takes hundreds of megabytes, so it starts only for its first caller, who waits meanwhile.
    select.select([listener], [], [])
    python = str(providers.gateway_python(loaded))
    server = ["uvicorn", "litellm.proxy.proxy_server:app", "--fd", "0", "--log-level", "critical"]
    os.execve(python, [python, "-I", "-m", *server], env)
