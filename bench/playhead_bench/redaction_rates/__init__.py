"""Leaks and over-redaction of Playhead and of Sentry Relay's scrubber, on labelled folders."""
