"""Everything that runs on an attendee's own device.

This folder also builds alone as `seren_client`, so it uses only the standard library and relative
imports. `js/device.js` is its twin for browsers, and docs/device-spec.md specifies both.
"""
