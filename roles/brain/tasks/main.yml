---
- name: Check the variables on the controller
  brain_check:
  register: brain_checked
