"""What several lessons draw or share."""
