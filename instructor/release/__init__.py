"""Write the repository that students get."""
