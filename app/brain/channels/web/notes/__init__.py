"""Shows a note as Obsidian does.

`syntax` turns the text into HTML and sanitises that. Only then does `renderer` add what has any
power: addresses of our own, media and buttons. So a note's text can bring none of them itself.
"""
