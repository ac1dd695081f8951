---
- name: Make a pairing link, if the bot has no owner
  ansible.builtin.command: "{{ units_wrapper }} pair"
  register: welcome_link
  changed_when: welcome_link.stdout != ''
  when: brain_allowed_user_ids | string is not search('[0-9]')

- name: Show the pairing link
  ansible.builtin.debug:
    msg: Open this link in Telegram to become the bot's owner. {{ welcome_link.stdout }}
  when: welcome_link.stdout | default('') != ''
