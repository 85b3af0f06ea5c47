"""psg: a neural proofreader that runs on the writer's own machine."""

__version__ = "0.3.1"
