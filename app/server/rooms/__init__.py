"""Live rooms: phones follow a projector, and vote. docs/live.md describes them."""
