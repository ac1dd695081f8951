---
units_session_port: 8471
units_jobs_port: 8472
units_memory: {}
