"""Communities: finding them, with or without k, and saying what they are.

To follow a call, read `finding`, then `without_k` or `with_k`, then `search`. With k, the
greedy proposal is in `gathering`.

The words that these modules share:

saving
    The description length with its sign turned: what a partition explains, less what it costs.
rate
    The weight between some pairs of vertices, over what their degrees would lead to expect.
tree, leaves
    The dendrogram above a partition, and that partition's clusters.
flat
    Of clusters that one rate between them all fits as well as a rate for each merge of the tree.
faint
    Of clusters that save less than their sizes, labels and rates cost.
group
    A few vertices that greedy moves have joined, and that later moves carry as one.
tile, cloud
    A piece that the description length cuts from a uniform cloud of points, and such a cloud.
level
    One partition of the hierarchy.
"""
