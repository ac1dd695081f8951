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
    - name: Make a folder for the upload
      ansible.builtin.tempfile:
        state: directory
        path: /var/tmp
      register: release_uploads

    - name: Upload the wheel and the lock file
      ansible.builtin.copy:
        src: "{{ item.src }}"
        dest: "{{ release_uploads.path }}/{{ item.name }}"
        mode: "0644"
      loop:
        - {src: "{{ release_file }}", name: "{{ release_file | basename }}"}
        - {src: "{{ release_lock }}", name: lock.txt}
      loop_control: {label: "{{ item.name }}"}
      diff: false

    - name: Install the libraries, Claude Code and the app
      ansible.builtin.script:
        cmd: install.sh {{ release_uploads.path }} {{ release_libraries }} {{ release_folder }}
        executable: /bin/sh
        creates: "{{ release_folder }}/.complete"
  always:
    - name: Delete the upload
      ansible.builtin.file:
        path: "{{ release_uploads.path }}"
        state: absent
      when: release_uploads.path is defined
