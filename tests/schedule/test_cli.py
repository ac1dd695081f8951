import json


def test_jobs_are_managed_from_the_shell_with_nothing_running(install):
    def jobs(*arguments):
        done = install.cli("jobs", *arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    assert "Thursday 2099-01-08 15:00" in jobs("add", "--say", "Call", "--at", "2099-01-08T15:00")
    jobs("edit", "1", "--cron", "0 9 * * 1", "--tz", "Asia/Tokyo")
    assert (
        jobs("next", "1", "--after", "2027-01-01", "--count", "1") == "2027-01-04T09:00:00+09:00\n"
    )
    assert "paused" in jobs("pause", "1")
    assert "Monday" in jobs("enable", "1")
    jobs("remove", "1")
    assert jobs() == "Nothing is scheduled.\n"
    install.cli("undo")
    (job,) = json.loads(jobs("list", "--json"))
    assert (job["id"], job["text"], job["timing"]["cron"]) == (1, "Call", "0 9 * * 1")

    refused = install.cli("jobs", "add", "--say", "Call", "--every", "5")
    assert refused.returncode == 1
    assert refused.stderr == "brain: The interval is too short. The least is 60 s.\n"


def test_a_preview_needs_no_settings(install):
    arguments = ["--tz", "Europe/Berlin", "--after", "2027-10-30T12:00:00+02:00", "--count", "2"]
    env = {"HOME": install.env["HOME"]}
    done = install.cli("jobs", "next", "--cron", "30 2 * * *", *arguments, env=env)
    assert done.stdout.split() == ["2027-10-31T02:30:00+02:00", "2027-11-01T02:30:00+01:00"]
