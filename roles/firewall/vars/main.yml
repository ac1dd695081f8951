---
firewall_packages: [iproute2, nftables]
firewall_rules: /etc/brain-firewall.nft
firewall_found: /etc/brain-firewall.found
firewall_unit: /etc/systemd/system/brain-firewall.service
