"""Trained weights, kept where no run replaces them. Nothing here imports torch.

{store}/{lang}/stages/{key}/             what a stage trained, so that the same work is never done twice
{store}/{lang}/models/{name}/{version}/  each finished model, whole, with its scores
"""
