---
argument_specs:
  main:
    short_description: An nftables table of our own that drops incoming traffic by default
    options:
      firewall_enabled:
        description: Whether to drop incoming traffic. SSH always stays open.
        type: bool
        default: true
      firewall_open_ports:
        description: Further ports to open, such as 443/tcp or 60000-61000/udp.
        type: list
        elements: str
        default: []
      firewall_keep_existing:
        description: Whether ports that were listening before the first deploy stay open.
        type: bool
        default: true
