"""Four customers: a table small enough to work through by hand."""

import numpy as np

# Months as a customer, hours of use in the last month, and support tickets filed.
FEATURES = ("months", "hours", "tickets")

X = np.array([[24.0, 38.5, 1.0], [6.0, 12.0, 3.0], [48.0, 62.1, 0.0], [11.0, 8.3, 5.0]])
Y = np.array([0.0, 1.0, 0.0, 1.0])  # 1 if the customer left

# Every visitor shares these arrays.
X.flags.writeable = Y.flags.writeable = False
