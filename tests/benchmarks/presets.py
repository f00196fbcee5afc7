"""Each preset's test accuracy and training time, as the median of five seeds.

python tests/benchmarks/presets.py PRESET...
"""

import sys
from statistics import median

from inkprop.model.training.presets import preset
from inkprop.model.training.run import Run

if __name__ == "__main__":
    for name in sys.argv[1:]:
        runs = [Run(preset(name, seed=seed)).finish().history for seed in range(5)]
        scores = sorted(run.test_accuracy for run in runs)
        seconds = median(run.seconds for run in runs)
        spread = f"{scores[0]:.2%} to {scores[-1]:.2%}"
        print(f"{name:10} {median(scores):.2%} ({spread}) in {seconds:.1f} s", flush=True)
