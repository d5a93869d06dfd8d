# What makes this course yours. Every setting may be left out or left empty.
# docs/own-course.md, in svmlib's repository, describes them all.

title: Support Vector Machines
term: ""

staff:
#  - name: YOUR NAME
#    role: Instructor
#    email: you@example.edu
#    hours: Tuesdays at 14:00, room 101

# The address of the public copy, such as https://github.com/OWNER/NAME. It turns on the
# Colab, Binder and edit buttons. Without it, the site tells readers to ask the staff.
repository: ""

schedule:
  # One of the plans in book/schedules: 6, 12, 17 or 22 classes of 75 minutes.
  plan: 17
  # A date for each class, such as [2027-01-12, 2027-01-14, ...].
  dates: []
  deadlines:
#    - {date: 2027-01-26 17:00, homework: 1}
#    - {date: 2027-02-18, title: Midterm exam}
