"""HTTP and websocket plumbing."""
