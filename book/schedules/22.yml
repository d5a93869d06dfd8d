# The 17 classes of the core, and then the five electives. Lecture 19 comes first of those,
# while the bound that it proves is fresh. They are named in full, since a course may have
# a lecture 16 of its own.
classes:
  - {teach: 1}
  - {teach: 2}
  - {teach: 3, homework: 1}
  - {teach: 4}
  - {teach: 5}
  - {teach: 6a}
  - {teach: 6b, homework: 2}
  - {teach: 7}
  - {teach: 8, homework: 3}
  - {teach: 9}
  - {teach: 10}
  - {teach: 14, homework: 4}
  - {teach: 11}
  - {teach: 15, homework: 5}
  - {teach: 12}
  - {teach: 13a}
  - {teach: 13b, homework: 6}
  - {teach: 19_why_bounds_hold}
  - {teach: 16_feature_spaces}
  - {teach: 17_probabilities}
  - {teach: 18_regression_and_novelty, homework: 7}
  - {teach: 20_margins_today}
