"""Whole events, from triggers and entities."""
