from inkprop.model.library.checkpoint import Checkpoint, require_not_the_data  # noqa


class Keeper(Checkpoint):
    checkpoint, keep = Checkpoint.save_if_due, Checkpoint.save
