---
gateway_lock: "{{ brain_checkout }}/requirements/gateway.txt"
gateway_root: "{{ brain_paths.program }}/gateway"
# Named after what is in it, so that a new lock changes the settings, which restarts the unit.
gateway_folder: "{{ gateway_root }}/{{ (lookup('file', gateway_lock) | hash('sha256'))[:12] }}"
