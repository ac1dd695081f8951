"""A server that has Discord and no Telegram, and then the other way round."""

import re

from tests.fakes.discord import TOKEN, FakeDiscord
from tests.roles.guest import FAKE_URLS

SKIP = "--skip-tags=firewall,updates"


def test_one_token_sets_up_discord_and_taking_it_away_removes_all(boot):
    guest = boot("discord")
    with FakeDiscord() as discord:
        guest.forward(discord.port, discord.gateway_port)
        output = guest.deploy(
            SKIP,
            brain_telegram_bot_token="",
            brain_allowed_user_ids=[],
            brain_discord_bot_token=TOKEN,
            brain_settings=FAKE_URLS | {"DISCORD_API_URL": discord.settings["DISCORD_API_URL"]},
            rollout_trial_seconds=1,
        )
        assert TOKEN not in output
        assert guest.show("bot", "LoadState") == "not-found"
        discord.wait_listening()
        discord.wait_reply(discord.say(re.search(r"/start [\w-]+", output)[0]))
        assert discord.wait_reply(discord.say("Sent in Discord"))["content"] == "OK"
        assert guest.daily.count("Sent in Discord") == 1

        guest.run(f"""
            mkdir {(folder := "/run/systemd/system/brain-discord.service.d")}
            printf '%s\\n' [Service] ExecStart= 'ExecStart=sh -c "exit 78"' >{folder}/crash.conf
            systemctl daemon-reload
            systemctl kill --signal KILL brain-discord.service
        """)
        discord.wait_sent("brain-discord.service")
        guest.run(f"rm -r {folder}; systemctl daemon-reload")
        assert discord.refused == []

    guest.deploy(SKIP, rollout_trial_seconds=1)
    assert guest.show("discord", "LoadState") == "not-found"
    assert not guest.attempt(f"grep -rlF {TOKEN} /etc").stdout
    assert "OK" in guest.say("Sent in Telegram")
