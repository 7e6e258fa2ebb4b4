"""Feed the Ducks."""
