"""The figures of Polepalli Ramesh et al. (2012), J Am Med Inform Assoc, doi:10.1136/amiajnl-2011-000775."""

# Tables 1 and 2: F1, its deviation, precision and recall on connective tokens, and F1 on the others.
SCORES = {
    "BaseLex": (0.330, 0.044, 0.198, 1.000, 0.948),
    "BaseLexPunct": (0.272, 0.058, 0.165, 0.790, 0.946),
    "In-domain SVM": (0.657, 0.061, 0.773, 0.575, 0.945),
    "In-domain": (0.757, 0.059, 0.817, 0.711, 0.994),
    "UMLS": (0.681, 0.063, 0.786, 0.606, 0.993),
    "GeneSpecies": (0.686, 0.058, 0.797, 0.608, 0.993),
    "UMLS+": (0.744, 0.061, 0.806, 0.696, 0.992),
    "GeneSpecies+": (0.753, 0.052, 0.814, 0.703, 0.994),
    "Semantics+": (0.747, 0.059, 0.810, 0.698, 0.994),
    "Cross-domain": (0.592, 0.066, 0.834, 0.461, 0.992),
    "Unweighted": (0.677, 0.071, 0.810, 0.585, 0.993),
    "Weighted": (0.730, 0.053, 0.805, 0.671, 0.993),
    "Pruning": (0.637, 0.076, 0.844, 0.514, 0.993),
    "FeatAugment": (0.695, 0.056, 0.760, 0.647, 0.993),
    "Weighted-Pruning": (0.753, 0.057, 0.816, 0.703, 0.994),
    "Weighted-FeatAugment": (0.757, 0.045, 0.809, 0.716, 0.994),
    "Hybrid": (0.761, 0.051, 0.813, 0.719, 0.994),
    "Weighted-Hybrid": (0.757, 0.050, 0.807, 0.717, 0.994),
}
# Table 3: for each category, its share of what was found, and F1 as a connective and as none.
BY_CORPUS = {
    "Cross-domain": ((0.967, 0.62, 0.92), (0.033, 0.03, 0.97), (0.0, 0.0, 0.86)),
    "Unweighted": ((0.843, 0.70, 0.93), (0.105, 0.21, 0.98), (0.052, 0.55, 0.91)),
    "In-domain": ((0.740, 0.78, 0.94), (0.198, 0.65, 0.98), (0.062, 0.63, 0.91)),
    "Weighted": ((0.757, 0.75, 0.94), (0.170, 0.51, 0.98), (0.073, 0.70, 0.92)),
    "Pruning": ((0.934, 0.67, 0.93), (0.033, 0.08, 0.97), (0.033, 0.14, 0.87)),
    "FeatAugment": ((0.728, 0.70, 0.93), (0.210, 0.58, 0.98), (0.062, 0.50, 0.90)),
    "Weighted-Pruning": ((0.753, 0.77, 0.94), (0.185, 0.60, 0.98), (0.062, 0.63, 0.91)),
    "Weighted-FeatAugment": ((0.726, 0.77, 0.94), (0.202, 0.67, 0.98), (0.072, 0.70, 0.92)),
    "Hybrid": ((0.744, 0.78, 0.94), (0.195, 0.66, 0.98), (0.061, 0.67, 0.92)),
    "Weighted-Hybrid": ((0.738, 0.78, 0.94), (0.202, 0.65, 0.98), (0.060, 0.67, 0.92)),
}
# Table 4: how often each word is a connective, and F1 on it.
LIKELIHOODS = {"and": 0.081, "by": 0.261, "to": 0.108, "after": 0.527, "however": 1.0}
BY_WORD = {
    "Cross-domain": (0.72, 0.03, 0.0, 0.06, 0.98),
    "Unweighted": (0.73, 0.30, 0.07, 0.67, 1.0),
    "In-domain": (0.70, 0.64, 0.66, 0.74, 1.0),
    "Weighted": (0.70, 0.52, 0.53, 0.72, 1.0),
    "Pruning": (0.74, 0.04, 0.0, 0.50, 0.99),
    "FeatAugment": (0.26, 0.55, 0.58, 0.65, 0.99),
    "Weighted-Pruning": (0.74, 0.57, 0.60, 0.73, 1.0),
    "Weighted-FeatAugment": (0.67, 0.59, 0.67, 0.72, 1.0),
    "Hybrid": (0.67, 0.64, 0.67, 0.72, 1.0),
    "Weighted-Hybrid": (0.67, 0.62, 0.66, 0.71, 1.0),
}
WITHOUT_BY_AND_TO = {"Hybrid": 0.792}
WITHIN_SOURCE = 0.937
PRUNED = 0.01
FORMS, AMBIGUOUS, SINGLETONS, SINGLETON_USES = 123, 0.76, 0.435, 0.03
CATEGORY_SHARES = (0.56, 0.33, 0.11)
