"""The paper's figures. Scores are recall, precision and F, in its order."""

from collections.abc import Sequence

VOCABULARY_SIZES = (15_000, 30_000, 60_000, 90_000)
TOPIC_COUNTS = (50, 100, 150, 200, 250)
CHOSEN_TOPICS = 200
KEPT, RECOVERED = 97.8, 7.8
EXAMPLE_WORD, EXAMPLE_NEIGHBOUR = "proteolysis", "hydrolysis"

# Tables 3, 5, 7, 8 and 9.
SCORES = {
    "baseline": (81.69, 70.79, 75.84),
    "averaging": (82.89, 72.14, 77.14),
    "mkl": (81.29, 75.56, 78.32),
    "vocabulary_15000": (82.03, 73.90, 77.75),
    "vocabulary_30000": (81.29, 75.56, 78.32),
    "vocabulary_60000": (81.29, 75.00, 78.02),
    "vocabulary_90000": (80.60, 74.68, 77.53),
    "general": (82.60, 70.50, 76.07),
    "lda": (81.12, 71.64, 76.08),
}

# Table 6.
COVERAGE = {
    15_000: {"distinct": 0.84, "all": 95.07},
    30_000: {"distinct": 1.68, "all": 96.57},
    60_000: {"distinct": 3.36, "all": 97.56},
    90_000: {"distinct": 5.04, "all": 97.98},
}

# Table 4: the baseline, and then MKL.
BY_TYPE = {
    "Cell_proliferation": ((69.77, 63.83, 66.67), (67.44, 78.38, 72.50)),
    "Development": ((83.51, 68.07, 75.00), (81.44, 69.30, 74.88)),
    "Blood_vessel_development": ((96.33, 95.70, 96.01), (97.33, 98.65, 97.99)),
    "Growth": ((83.93, 69.12, 75.81), (83.92, 77.05, 80.34)),
    "Death": ((94.29, 56.90, 70.97), (88.57, 72.09, 79.49)),
    "Breakdown": ((34.78, 80.00, 48.48), (34.78, 80.00, 48.48)),
    "Remodeling": ((60.00, 85.71, 70.59), (60.00, 85.71, 70.59)),
    "Synthesis": ((50.00, 33.33, 40.00), (50.00, 40.00, 44.44)),
    "Gene_expression": ((93.94, 83.78, 88.57), (92.42, 84.72, 88.41)),
    "Transcription": ((14.28, 25.00, 18.18), (0.0, 0.0, 0.0)),
    "Catabolism": ((0.0, 0.0, 0.0), (33.33, 16.67, 22.22)),
    "Phosphorylation": ((100.0, 50.00, 66.66), (100.0, 75.00, 85.71)),
    "Dephosphorylation": ((0.0, 0.0, 0.0), (100.0, 100.0, 100.0)),
    "Localization": ((83.46, 79.86, 81.62), (85.71, 80.85, 83.21)),
    "Binding": ((76.36, 84.00, 80.00), (78.18, 81.13, 79.63)),
    "Regulation": ((60.37, 46.48, 52.52), (53.05, 56.49, 54.72)),
    "Positive_regulation": ((86.73, 67.85, 76.14), (86.41, 71.58, 78.30)),
    "Negative_regulation": ((77.03, 74.35, 75.66), (78.83, 77.09, 77.95)),
    "Planned_process": ((75.00, 53.92, 62.73), (75.64, 56.46, 64.66)),
}


def named(scores: Sequence[float]) -> dict[str, float]:
    return dict(zip(("recall", "precision", "f"), scores, strict=True))
