"""Writes noisy_exam.csv. A student passes with 4 hours of study and 6 of sleep; then 1 label in 7 is flipped."""

from pathlib import Path

import numpy as np
import pandas as pd

ROW_COUNT = 400
SEED = 4

generator = np.random.default_rng(SEED)
table = pd.DataFrame(
    {
        "Study hours": generator.uniform(0, 12, ROW_COUNT).round(1),
        "Sleep hours": generator.uniform(4.5, 9.5, ROW_COUNT).round(1),
        "Height": generator.normal(170, 9, ROW_COUNT).round().astype(int),
    }
)
follows_rule = (table["Study hours"] >= 4) & (table["Sleep hours"] >= 6)
is_flipped = generator.permutation(ROW_COUNT) < ROW_COUNT // 7
table["Passed"] = np.where(follows_rule != is_flipped, "yes", "no")
table.to_csv(Path(__file__).with_name("noisy_exam.csv"), index=False)
