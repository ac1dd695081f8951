from pathlib import Path

import pytest
import yaml
from jinja2 import Template


@pytest.mark.parametrize(("debian", "is_needed"), [("12", False), ("13", True)])
def test_old_names_of_time_zones_are_installed_where_they_are_a_package(debian, is_needed):
    file = Path(__file__).parents[2] / "roles/host/vars/main.yml"
    zones = [each for each in yaml.safe_load(file.read_text())["host_packages"] if "tz" in each]
    installed = Template(" ".join(zones)).render(
        ansible_facts={"distribution_major_version": debian}
    )
    assert ("tzdata-legacy" in installed) is is_needed
