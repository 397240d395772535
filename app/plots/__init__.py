"""The theme, the named marks, and the Bokeh figures that draw them."""
