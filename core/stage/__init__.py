"""The stage: a small simulated game in which actors play the document's animations, and its drawing."""
