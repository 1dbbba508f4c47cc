"""Beam search with a large network in int8, for CPUs that have VNNI.

It quantises and searches as CTranslate2 does. It is faster because its weights are packed once, a beam's keys
and values are never copied, logits are reduced while they are in the cache, and unused scripts are skipped.
"""
