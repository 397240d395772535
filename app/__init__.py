"""The web application. It knows the library; the library never knows it."""
