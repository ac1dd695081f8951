"""The vault as a picture: a page of all of it, or an image of one note's neighbourhood."""

from brain.memory.decay import Tier

COLOURS = {
    Tier.CORE: "#b388ff",
    Tier.ACTIVE: "#ff7043",
    Tier.WARM: "#ffd54f",
    Tier.COLD: "#4fc3f7",
    Tier.ARCHIVE: "#8d99a6",
}
BACKGROUND, INK, LINE = "#15181d", "#e8eaed", "#4a525e"
