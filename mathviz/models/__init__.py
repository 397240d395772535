"""One model per lesson: its settings, and what follows from them."""
