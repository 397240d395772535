"""Host: a folder of plain files, whose pages run the engine in Pyodide."""
