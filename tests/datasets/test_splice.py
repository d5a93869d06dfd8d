from collections import Counter

from svmlib import datasets


def test_the_sequences_are_distinct_unambiguous_and_of_one_length():
    sequences, kind = datasets.load_splice()
    assert len(set(sequences)) == 2990
    assert {len(sequence) for sequence in sequences} == {60}
    assert set("".join(sequences)) == set("ACGT")
    assert Counter(kind) == {"neither": 1646, "donor": 674, "acceptor": 670}


def test_introns_start_with_gt_and_end_with_ag():
    # Some copies of the data's notes swap the names of the two kinds.
    sequences, kind = datasets.load_splice()
    starts = Counter(sequence[30:32] for sequence in sequences[kind == "donor"])
    ends = Counter(sequence[28:30] for sequence in sequences[kind == "acceptor"])
    assert starts["GT"] > 0.98 * starts.total()
    assert ends["AG"] > 0.98 * ends.total()


def test_each_sequence_has_its_first_label_in_the_published_set(public_data):
    names = {"EI": "donor", "IE": "acceptor", "N": "neither"}
    published = {}
    for line in public_data("splice_junctions.csv").decode().split()[1:]:
        label, sequence = line.split(",")
        if set(sequence) <= set("ACGT"):
            published.setdefault(sequence, names[label])
    assert list(zip(*datasets.load_splice(), strict=True)) == list(published.items())
