"""The questions that come with the course: one module for each lecture."""
