---
argument_specs:
  main:
    short_description: Puts Caddy and HTTPS in front of the web app
    options:
      web_domain:
        description: A name of this server, at which the [web app](web.md) is reached over HTTPS.
        type: str
        default: ""
      web_caddy:
        description: False if Tailscale or your own proxy serves that name, in place of Caddy.
        type: bool
        default: true
      web_port:
        description: The loopback port of the web app.
        type: int
        default: 8420
