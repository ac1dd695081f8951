---
- name: Let the first backup run, so that the doctor sees it
  ansible.builtin.meta: flush_handlers

- name: Send the copy to the chat, if one is due
  ansible.builtin.systemd_service:
    name: brain-chat-copy.service
    state: started
  # The doctor reports a copy that is missing.
  failed_when: false
  when: [rollout_result is changed, welcome_doctor | bool, backup_to_chat, not ansible_check_mode]

# A red report is no failure here: a login may still be to come.
- name: Call the doctor
  ansible.builtin.command: "{{ brain_paths.command }} doctor --send"
  register: welcome_report
  changed_when: true
  failed_when: false
  when: [rollout_result is changed, welcome_doctor | bool]

- name: Show the doctor's report
  ansible.builtin.debug:
    msg: "{{ [''] + welcome_report.stdout_lines + welcome_report.stderr_lines }}"
  when: welcome_report is not skipped

- name: Make a pairing link, if a bot has no owner
  ansible.builtin.command: "{{ brain_paths.command }} pair"
  register: welcome_link
  changed_when: welcome_link.stdout != ''
  when:
    - brain_bots | length > 0
    - brain_allowed_user_ids | string is not search('[0-9]') or 'discord' in brain_bots

- name: Make a sign-in link, if the browser is the only way in
  ansible.builtin.command: "{{ brain_paths.command }} web"
  register: welcome_sign_in
  changed_when: true
  when: [brain_bots | length == 0, welcome_is_first]

- name: Say what is left to do
  ansible.builtin.debug:
    msg: "{{ welcome_steps }}"
  when: [not ansible_check_mode, welcome_steps | trim | length > 0]
  vars:
    welcome_steps: "{{ lookup('template', 'steps.j2') or '' }}"
