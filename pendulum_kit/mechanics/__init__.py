"""Models and the bridge from equations to motion. Nothing here knows about drawing."""
