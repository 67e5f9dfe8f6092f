"""From a finished run to a model folder. (`rhetra.training.export` is the function.)"""
