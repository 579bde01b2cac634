"""tinygrad takes a step in training a small convolutional network, on a batch of 64 pictures."""

import os

from timing import best_of, lacks, report, seconds_of

os.environ["DEV"] = "CL"
try:
    from tinygrad import Context, Tensor, TinyJit, nn
except ImportError:
    raise lacks("PyPI's tinygrad") from None

Tensor.manual_seed(1)
convolutions, classifier = [nn.Conv2d(3, 16, 3), nn.Conv2d(16, 32, 3)], nn.Linear(32 * 6 * 6, 10)
optimiser = nn.optim.SGD(nn.state.get_parameters([*convolutions, classifier]), lr=0.01)
pictures, labels = Tensor.randn(64, 3, 32, 32), Tensor.randint(64, high=10)
losses: list[float] = []


def train(features: Tensor) -> Tensor:
    optimiser.zero_grad()
    for convolution in convolutions:
        features = convolution(features).relu().max_pool2d()
    loss = classifier(features.flatten(1)).sparse_categorical_crossentropy(labels).backward()
    return loss.realize(*optimiser.schedule_step())


replayed = TinyJit(train)


def step() -> None:
    losses.append(replayed(pictures.realize()).item())


with Context(TRAINING=1):
    report(seconds_of(step), best_of(step), losses[:4])
