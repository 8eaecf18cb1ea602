"""What the server may believe about people, given only their noisy reports."""
