from hypothesis import Phase, settings

from tests.vault_machine import VaultMachine

TestVaultSafety = VaultMachine.TestCase
# To shrink a failure would take minutes, and its steps are printed anyway.
TestVaultSafety.settings = settings(max_examples=8, stateful_step_count=40, phases=[Phase.generate])
