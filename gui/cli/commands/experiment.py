"""inkprop experiment"""

from argparse import ArgumentParser, Namespace

from inkprop.gui.cli import terminal
from inkprop.model.training.experiments import EXPERIMENTS, Results


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", choices=EXPERIMENTS)
    parser.add_argument("--trials", type=int, metavar="N", help="default: 10, or 3 on MNIST")


def run(options: Namespace) -> int:
    experiment = EXPERIMENTS[options.name]
    trials = experiment.trials if options.trials is None else options.trials
    results, epochs = Results(experiment), experiment.epochs
    total = trials * len(experiment.curves) * len(epochs)
    with terminal.bar(total, " points", options.name) as bar:
        for measurement in filter(None, experiment.measurements(trials)):
            results.add(measurement)
            bar.update()
    shown = slice(None, None, (len(epochs) - 1) // 5)
    if not options.json:
        print(f"{experiment.measure}, mean of {trials} trial{'s' * (trials > 1)}")
        print(f"{'epoch':10}" + "".join(f"{epoch:8g}" for epoch in epochs[shown]))
    for name in experiment.curves:
        mean = results.mean(name)
        fields = {"name": name, "epochs": epochs, "mean": mean, "measure": experiment.measure}
        row = f"{name:10}" + "".join(f"{value:8.3f}" for value in mean[shown])
        terminal.result(options.json, fields | {"trials": trials}, row)
    return 0
