---
host_extra_packages: []
