"""Reading and changing the text of a note. Nothing here touches a file."""
