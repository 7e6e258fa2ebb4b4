"""Flockers."""
