---
uninstall_data: false
uninstall_confirm: ""
