---
brains:
  hosts:
    guest:
      guest_name: first
  vars:
    guest_folder: "{{ lookup('env', 'GUESTS') or '/var/tmp/brain-guests' }}"
    ansible_host: "{{ guest_name }}"
    ansible_ssh_common_args: -F {{ guest_folder }}/{{ guest_name }}/ssh_config
    # Or a guest of the same name in another folder would share this one's connection.
    ansible_control_path_dir: "{{ guest_folder }}/{{ guest_name }}"
    ansible_control_path: "%(directory)s/ansible.sock"

    # Made-up keys for the fakes, which the tests bring to these ports through SSH.
    brain_telegram_bot_token: "123456:made-up-token-for-tests"
    brain_deepgram_api_key: made-up-deepgram-key
    brain_model_key: made-up-model-key
    brain_allowed_user_ids: [1001]
    brain_timezone: Europe/Berlin
    brain_settings:
      TELEGRAM_API_URL: http://127.0.0.1:9001
      DEEPGRAM_URL: http://127.0.0.1:9002
      MODEL_URL: http://127.0.0.1:9003
    # Caddy signs the certificate of such a name itself.
    web_domain: "{{ 'brain.localhost' if guest_name == 'first' else '' }}"
    # While molecule converges, the fakes are not there to be examined.
    welcome_doctor: false
    backup_key_file: "{{ guest_folder }}/first/backup-key"
