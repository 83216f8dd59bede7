"""What an export job asks for: its options, the layers and animations that it selects, and its files' names."""
