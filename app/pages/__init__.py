"""HTML from lessons: templates, typeset text, Bokeh figures and assets."""
