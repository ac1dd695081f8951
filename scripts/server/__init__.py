"""What `make deploy` and its siblings run on the controller, around ansible-playbook."""

import sys
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]
# The app is not installed on a controller. Its settings are read from the checkout.
sys.path.insert(0, str(CHECKOUT / "app"))
