---
- name: Prepare the wheel on the controller
  delegate_to: localhost
  become: false
  check_mode: false
  block:
    - name: Build the wheel
      ansible.builtin.command:
        argv:
          - "{{ brain_checkout }}/.tools/bin/uv"
          - build
          - --wheel
          - --color=never
          - --python={{ ansible_playbook_python }}
          - --out-dir={{ brain_checkout }}/dist
          - "{{ brain_checkout }}"
        # From here, uv names the wheel by its whole path.
        chdir: "{{ role_path }}"
      register: release_built
      changed_when: false
      throttle: 1
      when: not release_wheel

    - name: Take the wheel's checksum
      ansible.builtin.stat:
        path: "{{ release_file }}"
        checksum_algorithm: sha256
      register: release_stat
      failed_when: not release_stat.stat.exists

- name: Look for this release on the host
  ansible.builtin.stat:
    path: "{{ release_folder }}/.complete"
  register: release_present
  changed_when: not release_present.stat.exists

- name: Install the release
  when: [not release_present.stat.exists, not ansible_check_mode]
  block:
    - name: Upload the wheel
      ansible.builtin.copy:
        src: "{{ release_file }}"
        dest: "{{ release_folder }}.upload/"
        mode: "0644"
        directory_mode: "0755"
      diff: false

    - name: Install the libraries, Claude Code and the app
      ansible.builtin.command:
        argv:
          - sh
          - -c
          - "{{ lookup('file', 'install.sh') }}"
          - install.sh
          - "{{ release_libraries }}"
          - "{{ release_folder }}"
        stdin: "{{ lookup('file', release_lock) }}"
        expand_argument_vars: false
        creates: "{{ release_folder }}/.complete"
