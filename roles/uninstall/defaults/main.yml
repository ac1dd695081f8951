---
uninstall_data: false
