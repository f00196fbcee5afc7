"""The settings that the shipped line network is trained with."""

from inkprop.model.nn.settings import Settings

SETTINGS = Settings(
    "pad1 conv16x3 pool2 norm relu pad1 conv40x3 pool2 norm relu pad1 conv80x3 pool2x1 norm relu "
    "pad1 conv96x3 norm relu pad0x1 conv160x4x3 norm relu pad0x2 conv160x1x5 norm relu "
    "pad0x2 conv160x1x5 norm relu conv25x1 ctc",
    epochs=24,
    batch_size=64,
    rate=0.005,
    weight_decay=0.05,
)
