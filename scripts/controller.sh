#!/bin/sh
# Installs Ansible into .controller, on Linux or a Mac.
exec "$(dirname "$0")/environment.sh" Ansible .controller requirements/controller.txt
