"""The places where the owner talks to us, and the loops that all of them share."""
