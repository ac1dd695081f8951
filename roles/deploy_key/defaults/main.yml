---
deploy_key_known_hosts: []
