---
release_wheel: ""
