from inkprop.model.nn.layers.convolution import Convolution  # noqa: F401
