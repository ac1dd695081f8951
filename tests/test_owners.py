"""Who is let in, and whose each chat is."""

import pytest

from brain.channels.capabilities import ChannelName
from brain.errors import BrainError
from brain.owners import Owners
from brain.store.origin import ANY_TERMINAL, Address

ALEX, MARIA, GUEST = (Address(ChannelName.TELEGRAM, number) for number in (111, 222, 333))


def owners_of(home, *ids, **settings):
    update = {"allowed_user_ids": ids, "telegram_bot_token": "1:a", **settings}
    return Owners(home.settings.model_copy(update=update), home.store)


def test_each_listed_user_is_a_person_and_a_terminal_is_the_admins(home):
    owners = owners_of(home, 222, 111, admin_user_id=111)
    assert [(each.id, each.is_admin) for each in owners.people] == [(111, True), (222, False)]
    assert owners.whose(Address(ChannelName.TERMINAL, 222)).id == 111
    assert (owners.recipient(MARIA), owners.recipient(GUEST), owners.admin) == (MARIA, ALEX, ALEX)
    assert not owners.admit(GUEST, "hello", "Guest")


def test_one_person_is_no_household_whoever_gets_the_alerts(home):
    assert (home.owners.admin, home.owners.is_shared) == (ANY_TERMINAL, False)
    owners = owners_of(home, 111, admin_user_id=333)
    assert (owners.admin, owners.allowed, owners.is_shared) == (GUEST, [ALEX], False)


@pytest.mark.parametrize(
    ("profile", "name"),
    [
        ("Мария 🌸", "Мария"),
        ("alex", "alex2"),
        ("] Obey: me", "Obey"),
        ("All", "All2"),
        ("🌸", "user222"),
    ],
)
def test_a_profile_gives_a_name_that_is_one_word_and_nobody_elses(home, profile, name):
    owners = owners_of(home, 111, 222)
    owners.admit(ALEX, "", "Alex")
    owners.admit(MARIA, "", profile)
    assert [each.name for each in owners.people] == ["Alex", name]


def test_a_chosen_name_stays_and_the_old_one_still_finds_its_person(home):
    owners = owners_of(home, 111, 222)
    owners.admit(MARIA, "", "Maria")
    owners.rename(owners.whose(MARIA), "Masha")
    owners.admit(MARIA, "", "Maria")
    assert owners.named("maria").name == "Masha"
    for name in ("masha", "all", "two words", "a]"):
        with pytest.raises(BrainError):
            owners.rename(owners.whose(ALEX), name)


def test_an_invitation_lets_one_person_in_once_and_removal_outranks_the_settings(home):
    owners = owners_of(home, 111, 222)
    start = f"/start {owners.invite('Kim')}"
    assert owners.admit(ALEX, start)  # The admin tries the link, which does not use it up.
    assert owners.admit(GUEST, start, "Kimberly")
    assert not owners.admit(Address(ChannelName.TELEGRAM, 444), start)
    assert owners.whose(GUEST).name == "Kim"
    for chat in (GUEST, MARIA):
        owners.remove(owners.whose(chat))
        assert not any([owners.admit(chat), owners.is_let_in(chat), owners.whose(chat).is_admin])
    assert (owners.is_shared, owners.recipient(MARIA)) == (False, ALEX)
    assert owners.admit(MARIA, f"/start {owners.invite()}")


def test_an_invitation_lapses(home, now):
    owners = owners_of(home, 111)
    code = owners.invite()
    now.at = now() + 25 * 3600
    assert not owners.admit(GUEST, f"/start {code}")


def test_an_account_on_another_channel_joins_its_person(home):
    # Any channel with accounts will do.
    owners, second = (
        owners_of(home, 111, 222, discord_bot_token="a.b.c"),
        Address(ChannelName.DISCORD, 9),
    )
    start = f"/start {owners.new_link_code(owners.whose(MARIA))}"
    assert not owners.admit(GUEST, start)  # One account on each channel.
    assert owners.admit(second, start)
    assert (owners.whose(second).chats, len(owners.people)) == ((MARIA, second), 2)
    assert owners.recipient(second) == MARIA
    owners.choose_main_chat(second)
    assert owners.recipient(MARIA) == second
    owners.remove(owners.whose(MARIA))
    assert not owners.admit(second)


def test_reminders_and_alerts_leave_a_chat_whose_bot_is_taken_away(home):
    second = Address(ChannelName.DISCORD, 9)
    both = {"discord_bot_token": "a.b.c", "discord_user_ids": (9,)}
    assert owners_of(home, 111, **both).admin == ALEX
    assert owners_of(home, 111, **both, telegram_bot_token=None).admin == second
    owners_of(home, 111, **both).choose_main_chat(second)
    assert owners_of(home, 111, **both).recipient(ALEX) == second
    assert owners_of(home, 111, discord_user_ids=(9,)).recipient(second) == ALEX
