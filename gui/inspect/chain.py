"""The chain rule for ∂L/∂w, with one more factor at each step."""

from inkprop.gui import theme
from inkprop.gui.inspect.maths import RichLabel, rich
from inkprop.model.inspection.walkthrough import Phase, Step, Walk
from inkprop.model.nn.formulas import factor, result

_FEW = 8  # terms, which have room for larger letters


class ChainView(RichLabel):
    def __init__(self) -> None:
        super().__init__("The chain rule")
        self.setWordWrap(False)
        self.setMinimumWidth(1)
        self.terms: list[tuple[str, str, str, str]] = []  # sign, above, below, value

    def display(self, walk: Walk, position: int) -> None:
        step, before = walk.steps[position], walk.steps[max(position - 1, 0)]
        self.terms = [("", "∂L", "∂w", _value(walk.gradient, _complete(walk, step)))]
        for k, link in enumerate(walk.chain):
            value = _value(link.value, k < step.factors, lit=before.factors <= k)
            self.terms.append(("×" if k else "=", f"∂{link.above}", f"∂{link.below}", value))
        if walk.other_paths:
            self.terms.append(
                ("+", "[other paths]", "", _value(walk.other_paths, _complete(walk, step)))
            )
        if step.phase in (Phase.CHECK, Phase.UPDATE):
            self.terms.append(("│", "[measured slope]", "", result(walk.numerical)))
        self.refresh()

    def html(self) -> str:
        line, cell = theme.colours().text, '<td align="center" valign="middle"'
        above = below = values = ""
        for sign, numerator, denominator, value in self.terms:
            gap = f' style="padding: 0 6px">{sign}</td>'
            style = f' style="border-bottom: 1px solid {line}"' if denominator else ' rowspan="2"'
            above += f'{cell} rowspan="2"{gap}{cell}{style}>{rich(numerator)}</td>'
            below += f"{cell}>{rich(denominator)}</td>" if denominator else ""
            values += f"{cell}{gap}{cell}>{rich(value)}</td>"
        rows = "".join(f"<tr>{cells}</tr>" for cells in (above, below, values))
        size = "large" if len(self.terms) <= _FEW else "medium"
        style = f"border-collapse: collapse; font-size: {size}"
        return f'<table align="center" style="{style}">{rows}</table>'


def _complete(walk: Walk, step: Step) -> bool:
    return step.factors == len(walk.chain)


def _value(value: float, known: bool, lit: bool = False) -> str:
    return factor(value, lit) if known else "?"
