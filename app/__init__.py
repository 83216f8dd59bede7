"""The application: start-up, the main window, the command line, and opening, saving and recovering documents."""
