<?xml version="1.0" encoding="UTF-8"?>
<quiz identifier="{{ name }}" xmlns="http://canvas.instructure.com/xsd/cccv1p0">
  <title>{{ quiz.title }}</title>
  <description>{{ quiz.rules | forceescape | forceescape }}</description>
  <shuffle_answers>true</shuffle_answers>
  <scoring_policy>keep_highest</scoring_policy>
  <hide_results>always</hide_results>
  <quiz_type>assignment</quiz_type>
  <points_possible>{{ quiz.marks }}</points_possible>
  <show_correct_answers>false</show_correct_answers>
  <time_limit>{{ quiz.minutes }}</time_limit>
  <allowed_attempts>1</allowed_attempts>
  <available>false</available>
</quiz>
