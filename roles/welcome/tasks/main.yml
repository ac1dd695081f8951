---
- name: Let the first backup run, so that the doctor sees it
  ansible.builtin.meta: flush_handlers

# A red report is no failure here: a login may still be to come.
- name: Call the doctor
  ansible.builtin.command: "{{ brain_paths.command }} doctor --send"
  register: welcome_report
  changed_when: true
  failed_when: false
  when: [rollout_result is changed, welcome_doctor | bool]

- name: Show the doctor's report
  ansible.builtin.debug:
    # Ansible would print the coloured dots as escapes.
    msg: >-
      {{ (welcome_report.stdout_lines + welcome_report.stderr_lines) | select
         | map('replace', '🟢', '✓') | map('replace', '🔴', '✗') }}
  when: welcome_report is not skipped

- name: Make a pairing link, if the bot has no owner
  ansible.builtin.command: "{{ brain_paths.command }} pair"
  register: welcome_link
  changed_when: welcome_link.stdout != ''
  when: brain_allowed_user_ids | string is not search('[0-9]')

- name: Show the pairing link
  ansible.builtin.debug:
    msg: Open this link in Telegram to become the bot's owner. {{ welcome_link.stdout }}
  when: welcome_link.stdout | default('') != ''
