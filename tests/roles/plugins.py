"""Imports a role's Python as Ansible would."""

import importlib.util

import ansible.module_utils

from tests.roles.guest import CHECKOUT

ansible.module_utils.__path__.append(str(CHECKOUT / "roles/rollout/module_utils"))


def load(path):
    spec = importlib.util.spec_from_file_location(path.rpartition("/")[2], CHECKOUT / f"{path}.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
