import pytest

from brain.agent.claude.hooks import Cause, StopFailure


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("server_error", "API Error: 503 unavailable.", Cause.OVERLOADED),
        ("server_error", "API Error: 500 Internal server error", Cause.SERVICE),
        ("server_error", "Request timed out", Cause.SERVICE),
        ("rate_limit", "Server is temporarily limiting requests", Cause.OVERLOADED),
        ("rate_limit", "You've hit your limit · resets 6:45am (UTC)", Cause.LIMITED),
        ("rate_limit", "You're out of extra usage · resets 7pm", Cause.LIMITED),
        ("rate_limit", "temporarily limiting · You exceeded your current quota", Cause.BILLING),
        ("billing_error", "Credit balance is too low", Cause.BILLING),
        ("unknown", "400 Third-party apps now draw from your extra usage", Cause.BILLING),
        ("unknown", "API Error: 402 Payment Required", Cause.BILLING),
        ("unknown", "400 User location is not supported for the API use.", Cause.REGION),
        ("authentication_failed", "403 Country, region, or territory not supported", Cause.REGION),
        ("authentication_failed", "Not logged in · Please run /login", Cause.LOGGED_OUT),
        ("unknown", "400 API key not valid. Please pass a valid API key.", Cause.LOGGED_OUT),
        ("unknown", "400 The supported API model names are deepseek-flash or", Cause.NO_MODEL),
        ("unknown", "400 The model `gpt-5` has been deprecated", Cause.NO_MODEL),
        ("unknown", "400 litellm.ContentPolicyViolationError", Cause.REFUSED),
        ("invalid_request", "Prompt is too long", Cause.REJECTED),
        ("unknown", "API Error: 400 messages.3: Could not process image", Cause.REJECTED),
    ],
)
def test_a_failure_is_classed_by_what_the_owner_must_do(name, text, cause):
    assert StopFailure(error=name, last_assistant_message=text).cause is cause
