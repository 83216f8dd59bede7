"""The manual's pictures. Each is made by a function of a Camera, which works the real window by mouse and keyboard."""
