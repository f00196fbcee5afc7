"""The experiments: their questions, their runs, and the answers that those give."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from inkprop.model.nn.settings import Schedule, Settings
from inkprop.model.training.evaluation import score
from inkprop.model.training.experiments import toy_task
from inkprop.model.training.experiments.experiment import Experiment, Measure, View
from inkprop.model.training.presets import preset
from inkprop.model.training.run import Run


def _on_mnist(settings: Settings) -> tuple[Run, Callable[[], float]]:
    run = Run(settings)
    return run, lambda: score(run.network, run.data.validation[0]).accuracy


def _hidden(count: int, words: str) -> str:
    return f"{words} " * count + "dense10"


# With 64, the last batch would hold 3 samples, and its step could undo much of the learning.
_plain_descent = partial(Settings, batch_size=60, optimiser="sgd", schedule=Schedule.CONSTANT)
_FEW = Settings(_hidden(1, "dense128 relu"), 125, 50, 0.01, "adam", Schedule.CONSTANT, samples=200)
_SMALL_CNN = preset("cnn-quick", samples=20_000, epochs=1, batch_size=64)
_SMALL_MLP = replace(_SMALL_CNN, layers=_hidden(1, "dense128 relu"), rate=0.01)
_FROZEN = replace(toy_task.SETTINGS, frozen=True)

EXPERIMENTS = {
    "overfitting": Experiment(
        "Is 100% in training a good result?",
        "One network takes 500 steps, three times: on 200 samples, on the same 200 with "
        "distortions, and on 25,000.",
        "With 200 samples it memorises every one: training accuracy reaches 100%, but validation "
        "accuracy stays under 87%, and the validation loss rises again. Distorting the same 200 "
        "samples removes most of the difference. With 25,000 samples the two curves stay "
        "together, and validation accuracy is highest.",
        {
            "200 samples": _FEW,
            "200, distorted": replace(_FEW, augment=1),
            "25,000 samples": replace(_FEW, samples=25_000, epochs=1),
        },
        View.CURVES,
    ),
    "vanishing-gradients": Experiment(
        "Why do deep sigmoid networks not learn?",
        "Both networks have seven hidden layers, which start with the same weights. One uses "
        "sigmoids, and the other ReLU.",
        "A sigmoid's derivative is at most 1/4, so each layer makes the gradient smaller in the "
        "backward pass. At the first layer it is over 1,000 times smaller than at the last, and "
        "the network only guesses. With ReLU, all layers get gradients of a similar size, and "
        "accuracy passes 85%.",
        {
            # Initial weights before a sigmoid are ten times larger. These scales undo that.
            "sigmoid": _plain_descent(_hidden(7, "dense32 sigmoid"), rate=0.05, weight_scale=0.25),
            "relu": _plain_descent(_hidden(7, "dense32 relu"), rate=0.05, weight_scale=2.5),
        },
        View.GRADIENTS,
    ),
    "initial-weights": Experiment(
        "Does the size of the initial weights matter?",
        "One network starts four times, with its initial weights multiplied by 0, 0.3, 2.5 and 10.",
        "At 0, no gradient reaches any weight. At 0.3, the gradients are over 1,000 times smaller "
        "than at 2.5, and the network only guesses. At 2.5, accuracy passes 90%. At 10, the first "
        "loss is huge and the run diverges. The Gradients view shows the cause.",
        {
            f"scale {scale}": _plain_descent(
                _hidden(4, "dense64 relu"), rate=0.05, weight_scale=scale
            )
            for scale in (0, 0.3, 2.5, 10)
        },
        View.CURVES,
    ),
    "too-high-rate": Experiment(
        "Is a higher learning rate always faster?",
        "One network learns by plain gradient descent, at the rates 0.003, 0.3, 4 and 100.",
        "At 0.003 the network learns, but slowly. At 0.3, accuracy passes 90%. At 4, each step is "
        "too large: the loss rises sharply, and in the end the network only guesses. The Gradients "
        "view shows that most of its hidden units are then dead. At 100, the run diverges within "
        "ten steps.",
        {
            f"rate {rate}": _plain_descent(_hidden(1, "dense64 relu"), rate=rate)
            for rate in (0.003, 0.3, 4, 100)
        },
        View.CURVES,
    ),
    "shuffled-pixels": Experiment(
        "Does a network know which pixels are neighbours?",
        "An MLP and a CNN learn twice: from the usual images, and with the pixels of every image "
        "shuffled in the same way.",
        "The MLP's accuracy changes by less than one percentage point, because a dense layer "
        "treats all its inputs alike. The CNN makes over twice as many errors, because a filter "
        "looks at neighbouring pixels, which are now unrelated. The CNN is then no better than "
        "the MLP.",
        {
            "mlp": _SMALL_MLP,
            "mlp, shuffled": replace(_SMALL_MLP, shuffle_pixels=True),
            "cnn": _SMALL_CNN,
            "cnn, shuffled": replace(_SMALL_CNN, shuffle_pixels=True),
        },
        View.CURVES,
        log=True,
    ),
    "mlp-vs-cnn": Experiment(
        "Which network learns most from the same samples?",
        "The presets textbook, mlp-quick and cnn-quick each train on MNIST for one epoch.",
        "The textbook network and the MLP both have 795,010 parameters. The MLP does better with "
        "ReLU, cross-entropy and Adam. The CNN has about a tenth as many parameters, and is the "
        "most accurate, because each filter is used at every place in the image.",
        {
            "textbook": preset("textbook", epochs=1),
            "mlp": preset("mlp-quick", epochs=1),
            "cnn": preset("cnn-quick", epochs=1),
        },
        View.TRIALS,
        trials=3,
        measure=Measure("Validation accuracy", tuple(k / 20 for k in range(21)), _on_mnist),
    ),
    "frozen-filters": Experiment(
        "Do the filters need to learn?",
        "Each 12×12 image has a noisy band in one of three places. One network keeps its random "
        "filters, and the other trains them.",
        "Both start at 1/3, which is guessing. With its random filters frozen, the network still "
        "learns the task, because the dense layers can learn from almost any features. When the "
        "filters are trained too, it learns much faster. So a network can learn even if a part of "
        "its backward pass is wrong.",
        {"frozen": _FROZEN, "learned": toy_task.SETTINGS},
        View.TRIALS,
        trials=10,
        measure=toy_task.MEASURE,
        on_mnist=False,
    ),
    "learning-rates": Experiment(
        "How much does the learning rate matter?",
        "Each 12×12 image has a noisy band in one of three places, and the filters are frozen. "
        "Three constant rates are compared with a falling one.",
        "Every curve is flat at first, because the output weights start at zero, so almost no "
        "gradient reaches the layer before them. With twice the rate, this flat part is about half "
        "as long. The schedule starts at 0.5 and falls to zero: large steps first, and small ones "
        "at the end.",
        {str(rate): replace(_FROZEN, rate=rate) for rate in (0.05, 0.1, 0.2)}
        | {"schedule": replace(_FROZEN, rate=0.5, schedule=Schedule.DECAY)},
        View.TRIALS,
        trials=10,
        measure=toy_task.MEASURE,
        on_mnist=False,
    ),
}
