"""Texts that would act, or be changed, if they were simply pasted into Claude Code."""

HAZARDS = [
    *("!touch x", "exit", "quit", "?", "#note", "& wait", "/etc/hosts is a file", "/nonesuch"),
    *("@MEMORY.md", "ask @anna", "ends in @MEM", "a@b.example", "MEMORY.md", "photo.png"),
    *("ends in a backslash \\", "ends in :smile", "ends in ;", "-n starts like a flag", "Enter"),
    *("ultracode", "ultrathink", "C-c", "#{pane_pid} $(touch x) `touch x`", "%s {0} \\n"),
    *("a\x1b[201~\r!touch x\r", "bell\x07 and \x03\x04 ends", "tab\there", "crlf\r\nline"),
    *("bidi \u202eevil\u202c \u200emark", "zero\u200bwidth soft\xadhyphen", "e\u0301 composed"),
    *("Привет, ёж", "Iğdır İstanbul", "oʻzbek", "👩‍👩‍👧 🇺🇿 ❤️", "می‌خواهم", "你好，世界"),
    *("two\n\n\n  gaps", "1", "2 things to buy", "y", "\n".join(f"line {n}" for n in range(130))),
    *("x" * 1900, "слово " * 300 + "конец", "<b>tag</b>", "[Pasted text #1 +3 lines]"),
]
