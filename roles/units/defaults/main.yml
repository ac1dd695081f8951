---
units_session_port: 8471
units_memory: {}
