"""The weight of each feature in a link's score, which is a log of odds."""

FIRST_PASS = {
    "link": 0.75,
    "words": 0.19,
    "words_root": 0.48,
    "size": 0.02,
    "log_size": -0.44,
    "length_gap": -2.01,
    "joints": -0.78,
    "merged": -0.8,
    "crossed": -0.13,
    "same_ending": 1.79,
    "joints_unfinished": 1.04,
    "joints_run_on": 0.07,
    "joints_paragraph": -1.41,
    "paragraph_mismatch": 0.0,
    "skip": -0.72,
    "skip_log_size": -0.35,
    "skip_scrap": 0.5,
    "skip_run_on": -0.23,
    "skip_unfinished": -0.13,
}
