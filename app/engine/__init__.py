"""What every lesson gets: controls, text, the scene and the page around it."""
