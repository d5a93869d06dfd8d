"""The ``svmlib quiz`` command: papers, their key, and exports to Canvas and Moodle."""
