"""Ready-made models: the double pendulum, the ball and its floors, and the arm."""
