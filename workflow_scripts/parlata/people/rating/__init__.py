"""Speakers rate translations, without knowing which system wrote them."""
