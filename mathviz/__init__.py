"""See and handle the math behind machine learning."""
