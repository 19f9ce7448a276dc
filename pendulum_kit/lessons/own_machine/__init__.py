"""Lesson 13, a worked project. Apart from its exercises, all of it is on the page."""
