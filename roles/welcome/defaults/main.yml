---
welcome_doctor: true
