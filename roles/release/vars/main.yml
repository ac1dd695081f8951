---
release_file: "{{ release_wheel or release_built.stderr_lines[-1] | regex_search('/.*[.]whl') }}"
release_lock: >-
  {{ brain_checkout }}/requirements/{{ 'extras' if brain_extras | bool else 'app' }}.txt
release_python: "{{ ansible_facts.python_version.split('.')[:2] | join('.') }}"

# Folders are named after what is in them. Releases with the same libraries share one copy.
release_libraries: >-
  {{ brain_paths.program }}/libraries/{{ release_python }}-{{
     (lookup('file', release_lock) | hash('sha256'))[:12] }}
release_folder: >-
  {{ brain_paths.program }}/releases/{{ (release_file | basename).split('-')[1] }}-{{
     ((release_stat.stat.checksum ~ release_libraries) | hash('sha256'))[:12] }}
