"""Changes requests inside LiteLLM, which loads this file in its own environment."""

from typing import Any

from litellm.integrations.custom_logger import CustomLogger  # type: ignore[import-not-found]


class _LooseTools(CustomLogger):  # type: ignore[misc]
    async def async_pre_call_hook(self, data: dict[str, Any], **_: object) -> dict[str, Any]:
        """Turn off strict mode, in which OpenAI would fill in every optional argument."""
        if data.get("model", "").startswith("openai/gpt-"):
            for tool in data.get("tools", []):
                tool["strict"] = False
        return data


loose_tools = _LooseTools()
