"""Visitors' tabs that send segments: many held at their own pace, and then as fast as the server takes them."""

SEGMENT_SECONDS = 5
ORIGIN = "https://shop.test"
PAGE_URL = f"{ORIGIN}/catalogue"
