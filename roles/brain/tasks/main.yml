---
- name: Check the variables on the controller
  delegate_to: localhost
  become: false
  check_mode: false
  block:
    - name: Ask the app which settings it has
      ansible.builtin.command:
        argv: ["{{ ansible_playbook_python }}", "{{ role_path }}/files/describe_settings.py"]
      register: brain_names_found
      run_once: true
      changed_when: false

    - name: Let the app check the settings
      ansible.builtin.command:
        argv:
          - env
          - -i
          - PATH={{ lookup('env', 'PATH') }}
          - BRAIN_SETTINGS=/dev/stdin
          - "{{ ansible_playbook_python | dirname }}/brain"
          - check
        stdin: "{{ lookup('template', 'env.j2', template_vars={'left_out': []}) }}"
      register: brain_check
      changed_when: false
      failed_when: false
      no_log: true

    - name: Refuse what would not work
      ansible.builtin.assert:
        that: brain_faults | length == 0
        fail_msg: "{{ brain_faults | join(' ') }}"
        quiet: true
      vars:
        brain_faults: "{{ (lookup('template', 'faults.j2') or '').splitlines() | select }}"
