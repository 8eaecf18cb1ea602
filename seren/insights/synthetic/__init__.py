"""Tables of people who don't exist, made for an organiser to download."""
