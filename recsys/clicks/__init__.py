"""The click model: a DLRM. Plain data in and out."""
