"""One module a homework set: its data and the properties that its answers must have.

Students can read these modules. They verify answers and never compute them.

The names `hw7` and up belong to instructors, who keep such a module here or beside
their master. svmlib's own later sets are named for their topic, in `stamp.TOPICS`.
"""
