#!/bin/sh
# Installs LiteLLM into .gateway. It is large and has pins of its own, so it stays out of .venv.
exec "$(dirname "$0")/environment.sh" LiteLLM .gateway requirements/gateway.txt
