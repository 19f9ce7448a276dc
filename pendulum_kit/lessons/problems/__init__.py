"""The three problem sets. Each has a module of exercises, and one of the apparatus they draw."""
